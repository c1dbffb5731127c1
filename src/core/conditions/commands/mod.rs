//! `commands`: a shell command that runs this program, with these subcommands and flags.

mod cause;
mod index;
mod pattern;
mod spelling;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;

pub use self::cause::Cause;
use self::index::Index;
use self::spelling::Spelling;
use super::Flaws;
use crate::core::calls::{Command, Dialect};
use crate::core::text::excerpt;

#[derive(Debug, Default)]
pub struct Commands {
    posix: Index,
    /// The same word may be another program here, as `rm` is `Remove-Item`.
    powershell: Index,
}

/// Says why `pattern` can never match, if it cannot.
pub fn check_command(pattern: &str) -> Result<(), Cause> {
    Spelling::parse(pattern).map(drop)
}

impl Commands {
    pub fn compile<'a>(patterns: impl Iterator<Item = (usize, &'a String)>, flaws: &mut Flaws) -> Self {
        let mut by_item = IndexMap::<usize, Vec<Spelling>>::new();
        for (item, written) in patterns {
            match Spelling::parse(written) {
                Ok(spelling) => by_item.entry(item).or_default().push(spelling),
                Err(cause) => flaws.push((item, cause.into())),
            }
        }
        let mut commands = Self::default();
        for (item, spellings) in by_item {
            flaws.extend(faults_of_exceptions(&spellings).into_iter().map(|cause| (item, cause.into())));
            for spelling in &spellings {
                commands.posix.insert(item, spelling, Dialect::Posix);
                commands.powershell.insert(item, spelling, Dialect::PowerShell);
            }
        }
        commands
    }

    pub fn is_empty(&self) -> bool {
        self.powershell.is_empty()
    }

    /// The items that have a pattern for `command` and no exception for it, once each and in order.
    pub fn find(&self, command: &Command) -> Vec<usize> {
        let index = if command.dialect == Dialect::Posix { &self.posix } else { &self.powershell };
        let layers = command.layers.iter().filter(|layer| !layer.asks_for_help());
        let mut hits: Vec<_> = layers.flat_map(|layer| index.matching(layer)).collect();
        // Within an item an exception sorts first, so it is the one that stays.
        hits.sort_unstable_by_key(|hit| (hit.item, !hit.is_exception));
        hits.dedup_by_key(|hit| hit.item);
        hits.iter().filter(|hit| !hit.is_exception).map(|hit| hit.item).collect()
    }
}

/// What is wrong with the exceptions among one item's patterns: there is nothing else, or they leave nothing of one.
fn faults_of_exceptions(spellings: &[Spelling]) -> Vec<Cause> {
    /// Each exception is tried on each pattern.
    const MAX_PAIRS: usize = 1024;

    let (exceptions, patterns): (Vec<_>, Vec<_>) = spellings.iter().partition(|spelling| spelling.is_exception);
    let quoted = |spelling: &Spelling| excerpt(spelling.written, 80);
    if patterns.is_empty() {
        return exceptions.iter().map(|it| Cause::CommandExceptionAlone { pattern: quoted(it) }).collect();
    }
    let pairs = patterns.iter().flat_map(|pattern| exceptions.iter().map(move |exception| (pattern, exception)));
    let cancelled = pairs.take(MAX_PAIRS).filter(|(pattern, exception)| exception.covers(pattern));
    let cause = |(pattern, exception): (&&Spelling, &&Spelling)| Cause::CommandAlwaysExcepted {
        pattern: quoted(pattern),
        exception: quoted(exception),
    };
    cancelled.map(cause).collect()
}
