//! Cuts a large file down to the passages around one word's matches, so that only those are lexed.

use std::sync::Arc;

use crate::index::{NameHash, PassageRecord};
use crate::search::context::OpenFile;
use crate::search::plan::{MatchTier, Plan, WordMatcher};
use crate::syntax::Document;
use crate::text::{Sketch, Span, for_each_word_with};

/// What takes about two milliseconds to lex. Matches past it are not looked for.
const MAX_BYTES: usize = 256 << 10;

struct Stretches {
    documents: Vec<Arc<Document>>,
    /// Whether they have every match from where the search began.
    is_complete: bool,
}

/// Around the first matches of the plan's longest word, from its definition on if it has one. `None`
/// if the file is to be read whole.
pub fn best_stretches(open: &OpenFile, plan: &Plan, tier: MatchTier) -> Option<Vec<Arc<Document>>> {
    let passages = open.passages_if_large()?;
    let word = leading_word(plan)?;
    let name = NameHash::of(word.key());
    let defining = passages.iter().find(|passage| passage.name == name);
    let from = defining.map_or(0, |passage| passage.start.into());
    Some(stretches(open, &passages, word, tier, from)?.documents)
}

/// Around every match, if the plan has one word and that has few.
pub fn all_stretches(open: &OpenFile, plan: &Plan) -> Option<Vec<Arc<Document>>> {
    let word = leading_word(plan).filter(|_| plan.terms.len() == 1)?;
    let found = stretches(open, &open.passages_if_large()?, word, MatchTier::LAST, 0)?;
    found.is_complete.then_some(found.documents)
}

fn stretches(
    open: &OpenFile,
    passages: &[PassageRecord],
    word: &WordMatcher,
    tier: MatchTier,
    from: u64,
) -> Option<Stretches> {
    let mut documents = Vec::new();
    let mut is_complete = true;
    let mut room = MAX_BYTES;
    'windows: for window in open.windows() {
        let cuts = cuts(&window, passages);
        let mut start = window
            .own
            .start
            .max(from.saturating_sub(window.offset) as usize);
        while let Some(at) = next_match(&window, start, word, tier)? {
            let span = around(&cuts, at, start)?;
            let Some(left) = room.checked_sub(span.len()) else {
                is_complete = false;
                break 'windows;
            };
            room = left;
            start = span.end;
            documents.push(Arc::new(window.stretch(span)));
        }
    }
    (!documents.is_empty()).then_some(Stretches {
        documents,
        is_complete,
    })
}

/// The offsets at which the lexer can start afresh, and the end of the file.
fn cuts(window: &Document, passages: &[PassageRecord]) -> Vec<usize> {
    let text = &window.text;
    let starts = passages
        .iter()
        .filter_map(|passage| u64::from(passage.start).checked_sub(window.offset));
    let starts_line = |&cut: &usize| (1..text.len()).contains(&cut) && text[cut - 1] == b'\n';
    let first = (window.offset == 0).then_some(0);
    let last = (window.own.end == text.len()).then_some(text.len());
    first
        .into_iter()
        .chain(starts.map(|start| start as usize).filter(starts_line))
        .chain(last)
        .collect()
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
