//! Holds, `beforeStop` and `/rule`, for JavaScript. The core's `Session` documents each method.

use napi::Result;
use napi_derive::napi;
use serde::Serialize;
use ts_rs::TS;

use super::Json;
use super::files::Scan;
use super::session::Session;
use crate::core::note::Note;
use crate::core::pipeline::{Judgement, Outgoing, Pending};
use crate::core::session::{Event, RuleAnswer, Watch};

crossing! { Event, Objection, Outgoing, RuleAnswer, Watch }

/// A `Judgement` that does not simply let the call run.
#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Objection {
    Refuse { result: String },
    Ask { question: Note, declined: String, unasked: String },
}

#[napi]
impl Session {
    #[napi(catch_unwind)]
    pub fn watch(&self) -> Json<Watch> {
        Json(self.core.watch(&self.engine.borrow()))
    }

    #[napi(catch_unwind)]
    pub fn observe_call(&mut self, seq: u32, tool: String, json: String) {
        self.core.observe(Event::Called { seq, tool, arguments: json });
    }

    #[napi(catch_unwind)]
    pub fn judge(&mut self, seq: u32, is_nested: bool) -> Option<Json<Objection>> {
        // Finding out whether anyone can be asked makes the host read its log, so that waits for a question.
        let objection = match self.core.judge(&self.engine.borrow(), Pending { seq, is_nested, can_ask: true }) {
            Judgement::Run => return None,
            Judgement::Refuse { result, .. } => Objection::Refuse { result },
            Judgement::Ask { question, declined, unasked, .. } => Objection::Ask { question, declined, unasked },
        };
        Some(Json(objection))
    }

    #[napi(catch_unwind)]
    pub fn reports_by_last_message(&self) -> bool {
        self.core.reports_by_last_message(&self.engine.borrow())
    }

    #[napi(catch_unwind)]
    pub fn must_plan_after_call(&self) -> bool {
        self.core.must_plan_after_call(&self.engine.borrow())
    }

    #[napi(catch_unwind)]
    pub fn before_stop(&mut self) -> Option<Json<Outgoing>> {
        self.core.before_stop(&self.engine.borrow()).map(Json)
    }

    #[napi(catch_unwind)]
    pub fn postpone_checks(&mut self) {
        self.core.postpone_checks(&self.engine.borrow());
    }

    #[napi(catch_unwind)]
    pub fn answer_rule(&self, input: String) -> Json<RuleAnswer> {
        Json(self.core.answer_rule(&self.engine.borrow(), &input))
    }

    #[napi(catch_unwind)]
    pub fn look_in_subfolders(&self, name: String, scan: &Scan) -> Result<Json<Option<Note>>> {
        Ok(Json(self.core.look_in_subfolders(&self.engine.borrow(), &name, scan.finish()?)))
    }
}
