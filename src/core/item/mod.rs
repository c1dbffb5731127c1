//! The one shape that all guidance has, whatever its source.

mod escape;
mod set;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::escape::neutralise;
pub use self::set::ItemSet;
use crate::core::conditions::{Conditions, EvidenceKind, Filters, KeyedCause};
use crate::core::note::Note;
use crate::core::paths;
use crate::core::problem::{Cause, Key, KeyPart, Problem};

/// The id of each item about a deferred tool starts with this.
pub const TOOL_ID_PREFIX: &str = "on-demand:";

/// The source that made an item. Items are sent in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    Section,
    Role,
    Tool,
    File,
    Prompt,
    Pin,
}

/// Whom an item speaks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Authority {
    System,
    User,
    File,
}

impl Authority {
    pub const ALL: [Self; 3] = [Self::System, Self::User, Self::File];
}

impl Origin {
    pub fn authority(self) -> Authority {
        match self {
            Self::Section | Self::Role | Self::Tool => Authority::System,
            Self::File => Authority::File,
            Self::Prompt | Self::Pin => Authority::User,
        }
    }

    /// The source of an item that is known only from a message.
    pub fn of_sent(authority: Authority, id: &str) -> Self {
        match authority {
            Authority::System if id.starts_with("role:") => Self::Role,
            Authority::System if id.starts_with(TOOL_ID_PREFIX) => Self::Tool,
            Authority::System => Self::Section,
            Authority::File => Self::File,
            Authority::User if id.starts_with("pin:") => Self::Pin,
            Authority::User => Self::Prompt,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Audience {
    Main,
    Subagent,
    Both,
}

impl Audience {
    pub fn includes(self, subagent: bool) -> bool {
        self != if subagent { Self::Main } else { Self::Subagent }
    }
}

/// When an item is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Trigger {
    EveryTurn,
    PostCompaction,
    Always,
    /// When the model is about to end its turn.
    BeforeStop,
    /// It stands once the user has called for it.
    Manual,
}

impl Trigger {
    /// Whether a match brings the item with the next request, so that a call can wait for it.
    pub fn can_govern(self) -> bool {
        matches!(self, Self::Always | Self::EveryTurn)
    }
}

/// What becomes of a call that matches. From the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PromptAction")]
pub enum Action {
    /// It runs, and the text follows.
    Remind,
    /// It runs only if the model had the text.
    Hold,
    /// It runs only if the user agrees.
    Ask,
    /// It never runs.
    Block,
}

/// What the source has already decided about an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Offered,
    /// Offered, but the source had to shorten it.
    Cut(Note),
    /// The model has it in the system prompt instead.
    InSystemPrompt(Note),
    /// The model has it from the host's own loader.
    SentByHost,
    Withheld(Note),
    /// It is not sent, and what the model has of it is not withdrawn either.
    Kept(Note),
    /// It could not be read. Its text is the last good one; with none, it is what was last sent.
    Failed(Note),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// The name that the model and the user know it by. Items of different authority never replace each other.
    pub id: String,
    /// Shown in the chat and in reports; may be empty.
    pub title: String,
    pub audience: Audience,
    pub trigger: Trigger,
    /// For [`Trigger::EveryTurn`]: 3 means turns 1, 4 and 7.
    pub every: u32,
    pub conditions: Conditions,
    pub filters: Filters,
    /// With none, it depends on what matched.
    pub action: Option<Action>,
    /// For [`Trigger::BeforeStop`]: the commands that make the check needless.
    pub unless_ran: Vec<String>,
    /// What was wrong with it as it was written.
    pub flaws: Vec<KeyedCause>,
    /// For a rule of a subfolder: only calls that are made in or below this folder match it.
    pub folder: Option<String>,
    /// For a file: it is the user's own, and meant for every project.
    pub is_global: bool,
    /// For a rule that its description stands for: the model has called for it once it has read this file.
    pub described_file: Option<String>,
    /// It is never sent, and only quoted when it stops a call.
    pub is_silent: bool,
    pub examples: Examples,
    pub status: Status,
    pub file: Option<Arc<FileLines>>,
    text: Arc<str>,
}

/// What the author of a rule expects it to match, and not to match.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Examples {
    pub should_match: Vec<String>,
    pub should_not_match: Vec<String>,
}

