//! What a conversation's rules have to say about a call, and about the end of a turn.

use serde::Serialize;
use ts_rs::TS;

use super::Session;
use crate::core::dsh;
use crate::core::engine::Engine;
use crate::core::item::ItemSet;
use crate::core::pipeline::{Judgement, Outgoing, Pending};

/// What the rules in force look at. The wrapper spares the core the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Watch {
    pub written_text: bool,
    pub results: bool,
}

impl Session {
    pub fn watch(&self, engine: &Engine) -> Watch {
        let any = |test: fn(&ItemSet) -> bool| self.pipeline.item_sets(engine.in_force()).any(test);
        Watch {
            written_text: any(|set| set.matcher().reads_written_text()),
            results: any(|set| set.matcher().reads_results()),
        }
    }

    /// Judges a call that has been observed. If it is put to the user and does not run, observe its result at once: the
    /// later calls of its reply are judged by that.
    pub fn judge(&mut self, engine: &Engine, pending: Pending) -> Judgement {
        if self.bootstrap.is_staged() { Judgement::Run } else { self.pipeline.check(engine.in_force(), pending) }
    }

    /// The message that gives the turn one more request, if any is due.
    pub fn before_stop(&mut self, engine: &Engine) -> Option<Outgoing> {
        if self.bootstrap.is_staged() { None } else { self.pipeline.before_stop(engine.in_force()) }
    }

    /// In place of [`Self::before_stop`] while a subagent is still at work.
    pub fn postpone_checks(&mut self, engine: &Engine) {
        if !self.bootstrap.is_staged() {
            self.pipeline.postpone_checks(engine.in_force());
        }
    }

    /// Whether whoever gave the agent its task gets nothing but its last message. The reply to a check must then carry
    /// the answer that came before it.
    pub fn reports_by_last_message(&self, engine: &Engine) -> bool {
        let is_mounted = |package: &&str| dsh::is_mounted(package, &engine.process().mounted);
        self.pipeline.is_subagent() || dsh::LAST_MESSAGE_RUNNERS.iter().any(is_mounted)
    }
}
