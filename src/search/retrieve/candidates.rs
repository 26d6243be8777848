//! The files worth reading, the most promising first.

use fixedbitset::FixedBitSet;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::estimator::TermEstimator;
use super::top_k::{self, Scored, Threshold};
use crate::corpus::{Corpus, FileRef};
use crate::index::Corruption;
use crate::search::plan::{LAZY_CASE, MatchTier, TermId};
use crate::search::score::signals;
use crate::search::score::usage::{self, UsagePoints};
use crate::walk::file_name;

/// A first page seldom reads more, and sorting all of them would take longer than reading these.
const FIRST_SORTED: usize = 128;

/// How far down the near spellings are told apart.
const VARIED: usize = 1024;

/// So many definitions of one name are compared by their use.
const MAX_RIVALS: usize = 512;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub file: FileRef,
    /// The score that its postings promise.
    pub estimate: f32,
    /// How many better candidates have the same near spelling.
    pub repeats: u8,
    pub usage: UsagePoints,
}

#[derive(Default)]
pub struct Candidates {
    /// The best, with the very best last.
    sorted: Vec<Candidate>,
    rest: Vec<Candidate>,
    /// For each segment, the files that can't be among the first sorted, and have no estimate yet.
    passed_over: Vec<FixedBitSet>,
    /// How many the last sorting took.
    batch_size: usize,
}

impl Candidates {
    /// `files` are those of each segment that may match. With `needs_own_match`, a folder's name won't do.
    pub fn of(
        estimator: &TermEstimator,
        mut files: Vec<FixedBitSet>,
        needs_own_match: bool,
    ) -> Result<Candidates, Corruption> {
        let tier = estimator.tier;
        let name = estimator
            .plan
            .sole_name()
            .filter(|_| tier == MatchTier::Whole);
        // Each segment starts from the best that an earlier one has seen.
        let known = Mutex::new(Threshold::new(FIRST_SORTED));
        let of_segment = |(segment, files): (usize, &mut FixedBitSet)| {
            let mut threshold = known.lock().clone();
            let mut candidates = Vec::new();
            for id in files.clone().ones() {
                let at = FileRef::new(segment, id);
                if needs_own_match && !estimator.has_own_match(at) {
                    files.remove(id);
                    continue;
                }
                // A definition may yet rise by its use, and all near spellings are compared.
                let may_move = tier == MatchTier::Typo
                    || name.is_some_and(|(term, _)| estimator.definition(at, term).is_some());
                let least = if may_move {
                    f32::MIN
                } else {
                    threshold.least()
                };
                if let Some(estimate) = estimator.estimate(at, least) {
                    threshold.add(estimate);
                    files.remove(id);
                    candidates.push(Candidate::new(at, estimate));
                }
            }
            let mut known = known.lock();
            candidates
                .iter()
                .for_each(|candidate| known.add(candidate.estimate));
            candidates
        };
        let by_segment: Vec<_> = files.par_iter_mut().enumerate().map(of_segment).collect();
        let mut candidates = Candidates {
            rest: by_segment.concat(),
            passed_over: files,
            ..Candidates::default()
        };
        if let Some(name) = name {
            candidates.weigh_usage(estimator, name)?;
        }
        if tier == MatchTier::Typo {
            candidates.vary_spellings(estimator);
        }
        Ok(candidates)
    }

    pub fn len(&self) -> usize {
        let passed_over = self.passed_over.iter().map(|files| files.count_ones(..));
        self.sorted.len() + self.rest.len() + passed_over.sum::<usize>()
    }

    pub fn peek(&mut self, estimator: &TermEstimator) -> Option<Candidate> {
        if self.sorted.is_empty() {
            if self.batch_size > 0 {
                self.estimate_the_rest(estimator);
            }
            self.sort(estimator.corpus, FIRST_SORTED.max(4 * self.batch_size));
        }
        self.sorted.last().copied()
    }

