//! The files worth reading, the most promising first.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::estimator::{SegmentEstimator, TermEstimator};
use super::top_k::{self, Scored, SharedThreshold};
use crate::corpus::{Corpus, FileRef};
use crate::index::Corruption;
use crate::search::plan::{LAZY_CASE, MatchTier, TermId};
use crate::search::score::signals;
use crate::search::score::usage::{self, UsagePoints};
use crate::walk::file_name;

/// A first page seldom reads more, and sorting all of them would take longer than reading these.
const FIRST_SORTED: usize = 128;

/// Each later sorting takes so many times as many.
const GROWTH: usize = 8;

/// How far down the near spellings are told apart.
const VARIED: usize = 1024;

/// No more are taken at a time, however few of them are to be read.
const MAX_TAKEN: usize = 2048;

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
    /// Whether its text matches only in the licence at its top.
    is_in_licence: bool,
    /// Set once it is taken.
    pub likeness: Option<Likeness>,
}

/// Files with the same one have the same best passage: their text is the same, or their licence is
/// and nothing else in either matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Likeness(u64);

#[derive(Default)]
pub struct Candidates {
    /// The best, with the very best last.
    sorted: Vec<Candidate>,
    rest: Vec<Candidate>,
    /// For each segment, the files that can't be among those sorted so far, and have no estimate yet.
    passed_over: Vec<FixedBitSet>,
    /// How many the last sorting took.
    batch_size: usize,
}

impl Candidates {
    /// `files` are those of each segment that may match.
    pub fn of(
        estimator: &TermEstimator,
        files: Vec<FixedBitSet>,
    ) -> Result<Candidates, Corruption> {
        let tier = estimator.tier;
        let mut candidates = Candidates {
            passed_over: files,
            ..Candidates::default()
        };
        candidates.rest = candidates.estimate_best(
            estimator,
            match tier {
                MatchTier::Typo => VARIED,
                _ => FIRST_SORTED,
            },
        );
        if let Some(name) = estimator.sole_name() {
            candidates.weigh_usage(estimator, name)?;
        }
        if tier == MatchTier::Typo {
            candidates.vary_spellings(estimator);
        }
        Ok(candidates)
    }

    /// `count` must be less than the first sorting takes.
    pub fn has_at_least(&self, count: usize) -> bool {
        debug_assert!(count <= FIRST_SORTED);
        self.sorted.len() + self.rest.len() >= count
    }

    pub fn peek(&mut self, estimator: &TermEstimator) -> Option<Candidate> {
        if self.sorted.is_empty() {
            let count = FIRST_SORTED.max(GROWTH * self.batch_size);
            if self.batch_size > 0 {
                let mut more = self.estimate_best(estimator, count);
                if estimator.tier == MatchTier::Typo {
                    more.iter_mut()
                        .for_each(|later| later.repeat(signals::MAX_REPEATS));
                }
                self.rest.append(&mut more);
            }
            self.sort(estimator.corpus, count);
        }
        self.sorted.last().copied()
    }

    /// The best, until `count` of them need reading, and as many again that are likely to be copies of those.
    pub fn take(
        &mut self,
        estimator: &TermEstimator,
        count: usize,
        needs_reading: impl Fn(&Candidate) -> bool,
    ) -> Vec<Candidate> {
        let mut batch: Vec<Candidate> = Vec::new();
        let mut to_read = 0;
        while to_read < count
            && batch.len() < MAX_TAKEN
            && let Some(next) = self.peek(estimator)
        {
            self.sorted.pop();
            let next = next.with_likeness(estimator);
            to_read += usize::from(needs_reading(&next));
            batch.push(next);
        }
        let identity = |candidate: &Candidate| {
            let file = estimator.corpus.file(candidate.file);
            (file_name(file.path), file.words)
        };
        let originals: Vec<_> = batch.iter().take(FIRST_SORTED / 8).map(identity).collect();
        let is_namesake = |candidate: &mut Candidate| {
            let (name, words) = identity(candidate);
            originals
                .iter()
                .any(|&(known, length)| known == name && words.abs_diff(length) <= length / 4)
        };
        let nearest = self.sorted.len().saturating_sub(FIRST_SORTED)..;
        let namesakes = self.sorted.extract_if(nearest, is_namesake).take(count);
        batch.extend(namesakes.map(|namesake| namesake.with_likeness(estimator)));
        batch
    }

    /// Takes at least the best `count` out of the files that have no estimate yet.
    fn estimate_best(&mut self, estimator: &TermEstimator, count: usize) -> Vec<Candidate> {
        let name = estimator.sole_name();
        let known = SharedThreshold::new(count);
        let of_segment = |(segment, files): (usize, &mut FixedBitSet)| {
            let mut candidates = Vec::new();
            if files.is_clear() {
                return candidates;
            }
            let own = estimator.of_segment(segment);
            let mut threshold = known.so_far();
            for id in files.clone().ones() {
                let at = FileRef::new(segment, id);
                // A definition may yet rise by its use.
                let may_rise =
                    || name.is_some_and(|(term, _)| estimator.definition(at, term).is_some());
                if own.may_reach(id, threshold.least())
                    && let Some(candidate) = Candidate::of(&own, at)
                    && (candidate.estimate >= threshold.least() || may_rise())
                {
                    threshold.add(candidate.estimate);
                    files.remove(id);
                    candidates.push(candidate);
                }
            }
            known.add_all(&candidates);
            candidates
        };
        let segments = self.passed_over.par_iter_mut().enumerate();
        segments.map(of_segment).collect::<Vec<_>>().concat()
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
            .states()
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
    #[inline(never)]
    fn of(estimator: &SegmentEstimator, file: FileRef) -> Option<Candidate> {
        Some(Candidate {
            file,
            estimate: estimator.estimate(file.file as usize)?,
            repeats: 0,
            usage: UsagePoints::default(),
            is_in_licence: estimator.is_in_licence(file.file as usize),
            likeness: None,
        })
    }

    fn with_likeness(self, estimator: &TermEstimator) -> Candidate {
        let view = &estimator.corpus.segments[self.file.segment as usize];
        let id = self.file.file as usize;
        // Damage is left for the next lookup to report.
        let text = view
            .segment
            .hashes(id)
            .ok()
            .map(|hashes| match self.is_in_licence {
                true => hashes.licence,
                false => hashes.whole,
            });
        // The hunks of commits have no hashes.
        let file = Some(view.file(id)).filter(|file| file.change.is_none());
        let seen = file.and_then(|file| estimator.plan.view_of(&file, estimator.tier));
        Candidate {
            likeness: text.zip(seen).map(|(text, seen)| Likeness(text ^ seen)),
            ..self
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
