//! The roles feature.
