//! The order of a step: what a session must be given before it can answer each question.

use serde::Deserialize;
use ts_rs::TS;

use super::{Assembly, Session};
use crate::core::engine::Engine;
use crate::core::history::Seq;
use crate::core::sources::files::Scan;
use crate::core::sources::files::fs::FileSystem;

/// What a session is about to be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
#[ts(rename = "SessionQuestion")]
pub enum Question {
    /// How to edit what the host has just assembled: [`Session::shape`].
    Assembly,
    /// Nothing yet: the step has begun, and its scan can run while the host is still assembling.
    Files,
    /// What goes into the next request: [`Session::plan`] or [`Session::restore`].
    Request,
    /// Whether the call at this place in the log may run: [`Session::judge`]. One that another plugin has made for
    /// itself has no place.
    Call(Option<Seq>),
    /// Whether the turn may end: [`Session::before_stop`].
    Stop,
    /// [`Session::cost`].
    Cost,
    /// [`Session::report`]. It looks at files that no step would, so ask a clone.
    Report { is_idle: bool },
}

/// Something that only the host can provide.
pub enum Need {
    /// Call [`Session::prepare`] and set the agent up as it says. An assembly from before that is of no use.
    Preparation,
    /// Send [`Event::Preset`](super::Event::Preset), with the preset's complete section if it has one.
    CompletePrompt,
    /// Send [`Event::Lineage`](super::Event::Lineage).
    Lineage,
    /// Call [`Session::shape`].
    Assembly,
    /// Run it, and give its findings to [`Session::accept`].
    Scan(Box<Scan>),
    /// [`Session::watch`] has changed. Tell again of the calls and results whose text it now asks for.
    Texts,
}

/// The kinds of [`Need`], in the order in which they come. Each comes after all that it depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "NeedStage")]
pub enum Stage {
    Preparation,
    CompletePrompt,
    Lineage,
    Assembly,
    Scan,
    Texts,
}

impl Stage {
    const ALL: [Self; 6] =
        [Self::Preparation, Self::CompletePrompt, Self::Lineage, Self::Assembly, Self::Scan, Self::Texts];
}

impl Need {
    pub fn stage(&self) -> Stage {
        match self {
            Self::Preparation => Stage::Preparation,
            Self::CompletePrompt => Stage::CompletePrompt,
            Self::Lineage => Stage::Lineage,
            Self::Assembly => Stage::Assembly,
            Self::Scan(_) => Stage::Scan,
            Self::Texts => Stage::Texts,
        }
    }
}

/// Whether an answer that the session gave earlier is still right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Validity {
    #[default]
    NeverGiven,
    /// The host's preset, tools or sections have changed since.
    Stale,
    /// It is, as long as the engine has this revision.
    Valid { revision: u64 },
}

impl Validity {
    pub fn now(engine: &Engine) -> Self {
        Self::Valid { revision: engine.revision() }
    }

    pub fn is_valid(self, engine: &Engine) -> bool {
        self == Self::now(engine)
    }

    pub fn invalidate(&mut self) {
        if *self != Self::NeverGiven {
            *self = Self::Stale;
        }
    }
}

impl Session {
    /// The first need of `question`, or the next one `after` a stage. None comes twice, so one that cannot be met may
    /// be passed over.
    pub fn next_need(&mut self, engine: &Engine, question: Question, after: Option<Stage>) -> Option<Need> {
        let mut later = Stage::ALL.into_iter().filter(|&stage| Some(stage) > after);
        later.find_map(|stage| self.need_at(stage, question, engine))
    }

    /// Meets the needs of `question` in process, and blocks until that is done.
    pub fn supply(&mut self, engine: &Engine, question: Question, assembly: &Assembly, disk: &dyn FileSystem) {
        let mut stage = None;
        while let Some(need) = self.next_need(engine, question, stage) {
            stage = Some(need.stage());
            match need {
                Need::Preparation => drop(self.prepare(engine)),
                Need::Assembly => drop(self.shape(engine, assembly.clone())),
                Need::Scan(scan) => self.accept(scan.run(disk)),
                // A caller in process has sent these events by itself, with their whole texts.
                Need::CompletePrompt | Need::Lineage | Need::Texts => {}
            }
        }
    }

    /// The host's tools or sections have changed.
    pub fn invalidate(&mut self) {
        self.prepared.invalidate();
        self.shaped.invalidate();
        self.knows_complete = false;
    }

    /// Whether the last answer of [`Session::prepare`] is still right.
    pub fn is_prepared(&self, engine: &Engine) -> bool {
        self.prepared.is_valid(engine)
    }

    fn need_at(&mut self, stage: Stage, question: Question, engine: &Engine) -> Option<Need> {
        match stage {
            Stage::Preparation => self.must_prepare(question, engine).then_some(Need::Preparation),
            Stage::CompletePrompt => self.must_probe(question).then_some(Need::CompletePrompt),
            Stage::Lineage => self.pin_recipient.conversations.is_empty().then_some(Need::Lineage),
            Stage::Assembly => self.must_shape(question, engine).then_some(Need::Assembly),
            Stage::Scan => self.scan_for(question, engine).map(|scan| Need::Scan(Box::new(scan))),
            Stage::Texts => self.update_watch(engine).then_some(Need::Texts),
        }
    }

    fn must_prepare(&self, question: Question, engine: &Engine) -> bool {
        match question {
            // As a rule the wrapper has prepared before the host assembled. It cannot while it is reading the log.
            Question::Assembly => self.prepared == Validity::NeverGiven,
            // A running agent's tools must not change under its step.
            Question::Report { is_idle } => is_idle && !self.is_prepared(engine),
            _ => false,
        }
    }

    fn must_probe(&self, question: Question) -> bool {
        let is_about_next_request =
            matches!(question, Question::Assembly | Question::Request | Question::Report { .. });
        !self.knows_complete && (is_about_next_request || self.shaped == Validity::NeverGiven)
    }

    fn must_shape(&self, question: Question, engine: &Engine) -> bool {
        match question {
            Question::Assembly | Question::Request => !self.shaped.is_valid(engine),
            Question::Files => false,
            // A section's text may have changed, of which the host says nothing.
            Question::Report { .. } => true,
            // These are about requests that have been made, so only a session that began after them lacks anything.
            Question::Call(_) | Question::Stop | Question::Cost => self.shaped == Validity::NeverGiven,
        }
    }

    fn scan_for(&mut self, question: Question, engine: &Engine) -> Option<Scan> {
        match question {
            Question::Files | Question::Request => self.next_scan(engine, false),
            Question::Report { .. } => self.next_scan(engine, true),
            Question::Call(Some(_)) => self.scan_ahead(engine),
            Question::Call(None) | Question::Assembly | Question::Stop | Question::Cost => None,
        }
    }

    /// Says whether the rules have come to look at something else.
    fn update_watch(&mut self, engine: &Engine) -> bool {
        let watch = Some(self.watch(engine));
        std::mem::replace(&mut self.last_watch, watch) != watch
    }
}
