//! Cuts a large file down to the passages around a query's words, so that only those are lexed.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::index::{NameHash, PassageRecord};
use crate::query::Role;
use crate::search::context::OpenFile;
use crate::search::plan::{MatchTier, Plan, WordMatcher};
use crate::syntax::Document;
use crate::text::{Sketch, Span, WINDOW_BYTES, for_each_word, for_each_word_with};

/// For each word. It takes about a millisecond to lex, and later matches are not looked for.
const MAX_BYTES: usize = 128 << 10;

/// A stretch costs at least as much as lexing so many.
const STRETCH_COST_BYTES: usize = 4 << 10;

/// All of a file is held while it is cut, so a larger one is read a window at a time instead.
const MAX_FILE_BYTES: u64 = 2 * WINDOW_BYTES as u64;

/// A word is looked for in about this much text at a time.
const STEP_BYTES: usize = 2 << 10;

/// The file can't be cut, and is to be read whole.
struct Uncuttable;

struct Cutter {
    /// Each with its [`cuts`].
    windows: Vec<(Arc<Document>, Vec<usize>)>,
    passages: Vec<PassageRecord>,
    /// By their offsets in the file.
    stretches: BTreeMap<u64, Arc<Document>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Matches {
    None,
    Some,
    All,
}

/// Around each word's first matches up to `tier`, or failing those its looser ones. A word that is
/// defined is sought from there on. `None` if the file is to be read whole.
pub fn best_stretches(open: &OpenFile, plan: &Plan, tier: MatchTier) -> Option<Vec<Arc<Document>>> {
    let words = words(plan)?;
    let mut cutter = Cutter::new(open)?;
    for word in words {
        let name = NameHash::of(word.key());
        let defining = cutter.passages.iter().find(|passage| passage.name == name);
        let from_definition = defining.map(|passage| (tier, passage.start.into()));
        let looser = (word.last_tier() > tier).then_some((MatchTier::LAST, 0));
        for (tier, from) in from_definition.into_iter().chain([(tier, 0)]).chain(looser) {
            if cutter.add(word, tier, from).ok()? != Matches::None {
                break;
            }
        }
    }
    cutter.finish()
}

/// Around every match, if no word has many.
pub fn all_stretches(open: &OpenFile, plan: &Plan) -> Option<Vec<Arc<Document>>> {
    let words = words(plan)?;
    let mut cutter = Cutter::new(open)?;
    for word in words {
        cutter
            .add(word, MatchTier::LAST, 0)
            .ok()
            .filter(|matches| *matches != Matches::Some)?;
    }
    cutter.finish()
}

/// `None` unless one match of each is enough to tell whether a file matches.
fn words(plan: &Plan) -> Option<Vec<&WordMatcher>> {
    let terms = plan.terms.iter();
    let words = terms.map(|term| {
        term.word()
            .filter(|_| term.is_wanted && term.role == Role::Any)
    });
    words
        .collect::<Option<_>>()
        .filter(|_| plan.settings.zones.is_empty())
}

impl Cutter {
    fn new(open: &OpenFile) -> Option<Cutter> {
        let passages = open.passages_if_large(MAX_FILE_BYTES)?;
        let with_cuts = |window: Arc<Document>| (window.clone(), cuts(&window, &passages));
        Some(Cutter {
            windows: open.windows().map(with_cuts).collect(),
            passages,
            stretches: BTreeMap::new(),
        })
    }

    /// Adds the passages with the word's matches, from an offset in the file on.
    fn add(
        &mut self,
        word: &WordMatcher,
        tier: MatchTier,
        from: u64,
    ) -> Result<Matches, Uncuttable> {
        let mut bytes = 0;
        for (window, cuts) in &self.windows {
            let mut start = window
                .own
                .start
                .max(from.saturating_sub(window.offset) as usize);
            while let Some(at) = next_match(window, start, word, tier) {
                if bytes > MAX_BYTES {
                    return Ok(Matches::Some);
                }
                let span = around(cuts, at)
                    .filter(|span| span.len() <= MAX_BYTES)
                    .ok_or(Uncuttable)?;
                bytes += span.len().max(STRETCH_COST_BYTES);
                start = span.end;
                let stretch = self.stretches.entry(window.offset + span.start as u64);
                stretch.or_insert_with(|| Arc::new(window.stretch(span)));
            }
        }
        Ok(if bytes > 0 {
            Matches::All
        } else {
            Matches::None
        })
    }

    /// A file that matches only by its path is shown from its start, which no stretch need have.
    fn finish(self) -> Option<Vec<Arc<Document>>> {
        (!self.stretches.is_empty()).then(|| self.stretches.into_values().collect())
    }
}

/// The offsets at which the lexer can start afresh, and the end of the file.
fn cuts(window: &Document, passages: &[PassageRecord]) -> Vec<usize> {
    let text = &window.text;
    let starts = passages
        .iter()
        .filter_map(|passage| u64::from(passage.start).checked_sub(window.offset));
    let starts_line = |&cut: &usize| (1..text.len()).contains(&cut) && text[cut - 1] == b'\n';
    let inner = starts.map(|start| start as usize).filter(starts_line);
    let first = (window.offset == 0).then_some(0);
    let last = (window.own.end == text.len()).then_some(text.len());
    first.into_iter().chain(inner).chain(last).collect()
}

fn next_match(
    window: &Document,
    mut start: usize,
    matcher: &WordMatcher,
    tier: MatchTier,
) -> Option<usize> {
    let pairs = matcher.pairs(tier);
    let mut key = Vec::new();
    while start < window.own.end {
        let rest = &window.text[start..window.own.end];
        let line_end = memchr::memchr(b'\n', &rest[rest.len().min(STEP_BYTES)..]);
        let lines = &rest[..line_end.map_or(rest.len(), |at| STEP_BYTES + at)];
        let mut first = None;
        let visit = |span: Span| {
            let word = &lines[span.clone()];
            if first.is_none()
                && matcher
                    .quality(word, Sketch::of(word), tier, &mut key)
                    .is_some()
            {
                first = Some(start + span.start);
            }
        };
        match &pairs {
            Some(pairs) => for_each_word_with(lines, pairs, visit),
            None => for_each_word(lines, visit),
        }
        if first.is_some() {
            return first;
        }
        start += lines.len();
    }
    None
}

/// The passage that holds an offset, unless it lies across two windows.
fn around(cuts: &[usize], at: usize) -> Option<Span> {
    let next = cuts.partition_point(|&cut| cut <= at);
    Some(*cuts.get(next.checked_sub(1)?)?..*cuts.get(next)?)
}
