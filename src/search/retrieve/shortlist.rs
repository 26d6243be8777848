//! The passages most likely to answer a question, from their postings alone.

use foldhash::HashMap;
use rayon::prelude::*;

use super::top_k::{self, Scored, SharedThreshold};
use crate::corpus::{Corpus, FileRef};
use crate::index::{Corruption, PassageId};
use crate::search::context::Interrupt;
use crate::search::score::question::{Order, QuestionScorer};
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
    pub order: Order,
    /// The files with the very same text.
    pub copies: Vec<FileRef>,
}

/// The best first, and how many passages of the chosen files have any of the words.
pub fn shortlist(
    corpus: &Corpus,
    scorer: &QuestionScorer,
    cancel: &Cancel,
) -> Result<(Vec<Shortlisted>, usize), Interrupt> {
    let known = SharedThreshold::new(LENGTH);
    let segments = (0..corpus.segments.len()).into_par_iter().with_max_len(1);
    let by_segment = segments
        .filter(|&segment| scorer.has_files_in(segment))
        .map(|segment| {
            cancel.check()?;
            Ok(of_segment(scorer, segment, &known)?)
        });
    let (all, counts): (Vec<_>, Vec<_>) = by_segment.collect::<Result<_, Interrupt>>()?;
    let count = counts.into_iter().sum();
    let mut all = all.into_iter().flatten().collect();
    let mut all = top_k::take_best_unsorted(corpus, &mut all, LENGTH);
    let usages = corpus.usages(all.iter().map(|found| found.file), None)?;
    let mut standings = HashMap::default();
    for (found, usage) in all.iter_mut().zip(usages) {
        found.importers = usage.importers;
        found.score += *standings
            .entry(found.file)
            .or_insert_with(|| scorer.standing(found.file, usage.importers));
    }
    top_k::sort(corpus, &mut all);
    let mut all = without_copies(corpus, all)?;
    let mut by_file = HashMap::default();
    for found in &mut all {
        let (earlier, best) = by_file.entry(found.file).or_insert((0, found.score));
        found.order = Order {
            earlier: *earlier,
            lead: *best - found.score,
        };
        found.score += scorer.after_others(found.order);
        *earlier += 1;
    }
    top_k::sort(corpus, &mut all);
    Ok((all, count))
}

/// Those that may be among the best, and how many there are in all. `known` is of the earlier segments.
fn of_segment(
    scorer: &QuestionScorer,
    segment: usize,
    known: &SharedThreshold,
) -> Result<(Vec<Shortlisted>, usize), Corruption> {
    let mut threshold = known.so_far();
    let mut best = Vec::new();
    let mut count = 0;
    scorer.for_each_passage(segment, |file, passage, score| {
        count += 1;
        if score >= threshold.least() {
            threshold.add(score);
            best.push(Shortlisted {
                file,
                passage,
                score,
                importers: 0,
                order: Order::default(),
                copies: Vec::new(),
            });
        }
    })?;
    let least = known.add_all(&best);
    best.retain(|found| found.score >= least);
    Ok((best, count))
}

/// Folds the passages of identical files into the first of them, unread, unless either has changed.
fn without_copies(corpus: &Corpus, all: Vec<Shortlisted>) -> Result<Vec<Shortlisted>, Corruption> {
    let mut originals: Vec<Shortlisted> = Vec::new();
    let mut positions = HashMap::default();
    let mut checked = HashMap::default();
    let mut is_as_indexed =
        |file| *(checked.entry(file)).or_insert_with(|| corpus.is_as_indexed(file));
    for found in all {
        let segment = &corpus.segments[found.file.segment as usize].segment;
        let start = corpus.passages(found.file)?.record(found.passage).start;
        let text = (segment.hashes(found.file.file as usize)?.whole, start);
        let position = *positions.entry(text).or_insert(originals.len());
        match originals.get_mut(position) {
            Some(original) if is_as_indexed(original.file) && is_as_indexed(found.file) => {
                original.copies.push(found.file);
            }
            _ => originals.push(found),
        }
    }
    Ok(originals)
}

impl Scored for Shortlisted {
    fn score(&self) -> f32 {
        self.score
    }

    fn file(&self) -> FileRef {
        self.file
    }

    fn position(&self) -> u32 {
        self.passage
    }
}
