//! One agent's conversation. The wrapper tells it what has happened, and carries out what it answers.
//!
//! [`Session::observe`] takes in events at any time. Before each [`Question`], [`Session::next_need`] says what else
//! the session must be given, and in which order. A step on which nothing has changed asks nothing.

mod bootstrap;
mod cause;
mod event;
mod files;
mod hold;
mod needs;
mod on_demand;
mod pins;
mod plan;
mod rule_command;
mod shape;
mod tools;
mod written_rules;

use serde::Deserialize;
use ts_rs::TS;

use self::bootstrap::Bootstrap;
pub use self::bootstrap::BootstrapEvent;
pub use self::cause::Cause;
pub use self::event::{Event, LastRequest};
use self::files::Files;
pub use self::hold::Watch;
use self::needs::Validity;
pub use self::needs::{Need, Question, Stage};
pub use self::pins::PinPermit;
use self::pins::PinSlot;
pub use self::plan::{Entering, Plan, Planned, Sender};
pub use self::rule_command::RuleAnswer;
pub use self::shape::{Assembly, Preparation, Shape};
use self::tools::ToolList;
use super::cost::{Cost, Logs};
use super::dsh::results;
use super::engine::Engine;
use super::history::{Fact, History, Seq};
use super::paths;
use super::pipeline::Pipeline;
use super::problem::Problem;
use super::report::Report;
use super::sources::pins::Recipient;
use super::sources::sections::Section;

/// What stays the same for the life of a session.
#[derive(Debug, Default, Deserialize, TS)]
#[ts(rename = "SessionStart")]
pub struct Start {
    pub subagent: bool,
    /// The folder in which the conversation began, or for a subagent the one in which its top ancestor did.
    pub cwd: String,
    /// How many events of the log a fork has from its parent.
    pub inherited: Seq,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AgentState {
    Idle,
    Running,
    /// There is only its log.
    Gone,
}

#[derive(Clone)]
pub struct Session {
    pipeline: Pipeline,
    inherited: Seq,
    preset: Option<String>,
    /// The section that the preset declares to be the whole system prompt.
    complete: Option<Section>,
    /// False while `complete` may be out of date.
    knows_complete: bool,
    prepared: Validity,
    shaped: Validity,
    /// What the wrapper was last told to pass on.
    last_watch: Option<Watch>,
    /// A call since the last plan has touched a path, run a command or written text.
    has_acted: bool,
    /// How many tokens the conversation must have grown to for `refreshAfter` to repeat anything, as of the last plan.
    refresh_at: Option<u64>,
    last_request: Option<LastRequest>,
    /// It has made a request other than the bootstrap's. Those that a fork inherits do not count, since it may have
    /// another role than its parent.
    has_begun: bool,
    bootstrap: Bootstrap,
    tools: ToolList,
    files: Files,
    pin_slot: PinSlot,
    pin_recipient: Recipient,
}

impl Session {
    pub fn new(engine: &Engine, Start { subagent, cwd, inherited }: Start) -> Self {
        let home = engine.config().homes.user.clone();
        Self {
            pipeline: Pipeline::new(subagent, paths::resolve(&home, &cwd, &home), home),
            inherited,
            preset: None,
            complete: None,
            knows_complete: false,
            prepared: Validity::NeverGiven,
            shaped: Validity::NeverGiven,
            last_watch: None,
            has_acted: false,
            refresh_at: None,
            last_request: None,
            has_begun: false,
            bootstrap: Bootstrap::default(),
            tools: ToolList::default(),
            files: Files::default(),
            pin_slot: PinSlot::Unsettled,
            pin_recipient: Recipient { workspace: Some(cwd), ..Recipient::default() },
        }
    }

