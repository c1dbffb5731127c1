//! Conversion to and from JavaScript. Each module's `.d.ts` stands beside it.

pub mod conversation;
pub mod engine;
pub mod instructions;
pub mod pins;
pub mod roles;
pub mod settings;

use napi::Result;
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
