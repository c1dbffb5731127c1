//! One conversation's knowledge of its instruction files, and the least scan that keeps it true.

use std::sync::Arc;

use indexmap::IndexSet;

use super::cause::Cause;
use super::found::SCOPE_HEADING;
use super::scan::{Findings, Scan, ScanScope};
use super::select::{Selection, Situation, select};
use crate::core::calls::Access;
use crate::core::conditions::{Matcher, Observation};
use crate::core::history::{History, Touch};
use crate::core::item::{Authority, ItemSet, Origin};
use crate::core::pipeline::Pipeline;
use crate::core::pipeline::ledger::Ledger;
use crate::core::problem::Problem;

const MAX_PATHS: usize = 65_536;

/// A report works on a clone, so that it uses up no touch.
#[derive(Clone, Default)]
pub struct Discovery {
    findings: Option<Arc<Findings>>,
    /// A scan was planned and its findings have not come, so the next one must cover its touches too.
    is_scanning: bool,
    touched: IndexSet<String>,
    /// Words of the user's that may be files. Each is looked at once.
    words: IndexSet<String>,
    /// How much of the history the last [`Self::plan`] has covered.
    touches_read: usize,
    sweeps_read: usize,
    situation: Situation,
    offered: Option<Offered>,
}

#[derive(Clone)]
struct Offered {
    findings: Arc<Findings>,
    set: Arc<ItemSet>,
    problems: Vec<Problem>,
    /// A touch that matches this can change which copy of a text is sent.
    undecided: Arc<Matcher>,
    touches_read: usize,
}

impl Discovery {
    /// The scan that is due before a request, if any. With `everywhere`, it also finds what no tool has told us of.
    pub fn plan(&mut self, scope: ScanScope, conversation: &Pipeline, everywhere: bool) -> Option<Scan> {
        let history = conversation.history();
        let touches = self.unread_touches(history);
        let mut sweeps = history.sweeps().iter().skip(self.sweeps_read);
        self.touches_read = history.touches().len();
        self.sweeps_read = history.sweeps().len();
        let follows_change = touches.iter().any(|it| it.access.changes()) || sweeps.any(|(_, it)| it.access.changes());
        // A folder that was touched through a link may have changed under another name.
        let has_links = self.findings.as_ref().is_some_and(|findings| !findings.locations.real.is_empty());
        let scan = Scan { follows_change, ..self.scan(scope, conversation, touches) };
        self.start(scan, everywhere || (follows_change && has_links))
    }

    /// The scan that finds the rules for a call that has not run yet, if there is anything new in it.
    pub fn look_ahead(&mut self, scope: ScanScope, conversation: &Pipeline) -> Option<Scan> {
        let history = conversation.history();
        if history.latest_calls().iter().all(|call| !call.may_change) {
            // Calls that change nothing need only one look, and after they have run it keeps nobody waiting.
            return if self.can_look_later(&scope, history) { None } else { self.plan(scope, conversation, false) };
        }
        // No touch is used up, so the next plan still sees what the call has changed.
        let mut touches = self.unread_touches(history).to_vec();
        touches.retain(|touch| !self.touched.contains(&touch.path));
        let scan = self.scan(scope, conversation, &touches);
        self.start(scan, false)
    }

    /// Whether the latest calls only show files in folders whose rules are known, and no rule could stop such a call.
    fn can_look_later(&self, scope: &ScanScope, history: &History) -> bool {
        let Some(findings) = self.findings.as_ref().filter(|_| !self.is_scanning) else { return false };
        let is_covered = |touch: &Touch| touch.access == Access::Show && findings.covers_file(&touch.path);
        !scope.watches_reads
            && !scope.watches_branches
            && Arc::ptr_eq(&findings.scope.config, &scope.config)
            && self.sweeps_read == history.sweeps().len()
            && self.unread_touches(history).iter().all(is_covered)
    }

