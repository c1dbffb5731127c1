//! When a conversation looks for instruction files.

use std::mem::take;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Event, Session};
use crate::core::config::Config;
use crate::core::engine::Engine;
use crate::core::item::{ItemSet, Origin};
use crate::core::sources::files::{
    Discovery, Findings, LoaderMessage, Scan, ScanScope, Situation, kept_for_loader, with_loader_settings,
};

#[derive(Clone, Default)]
pub(super) struct Files {
    discovery: Option<Discovery>,
    /// The files were left to the host, and the pipeline has been told so.
    has_stopped: bool,
    /// Files may have changed that no tool has told us of. A new turn must have those, and a compaction must not
    /// restore their old text.
    must_look_everywhere: bool,
    /// Unknown until a step has run.
    has_loader: Option<bool>,
    loader_settings: Map<String, Value>,
    /// The engine's configuration, and the same with the loader's settings.
    configs: Option<(Arc<Config>, Arc<Config>)>,
    /// The visible messages of the host's own loader.
    loader_sent: Vec<LoaderMessage>,
}

impl Files {
    pub fn observe(&mut self, event: &Event) {
        match event {
            Event::TurnStarted(_) | Event::Compacted(_) => self.must_look_everywhere = true,
            Event::Loader(settings) => {
                self.has_loader = Some(settings.is_some());
                let settings = settings.clone().unwrap_or_default();
                if settings != self.loader_settings {
                    self.loader_settings = settings;
                    self.configs = None;
                }
            }
            Event::LoaderSent(message) => self.loader_sent.push(message.clone()),
            Event::Rewritten { loader, .. } => self.loader_sent.clone_from(loader),
            _ => {}
        }
    }

    /// `ours` with the loader's settings. It is the same `Arc` for as long as neither changes.
    fn config(&mut self, ours: &Arc<Config>) -> Arc<Config> {
        self.configs.take_if(|(known, _)| !Arc::ptr_eq(known, ours));
        let (_, merged) = self.configs.get_or_insert_with(|| {
            let merged = with_loader_settings(ours, &self.loader_settings);
            (ours.clone(), merged.map_or_else(|| ours.clone(), Arc::new))
        });
        merged.clone()
    }
}

impl Session {
    /// The scan that is due before the next plan, if any. One `for_report` looks everywhere, also for an agent whose
    /// files are not ours to send; give that to a clone.
    pub fn next_scan(&mut self, engine: &Engine, for_report: bool) -> Option<Scan> {
        if !(for_report || self.needs_scans(engine)) {
            self.stop_looking(engine);
            return None;
        }
        let scope = self.scan_scope(engine);
        let everywhere = take(&mut self.files.must_look_everywhere) || for_report;
        self.files.has_stopped = false;
        self.files.discovery.get_or_insert_default().plan(scope, &self.pipeline, everywhere)
    }

    /// The scan that finds the rules for the latest calls before they run, if one is needed.
    pub fn scan_ahead(&mut self, engine: &Engine) -> Option<Scan> {
        if !self.needs_scans(engine) {
            return None;
        }
        let scope = self.scan_scope(engine);
        self.files.has_stopped = false;
        self.files.discovery.get_or_insert_default().look_ahead(scope, &self.pipeline)
    }

    /// Leaves the files to the host.
    fn stop_looking(&mut self, engine: &Engine) {
        self.pipeline.set_file_config(engine.config().clone());
        if self.files.discovery.take().is_some() || !self.files.has_stopped {
            let kept = self.has_loader().then(|| kept_for_loader(engine.config(), self.pipeline.ledger()));
            self.pipeline.offer(Origin::File, ItemSet::new(kept.unwrap_or_default(), Vec::new()));
            self.files.has_stopped = true;
        }
    }

    fn scan_scope(&mut self, engine: &Engine) -> ScanScope {
        let config = self.files.config(engine.config());
        self.pipeline.set_file_config(config.clone());
        let scope = engine.scan_scope(self.pipeline.history().workspace()).with_config(config);
        scope.knowing(self.pipeline.item_sets(engine.in_force()))
    }

    /// Even where the files are left to the host, a prompt needs to know where a path really is, and the branch.
    fn needs_scans(&self, engine: &Engine) -> bool {
        let config = engine.config();
        let prompts = engine.in_force().prompts();
        let is_ours = config.instructions.presets.includes_agent(self.preset.as_deref(), self.has_loader());
        config.enabled && (is_ours || prompts.watches_files() || prompts.has_branches())
    }

    pub fn accept(&mut self, findings: Arc<Findings>) {
        self.files.discovery.get_or_insert_default().accept(findings);
        self.offer_files();
    }

    pub(super) fn offer_files(&mut self) {
        let situation = Situation {
            preset: self.preset.clone(),
            has_built_in_loader: self.has_loader(),
            built_in: self.files.loader_sent.clone(),
        };
        if let Some(discovery) = &mut self.files.discovery {
            discovery.offer(&mut self.pipeline, Some(situation));
        }
    }

    /// The id that the file at `path` has, or would have. `None` before any scan.
    pub fn file_id(&self, path: &str) -> Option<String> {
        self.files.discovery.as_ref()?.id_of(path)
    }

    /// Whether we load this agent's files in place of the host's loader, should it have that.
    pub(super) fn takes_over_files(&self, engine: &Engine) -> bool {
        engine.config().enabled && engine.config().instructions.presets.includes_agent(self.preset.as_deref(), true)
    }

    /// Until a step has shown it, this goes by the shipped presets: only the one with a complete prompt has no loader.
    fn has_loader(&self) -> bool {
        self.files.has_loader.unwrap_or(self.complete.is_none())
    }
}
