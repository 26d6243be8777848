//! The first stage's result: the files worth reading, the most promising first.

use std::cmp::Ordering;

use fixedbitset::FixedBitSet;

use super::corpus::{Corpus, FileRef};
use super::fit::Level;
use super::ledger::{Bound, Ledger};
use super::plan::Plan;
use super::rank::{self, Weights};
use crate::walk::file_name;

/// A first page seldom reads more, and sorting all of them would take longer than reading these.
const FIRST_SORTED: usize = 128;

/// A huge file holds any few words by chance, and takes longer to read than the rest of a page.
const HUGE_FILE_DOUBT: f32 = 1.5;

/// How far down the near spellings are told apart.
const VARIED: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub file: FileRef,
    /// The score that its postings promise.
    pub estimate: f32,
    /// How many better candidates have the same near spelling.
    pub repeats: u8,
    spelling: u8,
}

#[derive(Default)]
pub struct Candidates {
    /// The best, with the very best last.
    sorted: Vec<Candidate>,
    rest: Vec<Candidate>,
    /// How many the last sorting took.
    stride: usize,
}

impl Candidates {
    /// The files that may match at `level`, but for those `taken` already.
    pub fn of(
        ledger: &mut Ledger,
        plan: &Plan,
        weights: &Weights,
        corpus: &Corpus,
        level: Level,
        taken: &[FixedBitSet],
    ) -> Candidates {
        let is_known = (0..plan.terms.len()).all(|term| ledger.knows(plan, term, level));
        let needs_own_match = is_known && level < Level::Folder && !plan.lists_files();
        let by_shelf = ledger.map_selected(
            plan,
            corpus,
            level,
            Bound::Possible,
            |index, account, files| {
                let shelf = &corpus.shelves[index];
                let candidate = |id: usize| {
                    let presences = account.terms.iter().map(|evidence| evidence.of(id));
                    if needs_own_match
                        && !shelf.unindexed.contains(id)
                        && presences
                            .clone()
                            .all(|seen| seen.own_level() == Level::Folder)
                    {
                        return None;
                    }
                    let (file, mut estimate) = (shelf.file(id), 0.0);
                    rank::terms(
                        weights.0.iter().copied().zip(presences.clone()),
                        &file,
                        &mut estimate,
                    );
                    let joined = plan.joined.map(|term| account.terms[term].of(id));
                    if let Some(joined) = joined.filter(|joined| joined.text.is_some()) {
                        // Closeness is unknown for separate words, but not for these.
                        let mut as_one = rank::CLOSENESS;
                        rank::joined(joined, &file, &mut as_one);
                        estimate = estimate.max(as_one);
                    }
                    rank::level(level, &mut estimate);
                    rank::file(&file, plan, &mut estimate);
                    if plan.joined.is_some() {
                        estimate += HUGE_FILE_DOUBT * rank::size(&file);
                    }
                    let spellings = presences.filter_map(|seen| Some(seen.text?.spelling));
                    Some(Candidate {
                        file: FileRef {
                            shelf: index as u32,
                            file: id as u32,
                        },
                        estimate,
                        repeats: 0,
                        spelling: spellings.fold(0, u8::wrapping_add),
                    })
                };
                files
                    .difference(&taken[index])
                    .filter_map(candidate)
                    .collect::<Vec<_>>()
            },
        );
        let mut candidates = Candidates {
            rest: by_shelf.concat(),
            ..Candidates::default()
        };
        if level == Level::Typo {
            candidates.vary_spellings(corpus);
        }
        candidates
    }

    pub fn len(&self) -> usize {
        self.sorted.len() + self.rest.len()
    }

    pub fn peek(&mut self, corpus: &Corpus) -> Option<Candidate> {
        if self.sorted.is_empty() {
            self.sort(corpus, FIRST_SORTED.max(4 * self.stride));
        }
        self.sorted.last().copied()
    }

    /// The best `count`, and as many again that are likely to be copies of those.
    pub fn take(&mut self, corpus: &Corpus, count: usize) -> Vec<Candidate> {
        let mut batch: Vec<Candidate> = Vec::new();
        while batch.len() < count && self.peek(corpus).is_some() {
            batch.extend(self.sorted.pop());
        }
        let likeness = |candidate: &Candidate| {
            let file = corpus.file(candidate.file);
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

    fn sort(&mut self, corpus: &Corpus, count: usize) {
        let order = |a: &Candidate, b: &Candidate| worse_first(corpus, a, b);
        let split = self.rest.len().saturating_sub(count);
        if split > 0 {
            self.rest.select_nth_unstable_by(split, order);
        }
        self.sorted = self.rest.split_off(split);
        self.sorted.sort_unstable_by(order);
        self.stride = count;
    }

    fn vary_spellings(&mut self, corpus: &Corpus) {
        self.sort(corpus, VARIED);
        let mut seen = [0; 1 << u8::BITS];
        for candidate in self.sorted.iter_mut().rev() {
            let seen = &mut seen[usize::from(candidate.spelling)];
            candidate.repeat(*seen);
            *seen = rank::MAX_REPEATS.min(*seen + 1);
        }
        self.rest
            .iter_mut()
            .for_each(|candidate| candidate.repeat(rank::MAX_REPEATS));
        self.sorted
            .sort_unstable_by(|a, b| worse_first(corpus, a, b));
    }
}

impl Candidate {
    fn repeat(&mut self, repeats: u8) {
        self.repeats = repeats;
        self.estimate += rank::REPEATED_SPELLING * f32::from(repeats);
    }
}

#[inline]
fn worse_first(corpus: &Corpus, a: &Candidate, b: &Candidate) -> Ordering {
    a.estimate
        .total_cmp(&b.estimate)
        .then_with(|| corpus.order(b.file, a.file))
}
