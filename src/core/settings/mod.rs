//! The settings feature.
