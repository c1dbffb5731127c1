//! The instructions feature, for JavaScript.