    /// The best `count`, and as many again that are likely to be copies of those.
    pub fn take(&mut self, estimator: &TermEstimator, count: usize) -> Vec<Candidate> {
        let mut batch: Vec<Candidate> = Vec::new();
        while batch.len() < count && self.peek(estimator).is_some() {
            batch.extend(self.sorted.pop());
        }
        let likeness = |candidate: &Candidate| {
            let file = estimator.corpus.file(candidate.file);
            (file_name(file.path), file.words)
        };
        let originals: Vec<_> = batch.iter().take(FIRST_SORTED / 8).map(likeness).collect();
        let is_namesake = |candidate: &mut Candidate| {
            let (name, words) = likeness(candidate);
            originals
                .iter()
                .any(|&(known, length)| known == name && words.abs_diff(length) <= length / 4)
        };
        let nearest = self.sorted.len().saturating_sub(FIRST_SORTED)..;
        batch.extend(self.sorted.extract_if(nearest, is_namesake).take(count));
        batch
    }

    fn estimate_the_rest(&mut self, estimator: &TermEstimator) {
        let by_segment = std::mem::take(&mut self.passed_over)
            .into_par_iter()
            .enumerate();
        self.rest
            .par_extend(by_segment.flat_map_iter(|(segment, files)| {
                let files = files.into_ones().map(move |id| FileRef::new(segment, id));
                files.filter_map(|at| Some(Candidate::new(at, estimator.estimate(at, f32::MIN)?)))
            }));
    }

    fn sort(&mut self, corpus: &Corpus, count: usize) {
        self.sorted = top_k::take_best(corpus, &mut self.rest, count);
        self.sorted.reverse();
        self.batch_size = self.sorted.len();
    }

    fn weigh_usage(
        &mut self,
        estimator: &TermEstimator,
        (term, name): (TermId, &[u8]),
    ) -> Result<(), Corruption> {
        let corpus = estimator.corpus;
        let definition = |at| estimator.definition(at, term);
        // Another name in another style is not the same name, however much it is used.
        let closest = self
            .rest
            .iter()
            .filter_map(|candidate| definition(candidate.file))
            .max();
        let is_rival = |candidate: &&mut Candidate| {
            definition(candidate.file).is_some_and(|points| Some(points + LAZY_CASE) >= closest)
        };
        let mut rivals: Vec<_> = self.rest.iter_mut().filter(is_rival).collect();
        if rivals.len() < 2 {
            return Ok(());
        }
        rivals.sort_unstable_by(|a, b| top_k::better_first(corpus, &**a, &**b));
        rivals.truncate(MAX_RIVALS);
        let mentioning: Vec<_> = estimator
            .states
            .iter()
            .map(|state| &state.terms[term].found)
            .collect();
        let usages = corpus.usages(
            rivals.iter().map(|candidate| candidate.file),
            Some((name, &mentioning)),
        )?;
        for (rival, points) in rivals.into_iter().zip(usage::points(&usages)) {
            rival.usage = points;
            rival.estimate += points.top_level;
        }
        Ok(())
    }

    fn vary_spellings(&mut self, estimator: &TermEstimator) {
        let corpus = estimator.corpus;
        self.sort(corpus, VARIED);
        let mut seen = [0; 1 << u8::BITS];
        for candidate in self.sorted.iter_mut().rev() {
            let seen = &mut seen[usize::from(estimator.spelling(candidate.file))];
            candidate.repeat(*seen);
            *seen = signals::MAX_REPEATS.min(*seen + 1);
        }
        self.rest
            .iter_mut()
            .for_each(|candidate| candidate.repeat(signals::MAX_REPEATS));
        top_k::sort(corpus, &mut self.sorted);
        self.sorted.reverse();
    }
}

impl Candidate {
    fn new(file: FileRef, estimate: f32) -> Candidate {
        Candidate {
            file,
            estimate,
            repeats: 0,
            usage: UsagePoints::default(),
        }
    }

    fn repeat(&mut self, repeats: u8) {
        self.repeats = repeats;
        self.estimate += signals::REPEATED_SPELLING * f32::from(repeats);
    }
}

impl Scored for Candidate {
    fn score(&self) -> f32 {
        self.estimate
    }

    fn file(&self) -> FileRef {
        self.file
    }
}
