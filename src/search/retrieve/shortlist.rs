//! The passages most likely to answer a question, from their postings alone.

use std::cmp::Ordering;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::corpus::{Corpus, FileRef};
use crate::index::{Corruption, PassageId};
use crate::search::context::Interrupt;
use crate::search::score::question::{QuestionScorer, Totals};
use crate::text::Cancel;

/// So many are offered.
pub const LENGTH: usize = 400;

#[derive(Clone)]
pub struct Shortlisted {
    pub file: FileRef,
    pub passage: PassageId,
    pub score: f32,
    /// How many files import its file.
    pub importers: usize,
    /// How many better passages its file has.
    pub earlier: usize,
    /// The files with the very same text.
    pub copies: Vec<FileRef>,
}

/// The best first, and how many passages have any of the words.
pub fn shortlist(
    corpus: &Corpus,
    scorer: &QuestionScorer,
    cancel: &Cancel,
) -> Result<(Vec<Shortlisted>, usize), Interrupt> {
    let segments = (0..corpus.segments.len()).into_par_iter().with_max_len(1);
    let by_segment = segments.map(|segment| {
        cancel.check()?;
        Ok(best_of_segment(scorer, segment)?)
    });
    let by_segment = by_segment.collect::<Result<Vec<_>, Interrupt>>()?;
    let count = by_segment.iter().map(|(_, count)| count).sum();
    let mut all: Vec<_> = by_segment.into_iter().flat_map(|(best, _)| best).collect();
    let order = |a: &Shortlisted, b: &Shortlisted| better_first(corpus, a, b);
    if all.len() > LENGTH {
        all.select_nth_unstable_by(LENGTH, order);
        all.truncate(LENGTH);
    }
    let usages = corpus.usages(all.iter().map(|found| found.file), None)?;
    let mut standings = HashMap::default();
    for (found, usage) in all.iter_mut().zip(usages) {
        found.importers = usage.importers;
        found.score += *standings
            .entry(found.file)
            .or_insert_with(|| scorer.standing(found.file, usage.importers));
    }
    all.sort_by(order);
    let mut all = without_copies(corpus, all)?;
    let mut shown: HashMap<FileRef, usize> = HashMap::default();
    for found in &mut all {
        let earlier = shown.entry(found.file).or_default();
        found.earlier = std::mem::replace(earlier, *earlier + 1);
        found.score += scorer.after_others(found.earlier);
    }
    all.sort_by(order);
    Ok((all, count))
}

fn best_of_segment(
    scorer: &QuestionScorer,
    segment: usize,
) -> Result<(Vec<Shortlisted>, usize), Corruption> {
    let mut best = Vec::new();
    let mut least = f32::MIN;
    let mut count = 0;
    // Within a segment, passages are in order of path.
    let keep_best = |best: &mut Vec<(f32, PassageId, usize)>| {
        best.select_nth_unstable_by(LENGTH - 1, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        best.truncate(LENGTH);
        best[LENGTH - 1].0
    };
    Totals::of(scorer, segment)?.for_each_passage(|file, passage, score| {
        count += 1;
        if score > least {
            best.push((score, passage, file));
            if best.len() == 2 * LENGTH {
                least = keep_best(&mut best);
            }
        }
    });
    let shortlisted = |(score, passage, file)| Shortlisted {
        file: FileRef::new(segment, file),
        passage,
        score,
        importers: 0,
        earlier: 0,
        copies: Vec::new(),
    };
    Ok((best.into_iter().map(shortlisted).collect(), count))
}

/// Folds the passages of identical files into the first of them, unread.
fn without_copies(corpus: &Corpus, all: Vec<Shortlisted>) -> Result<Vec<Shortlisted>, Corruption> {
    let mut originals: Vec<Shortlisted> = Vec::new();
    let mut positions = HashMap::default();
    for found in all {
        let segment = &corpus.segments[found.file.segment as usize].segment;
        let start = segment.passages()?.record(found.passage).start;
        let text = (segment.content_hash(found.file.file as usize)?, start);
        let position = *positions.entry(text).or_insert(originals.len());
        match originals.get_mut(position) {
            Some(original) => original.copies.push(found.file),
            None => originals.push(found),
        }
    }
    Ok(originals)
}

fn better_first(corpus: &Corpus, a: &Shortlisted, b: &Shortlisted) -> Ordering {
    let by_score = b.score.total_cmp(&a.score);
    by_score
        .then_with(|| corpus.order(a.file, b.file))
        .then(a.passage.cmp(&b.passage))
}
