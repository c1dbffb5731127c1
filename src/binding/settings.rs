//! The settings feature, for JavaScript.
