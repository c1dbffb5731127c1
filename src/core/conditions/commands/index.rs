//! The patterns of one shell dialect, filed so that a command is compared only with those that could match it.

use std::collections::{HashMap, HashSet};

use super::pattern::{Pattern, Subject};
use super::spelling::Spelling;
use crate::core::calls::{Dialect, Invocation};

#[derive(Debug, Default)]
pub struct Index {
    by_program: HashMap<String, ProgramEntries>,
    /// Those with a wildcard in the program's name.
    for_any_program: Vec<Entry>,
}

#[derive(Debug, Default)]
struct ProgramEntries {
    /// By [`Pattern::needed_word`].
    by_word: HashMap<String, Vec<Entry>>,
    others: Vec<Entry>,
}

#[derive(Debug)]
pub struct Entry {
    pub item: usize,
    pub is_exception: bool,
    pattern: Pattern,
}

impl Index {
    pub fn insert(&mut self, item: usize, spelling: &Spelling, dialect: Dialect) {
        for pattern in spelling.patterns(dialect) {
            let of_program = pattern.program().map(|program| self.by_program.entry(program.into()).or_default());
            let entries = match (of_program, pattern.needed_word()) {
                (Some(of_program), Some(word)) => of_program.by_word.entry(word.into()).or_default(),
                (Some(of_program), None) => &mut of_program.others,
                (None, _) => &mut self.for_any_program,
            };
            entries.push(Entry { item, is_exception: spelling.is_exception, pattern });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_program.is_empty() && self.for_any_program.is_empty()
    }

    pub fn matching(&self, invocation: &Invocation) -> Vec<&Entry> {
        let of_program = self.by_program.get(&invocation.program);
        if of_program.is_none() && self.for_any_program.is_empty() {
            return Vec::new();
        }
        let command = Subject::new(invocation);
        let mut entries = Vec::from_iter(&self.for_any_program);
        if let Some(ProgramEntries { by_word, others }) = of_program {
            let words: HashSet<&str> = command.words().collect();
            entries.extend(words.into_iter().filter_map(|word| by_word.get(word)).flatten());
            entries.extend(others);
        }
        entries.retain(|entry| entry.pattern.matches(&command));
        entries
    }
}
