//! Decides how much of each file and prompt is sent, when there is not room for all.
//!
//! There are two limits: `maxBytes`, which always-on files and matched files each have to themselves, and the model's
//! [`Window`]. What the model already has is never cut or taken back: that would cost more and free nothing.

mod unit;
mod window;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use self::unit::Unit;
pub use self::window::Window;
use super::cut;
use super::ledger::{Ledger, Seen};
use super::select::{Choice, Verdict};
use crate::core::conditions::EvidenceKind;
use crate::core::config::InstructionsConfig;
use crate::core::history::Seq;
use crate::core::item::Origin;

/// A heading, less its id.
const HEADING_SIZE: usize = 24;
/// A shorter start of a text says nothing, so the item is left out instead.
const MIN_CUT_BYTES: usize = 256;
/// Room that is left over goes to one item for each this much of it.
const SHARE_SIZE: usize = 4096;
const SMALL_ITEM_SIZE: usize = 1100;
const ROOM_FOR_SMALL_ITEMS: usize = 4096;

#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub files: &'a InstructionsConfig,
    pub window: Option<Window>,
    /// The agent has moved out of the project that it began in.
    pub is_in_other_project: bool,
    /// What has matched since this is what the model is working on.
    pub last_reply: Seq,
    /// Its place in the log, or 0.
    pub compaction_before_last: Seq,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    AlwaysOn,
    JustMatched,
    MatchedEarlier,
    /// It matched earlier, and has been given its room in the window ahead of its group.
    Granted,
}

/// An item that needs room.
struct Claim<'c, 'a> {
    choice: &'c mut Choice<'a>,
    group: Group,
    /// AGENTS.md or its like. The host's own loader would send it, and the model must not be left with less.
    is_host_file: bool,
    /// A global file, while the agent is in another project. The first project's files give way to it.
    goes_first: bool,
    /// What the model has of a standing item.
    seen: Option<&'c str>,
    /// The model has all of it, as it is or before an edit, and goes on having all of it.
    stays_whole: bool,
    /// How many bytes of its text there is room for.
    granted: usize,
}

/// Turns the verdicts of the items that do not fit into [`Verdict::Cut`] or [`Verdict::LeftOut`].
pub fn fit(choices: &mut [Choice], ledger: &Ledger, limits: Limits) {
    let mut claims = Vec::new();
    let mut uncuttable = Vec::new();
    for choice in choices.iter_mut().filter(|choice| takes_room(choice, ledger)) {
        let kind = if matches!(choice.origin, Origin::File | Origin::Prompt) { &mut claims } else { &mut uncuttable };
        kind.push(Claim::new(choice, ledger, limits));
    }
    fit_files(&mut claims, limits.files.max_bytes);
    if let Some(window) = limits.window {
        window::fit(&mut claims, &uncuttable, window, limits.compaction_before_last);
    }
    claims.into_iter().for_each(Claim::settle);
}

/// An occurrence that was sent is still in the context, so it keeps its room. Giving that to other items would
/// bring on the next compaction at once.
fn takes_room(Choice { origin, item, verdict, .. }: &Choice, ledger: &Ledger) -> bool {
    match verdict {
        Verdict::NotDue => ledger.notices.get(origin.authority(), &item.id).is_some(),
        verdict => matches!(verdict, Verdict::Wanted | Verdict::Due),
    }
}

fn is_host_file(Choice { origin, item, .. }: &Choice, files: &InstructionsConfig) -> bool {
    let mut names = files.instruction_file_candidates.iter().chain(&files.local_instruction_file_candidates);
    *origin == Origin::File && item.id.rsplit('/').next().is_some_and(|own| names.any(|name| name == own))
}

fn fit_files(claims: &mut [Claim], max_bytes: usize) {
    let is_in = |group| move |claim: &Claim| claim.group == group && claim.choice.origin == Origin::File;
    host_files_first(those(claims, is_in(Group::AlwaysOn)), max_bytes);
    let used = host_files_first(those(claims, is_in(Group::JustMatched)), max_bytes);
    newest_first(those(claims, is_in(Group::MatchedEarlier)), left_of(max_bytes, used), Unit::Bytes);
}

/// Returns the bytes used.
fn host_files_first(claims: Vec<&mut Claim>, max_bytes: usize) -> usize {
    let (host_files, others): (Vec<_>, Vec<_>) = claims.into_iter().partition(|claim| claim.is_host_file);
    let needed = host_files.iter().map(|claim| claim.size(Unit::Bytes)).sum();
    if needed <= max_bytes {
        return needed + narrowest_first(others, left_of(max_bytes, needed), Unit::Bytes);
    }
    let used = narrowest_first(others, max_bytes / 2, Unit::Bytes);
    used + smallest_first(host_files, max_bytes - used, Unit::Bytes)
}

/// What is left of the budget, but at least an eighth of it, so that a large item cannot push out a small one.
fn left_of(max_bytes: usize, used: usize) -> usize {
    max_bytes.saturating_sub(used).max(max_bytes / 8)
}

fn those<'s, 'c, 'a>(claims: &'s mut [Claim<'c, 'a>], test: impl Fn(&Claim) -> bool) -> Vec<&'s mut Claim<'c, 'a>> {
    claims.iter_mut().filter(|claim| test(claim)).collect()
}

fn smallest_first(mut claims: Vec<&mut Claim>, room: usize, unit: Unit) -> usize {
    claims.sort_by_cached_key(|claim| (!claim.goes_first, claim.size(unit)));
    fill(claims, room, unit)
}

