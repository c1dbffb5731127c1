//! The instructions feature.
