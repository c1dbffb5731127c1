//! The engine of dsh-prompter.
