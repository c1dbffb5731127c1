//! From items to the messages that the model still needs.
//!
//! A source offers items. The pipeline [`select`]s the wanted ones, fits them into the `budget`, takes their
//! `difference` from the [`ledger`] of what the model can already see, and renders that as a [`reminder`].

mod before_stop;
mod budget;
mod cause;
pub(crate) mod cut;
pub(crate) mod difference;
mod judge;
pub mod ledger;
mod left_out;
mod parts;
mod recall;
mod refresh;
pub mod reminder;
pub mod select;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use self::budget::Limits;
pub use self::budget::Window;
pub use self::cause::Cause;
pub use self::judge::{Judgement, Pending};
use self::ledger::{Ledger, Messages, SentMessage};
use self::recall::Recall;
use self::reminder::{Block, Effect, Preface};
use self::select::{Choice, Offer, StepState};
use crate::core::config::Config;
use crate::core::config::InForce;
use crate::core::history::{Fact, History, Seq, Turn};
use crate::core::item::Authority;
use crate::core::item::{Item, ItemSet, Origin, Status};
use crate::core::problem::{self, Problem};
use crate::core::text::excerpt;

/// The host takes a notice's summary up to 120 UTF-16 units, and a code point may be two.
const MAX_TITLE_CHARS: usize = 60;

/// A message to append.
#[derive(Debug, PartialEq, Eq, Serialize, TS)]
pub struct Outgoing {
    pub text: String,
    /// Set on a notice: what the chat shows while it is folded.
    pub title: Option<String>,
}

#[derive(Clone)]
pub struct Pipeline {
    subagent: bool,
    history: History,
    /// Every message of ours in the log.
    sent: Messages,
    /// Those that the model can see.
    visible: Messages,
    offers: BTreeMap<Origin, Offer>,
    recall: Recall,
    /// The latest text of each section that has been in the system prompt.
    kept_sections: BTreeMap<String, Item>,
    /// The ids of the checks that wait for a subagent. The log does not show them, but no subagent outlives a restart.
    postponed_checks: BTreeSet<String>,
    window: Option<Window>,
    /// The configuration that the files were found under, which may have more than the engine's.
    file_config: Option<Arc<Config>>,
}

impl Pipeline {
    /// `workspace` and `home` are absolute paths with forward slashes.
    pub fn new(subagent: bool, workspace: String, home: String) -> Self {
        Self {
            subagent,
            history: History::new(workspace, home),
            sent: Messages::default(),
            visible: Messages::default(),
            offers: BTreeMap::new(),
            recall: Recall::default(),
            kept_sections: BTreeMap::new(),
            postponed_checks: BTreeSet::new(),
            window: None,
            file_config: None,
        }
    }

