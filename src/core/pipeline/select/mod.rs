//! Which items this agent should have now: audience, conditions and triggers.

mod hits;
mod matches;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

pub use self::hits::Hit;
use self::hits::Search;
pub use self::matches::Match;
use self::matches::Matches;
use super::Pipeline;
use super::ledger::{Ledger, Seen};
use crate::core::conditions::{Evidence, EvidenceKind, Filter};
use crate::core::config::{Config, InForce};
use crate::core::history::{History, Seq, Turn};
use crate::core::item::{Action, Item, ItemSet, Origin, Status, Trigger};

/// What becomes of an item at this step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// A standing item that the model should have whole.
    Wanted,
    /// A standing item of which the model should have this much.
    Cut(String),
    /// A standing item for which the budget has no room.
    LeftOut,
    /// Whatever the model has of it stays, and nothing is sent.
    Unknown,
    /// An occurrence to send now.
    Due,
    NotDue,
    /// No condition has matched.
    Unmatched,
    /// A path brought it long ago and a compaction has removed it, so it waits for its next match.
    Lapsed,
    OtherAudience,
    Filtered(Filter),
    Empty,
    /// Its [`Status`] keeps it out of our messages.
    NotOffered,
    /// The plugin is switched off.
    Disabled,
}

pub struct Choice<'a> {
    pub origin: Origin,
    pub item: &'a Item,
    pub verdict: Verdict,
    /// It stays in force once it is sent, and is no occurrence.
    pub stands: bool,
    /// The model has it, but so far back that it is to be said again.
    pub is_repeated: bool,
    /// When its conditions last matched.
    pub matched: Option<Seq>,
    /// When they last matched something that the model did.
    pub last_action: Option<Seq>,
    /// Its globs take in the folder that the agent has moved to.
    pub is_for_current_folder: bool,
    pub evidence: Option<&'a Evidence>,
}

/// An item that one message, call or result has matched.
pub struct Matched<'a> {
    pub origin: Origin,
    pub item: &'a Item,
    pub evidence: Evidence,
    /// What it does to that call.
    pub action: Action,
    /// The item's position among those of its source.
    pub(super) index: usize,
}

/// Everything besides the item that a verdict depends on.
pub struct StepState<'a> {
    pub config: &'a Config,
    pub subagent: bool,
    pub turn: Turn,
    pub history: &'a History,
    pub ledger: &'a Ledger,
    pub postponed_checks: &'a BTreeSet<String>,
}

/// One source's items, and what each has matched in the history.
#[derive(Clone)]
pub struct Offer {
    pub set: Arc<ItemSet>,
    matches: Matches,
}

impl Offer {
    pub fn new(set: Arc<ItemSet>) -> Self {
        Self { matches: Matches::new(&set), set }
    }

    /// `incoming` is what the user typed for this step, which is not in the history yet.
    pub fn catch_up(&mut self, history: &History, incoming: &[String]) {
        self.matches.catch_up(&self.set, history, incoming);
    }

    pub fn choose<'a>(&'a self, origin: Origin, state: &StepState) -> impl Iterator<Item = Choice<'a>> {
        self.set.items().iter().zip(self.matches.by_item()).map(move |(item, found)| {
            let (matched, evidence) = found.latest(state.history).unzip();
            let stands = item.stands() && !(state.turn.is_ending && item.trigger == Trigger::BeforeStop);
            let verdict = state.rule_out(item).unwrap_or_else(|| match item.trigger {
                _ if stands => state.judge_standing(origin, item, found, matched),
                Trigger::BeforeStop => state.judge_check(item, found, matched),
                _ => state.judge_occurrence(origin, item, matched),
            });
            Choice {
                origin,
                item,
                verdict,
                stands,
                is_repeated: false,
                matched,
                last_action: found.last_action,
                is_for_current_folder: found.is_for_current_folder,
                evidence,
            }
        })
    }

    pub(super) fn match_of(&self, index: usize) -> &Match {
        &self.matches.by_item()[index]
    }
}