    fn unread_touches<'h>(&self, history: &'h History) -> &'h [Touch] {
        history.touches().get(self.touches_read..).unwrap_or(history.touches())
    }

    /// A scan of only the `touches`, and of the sweeps that no scan has looked up yet.
    fn scan(&mut self, mut scope: ScanScope, conversation: &Pipeline, touches: &[Touch]) -> Scan {
        let mut touched = IndexSet::new();
        for touch @ Touch { path, .. } in touches {
            let known = if touch.is_word() { &mut self.words } else { &mut self.touched };
            if known.len() < MAX_PATHS || known.contains(path) {
                known.insert(path.clone());
                touched.extend((!touch.is_word()).then(|| path.clone()));
            }
        }
        let history = conversation.history();
        scope.entered = history.entered().iter().cloned().collect();
        let earlier = self.findings.clone().filter(|findings| findings.scope.places == scope.places);
        let sweeps_known = earlier.as_ref().map_or(0, |earlier| earlier.locations.swept.len());
        let sweeps: Vec<_> = history.sweeps().iter().skip(sweeps_known).map(|(_, sweep)| sweep.clone()).collect();
        let replays_sweeps = earlier.is_none() && !sweeps.is_empty();
        Scan {
            scope: Arc::new(scope),
            earlier,
            touched: touched.into_iter().collect(),
            words: self.words.iter().cloned().collect(),
            sweeps,
            sent_for_folders: if replays_sweeps { sent_for_folders(conversation.ledger()) } else { Vec::new() },
            branch_paths: places_of_latest_calls(history),
            is_full: false,
            follows_change: false,
        }
    }

    /// Widens `scan` to every touch if it cannot build on the last one, and drops it if it has nothing to do.
    fn start(&mut self, mut scan: Scan, everywhere: bool) -> Option<Scan> {
        let has_same_scope = scan.earlier.as_ref().is_some_and(|earlier| earlier.scope.is_same(&scan.scope));
        if everywhere || self.is_scanning || !has_same_scope {
            scan.is_full = true;
            scan.touched = self.touched.iter().cloned().collect();
        }
        let has_paths = !scan.touched.is_empty() || !scan.words.is_empty() || !scan.sweeps.is_empty();
        self.is_scanning = scan.is_full || scan.follows_change || scan.scope.watches_branches || has_paths;
        self.is_scanning.then_some(scan)
    }

    pub fn accept(&mut self, findings: Arc<Findings>) {
        // Two scans can overlap. The one that was planned later knows all that the other does.
        let sweep_count = |findings: &Findings| findings.locations.swept.len();
        if self.findings.as_ref().is_some_and(|known| sweep_count(known) > sweep_count(&findings)) {
            return;
        }
        let is_file = |word: &String| findings.locations.names(word, true).next().is_some();
        self.touched.extend(self.words.drain(..).filter(is_file));
        self.touched.extend(findings.swept_folders.iter().cloned());
        self.findings = Some(findings);
        self.is_scanning = false;
    }

    /// The id that the file at `path` has, or would have. `None` before any scan.
    pub fn id_of(&self, path: &str) -> Option<String> {
        Some(self.findings.as_ref()?.project().id(path))
    }

    /// Offers the files found. Without a `situation`, the last one still applies.
    pub fn offer(&mut self, conversation: &mut Pipeline, situation: Option<Situation>) {
        let Some(findings) = self.findings.clone() else { return };
        conversation.history_mut().locate(findings.locations.clone());
        let history = conversation.history();
        if let Some(situation) = situation.filter(|situation| *situation != self.situation) {
            self.situation = situation;
        } else if self.offered.as_mut().is_some_and(|offered| offered.catch_up(&findings, history)) {
            return;
        }
        let Selection { items, mut problems, undecided } = select(&findings, conversation, &self.situation);
        if self.touched.len() >= MAX_PATHS {
            problems.push(Problem::new("instructions", Cause::TooManyTouches { limit: MAX_PATHS }));
        }
        // The same set keeps its compiled globs and its matches.
        let same = self.offered.take().filter(|offered| offered.set.items() == items && offered.problems == problems);
        let set = same.map_or_else(|| ItemSet::new(items, problems.clone()), |offered| offered.set);
        let touches_read = history.touches().len();
        conversation.offer(Origin::File, set.clone());
        self.offered = Some(Offered { findings, set, problems, undecided: Arc::new(undecided), touches_read });
    }
}

impl Offered {
    /// Takes in the latest findings and touches. Returns whether it is still the right offer.
    fn catch_up(&mut self, findings: &Arc<Findings>, history: &History) -> bool {
        let mut is_current = Arc::ptr_eq(&self.findings, findings) || self.findings.is_same(findings);
        for touch in history.touches().iter().skip(self.touches_read) {
            for path in findings.locations.names(&touch.path, touch.is_word()) {
                self.undecided.touched(path, history.workspace(), |_| is_current = false);
            }
        }
        self.findings = findings.clone();
        self.touches_read = history.touches().len();
        is_current
    }
}

/// The ids of the files that the model has for some paths only.
fn sent_for_folders(ledger: &Ledger) -> Vec<String> {
    let files = ledger.standing.iter().filter(|(authority, ..)| *authority == Authority::File);
    files.filter(|(.., seen)| seen.text.starts_with(SCOPE_HEADING)).map(|(_, id, _)| id.to_owned()).collect()
}

/// The working directory, and the folders and files of the calls in the model's latest reply.
fn places_of_latest_calls(history: &History) -> Vec<String> {
    let since = history.last_reply();
    let mut places = IndexSet::from([history.current_folder()]);
    places.extend(history.touches().iter().rev().take_while(|it| it.seq >= since).map(|touch| touch.path.as_str()));
    places.extend(history.sweeps().iter().rev().take_while(|(seq, _)| *seq >= since).map(|(_, it)| it.folder.as_str()));
    for observed in history.observed().iter().rev().take_while(|observed| observed.seq >= since) {
        if let Observation::Ran(command) = &observed.observation {
            places.extend(command.folder());
        }
    }
    places.into_iter().map(String::from).collect()
}
