//! Discovery against an in-memory filesystem.
