//! The roles feature, for JavaScript.
