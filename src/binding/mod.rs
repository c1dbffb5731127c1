//! Conversion to and from JavaScript. Each module's `.d.ts` stands beside it.

pub mod conversation;
pub mod engine;
pub mod instructions;
pub mod pins;
pub mod roles;
pub mod settings;

use std::panic::{AssertUnwindSafe, catch_unwind};

use napi::{Error, Result};
use napi_derive::napi;
use serde::Serialize;
use serde_json::Value;

/// A panic reaches JavaScript as an error and is reported there in one line, so the default report is not wanted.
#[napi(module_exports)]
pub fn quiet_panics() {
    std::panic::set_hook(Box::new(|_| {}));
}

#[napi(catch_unwind)]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

/// A core value as a plain JavaScript one.
pub(crate) fn plain(value: impl Serialize) -> Result<Value> {
    Ok(serde_json::to_value(value)?)
}

/// Runs an async task's work, which `#[napi(catch_unwind)]` does not cover. A panic becomes an error that names `what`.
pub(crate) fn caught<T>(what: &str, work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| Error::from_reason(format!("{what} panicked")))
}
