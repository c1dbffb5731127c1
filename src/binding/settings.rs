//! The settings file and what the settings page asks about a draft, for JavaScript.

use napi::Result;
use napi_derive::napi;
use serde_json::Value;

use super::engine::Engine;
use super::plain;
use crate::core::config::NameSet;
use crate::core::settings;

#[napi]
pub struct SettingsStore {
    core: settings::Store,
}

#[napi]
impl SettingsStore {
    #[napi(constructor, catch_unwind)]
    pub fn new(engine: &mut Engine) -> Self {
        Self { core: settings::Store::open(&mut engine.core) }
    }

    #[napi(catch_unwind)]
    pub fn status(&self) -> Result<Value> {
        plain(self.core.status())
    }

    #[napi(catch_unwind)]
    pub fn sync(&mut self, engine: &mut Engine) -> bool {
        self.core.sync(&mut engine.core)
    }

    #[napi(catch_unwind)]
    pub fn save(&mut self, engine: &mut Engine, draft: Value, revision: String) -> Result<Value> {
        plain(self.core.save(&mut engine.core, &draft, &revision))
    }
}

#[napi(catch_unwind)]
pub fn names_matching(pattern: String, mut names: Vec<String>) -> Vec<String> {
    let set = NameSet::new(vec![pattern]).unwrap_or_default();
    names.retain(|name| set.contains(name));
    names
}
