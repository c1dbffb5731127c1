//! Conversion to and from JavaScript. `scripts/types.mjs` generates the declarations.

/// Lists the types that a module's exports take or give as JSON, so that `declarations` covers them.
macro_rules! crossing {
    ($($name:ty),* $(,)?) => {
        pub(super) fn visit_crossing_types(visitor: &mut impl ts_rs::TypeVisitor) {
            $(visitor.visit::<$name>();)*
        }
    };
}

pub mod cli;
pub mod cost;
pub mod engine;
mod file_work;
pub mod files;
pub mod hold;
mod json;
pub mod pins;
pub mod scenario;
pub mod session;
pub mod settings;
pub mod tools;
pub mod types;

use std::panic::{AssertUnwindSafe, catch_unwind};

use napi::bindgen_prelude::{AsyncTask, ToNapiValue, TypeName};
use napi::{Env, Error, Result, Task};
use napi_derive::napi;

use self::json::Json;

fn visit_crossing_types(visitor: &mut impl ts_rs::TypeVisitor) {
    cli::visit_crossing_types(visitor);
    cost::visit_crossing_types(visitor);
    engine::visit_crossing_types(visitor);
    file_work::visit_crossing_types(visitor);
    hold::visit_crossing_types(visitor);
    pins::visit_crossing_types(visitor);
    scenario::visit_crossing_types(visitor);
    session::visit_crossing_types(visitor);
    settings::visit_crossing_types(visitor);
    tools::visit_crossing_types(visitor);
}

/// A panic reaches JavaScript as an error and is reported there in one line, so the default report is not wanted.
#[napi(module_exports)]
pub fn quiet_panics() {
    std::panic::set_hook(Box::new(|_| {}));
}

#[napi(catch_unwind)]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

/// Work for the thread pool, which `catch_unwind` on an export does not cover. A panic in it rejects the promise.
pub struct Job<T>(Option<Box<dyn FnOnce() -> T + Send>>);

fn job<T: ToNapiValue + TypeName + Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> AsyncTask<Job<T>> {
    AsyncTask::new(Job(Some(Box::new(work))))
}

impl<T: ToNapiValue + TypeName + Send + 'static> Task for Job<T> {
    type Output = T;
    type JsValue = T;

    fn compute(&mut self) -> Result<T> {
        catch_unwind(AssertUnwindSafe(self.0.take().expect("napi runs a task once"))).map_err(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Error::from_reason(message.unwrap_or("a panic"))
        })
    }

    fn resolve(&mut self, _env: Env, output: T) -> Result<T> {
        Ok(output)
    }
}
