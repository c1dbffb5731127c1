//! Finds the passages of a long text that have changed, so that only those are sent.
//!
//! The model should not have to apply a diff in its head. So a passage is a whole section if that is short, or else a
//! paragraph, a line or a sentence, and it is named by the words that it starts with and those that follow it.

use std::collections::HashMap;
use std::ops::Range;

use memchr::memmem;
use unicode_segmentation::UnicodeSegmentation;

use super::reminder::Passage;
use crate::core::text::{headings, prefix_by_chars};

/// Ways to divide a text, coarsest first. Each gives the offsets at which its pieces start.
const DIVISIONS: [fn(&str) -> Vec<usize>; 4] = [headings, paragraphs, lines, sentences];
/// A text up to this long is always sent whole.
const MIN_TEXT_BYTES: usize = 1024;
/// What a part costs besides its text and the words that name it.
const HEADING_BYTES: usize = 64;
const MAX_PARTS: usize = 32;

/// The new text of one passage. It is empty if the passage is gone.
#[derive(Debug, PartialEq, Eq)]
pub struct Part<'a> {
    pub passage: Passage<'a>,
    pub text: &'a str,
    /// What it takes the place of.
    pub old_text: &'a str,
}

/// The parts that turn `old` into `new`, in order. That is one part, with all of `new`, unless several save much.
pub fn between<'a>(old: &'a str, new: &'a str) -> Vec<Part<'a>> {
    let texts = Texts { old, new };
    let all = Span { old: 0..old.len(), new: 0..new.len() };
    let parts = if new.len() > MIN_TEXT_BYTES { texts.parts(all, &DIVISIONS) } else { None };
    // The new text of one part may hold the words that name a later one.
    let works = |parts: &Vec<Part>| {
        let mut text = old.to_owned();
        parts.iter().all(|part| part.passage.replace(&mut text, part.text)) && text == new
    };
    parts.filter(works).unwrap_or_else(|| vec![Part { passage: Passage::default(), text: new, old_text: old }])
}

impl Part<'_> {
    fn size(&self) -> usize {
        let Passage { from, until } = &self.passage;
        HEADING_BYTES + self.text.len() + from.iter().chain(until).map(|words| words.len()).sum::<usize>()
    }
}

struct Texts<'a> {
    old: &'a str,
    new: &'a str,
}

/// A range of the old text, and the range of the new one that takes its place.
struct Span {
    old: Range<usize>,
    new: Range<usize>,
}

