//! The engine of dsh-prompter. `core` makes every decision; `binding` converts to and from JavaScript.

#[cfg(feature = "binding")]
pub mod binding;
pub mod core;
