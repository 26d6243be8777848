//! The one way from a first stage's scores to its best few.

use std::cmp::Ordering;

use itertools::partition;
use parking_lot::Mutex;

use crate::corpus::{Corpus, FileRef};

pub trait Scored {
    fn score(&self) -> f32;
    fn file(&self) -> FileRef;

    /// Settles a tie within one file.
    fn position(&self) -> u32 {
        0
    }
}

impl Scored for (f32, FileRef) {
    fn score(&self) -> f32 {
        self.0
    }

    fn file(&self) -> FileRef {
        self.1
    }
}

/// A score that at least `count` of those added so far have reached.
#[derive(Clone)]
pub struct Threshold {
    count: usize,
    least: f32,
    /// Those above it.
    better: Vec<f32>,
}

impl Threshold {
    #[inline]
    pub fn least(&self) -> f32 {
        self.least
    }

    #[inline]
    pub fn add(&mut self, score: f32) {
        if score > self.least {
            self.better.push(score);
        }
        if self.better.len() == 2 * self.count {
            let best_first = |a: &f32, b: &f32| b.total_cmp(a);
            self.least = *self
                .better
                .select_nth_unstable_by(self.count - 1, best_first)
                .1;
            self.better.truncate(self.count);
        }
    }
}

/// A [`Threshold`] for several segments. Each starts from what the earlier ones have seen.
pub struct SharedThreshold(Mutex<Threshold>);

impl SharedThreshold {
    pub fn new(count: usize) -> SharedThreshold {
        SharedThreshold(Mutex::new(Threshold {
            count,
            least: f32::MIN,
            better: Vec::new(),
        }))
    }

    pub fn so_far(&self) -> Threshold {
        self.0.lock().clone()
    }

    /// Adds what one segment has kept, and returns the score that is now needed.
    pub fn add_all(&self, kept: &[impl Scored]) -> f32 {
        let mut shared = self.0.lock();
        kept.iter().for_each(|found| shared.add(found.score()));
        shared.least
    }
}

/// Takes the best `count` out of `all`, best first. The rest are left in no order.
pub fn take_best<T: Scored>(corpus: &Corpus, all: &mut Vec<T>, count: usize) -> Vec<T> {
    let mut best = take_best_unsorted(corpus, all, count);
    sort(corpus, &mut best);
    best
}

pub fn take_best_unsorted<T: Scored>(corpus: &Corpus, all: &mut Vec<T>, count: usize) -> Vec<T> {
    let split = all.len().saturating_sub(count);
    if split > 0 && count > 0 {
        // Ties are common and comparing paths is dear, so only those at the split are settled.
        let by_score = |a: &T, b: &T| a.score().total_cmp(&b.score());
        let (worse, edge, better) = all.select_nth_unstable_by(split, by_score);
        let start = partition(worse, |other| by_score(other, edge).is_lt());
        let end = split + 1 + partition(better, |other| by_score(other, edge).is_eq());
        all[start..end].select_nth_unstable_by(split - start, |a, b| better_first(corpus, b, a));
    }
    all.split_off(split)
}

/// Best first.
pub fn sort<T: Scored>(corpus: &Corpus, all: &mut [T]) {
    all.sort_unstable_by(|a, b| better_first(corpus, a, b));
}

/// Ties go by path, so that the order does not depend on how files are spread over segments.
#[inline]
pub fn better_first<T: Scored>(corpus: &Corpus, a: &T, b: &T) -> Ordering {
    (b.score().total_cmp(&a.score()))
        .then_with(|| corpus.order(a.file(), b.file()))
        .then_with(|| a.position().cmp(&b.position()))
}
