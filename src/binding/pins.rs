//! The pins feature, for JavaScript.