    pub fn is_subagent(&self) -> bool {
        self.subagent
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn history_mut(&mut self) -> &mut History {
        &mut self.history
    }

    /// What the model can see now.
    pub fn ledger(&self) -> &Ledger {
        self.visible.ledger()
    }

    /// What the model was last told of each item, whether or not it can still see that. This reads the whole log.
    pub fn last_sent(&self) -> &Ledger {
        self.sent.ledger()
    }

    pub fn record(&mut self, seq: Seq, fact: Fact) {
        self.history.record(seq, fact);
    }

    /// One more message of ours is in the log.
    pub fn see(&mut self, message: SentMessage) {
        let message = Arc::new(message);
        self.visible.push(message.clone());
        self.sent.push(message);
    }

    /// The surface was rewritten, and of our messages only those at these places in the log are visible.
    pub fn see_only(&mut self, visible: &[Seq]) {
        self.visible = self.sent.only(visible);
    }

    /// While there is a `cause`, what `origin` last sent stays in force even if it is no longer offered.
    pub fn set_unreadable(&mut self, origin: Origin, cause: Option<problem::Cause>) {
        self.recall.set_unreadable(origin, cause);
    }

    pub fn set_file_config(&mut self, config: Arc<Config>) {
        self.file_config = Some(config);
    }

    pub fn set_window(&mut self, window: Option<Window>) {
        self.window = window;
    }

    /// Replaces all that `origin` offers. Offering the same set again costs nothing.
    pub fn offer(&mut self, origin: Origin, set: Arc<ItemSet>) {
        if self.offers.get(&origin).is_none_or(|offer| !Arc::ptr_eq(&offer.set, &set)) {
            self.offers.insert(origin, Offer::new(set));
        }
    }

    /// Offers the sections, and remembers those that stay in the system prompt.
    pub fn offer_sections(&mut self, items: Vec<Item>) {
        let kept = items.iter().filter(|item| matches!(item.status, Status::InSystemPrompt(_)));
        self.kept_sections.extend(kept.map(|item| (item.id.clone(), item.clone())));
        self.offer(Origin::Section, ItemSet::new(items, Vec::new()));
    }

    /// The name and text of the sections that are or may have been in the system prompt.
    pub fn known_sections(&self) -> Vec<(&str, &str)> {
        let offered = self.offers.get(&Origin::Section).into_iter().flat_map(|offer| offer.set.items());
        offered.chain(self.kept_sections.values()).map(|item| (&*item.id, item.text())).collect()
    }

    /// What to append before the next request: at most one reminder, then a notice for each occurrence that is due.
    /// Nothing counts as sent until it is [seen](Self::see), so a step that never runs loses nothing.
    pub fn plan(&mut self, in_force: &InForce, incoming: &[String]) -> Vec<Outgoing> {
        self.catch_up(in_force, incoming);
        let mut turn = self.history.turn();
        incoming.iter().for_each(|text| turn.hear(text));
        let choices = self.choose(in_force.config(), turn);

        let changes = self.changes(&choices);
        let reminder =
            (!changes.is_empty()).then(|| Outgoing { text: self.reminder(&changes), title: self.hold_title(&choices) });
        let notices = difference::occurrences(&choices).map(|(item, block)| Outgoing {
            text: reminder::render(Preface::Notice, &[block.authority], &[block]),
            title: Some(excerpt(item.label(), MAX_TITLE_CHARS)),
        });
        reminder.into_iter().chain(notices).collect()
    }

    /// Brings every source's matches up to date with the history.
    pub fn catch_up(&mut self, in_force: &InForce, incoming: &[String]) {
        self.offer(Origin::Prompt, in_force.prompts().clone());
        self.offers.values_mut().for_each(|offer| offer.catch_up(&self.history, incoming));
        self.recall.catch_up(&self.offers, &self.sent);
    }

    pub(crate) fn choose(&self, config: &Config, turn: Turn) -> Vec<Choice<'_>> {
        let state = StepState { turn, ..self.state(config) };
        let mut choices: Vec<Choice> =
            self.offers.iter().flat_map(|(&origin, offer)| offer.choose(origin, &state)).collect();
        self.recall.complete(&mut choices, &state);
        refresh::mark(&mut choices, &state);
        let limits = Limits {
            files: &self.file_config.as_deref().unwrap_or(config).instructions,
            window: self.window,
            is_in_other_project: self.history.is_in_other_project(),
            last_reply: self.history.last_reply(),
            compaction_before_last: self.history.compaction().map_or(0, |last| last.previous),
        };
        budget::fit(&mut choices, self.ledger(), limits);
        choices
    }

    /// The blocks of the next reminder.
    pub(crate) fn changes<'a>(&'a self, choices: &'a [Choice]) -> Vec<Block<'a>> {
        let forgotten = (self.preface() == Preface::AfterCompaction).then(|| self.last_sent());
        difference::standing(choices, self.ledger(), forgotten, self.history.last_reply())
    }

    pub(crate) fn sent_messages(&self) -> impl Iterator<Item = &SentMessage> {
        self.sent.iter()
    }

    pub(crate) fn visible_messages(&self) -> impl Iterator<Item = &SentMessage> {
        self.visible.iter()
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.offers.values().flat_map(|offer| offer.set.problems())
    }

    /// An update explains only the authorities that are new to the model. A first reminder always explains the user's,
    /// so that adding a pin does not change its first line, and conversations go on sharing a cached prefix.
    fn reminder(&self, changes: &[Block]) -> String {
        let is_repeat = |block: &Block| {
            let seen = self.ledger().standing.get(block.authority, &block.id);
            block.passage.is_whole() && seen.is_some_and(|seen| seen.text == block.text)
        };
        if changes.iter().all(is_repeat) {
            return reminder::render(Preface::Repeat, &[], changes);
        }
        let preface = self.preface();
        // The first passage of an item comes with the explanation, so the model still has that.
        let follows_passage = |block: &Block| {
            let seen = self.ledger().standing.get(block.authority, &block.id);
            !block.passage.is_whole() && seen.is_some_and(|seen| seen.passages > 0)
        };
        if preface == Preface::Update && changes.iter().all(follows_passage) {
            return reminder::render(Preface::Passages, &[], changes);
        }
        let needs_legend = |&authority: &Authority| {
            let arrives = changes.iter().any(|block| block.authority == authority && block.effect == Effect::Stands);
            let stands = self.ledger().standing.has_any(authority);
            match preface {
                Preface::Update => arrives && !stands,
                Preface::First if authority == Authority::User => true,
                _ => arrives || stands,
            }
        };
        reminder::render(preface, &Vec::from_iter(Authority::ALL.into_iter().filter(needs_legend)), changes)
    }

    fn preface(&self) -> Preface {
        match (self.history.compaction(), self.ledger().last_reminder) {
            (Some(compaction), last) if last < Some(compaction.seq) => Preface::AfterCompaction,
            (_, None) => Preface::First,
            (_, Some(_)) => Preface::Update,
        }
    }
}
