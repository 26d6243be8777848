//! What the words of a query were most likely meant to be.

use bstr::{ByteSlice, ByteVec};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::corpus::{Corpus, SegmentView};
use crate::index::{Corruption, OccurrenceKind, TermQuery};
use crate::query::QuestionTerm;
use crate::search::plan::Plan;
use crate::text::{Cancel, edits_between, key};

/// The last word is taken for the start of one that this many times as many passages have.
const COMPLETION_ODDS: usize = 8;

/// A half-typed word may have so many letters past its stem.
const MAX_ENDING_BYTES: usize = 3;

const MIN_MISSPELT_BYTES: usize = 5;

pub enum Meant {
    AsTyped,
    /// It is half typed, and this is the stem of the whole.
    Stem(String),
    /// It is misspelt.
    Word(String),
    /// Too little of it is typed to tell.
    Undecided,
}

pub fn meant(corpus: &Corpus, term: &QuestionTerm, cancel: &Cancel) -> Result<Meant, Corruption> {
    let typed = term.word.as_bytes();
    let own = passages_with(corpus, term.stem.as_bytes())?;
    if term.is_last {
        let completions = completions(corpus, typed)?;
        let all: usize = completions.values().sum();
        if let Some((stem, count)) =
            commonest(completions).filter(|(_, count)| *count > COMPLETION_ODDS * own)
        {
            return Ok(if 2 * count > all {
                Meant::Stem(stem)
            } else {
                Meant::Undecided
            });
        }
        let shortest = typed
            .len()
            .saturating_sub(MAX_ENDING_BYTES)
            .max(MIN_MISSPELT_BYTES);
        for end in (shortest..typed.len()).rev().take_while(|_| own == 0) {
            if passages_with(corpus, &typed[..end])? > 0 {
                return Ok(Meant::Stem(typed[..end].to_str_lossy().into()));
            }
        }
    }
    if own > 0 || typed.len() < MIN_MISSPELT_BYTES {
        return Ok(Meant::AsTyped);
    }
    let nearest = commonest(near_words(corpus, typed, cancel)?);
    Ok(nearest.map_or(Meant::AsTyped, |(word, _)| Meant::Word(word)))
}

/// About how many.
pub fn passages_with(corpus: &Corpus, stem: &[u8]) -> Result<usize, Corruption> {
    let count = |view: &SegmentView| {
        Ok(view
            .segment
            .stem(stem)?
            .map_or(0, |stem| stem.approximate_len()))
    };
    corpus.segments.iter().map(count).sum()
}

/// The stems that start so, each with about how many passages have it.
fn completions(corpus: &Corpus, start: &[u8]) -> Result<HashMap<String, usize>, Corruption> {
    let mut counts: HashMap<&[u8], usize> = HashMap::default();
    for view in corpus
        .segments
        .iter()
        .filter(|view| !view.segment.has_large_files())
    {
        for stem in view.segment.stems_from(start)? {
            let stem = stem?;
            if !stem.text.starts_with(start) {
                break;
            }
            *counts.entry(stem.text).or_default() += stem.approximate_len();
        }
    }
    Ok(counts
        .into_iter()
        .map(|(stem, count)| (stem.to_str_lossy().into(), count))
        .collect())
}

/// The one-part words that are one edit away, each with about how many files have it.
fn near_words(
    corpus: &Corpus,
    typed: &[u8],
    cancel: &Cancel,
) -> Result<HashMap<String, usize>, Corruption> {
    let of_segment = |view: &SegmentView| {
        let mut found = Vec::new();
        let query = TermQuery::Near {
            key: typed,
            edits: 1,
        };
        view.segment.scan(query, cancel, &mut |word, postings| {
            let is_plain = matches!(word, [first, rest @ ..] if first.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_lowercase));
            let near = is_plain.then(|| key(word)).filter(|key| edits_between(key, typed, 1).is_some());
            found.extend(near.map(|key| (key, postings.approximate_len())));
            Ok(())
        })?;
        Ok(found)
    };
    let ordinary = corpus
        .segments
        .par_iter()
        .filter(|view| !view.segment.has_large_files());
    let mut counts = HashMap::default();
    for (key, files) in ordinary
        .map(of_segment)
        .collect::<Result<Vec<_>, Corruption>>()?
        .concat()
    {
        *counts.entry(key.into_string_lossy()).or_default() += files;
    }
    Ok(counts)
}

fn commonest(counts: HashMap<String, usize>) -> Option<(String, usize)> {
    counts
        .into_iter()
        .max_by(|a, b| a.1.cmp(&b.1).then(b.0.cmp(&a.0)))
}

/// Whether the plan's words, run together, are the name of a definition or the start of one.
pub fn spells_a_name(plan: &Plan, corpus: &Corpus) -> bool {
    let joined = plan.joined.and_then(|term| plan.terms[term].word());
    let Some(wanted) = joined
        .filter(|_| plan.terms.iter().all(|term| term.word().is_some()))
        .map(|word| word.key())
    else {
        return false;
    };
    corpus.segments.iter().any(|view| {
        let mut is_defined = false;
        // A damaged segment is left for the search to find.
        let _ = view.segment.scan(
            TermQuery::Prefix(wanted),
            &Cancel::default(),
            &mut |word, postings| {
                if is_defined || !key(word).starts_with(wanted) {
                    return Ok(());
                }
                postings.for_each(|file, posting| {
                    let defines = posting
                        .occurrence(|_| true)
                        .and_then(OccurrenceKind::definition);
                    is_defined |= defines.is_some() && view.files.contains(file);
                })
            },
        );
        is_defined
    })
}
