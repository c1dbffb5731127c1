//! What has happened in a conversation, as far as triggers and conditions care.
//!
//! It is read from the log, which compaction does not shorten, so a restart or a fork arrives at the same history.

mod call;
mod growth;
pub mod refusal;
mod turn;

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexSet;

pub use self::call::{Call, Outcome, Stop};
use self::growth::Growth;
pub use self::turn::Turn;
use crate::core::calls::{Access, Folders, Sweep};
use crate::core::conditions::{Observation, mentions};
use crate::core::locations::Locations;
use crate::core::paths;

/// A place in the conversation's log.
pub type Seq = u32;

#[derive(Clone, Debug)]
pub enum Fact {
    TurnStarted,
    /// The user typed this.
    Said(String),
    /// The model or its script called a tool, with these arguments as JSON. A repeat adds only its written text.
    Called {
        tool: String,
        arguments: String,
    },
    /// The call that was logged at `call` has a result.
    Returned {
        call: Seq,
        is_error: bool,
        /// It may be left empty while no condition reads results, unless it is an error.
        text: String,
        /// The end of the text, where a shell tells its exit code.
        tail: String,
    },
    /// The user called for a rule by this name.
    Requested(String),
    /// The working directory is now this folder.
    Moved(String),
    Compacted,
    /// The model answered a request.
    Answered,
    /// The latest request and its reply had this many tokens together, by the provider's count.
    Measured(u32),
    /// The messages from here on were taken back.
    Rewound,
}

#[derive(Clone)]
pub struct Observed {
    pub seq: Seq,
    pub observation: Observation,
    /// The call that it is part of, or the result of.
    pub call: Option<Seq>,
    /// It only stands in the text of a script that is about to run.
    pub is_guess: bool,
    /// How far the log had been read. That is past `seq` for a text that was left out at first.
    added_at: Seq,
}

#[derive(Clone, Debug)]
pub struct Touch {
    pub seq: Seq,
    /// Absolute, with forward slashes.
    pub path: String,
    pub access: Access,
    /// It only stands in the text of a script that is about to run.
    pub is_guess: bool,
}

