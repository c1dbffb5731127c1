//! All the items of one source, with their conditions compiled.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::Item;
use crate::core::conditions::{Condition, Conditions, Matcher};
use crate::core::paths;
use crate::core::problem::Problem;

/// It is immutable, so conversations can share it.
#[derive(Default)]
pub struct ItemSet {
    items: Vec<Item>,
    problems: Vec<Problem>,
    matcher: Matcher,
    unless_ran: Matcher,
    /// By the [`paths::key`] of their [`Item::described_file`].
    described: HashMap<String, Vec<usize>>,
    waits: bool,
    has_branches: bool,
    wrong_examples: OnceLock<Vec<Problem>>,
}

impl ItemSet {
    /// Items go from broad to specific.
    pub fn new(mut items: Vec<Item>, mut problems: Vec<Problem>) -> Arc<Self> {
        number_repeated_ids(&mut items);
        let (matcher, bad_conditions) = Matcher::compile(items.iter().map(|item| &item.conditions));
        let commands = |item: &Item| Conditions(item.unless_ran.iter().cloned().map(Condition::Command).collect());
        let (unless_ran, bad_commands) = Matcher::compile(&items.iter().map(commands).collect::<Vec<_>>());
        problems.extend(bad_conditions.into_iter().map(|flaw| items[flaw.item].problem(flaw.key, flaw.cause)));
        problems.extend(bad_commands.into_iter().map(|flaw| items[flaw.item].problem("unlessRan", flaw.cause)));

        let mut described = HashMap::<_, Vec<_>>::new();
        for (index, item) in items.iter().enumerate() {
            problems.extend(item.flaws.iter().map(|(key, cause)| item.problem(key, cause.clone())));
            if let Some(path) = &item.described_file {
                described.entry(paths::key(path).into_owned()).or_default().push(index);
            }
        }
        Arc::new(Self {
            waits: items.iter().any(Item::waits),
            has_branches: items.iter().any(|item| item.filters.has_branches()),
            items,
            problems,
            matcher,
            unless_ran,
            described,
            wrong_examples: OnceLock::new(),
        })
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The problems that `test` finds with the items' examples. Only the first call runs it.
    pub fn wrong_examples(&self, test: impl Fn(&Item) -> Vec<Problem>) -> &[Problem] {
        self.wrong_examples.get_or_init(|| self.items.iter().flat_map(test).collect())
    }

    pub fn matcher(&self) -> &Matcher {
        &self.matcher
    }

    /// The items' `unlessRan` commands, compiled as if they were their conditions.
    pub fn unless_ran(&self) -> &Matcher {
        &self.unless_ran
    }

    /// The positions of the described rules that stand once the model has opened `path`.
    pub fn described_by(&self, path: &str) -> &[usize] {
        self.described.get(&*paths::key(path)).map_or(&[], Vec::as_slice)
    }

    /// Whether any item waits for a match.
    pub fn waits(&self) -> bool {
        self.waits
    }

    /// Whether any item is only for some branches.
    pub fn has_branches(&self) -> bool {
        self.has_branches
    }

    /// Whether any item waits for a file to be touched.
    pub fn watches_files(&self) -> bool {
        self.matcher.watches_paths() || self.matcher.watches_reads() || !self.described.is_empty()
    }
}

/// A second `a` becomes `a#2`, so that neither item is lost.
fn number_repeated_ids(items: &mut [Item]) {
    let mut uses = HashMap::with_capacity(items.len());
    for item in items {
        loop {
            let count = uses.entry(item.id.clone()).or_insert(0);
            *count += 1;
            if *count == 1 {
                break;
            }
            item.id = format!("{}#{count}", item.id);
        }
    }
}