    pub fn observe(&mut self, event: Event) {
        self.bootstrap.observe(&event);
        self.files.observe(&event);
        if let Event::Requested(seq) | Event::Answered(seq) = event {
            self.has_begun |= seq >= self.inherited && !self.bootstrap.is_last_turn();
        }
        match event {
            Event::TurnStarted(seq) => self.pipeline.record(seq, Fact::TurnStarted),
            Event::Said(seq, text) => self.pipeline.record(seq, Fact::Said(text)),
            Event::Called { seq, tool, arguments } => self.record_call(seq, tool, arguments),
            Event::Returned { seq, call, is_error, text } => {
                let tail = results::tail_of(&text).into();
                self.pipeline.record(seq, Fact::Returned { call, is_error, text, tail });
            }
            Event::Ended { seq, call, tail } => {
                self.pipeline.record(seq, Fact::Returned { call, is_error: false, text: String::new(), tail });
            }
            Event::Saying(text) => self.pipeline.history_mut().expect(&text),
            Event::RuleCalled(seq, name) => self.pipeline.record(seq, Fact::Requested(name)),
            Event::Compacted(seq) => self.pipeline.record(seq, Fact::Compacted),
            Event::Answered(seq) => self.pipeline.record(seq, Fact::Answered),
            Event::Measured(seq, tokens) => self.pipeline.record(seq, Fact::Measured(tokens)),
            Event::Rewound(first) => self.pipeline.record(first, Fact::Rewound),
            Event::Moved(seq, folder) => self.move_to(seq, folder),
            Event::Sent(message) => self.pipeline.see(message),
            Event::Rewritten { sent, .. } => self.pipeline.see_only(&sent),
            Event::LastRequest(request) => {
                self.pipeline.set_window(request.window);
                self.last_request = Some(request);
            }
            Event::Preset { id, complete } => {
                self.set_preset(id);
                self.set_complete(complete);
            }
            Event::Tools { tools, blocking } => self.tools.offer(tools, blocking),
            Event::Lineage(ids) => self.pin_recipient.conversations = ids,
            // These concern only the bootstrap or the files.
            Event::Requested(_) | Event::Bootstrap(_) | Event::Loader(_) | Event::LoaderSent(_) => {}
        }
    }

    fn record_call(&mut self, seq: Seq, tool: String, arguments: String) {
        let count = |history: &History| history.touches().len() + history.sweeps().len() + history.observed().len();
        // Every call is observed as a call of its tool.
        let with_no_effect = count(self.pipeline.history()) + 1;
        self.pipeline.record(seq, Fact::Called { tool, arguments });
        self.has_acted |= count(self.pipeline.history()) > with_no_effect;
    }

    fn move_to(&mut self, seq: Seq, folder: String) {
        self.pipeline.record(seq, Fact::Moved(folder));
        self.pin_recipient.entered = self.pipeline.history().entered().iter().cloned().collect();
        // The folder may belong to a project with pins of its own.
        self.shaped.invalidate();
    }

    /// Says whether that is another preset than before. Only a blank conversation can change it.
    pub fn set_preset(&mut self, id: Option<String>) -> bool {
        let has_changed = self.preset != id;
        if has_changed {
            self.preset = id;
            self.complete = None;
            self.invalidate();
        }
        has_changed
    }

    fn set_complete(&mut self, complete: Option<Section>) {
        let text_of = |section: &Option<Section>| section.as_ref().map(|section| section.text.clone());
        if text_of(&self.complete) != text_of(&complete) {
            self.complete = complete;
            self.invalidate();
        }
        self.knows_complete = true;
    }

    /// Whether the preset declares a complete system prompt, which nothing may add to or take from.
    pub fn has_complete_prompt(&self) -> bool {
        self.complete.is_some()
    }

    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// What the model has, and why. `faults` is what went wrong in the wrapper.
    pub fn report(&self, engine: &Engine, state: AgentState, faults: Vec<Cause>) -> Report {
        let report = if state == AgentState::Gone {
            Report::finished(&self.pipeline)
        } else {
            let mut pipeline = self.pipeline.clone();
            pipeline.catch_up(engine.in_force(), &[]);
            Report::live(&pipeline, engine.in_force(), state == AgentState::Idle).with_tools(self.tools.sizes())
        };
        let faults = faults.into_iter().chain(self.bootstrap.is_staged().then_some(Cause::Bootstrapping));
        let mut problems: Vec<Problem> = faults.map(Problem::from).collect();
        problems.extend(engine.problems().cloned());
        problems.extend(self.unreadable_shells(engine));
        problems.extend(engine.pins().into_iter().flat_map(|pins| pins.missing_projects(&self.pin_recipient)));
        report.with_problems(problems)
    }

    pub fn cost(&self, engine: &Engine, logs: &Logs) -> Cost {
        Cost::of(logs, engine.config(), &self.pipeline.known_sections())
    }

    fn last_system_prompt(&self) -> Option<&str> {
        self.last_request.as_ref().map(|request| request.system.as_str())
    }
}