impl Touch {
    /// Whether it counts only if the path is an existing file.
    pub fn is_word(&self) -> bool {
        self.access.is_word()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compaction {
    pub seq: Seq,
    /// Whether the model has answered a request since.
    pub answered: bool,
    /// The place of the compaction before it, or 0.
    pub previous: Seq,
    /// The start of the turn in which it happened.
    pub turn_started: Seq,
}

#[derive(Clone, Default)]
pub struct History {
    workspace: String,
    current_folder: Arc<str>,
    entered: IndexSet<String>,
    home: String,
    model: String,
    turn: Turn,
    /// The latest turn in which the user spoke, if that is an earlier one.
    earlier_user_turn: Option<Turn>,
    observed: Vec<Observed>,
    touches: Vec<Touch>,
    sweeps: Vec<(Seq, Sweep)>,
    locations: Arc<Locations>,
    calls: Vec<Call>,
    /// The position of each call that was kept from running, with the ids of the rules that did that.
    stops: Vec<(usize, Vec<String>)>,
    /// The messages whose paths were taken in before they were logged.
    expected: HashSet<String>,
    compaction: Option<Compaction>,
    growth: Growth,
    last_spoken: Seq,
    last_reply: Seq,
    last_seq: Seq,
}

impl History {
    pub fn new(workspace: String, home: String) -> Self {
        Self { current_folder: workspace.as_str().into(), workspace, home, ..Self::default() }
    }

    pub fn record(&mut self, seq: Seq, fact: Fact) {
        self.last_seq = self.last_seq.max(seq);
        match fact {
            Fact::TurnStarted => {
                self.earlier_user_turn = self.user_turn();
                self.turn = self.turn.next(seq);
                self.expected.clear();
            }
            Fact::Said(text) => {
                self.last_spoken = seq;
                self.turn.hear(&text);
                if !self.expected.remove(&text) {
                    self.touch_mentions(seq, &text);
                }
                self.observe(seq, Observation::Said(text.into()), None, false);
            }
            Fact::Called { tool, arguments } => self.record_call(seq, tool, &arguments),
            Fact::Returned { call, is_error, text, tail } => self.record_result(seq, call, is_error, text, &tail),
            Fact::Requested(name) => self.observe(seq, Observation::Requested(name), None, false),
            Fact::Moved(folder) => self.move_to(seq, &folder),
            Fact::Compacted => {
                let previous = self.compaction.map_or(0, |last| last.seq);
                self.compaction = Some(Compaction { seq, answered: false, previous, turn_started: self.turn.started });
            }
            Fact::Answered => {
                self.last_reply = seq;
                self.compaction = self.compaction.map(|last| Compaction { answered: true, ..last });
            }
            Fact::Measured(tokens) => self.growth.measure(seq, tokens),
            Fact::Rewound => self.growth.rewind(seq),
        }
    }

    /// Takes in the paths of a message that is about to be logged, so that their rules can go with it.
    pub fn expect(&mut self, text: &str) {
        if self.expected.insert(text.into()) {
            self.touch_mentions(self.last_seq + 1, text);
        }
    }

    /// The next request goes to this model.
    pub fn set_model(&mut self, model: String) {
        self.model = model;
    }

    /// Takes in what a look at the disk has found out about the touches.
    pub fn locate(&mut self, locations: Arc<Locations>) {
        self.locations = locations;
    }

    fn move_to(&mut self, seq: Seq, folder: &str) {
        let folder = paths::resolve(&self.current_folder, folder, &self.home);
        self.current_folder = folder.as_str().into();
        if folder != self.workspace {
            self.entered.insert(folder.clone());
            self.touches.push(Touch { seq, path: folder, access: Access::Read, is_guess: false });
        }
    }

    fn folders(&self) -> Folders<'_> {
        Folders { current: self.current_folder.to_string(), home: &self.home }
    }

    fn observe(&mut self, seq: Seq, observation: Observation, call: Option<Seq>, is_guess: bool) {
        self.observed.push(Observed { seq, observation, call, is_guess, added_at: self.last_seq });
    }

    /// The host tells the model that `@a.ts` starts at the workspace. A user may as well mean the folder of the moment.
    fn touch_mentions(&mut self, seq: Seq, text: &str) {
        let from_workspace = Folders { current: self.workspace.clone(), home: &self.home };
        let from_current = Folders { current: self.current_folder.to_string(), home: &self.home };
        for (word, access) in mentions(text) {
            let path = from_workspace.resolve(word);
            let other_path = from_current.resolve(word).filter(|other| Some(other) != path.as_ref());
            self.touches.extend(path.map(|path| Touch { seq, path, access, is_guess: false }));
            self.touches.extend(other_path.map(|path| Touch { seq, path, access: Access::Mention, is_guess: false }));
        }
    }

    /// The working directory in which the conversation began. Globs are relative to it, wherever the agent moves.
    pub fn workspace(&self) -> &str {
        &self.workspace
    }

    /// The working directory of the moment.
    pub fn current_folder(&self) -> &str {
        &self.current_folder
    }

    /// Every other working directory that the conversation has had, oldest first. It only grows.
    pub fn entered(&self) -> &IndexSet<String> {
        &self.entered
    }

    /// Whether the agent now works in a project that does not hold the workspace.
    pub fn is_in_other_project(&self) -> bool {
        let mut roots = self.locations.projects.iter();
        roots.any(|root| paths::contains(root, &self.current_folder) && !paths::contains(root, &self.workspace))
    }

    pub fn home(&self) -> &str {
        &self.home
    }

    /// A resolved path as the user would write it.
    pub fn shown<'a>(&self, path: &'a str) -> &'a str {
        paths::relative(&self.workspace, path).filter(|below| !below.is_empty()).unwrap_or(path)
    }

    /// Empty until it is known.
    pub fn model(&self) -> &str {
        &self.model
    }

    pub fn turn(&self) -> Turn {
        self.turn
    }

    /// The latest turn in which the user spoke. Those that a goal or a subagent's report starts go on with its work.
    pub fn user_turn(&self) -> Option<Turn> {
        if self.turn.is_users() { Some(self.turn) } else { self.earlier_user_turn }
    }

    /// All that conditions can match, besides the touches and the sweeps. It only grows.
    pub fn observed(&self) -> &[Observed] {
        &self.observed
    }

    /// What was observed of the message, the call or the result at `seq`.
    pub fn observed_at(&self, seq: Seq) -> impl Iterator<Item = &Observed> {
        let start = self.observed.partition_point(|observed| observed.added_at < seq);
        self.observed[start..].iter().filter(move |observed| observed.seq == seq)
    }

    /// Every touch of a path, oldest first. It only grows.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    pub fn touches_at(&self, seq: Seq) -> &[Touch] {
        let start = self.touches.partition_point(|touch| touch.seq < seq);
        let end = self.touches.partition_point(|touch| touch.seq <= seq);
        &self.touches[start..end]
    }

    /// Every sweep, oldest first, with the place of its call. It only grows.
    pub fn sweeps(&self) -> &[(Seq, Sweep)] {
        &self.sweeps
    }

    /// The positions in [`Self::sweeps`] of those that the call at `seq` makes.
    pub fn sweeps_at(&self, seq: Seq) -> std::ops::Range<usize> {
        let start = self.sweeps.partition_point(|(call, _)| *call < seq);
        start..self.sweeps.partition_point(|(call, _)| *call <= seq)
    }

    pub fn locations(&self) -> &Arc<Locations> {
        &self.locations
    }

    /// The latest compaction.
    pub fn compaction(&self) -> Option<Compaction> {
        self.compaction
    }

    /// By how many tokens the conversation had grown at `until`, since the first request that held the message at `seq`.
    pub fn tokens_between(&self, seq: Seq, until: Seq) -> u64 {
        self.growth.between(seq, until)
    }

    /// How many tokens back the message at `seq` lies.
    pub fn tokens_since(&self, seq: Seq) -> u64 {
        self.growth.between(seq, Seq::MAX)
    }

    /// How many tokens the conversation had at `seq`, as far as was measured.
    pub fn tokens_at(&self, seq: Seq) -> u32 {
        self.growth.size_at(seq)
    }

    /// When the user last wrote a message or answered a question, or 0.
    pub fn last_spoken(&self) -> Seq {
        self.last_spoken
    }

    /// When the model last answered, or 0.
    pub fn last_reply(&self) -> Seq {
        self.last_reply
    }
}