impl<'a> Texts<'a> {
    /// `span` as several parts if that spares half of it, or else as one. `None` if no words tell where it is.
    fn parts(&self, span: Span, divisions: &[fn(&str) -> Vec<usize>]) -> Option<Vec<Part<'a>>> {
        let is_long = span.new.len() > (self.new.len() / 16).clamp(400, 2048);
        let divided = divisions.split_first().filter(|_| is_long).and_then(|(&divide, finer)| {
            let spans = Some(self.changed_spans(&span, divide)).filter(|spans| spans.len() <= MAX_PARTS)?;
            let parts = spans.into_iter().map(|span| self.parts(span, finer)).collect::<Option<Vec<_>>>()?;
            Some(parts.into_iter().flatten().collect::<Vec<_>>())
        });
        let worth = span.new.len() - span.new.len().min(span.old.len()) / 2;
        divided.filter(|parts| parts.iter().map(Part::size).sum::<usize>() <= worth).or_else(|| {
            let from = if span.old.start == 0 { None } else { Some(self.words_at(span.old.start)?.into()) };
            let until = if span.old.end == self.old.len() { None } else { Some(self.words_at(span.old.end)?.into()) };
            Some(vec![Part {
                passage: Passage { from, until },
                text: &self.new[span.new],
                old_text: &self.old[span.old],
            }])
        })
    }

    /// The stretches of `span` between the pieces that it leaves as they were.
    fn changed_spans(&self, span: &Span, divide: fn(&str) -> Vec<usize>) -> Vec<Span> {
        let old = pieces(self.old, &span.old, divide);
        let new = pieces(self.new, &span.new, divide);
        let mut spans: Vec<Span> = Vec::new();
        let mut before = Span { old: span.old.start..span.old.start, new: span.new.start..span.new.start };
        let end = Span { old: span.old.end..span.old.end, new: span.new.end..span.new.end };
        for same in self.unchanged(&old, &new).into_iter().chain([end]) {
            let mut gap = Span { old: before.old.end..same.old.start, new: before.new.end..same.new.start };
            let is_change = !(gap.old.is_empty() && gap.new.is_empty());
            // Added text replaces nothing, so it is sent with a neighbour that says where it belongs.
            if is_change && gap.old.is_empty() {
                gap = if before.old.is_empty() { gap.through(&same) } else { before.through(&gap) };
            }
            match spans.last_mut() {
                _ if !is_change => {}
                Some(last) if last.old.end >= gap.old.start => *last = last.through(&gap),
                _ => spans.push(gap),
            }
            before = same;
        }
        spans
    }

    /// Pairs equal pieces in one pass. A piece that has moved far up makes what it passed count as changed, which is
    /// what a reader would want to see again in any case.
    fn unchanged(&self, old: &[Range<usize>], new: &[Range<usize>]) -> Vec<Span> {
        let mut unique = HashMap::new();
        for (index, piece) in old.iter().enumerate() {
            unique.entry(&self.old[piece.clone()]).and_modify(|only| *only = None).or_insert(Some(index));
        }
        let mut next = 0;
        let pairs = new.iter().filter_map(|piece| {
            let text = &self.new[piece.clone()];
            let follows = old.get(next).is_some_and(|old| self.old[old.clone()] == *text);
            let index = if follows { next } else { (*unique.get(text)?).filter(|&index| index >= next)? };
            next = index + 1;
            Some(Span { old: old[index].clone(), new: piece.clone() })
        });
        pairs.collect()
    }

    /// The first words at `start` in the old text, enough of them to stand nowhere else.
    fn words_at(&self, start: usize) -> Option<&'a str> {
        let rest = &self.old[start..];
        let line = rest.split_inclusive('\n').next()?;
        let candidates = [(line.trim_end(), 24), (line.trim_end(), 48), (line, 48), (rest, 96), (rest, 192)];
        candidates.into_iter().map(|(text, max_chars)| first_words(text, max_chars)).find(|words| {
            memmem::find(self.old.as_bytes(), words.as_bytes()) == Some(start)
                && memmem::rfind(self.old.as_bytes(), words.as_bytes()) == Some(start)
        })
    }
}

impl Span {
    fn through(&self, last: &Self) -> Self {
        Self { old: self.old.start..last.old.end, new: self.new.start..last.new.end }
    }
}

fn first_words(text: &str, max_chars: usize) -> &str {
    let start = prefix_by_chars(text, max_chars);
    let whole_words = start.rsplit_once(' ').map(|(words, _)| words);
    whole_words.filter(|words| start.len() < text.len() && words.len() > start.len() / 2).unwrap_or(start)
}

fn pieces(text: &str, range: &Range<usize>, divide: fn(&str) -> Vec<usize>) -> Vec<Range<usize>> {
    let inner = divide(&text[range.clone()]).into_iter().map(|start| range.start + start);
    let bounds: Vec<usize> = [range.start].into_iter().chain(inner).chain([range.end]).collect();
    bounds.windows(2).map(|pair| pair[0]..pair[1]).filter(|piece| !piece.is_empty()).collect()
}

fn paragraphs(text: &str) -> Vec<usize> {
    lines(text).into_iter().filter(|&start| text[..start].ends_with("\n\n")).collect()
}

/// Blank lines go with the line before them.
fn lines(text: &str) -> Vec<usize> {
    let starts = text.match_indices('\n').map(|(newline, _)| newline + 1);
    starts.filter(|&start| !text[start..].starts_with('\n')).collect()
}

fn sentences(text: &str) -> Vec<usize> {
    text.split_sentence_bound_indices().filter(|(_, words)| !words.trim().is_empty()).map(|(start, _)| start).collect()
}
