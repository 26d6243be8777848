//! Cuts a large file down to the passages around one word's matches, so that only those are lexed.

use std::sync::Arc;

use crate::search::context::OpenFile;
use crate::search::plan::{MatchTier, Plan, WordMatcher};
use crate::syntax::Document;
use crate::text::{Sketch, Span, for_each_word_with};

/// What takes about two milliseconds to lex. Matches past it are not looked for.
const MAX_BYTES: usize = 256 << 10;

pub struct Stretches {
    pub documents: Vec<Arc<Document>>,
    /// Whether they have every match of every term.
    pub is_complete: bool,
}

/// Around the first matches of the plan's longest word, up to `tier`. `None` if the file is to be read whole.
pub fn stretches(open: &OpenFile, plan: &Plan, tier: MatchTier) -> Option<Stretches> {
    let cuts = open.cuts_if_large()?;
    let word = leading_word(plan)?;
    let mut found = Stretches {
        documents: Vec::new(),
        is_complete: plan.terms.len() == 1,
    };
    let mut room = MAX_BYTES;
    for window in open.windows() {
        let own = |cut: &u64| usize::try_from(cut.checked_sub(window.offset)?).ok();
        let starts_line = |&cut: &usize| cut > 0 && window.text.get(cut - 1) == Some(&b'\n');
        let inner = cuts.iter().filter_map(own).filter(starts_line);
        let is_last = window.own.end == window.text.len();
        let cuts: Vec<_> = ((window.offset == 0).then_some(0).into_iter())
            .chain(inner.filter(|&cut| cut < window.text.len()))
            .chain(is_last.then_some(window.text.len()))
            .collect();
        let mut start = window.own.start;
        while let Some(at) = next_match(&window, start, word, tier)? {
            let span = around(&cuts, at, start)?;
            let Some(left) = room.checked_sub(span.len()) else {
                found.is_complete = false;
                return Some(found).filter(|found| !found.documents.is_empty());
            };
            room = left;
            start = span.end;
            found.documents.push(Arc::new(window.stretch(span)));
        }
    }
    Some(found).filter(|found| !found.documents.is_empty())
}

/// Whether a file matches must not depend on what its other passages hold, as it does with a negation.
fn leading_word(plan: &Plan) -> Option<&WordMatcher> {
    let is_plain = plan
        .terms
        .iter()
        .all(|term| term.is_wanted && term.word().is_some());
    let terms = plan.terms.iter().enumerate();
    let words = terms.filter(|(id, _)| is_plain && plan.joined != Some(*id));
    words
        .filter_map(|(_, term)| term.word())
        .max_by_key(|word| word.key().len())
}

/// The outer `None` is for a word that is too short to look for quickly.
fn next_match(
    window: &Document,
    mut start: usize,
    matcher: &WordMatcher,
    tier: MatchTier,
) -> Option<Option<usize>> {
    const STEP_BYTES: usize = 16 << 10;
    let pairs = matcher.pairs(tier)?;
    let mut key = Vec::new();
    while start < window.own.end {
        let rest = &window.text[start..window.own.end];
        let line_end = memchr::memchr(b'\n', &rest[rest.len().min(STEP_BYTES)..]);
        let lines = &rest[..line_end.map_or(rest.len(), |at| STEP_BYTES + at)];
        let mut first = None;
        for_each_word_with(lines, &pairs, |span| {
            let word = &lines[span.clone()];
            if first.is_none()
                && matcher
                    .quality(word, Sketch::of(word), tier, &mut key)
                    .is_some()
            {
                first = Some(start + span.start);
            }
        });
        if first.is_some() {
            return Some(first);
        }
        start += lines.len();
    }
    Some(None)
}

/// The passage that holds an offset. `None` if it lies across two windows, or starts before `free_from`.
fn around(cuts: &[usize], at: usize, free_from: usize) -> Option<Span> {
    let next = cuts.partition_point(|&cut| cut <= at);
    let start = *cuts.get(next.checked_sub(1)?)?;
    Some(start..*cuts.get(next)?).filter(|_| start >= free_from)
}
