//! `results`, and the text of `writes`: many regular expressions over one text, in bounded time.
//!
//! One pass looks for the literals that the expressions start with, and only those that could match are run. They run
//! as lazy DFAs alone: `regex` would fall back on a slower engine, with which a repository could stall the host.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use indexmap::{IndexMap, IndexSet};
use regex::{Captures, Regex};
use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::prefilter::Prefilter;
use regex_automata::util::syntax;
use regex_automata::{Input, MatchKind};
use regex_syntax::hir::Hir;
use regex_syntax::hir::literal::Extractor;

use super::{Cause, Flaws};
use crate::core::text::excerpt;

pub(super) const MAX_REGEXES: usize = 1000;
const MAX_PATTERN_BYTES: usize = 1024;
const MAX_COMPILED_BYTES: usize = 256 << 10;
/// One that is refused as too large counts too, since it took as long to compile.
const MAX_COMPILED_BYTES_IN_ALL: usize = 16 << 20;
/// Building states is the only work that does not grow with the text. An expression that needs more finds nothing.
const MAX_STATE_BYTES: usize = 1 << 20;
/// The same, for all the expressions on one text.
const MAX_STATE_BYTES_A_TEXT: usize = 16 << 20;
/// Longer literals would rule out little more, and make the first pass larger.
const LITERAL_BYTES: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Regexes {
    /// By pattern, with the items that have it.
    regexes: IndexMap<String, (DFA, Vec<usize>)>,
    searcher: Option<AhoCorasick>,
    /// For each of the searcher's literals, the expressions that can start with it.
    starters: Vec<Vec<usize>>,
    /// The expressions that can start with anything.
    unfiltered: Vec<usize>,
}

impl Regexes {
    pub fn compile<'a>(patterns: impl Iterator<Item = (usize, &'a String)>, flaws: &mut Flaws) -> Self {
        let mut all = Self::default();
        let mut literals = IndexMap::<_, Vec<usize>>::new();
        let mut compiled_bytes = 0;
        for (item, pattern) in patterns {
            let index = all.regexes.len();
            if let Some((_, items)) = all.regexes.get_mut(pattern) {
                items.push(item);
                continue;
            }
            let too_many = || Err(Cause::TooManyRegexes { pattern: excerpt(pattern, 80) });
            let has_room = index < MAX_REGEXES && compiled_bytes < MAX_COMPILED_BYTES_IN_ALL;
            let built = if has_room { build(pattern) } else { too_many() };
            compiled_bytes += match &built {
                Ok((dfa, _)) => dfa.get_nfa().memory_usage(),
                Err(Cause::RegexTooLarge { .. }) => MAX_COMPILED_BYTES,
                Err(_) => 0,
            };
            match built {
                Err(cause) => flaws.push((item, cause.into())),
                Ok((dfa, hir)) => {
                    all.regexes.insert(pattern.clone(), (dfa, vec![item]));
                    match first_literals(&hir) {
                        Some(starts) => {
                            for start in starts {
                                literals.entry(start).or_default().push(index);
                            }
                        }
                        None => all.unfiltered.push(index),
                    }
                }
            }
        }
        let kind =
            if literals.len() <= 2 * MAX_REGEXES { AhoCorasickKind::DFA } else { AhoCorasickKind::ContiguousNFA };
        let build = || AhoCorasick::builder().ascii_case_insensitive(true).kind(Some(kind)).build(literals.keys());
        all.searcher = (!literals.is_empty()).then(|| build().expect("the literals are few and short"));
        Self { starters: literals.into_values().collect(), ..all }
    }

    pub fn is_empty(&self) -> bool {
        self.regexes.is_empty()
    }

    /// Each item that matches, with its pattern. Only the `wanted` ones are tried.
    pub fn find(&self, text: &str, wanted: impl Fn(usize) -> bool) -> Vec<(usize, &str)> {
        let mut candidates: IndexSet<usize> = self.unfiltered.iter().copied().collect();
        let mut seen = vec![false; self.starters.len()];
        for found in self.searcher.iter().flat_map(|searcher| searcher.find_overlapping_iter(text)) {
            if !std::mem::replace(&mut seen[found.pattern().as_usize()], true) {
                candidates.extend(&self.starters[found.pattern().as_usize()]);
            }
        }
        let mut hits = Vec::new();
        let mut state_bytes = 0;
        for (pattern, (dfa, items)) in candidates.into_iter().filter_map(|index| self.regexes.get_index(index)) {
            if state_bytes < MAX_STATE_BYTES_A_TEXT && items.iter().any(|&item| wanted(item)) {
                let mut cache = dfa.create_cache();
                if let Ok(Some(_)) = dfa.try_search_fwd(&mut cache, &Input::new(text).earliest(true)) {
                    hits.extend(items.iter().filter(|&&item| wanted(item)).map(|&item| (item, pattern.as_str())));
                }
                state_bytes += cache.memory_usage();
            }
        }
        hits
    }
}

fn build(written: &str) -> Result<(DFA, Hir), Cause> {
    let pattern = || excerpt(written, 80);
    let too_large = || Cause::RegexTooLarge { pattern: pattern() };
    if written.len() > MAX_PATTERN_BYTES {
        return Err(too_large());
    }
    let hir = syntax::parse_with(&with_ascii_classes(written), &syntax::Config::new().multi_line(true).crlf(true));
    let hir = hir.map_err(|error| {
        let error = match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            error => error.to_string(),
        };
        Cause::InvalidRegex { pattern: pattern(), error }
    })?;
    let limits = thompson::Config::new().nfa_size_limit(Some(MAX_COMPILED_BYTES)).which_captures(WhichCaptures::None);
    let nfa = thompson::Compiler::new().configure(limits).build_from_hir(&hir).map_err(|_| too_large())?;
    let config = DFA::config()
        .prefilter(Prefilter::from_hir_prefix(MatchKind::LeftmostFirst, &hir).filter(Prefilter::is_fast))
        .cache_capacity(MAX_STATE_BYTES)
        .minimum_cache_clear_count(Some(0));
    Ok((DFA::builder().configure(config).build_from_nfa(nfa).map_err(|_| too_large())?, hir))
}

/// As in JavaScript, `\w`, `\d` and `\b` know only ASCII. So `\bTODO` is found in `这里TODO`.
fn with_ascii_classes(pattern: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\.").expect("the pattern is valid"));
    let replace = |escape: &Captures| match &escape[0] {
        r"\w" => "[0-9A-Za-z_]".into(),
        r"\W" => "[^0-9A-Za-z_]".into(),
        r"\d" => "[0-9]".into(),
        r"\D" => "[^0-9]".into(),
        boundary @ (r"\b" | r"\B") => format!("(?-u:{boundary})"),
        bracket @ (r"\<" | r"\>") => bracket[1..].into(),
        other => other.to_owned(),
    };
    ESCAPE.replace_all(pattern, replace).into_owned()
}

/// The texts that a match can start with, in lower case. `None` if it can start with anything.
fn first_literals(hir: &Hir) -> Option<IndexSet<Vec<u8>>> {
    let literals = Extractor::new().limit_literal_len(LITERAL_BYTES).limit_total(64).extract(hir);
    // A shorter one is in every text, and finding it each time would cost more than the expression does.
    let usable = literals.literals().filter(|literals| literals.iter().all(|literal| literal.len() >= 3))?;
    Some(usable.iter().map(|literal| literal.as_bytes().to_ascii_lowercase()).collect())
}
