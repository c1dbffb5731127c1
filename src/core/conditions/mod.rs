//! Conditions: does an item apply to what the user said, or to what the model does?
//!
//! Each kind of [`Condition`] is compiled and searched in a file of its own.

/// The contents of each condition of one variant.
macro_rules! each {
    ($conditions:expr, $variant:ident) => {
        $conditions
            .0
            .iter()
            .filter_map(|condition| if let Condition::$variant(inner) = condition { Some(inner) } else { None })
    };
}

mod cause;
pub mod commands;
mod evidence;
mod filters;
mod glob;
mod keywords;
mod matcher;
mod mentions;
mod paths;
mod regexes;
#[cfg(test)]
mod tests;
mod tools;
mod trivial;
mod writes;

use std::slice::from_ref;

use indexmap::IndexMap;

pub use self::cause::Cause;
pub use self::evidence::{Evidence, EvidenceKind};
pub use self::filters::{Filter, Filters};
pub use self::glob::{NamePattern, check_glob, split_globs};
pub use self::matcher::{Flaw, Flaws, Matcher, Observation};
pub(crate) use self::mentions::mentions;
pub use self::paths::Globs;
pub(crate) use self::trivial::is_trivial;
pub use self::writes::Written;
use crate::core::note::Note;
use crate::core::text::excerpt;

/// What is wrong with a rule, and under which of its keys.
pub type KeyedCause = (&'static str, Cause);

/// One way for an item to apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Keyword(String),
    Paths(Globs),
    Reads(Globs),
    Command(String),
    Tool(String),
    Writes(Written),
    Result(String),
}

/// What makes an item apply. Any one of them is enough.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conditions(pub Vec<Condition>);

impl Conditions {
    pub fn paths(globs: Vec<String>, base: Option<String>) -> Self {
        Self(Vec::from_iter((!globs.is_empty()).then_some(Condition::Paths(Globs { globs, base }))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn globs(&self) -> Vec<String> {
        each!(self, Paths).flat_map(|paths| paths.globs.clone()).collect()
    }

    /// The most names of `path` that one of the globs, with the folder that it starts at, has without a wildcard.
    pub fn names_spelled(&self, path: &str) -> usize {
        let spelled = |Globs { globs, base }: &Globs| {
            let in_base = |name| base.as_deref().is_some_and(|base| base.split('/').any(|part| part == name));
            let count = |glob: &String| {
                path.split('/').filter(|&name| in_base(name) || glob.split('/').any(|part| part == name)).count()
            };
            globs.iter().map(count).max()
        };
        each!(self, Paths).filter_map(spelled).max().unwrap_or(0)
    }

    pub fn keywords(&self) -> Vec<String> {
        each!(self, Keyword).cloned().collect()
    }

    /// Whether one of them matches a call before it runs.
    pub fn watch_calls(&self) -> bool {
        self.0.iter().any(|condition| !matches!(condition, Condition::Keyword(_) | Condition::Result(_)))
    }

    /// Whether one of them depends on a call's arguments.
    pub fn look_into_calls(&self) -> bool {
        self.0
            .iter()
            .any(|condition| !matches!(condition, Condition::Keyword(_) | Condition::Result(_) | Condition::Tool(_)))
    }

    /// Adds those of `other` that it lacks.
    pub fn merge(&mut self, other: &Self) {
        let lacking: Vec<_> = other.0.iter().filter(|condition| !self.0.contains(condition)).cloned().collect();
        self.0.extend(lacking);
    }

    /// "a keyword (deploy) or a path (db/**)".
    pub fn describe(&self) -> Note {
        let mut terms_by_kind = IndexMap::<EvidenceKind, Vec<String>>::new();
        for condition in &self.0 {
            let (kind, terms) = condition.terms();
            terms_by_kind.entry(kind).or_default().extend_from_slice(terms);
        }
        let describe_kind = |(kind, terms): (EvidenceKind, Vec<String>)| {
            let Note { en, zh } = kind.name();
            match excerpt(&terms.join(", "), 80) {
                terms if terms == "**" => note!("a path in its folder", "所在目录中的路径"),
                terms => note!("{en} ({terms})", "{zh}（{terms}）"),
            }
        };
        terms_by_kind.into_iter().map(describe_kind).reduce(Note::or).unwrap_or_default()
    }
}

impl Condition {
    /// Its kind, and what the user wrote for it.
    fn terms(&self) -> (EvidenceKind, &[String]) {
        match self {
            Self::Keyword(word) => (EvidenceKind::Keyword, from_ref(word)),
            Self::Paths(paths) => (EvidenceKind::Path, &paths.globs),
            Self::Reads(paths) => (EvidenceKind::Read, &paths.globs),
            Self::Command(command) => (EvidenceKind::Command, from_ref(command)),
            Self::Tool(glob) => (EvidenceKind::Tool, from_ref(glob)),
            // Any text will do, so only the files say what it is about.
            Self::Writes(Written { patterns, within }) if patterns == &["."] && !within.globs.is_empty() => {
                (EvidenceKind::Path, &within.globs)
            }
            Self::Writes(written) => (EvidenceKind::Writes, &written.patterns),
            Self::Result(pattern) => (EvidenceKind::Result, from_ref(pattern)),
        }
    }
}