/// A rule for one folder says more about the work at hand than one for every `*.yml`, so it gets its room first. The
/// broader ones always keep a little. Returns the room used.
fn narrowest_first(claims: Vec<&mut Claim>, room: usize, unit: Unit) -> usize {
    let mut broader: usize = claims.iter().map(|claim| claim.size(unit)).sum();
    if broader <= room {
        return broader;
    }
    let mut tiers = BTreeMap::<_, Vec<_>>::new();
    for claim in claims {
        tiers.entry(Reverse(claim.narrowness())).or_default().push(claim);
    }
    let mut used = 0;
    for tier in tiers.into_values() {
        broader -= tier.iter().map(|claim| claim.size(unit)).sum::<usize>();
        used += smallest_first(tier, room.saturating_sub(used + broader.min(room / 8)), unit);
    }
    used
}

/// What the model has is counted first, so that nothing returns for which the context has no room. Small items have a
/// little room of their own, so that large ones never push them out.
fn newest_first(claims: Vec<&mut Claim>, room: usize, unit: Unit) {
    let (whole, mut others): (Vec<_>, Vec<_>) = claims.into_iter().partition(|claim| claim.stays_whole);
    let mut used: usize = whole.iter().map(|claim| claim.size(unit)).sum();
    let mut room_for_small = ROOM_FOR_SMALL_ITEMS;
    others.sort_by_key(|claim| Reverse((claim.seen.is_some(), claim.choice.matched)));
    others.retain(|claim| {
        let size = claim.size(unit);
        let is_granted = size <= SMALL_ITEM_SIZE.min(room_for_small);
        if is_granted {
            room_for_small -= size;
            used += size;
        }
        !is_granted
    });
    fill(others, room.saturating_sub(used), unit);
}

/// Each claim that fits is granted whole. The first few of the others share what is left. Returns the room used.
fn fill(claims: Vec<&mut Claim>, room: usize, unit: Unit) -> usize {
    let mut left = room;
    let mut too_large = Vec::new();
    for claim in claims {
        match left.checked_sub(claim.size(unit)) {
            Some(rest) => left = rest,
            None => too_large.push(claim),
        }
    }
    if too_large.is_empty() {
        return room - left;
    }
    let sharers = (left / SHARE_SIZE).clamp(1, too_large.len());
    for (position, claim) in too_large.into_iter().enumerate() {
        claim.limit(if position < sharers { left / sharers } else { 0 }, unit);
    }
    room
}

impl<'c, 'a> Claim<'c, 'a> {
    fn new(choice: &'c mut Choice<'a>, ledger: &'c Ledger, limits: Limits) -> Self {
        let item = choice.item;
        let text = item.text();
        let seen = ledger.standing.get(choice.origin.authority(), &item.id);
        let seen = seen.filter(|seen| seen.is_complete && choice.stands);
        let stays_whole = seen.is_some_and(|Seen { text: had, .. }| {
            cut::kept(had).is_none() && text.len() <= limits.files.max_bytes.max(2 * had.len()) || had == text
        });
        let is_host_file = is_host_file(choice, limits.files);
        let is_old = |seq| choice.stands && seq < limits.last_reply;
        let group = match choice.matched {
            None => Group::AlwaysOn,
            // The agent works there for as long as it stays, and the host's loader would restore these first.
            Some(_) if choice.is_for_current_folder => Group::JustMatched,
            Some(seq) if is_old(seq) => Group::MatchedEarlier,
            // The host's loader does not count what it has sent against what it sends next.
            Some(_) if stays_whole && is_host_file && seen.is_some_and(|seen| is_old(seen.seq)) => {
                Group::MatchedEarlier
            }
            Some(_) => Group::JustMatched,
        };
        let goes_first = group == Group::AlwaysOn && item.is_global && limits.is_in_other_project;
        let seen = seen.map(|seen| &*seen.text);
        Self { choice, group, is_host_file, goes_first, seen, stays_whole, granted: text.len() }
    }

    fn stands(&self) -> bool {
        self.choice.stands
    }

    /// How many names of the path that matched are spelled out by the item's glob or its folder.
    fn narrowness(&self) -> usize {
        match self.choice.evidence {
            None => 0,
            Some(evidence) if evidence.kind == EvidenceKind::Path => {
                self.choice.item.conditions.names_spelled(&evidence.text)
            }
            Some(_) => usize::MAX,
        }
    }

    fn is_whole(&self) -> bool {
        self.granted == self.choice.item.text().len() || self.stays_whole
    }

    fn granted_text(&self) -> &'a [u8] {
        &self.choice.item.text().as_bytes()[..self.granted]
    }

    fn heading_size(&self) -> usize {
        self.choice.item.id.len() + HEADING_SIZE
    }

    fn size(&self, unit: Unit) -> usize {
        if self.granted == 0 { 0 } else { self.heading_size() + unit.measure(self.granted_text()) }
    }

    fn limit(&mut self, size: usize, unit: Unit) {
        self.granted = unit.bytes_within(self.granted_text(), size.saturating_sub(self.heading_size()));
    }

    fn settle(self) {
        let item = self.choice.item;
        if self.is_whole() || self.choice.verdict == Verdict::NotDue {
            return;
        }
        self.choice.verdict = match self.seen {
            Some(seen) => Verdict::Cut(cut::again(item, seen, self.granted.max(MIN_CUT_BYTES))),
            None if self.granted < MIN_CUT_BYTES => Verdict::LeftOut,
            None => Verdict::Cut(cut::to(item, self.granted)),
        };
    }
}