impl StepState<'_> {
    /// What keeps an item from this agent, whatever has matched.
    pub(super) fn rule_out(&self, item: &Item) -> Option<Verdict> {
        let is_empty = item.text().is_empty();
        match item.status {
            Status::InSystemPrompt(_) | Status::SentByHost | Status::Withheld(_) => Some(Verdict::NotOffered),
            Status::Kept(_) => Some(Verdict::Unknown),
            _ if !self.config.enabled => Some(Verdict::Disabled),
            _ if !item.audience.includes(self.subagent) => Some(Verdict::OtherAudience),
            Status::Failed(_) if is_empty => Some(Verdict::Unknown),
            _ if is_empty => Some(Verdict::Empty),
            _ => self.failed_filter(item).map(Verdict::Filtered),
        }
    }

    /// The latest copy of the item that the model can see, be it from an earlier turn or an earlier version.
    pub(super) fn copy_of(&self, origin: Origin, item: &Item) -> Option<&Seen> {
        let seen = if item.stands() { &self.ledger.standing } else { &self.ledger.notices };
        seen.get(origin.authority(), &item.id)
    }

    fn failed_filter(&self, item: &Item) -> Option<Filter> {
        let filters = &item.filters;
        let history = self.history;
        let mut folders = [history.workspace()].into_iter().chain(history.entered().iter().map(String::as_str));
        let current_branch = || history.locations().branch_of(history.current_folder());
        if !filters.has_model(history.model()) {
            Some(Filter::Models)
        } else if !folders.any(|folder| filters.has_workspace(folder, history.home())) {
            Some(Filter::Workspaces)
        } else if filters.has_branches() && !item.waits() && !current_branch().is_some_and(|it| filters.has_branch(it))
        {
            // With a condition, each match is filtered by its own branch instead.
            Some(Filter::Branches)
        } else {
            None
        }
    }

    fn judge_standing(&self, origin: Origin, item: &Item, found: &Match, matched: Option<Seq>) -> Verdict {
        if !item.waits() {
            return Verdict::Wanted;
        }
        let copy = self.copy_of(origin, item);
        match matched {
            // After a restart, the disk no longer shows which files a sweep has removed.
            None if copy.is_some_and(|copy| self.history.follows_sweep(copy.first_seq)) => Verdict::Wanted,
            None => Verdict::Unmatched,
            Some(matched) if copy.is_none() && self.has_lapsed(found, matched) => Verdict::Lapsed,
            Some(_) => Verdict::Wanted,
        }
    }

    /// Whether only paths have brought the item, and none between the last two compactions or in the turn of the last.
    fn has_lapsed(&self, found: &Match, matched: Seq) -> bool {
        let is_old = self.history.compaction().is_some_and(|last| matched < last.previous.min(last.turn_started));
        is_old && !found.is_more_than_path && !found.is_for_current_folder
    }

    /// An occurrence is due from its occasion until the model can see a copy that came after it.
    fn judge_occurrence(&self, origin: Origin, item: &Item, matched: Option<Seq>) -> Verdict {
        let (counts_from, occasion) = match item.trigger {
            Trigger::PostCompaction => {
                (0, self.history.compaction().filter(|last| !last.answered).map(|last| last.seq))
            }
            _ => (self.turn.started, self.is_its_turn(item, self.turn).then_some(self.turn.started)),
        };
        if item.waits() && matched < Some(counts_from) {
            return Verdict::Unmatched;
        }
        let last_copy = self.copy_of(origin, item).map(|copy| copy.seq);
        if occasion > last_copy { Verdict::Due } else { Verdict::NotDue }
    }

    /// A check covers all the work since the user last spoke, and the work that it was postponed for.
    fn judge_check(&self, item: &Item, found: &Match, matched: Option<Seq>) -> Verdict {
        let user_turn = if self.turn.is_users() { self.turn } else { self.history.user_turn().unwrap_or(self.turn) };
        let is_postponed = self.postponed_checks.contains(&item.id);
        if item.waits() && matched < Some(user_turn.started) && !is_postponed {
            return Verdict::Unmatched;
        }
        let is_excused = matched.is_some_and(|changed| found.is_excused_since(changed, self.history));
        if self.turn.is_ending && (is_postponed || self.is_its_turn(item, user_turn)) && !is_excused {
            Verdict::Due
        } else {
            Verdict::NotDue
        }
    }

    fn is_its_turn(&self, item: &Item, turn: Turn) -> bool {
        // The model also works after "go ahead", and in turns that a goal or a subagent's report has started.
        match turn.ordinal(self.config.skip_trivial && !item.waits()) {
            Some(ordinal) => ordinal % item.every.max(1) == 0,
            None => item.waits() && item.every <= 1,
        }
    }
}

impl Pipeline {
    /// The state at the end of the history.
    pub(super) fn state<'a>(&'a self, config: &'a Config) -> StepState<'a> {
        StepState {
            config,
            subagent: self.subagent,
            turn: self.history.turn(),
            history: &self.history,
            ledger: self.ledger(),
            postponed_checks: &self.postponed_checks,
        }
    }

    /// The items in force that the message, the call or the result at `seq` matches. One may match more than once.
    pub fn matched_at<'a>(&'a self, in_force: &'a InForce, seq: Seq) -> Vec<Matched<'a>> {
        let state = self.state(in_force.config());
        let mut matched: Vec<Matched> = Vec::new();
        for (origin, set) in self.sets_by_origin(in_force) {
            // A sweep can hit one item with thousands of files.
            let mut reported = HashSet::<(usize, EvidenceKind, Action)>::new();
            let report = |hit: Hit| {
                let item = &set.items()[hit.index];
                if reported.insert((hit.index, hit.kind, hit.action)) && state.rule_out(item).is_none() {
                    matched.push(Matched {
                        origin,
                        item,
                        evidence: hit.evidence(),
                        action: hit.action,
                        index: hit.index,
                    });
                }
            };
            Search { set, history: &self.history, report }.event(seq);
        }
        matched.sort_by_key(|found| (found.origin, found.index));
        matched
    }

    /// What each source offers, with the prompts in force in place of any that are out of date.
    pub(crate) fn item_sets<'a>(&'a self, in_force: &'a InForce) -> impl Iterator<Item = &'a ItemSet> {
        self.sets_by_origin(in_force).map(|(_, set)| set)
    }

    fn sets_by_origin<'a>(&'a self, in_force: &'a InForce) -> impl Iterator<Item = (Origin, &'a ItemSet)> {
        let offered = self.offers.iter().map(|(origin, offer)| (*origin, &*offer.set));
        offered.filter(|(origin, _)| *origin != Origin::Prompt).chain([(Origin::Prompt, &**in_force.prompts())])
    }

    /// The items that `/rule` can bring to this agent.
    pub(crate) fn manual_rules<'a>(&'a self, in_force: &'a InForce) -> Vec<&'a Item> {
        let state = self.state(in_force.config());
        let is_callable = |item: &&Item| item.trigger == Trigger::Manual && state.rule_out(item).is_none();
        self.item_sets(in_force).flat_map(ItemSet::items).filter(is_callable).collect()
    }
}
