//! The pins feature.
