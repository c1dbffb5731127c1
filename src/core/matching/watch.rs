//! Finds the items whose globs match a path, at a cost that follows the path's depth and not the number of bases.

use std::collections::HashMap;

use indexmap::IndexMap;
use once_cell::sync::OnceCell;
use regex::bytes::{RegexSet, RegexSetBuilder};

use super::glob::{EVERYTHING, Glob};
use super::{BadGlob, Conditions};
use crate::core::paths;

/// Bounds the memory of one matcher, however many globs come just under their own limits.
const MAX_EXPRESSION_BYTES: usize = 4 << 20;

#[derive(Debug, Default)]
pub(super) struct Watches {
    in_workspace: Folder,
    /// By the [`paths::key`] of the base.
    in_base: HashMap<String, Folder>,
}

impl Watches {
    pub fn compile(conditions: &[&Conditions]) -> (Self, Vec<BadGlob>) {
        let mut watches = Self::default();
        let mut bad = Vec::new();
        let mut room = MAX_EXPRESSION_BYTES;
        for (index, conditions) in conditions.iter().enumerate() {
            let mut globs = Vec::new();
            for glob in &conditions.paths {
                match parse_within(glob, &mut room) {
                    Ok(parsed) => globs.push(parsed),
                    Err(cause) => bad.push(BadGlob { index, glob: glob.clone(), cause }),
                }
            }
            if globs.is_empty() {
                continue;
            }
            // Exclusions alone mean "everything else".
            if globs.len() == conditions.paths.len() && globs.iter().all(|glob| glob.excludes) {
                globs.push(Glob { excludes: false, expressions: vec![EVERYTHING.into()] });
            }
            let folder = match &conditions.base {
                Some(base) => watches.in_base.entry(paths::key(base).into_owned()).or_default(),
                None => &mut watches.in_workspace,
            };
            globs.into_iter().for_each(|glob| folder.add(index, glob));
        }
        (watches, bad)
    }

    pub fn is_empty(&self) -> bool {
        self.in_workspace.watchers.is_empty() && self.in_base.is_empty()
    }

    pub fn find(&self, path: &str, workspace: &str) -> Vec<usize> {
        let any_case = paths::is_windows(path);
        let key = paths::key(path);
        let mut found = Vec::new();
        if paths::relative(workspace, path).is_some() {
            self.in_workspace.find(&key[paths::key(workspace).len()..], any_case, &mut found);
        }
        for end in key.match_indices('/').map(|(at, _)| at).chain([key.len()]) {
            if let Some(folder) = self.in_base.get(&key[..end]) {
                folder.find(&key[end..], any_case, &mut found);
            }
        }
        // Within an item an exclusion sorts first, so it is the one that stays.
        found.sort_unstable_by_key(|watcher| (watcher.item, !watcher.excludes));
        found.dedup_by_key(|watcher| watcher.item);
        found.iter().filter(|watcher| !watcher.excludes).map(|watcher| watcher.item).collect()
    }
}

fn parse_within(glob: &str, room: &mut usize) -> Result<Glob, String> {
    let glob = Glob::parse(glob)?;
    let size = glob.expressions.iter().map(String::len).sum();
    *room = room
        .checked_sub(size)
        .ok_or_else(|| format!("all the globs together compile to more than {} MiB", MAX_EXPRESSION_BYTES >> 20))?;
    Ok(glob)
}

#[derive(Clone, Copy, Debug)]
struct Watcher {
    item: usize,
    excludes: bool,
}

/// The globs that share a base.
#[derive(Debug, Default)]
struct Folder {
    /// By expression.
    watchers: IndexMap<String, Vec<Watcher>>,
    /// Built at the first touch below this base: one that minds case and one that does not.
    sets: [OnceCell<RegexSet>; 2],
}

impl Folder {
    fn add(&mut self, item: usize, glob: Glob) {
        for expression in glob.expressions {
            self.watchers.entry(expression).or_default().push(Watcher { item, excludes: glob.excludes });
        }
    }

    /// `below` is empty for the base itself, and otherwise starts with `/`.
    fn find(&self, below: &str, any_case: bool, found: &mut Vec<Watcher>) {
        if self.watchers.keys().all(|expression| expression == EVERYTHING) {
            return found.extend(self.watchers.values().flatten());
        }
        let set = self.sets[usize::from(any_case)].get_or_init(|| {
            let mut builder = RegexSetBuilder::new(self.watchers.keys());
            builder.case_insensitive(any_case).size_limit(usize::MAX).dfa_size_limit(16 << 20);
            builder.build().expect("every glob translates to a valid expression")
        });
        found.extend(set.matches(below.as_bytes()).into_iter().flat_map(|index| &self.watchers[index]));
    }
}