/// Where an item's text stands in its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileLines {
    /// As the model should pass it to a tool.
    pub path: String,
    /// For each run of lines, ascending: its first line in the text, from 0, and in the file, from 1.
    pub runs: Vec<(usize, usize)>,
    /// Each key of its front matter, with its line. Any tool's key for globs is listed as `paths`.
    pub keys: Vec<(String, usize)>,
}

impl FileLines {
    /// The line of the file that holds this line of the text.
    pub fn line_of(&self, text_line: usize) -> usize {
        let run = self.runs.iter().rfind(|run| run.0 <= text_line).or(self.runs.first());
        run.map_or(text_line + 1, |&(in_text, in_file)| in_file + text_line.saturating_sub(in_text))
    }
}

impl Item {
    /// A standing item for every agent, with no condition.
    pub fn new(id: impl Into<String>, text: &str) -> Self {
        Self {
            id: id.into(),
            title: String::new(),
            audience: Audience::Both,
            trigger: Trigger::Always,
            every: 1,
            conditions: Conditions::default(),
            filters: Filters::default(),
            action: None,
            unless_ran: Vec::new(),
            flaws: Vec::new(),
            folder: None,
            is_global: false,
            described_file: None,
            is_silent: false,
            examples: Examples::default(),
            status: Status::Offered,
            file: None,
            text: neutralise(text).into(),
        }
    }

    pub fn with_status(self, status: Status) -> Self {
        Self { status, ..self }
    }

    pub fn with_text(&self, text: &str) -> Self {
        Self { text: neutralise(text).into(), file: None, ..self.clone() }
    }

    /// Whether it stays in force once it is sent. A check that the model can forestall does, so that it knows how.
    pub fn stands(&self) -> bool {
        matches!(self.trigger, Trigger::Always | Trigger::Manual) || !self.unless_ran.is_empty()
    }

    /// Whether it keeps a call from running even once the model has its text.
    pub fn is_guard(&self) -> bool {
        self.action >= Some(Action::Ask)
    }

    /// Whether it applies only after a match.
    pub fn waits(&self) -> bool {
        !self.conditions.is_empty() || self.trigger == Trigger::Manual
    }

    pub fn action_on(&self, kind: EvidenceKind) -> Action {
        match kind {
            _ if !self.trigger.can_govern() => Action::Remind,
            EvidenceKind::Path | EvidenceKind::Read | EvidenceKind::Command | EvidenceKind::Tool => {
                self.action.unwrap_or(Action::Hold)
            }
            EvidenceKind::Writes => self.action.unwrap_or(Action::Remind),
            EvidenceKind::Keyword | EvidenceKind::Result | EvidenceKind::Request | EvidenceKind::Opened => {
                Action::Remind
            }
        }
    }

    /// A problem with one of its keys, at that key's line if it comes from a file.
    pub fn problem(&self, key: &str, cause: impl Into<Cause>) -> Problem {
        let mut keys = self.file.iter().flat_map(|file| &file.keys);
        let line = keys.find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|&(_, line)| line);
        Problem { line, ..Problem::new(&self.id, cause).at_key(Key(vec![KeyPart::Name(key.into())])) }
    }

    /// What the chat calls it.
    pub fn label(&self) -> &str {
        if self.title.trim().is_empty() { &self.id } else { &self.title }
    }

    /// The shortest name for it: a prompt's id, or a file's name without its extensions.
    pub fn name(&self) -> &str {
        let stem = || paths::name(&self.id).split('.').find(|part| !part.is_empty());
        self.id.strip_prefix("prompt:").or_else(stem).unwrap_or(&self.id)
    }

    /// Whether `/rule name` calls for it.
    pub fn answers_to(&self, name: &str) -> bool {
        let names = [self.name(), paths::name(&self.id), &self.id, &self.title];
        let is_named = |ours: &&str| !ours.is_empty() && ours.trim().to_lowercase() == name.trim().to_lowercase();
        self.trigger == Trigger::Manual && names.iter().any(is_named)
    }

    /// The text as the model will read it.
    pub fn text(&self) -> &str {
        &self.text
    }
}
