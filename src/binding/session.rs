//! One conversation, for JavaScript. The core's `Session` documents each method.

use std::cell::RefCell;
use std::rc::Rc;

use napi::{Either, Result};
use napi_derive::napi;

use super::Json;
use super::engine::Engine;
use super::files::Scan;
use crate::core::pipeline::Outgoing;
use crate::core::report::Report;
use crate::core::session::{
    AgentState, Assembly as HostAssembly, Cause as HostFault, Entering, Event, Need, Plan, Preparation,
    Question as SessionQuestion, Shape, Stage as NeedStage, Start as SessionStart,
};
use crate::core::{engine, session};

crossing! {
    AgentState, Entering, Event, HostAssembly, HostFault, NeedStage, Outgoing, Plan, Preparation, Report,
    SessionQuestion, SessionStart, Shape,
}

#[napi]
#[derive(Clone)]
pub struct Session {
    pub(super) engine: Rc<RefCell<engine::Engine>>,
    pub(super) core: session::Session,
}

#[napi]
impl Session {
    #[napi(constructor, catch_unwind)]
    pub fn new(engine: &Engine, start: Json<SessionStart>) -> Self {
        Self { core: session::Session::new(&engine.core.borrow(), start.0), engine: engine.core.clone() }
    }

    /// A copy for a report, so that the report changes nothing in this one.
    #[napi(catch_unwind)]
    pub fn copy(&self) -> Self {
        self.clone()
    }

    #[napi(catch_unwind)]
    pub fn observe(&mut self, events: Json<Vec<Event>>) {
        for event in events.0 {
            self.core.observe(event);
        }
    }

    /// The core's `Need` says how to meet each.
    #[napi(catch_unwind, ts_return_type = "Exclude<NeedStage, 'scan'> | Scan | null")]
    pub fn next_need(
        &mut self,
        question: Json<SessionQuestion>,
        after: Option<Json<NeedStage>>,
    ) -> Option<Either<&'static str, Scan>> {
        let need = self.core.next_need(&self.engine.borrow(), question.0, after.map(|stage| stage.0))?;
        Some(match need {
            Need::Preparation => Either::A("preparation"),
            Need::CompletePrompt => Either::A("completePrompt"),
            Need::Lineage => Either::A("lineage"),
            Need::Assembly => Either::A("assembly"),
            Need::Scan(scan) => Either::B(Scan::of(*scan)),
            Need::Texts => Either::A("texts"),
        })
    }

    #[napi(catch_unwind)]
    pub fn invalidate(&mut self) {
        self.core.invalidate();
    }

    #[napi(catch_unwind)]
    pub fn set_preset(&mut self, id: Option<String>) -> bool {
        self.core.set_preset(id)
    }

    #[napi(catch_unwind)]
    pub fn has_complete_prompt(&self) -> bool {
        self.core.has_complete_prompt()
    }

    #[napi(catch_unwind)]
    pub fn is_prepared(&self) -> bool {
        self.core.is_prepared(&self.engine.borrow())
    }

    #[napi(catch_unwind)]
    pub fn prepare(&mut self) -> Json<Preparation> {
        Json(self.core.prepare(&self.engine.borrow()))
    }

    #[napi(catch_unwind)]
    pub fn shape(&mut self, assembly: Json<HostAssembly>) -> Json<Shape> {
        Json(self.core.shape(&self.engine.borrow(), assembly.0))
    }

    #[napi(catch_unwind)]
    pub fn accept(&mut self, scan: &Scan) -> Result<()> {
        scan.finish().map(|findings| self.core.accept(findings))
    }

    #[napi(catch_unwind)]
    pub fn plan(&mut self, entering: Json<Vec<Entering>>, is_first_step: bool) -> Json<Plan> {
        Json(self.core.plan(&self.engine.borrow(), &entering.0, is_first_step))
    }

    #[napi(catch_unwind)]
    pub fn restore(&self, entering: Json<Vec<Entering>>, seq: u32, results: Vec<String>) -> Json<Vec<Outgoing>> {
        Json(self.core.restore(&self.engine.borrow(), &entering.0, seq, &results))
    }

    #[napi(catch_unwind)]
    pub fn takes_bootstrap(&mut self) -> bool {
        self.core.takes_bootstrap(&self.engine.borrow())
    }

    #[napi(catch_unwind)]
    pub fn stage_bootstrap(&mut self, available: Vec<String>) -> Vec<&'static str> {
        self.core.stage_bootstrap(&available).to_vec()
    }

    #[napi(catch_unwind)]
    pub fn report(&self, state: Json<AgentState>, faults: Json<Vec<HostFault>>) -> Json<Report> {
        Json(self.core.report(&self.engine.borrow(), state.0, faults.0))
    }

    /// Frees the memory now: the garbage collector cannot tell how much this object holds.
    #[napi(catch_unwind)]
    pub fn release(&mut self) {
        self.core = session::Session::new(&self.engine.borrow(), SessionStart::default());
    }
}
