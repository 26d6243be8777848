//! Hits that have been read and wait for their turn, and those that have had it.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::ffi::OsStr;

use super::corpus::FileRef;
use super::fit::Level;
use super::fold::{Fingerprint, Folds};
use super::{Hit, Signal};

/// A larger pool is not searched for the copies of each hit; they fold when their turn comes.
const MAX_SEARCHED: usize = 256;

pub struct Found {
    file: FileRef,
    pub level: Level,
    hit: Hit,
    fingerprint: Fingerprint,
}

#[derive(Default)]
pub struct Pool {
    /// The level whose turn it is.
    level: Option<Level>,
    ready: BinaryHeap<Found>,
    /// Those of later levels.
    deferred: Vec<Found>,
    served: Vec<Hit>,
    /// How many of those answer a paste.
    pasted: usize,
    folds: Folds,
}

impl Found {
    pub fn new(file: FileRef, level: Level, hit: Hit) -> Found {
        Found {
            file,
            level: level.tier(),
            fingerprint: Fingerprint::of(&hit),
            hit,
        }
    }
}

impl Pool {
    pub fn hits(&self) -> &[Hit] {
        &self.served
    }

    /// Puts the answer to a paste before all else. Its passages are not served again.
    pub fn lead_with(&mut self, hits: Vec<Hit>) {
        self.pasted = hits.len();
        self.served = hits;
    }

    pub fn len(&self) -> usize {
        self.ready.len()
    }

    pub fn best_score(&self) -> Option<f32> {
        self.ready.peek().map(|found| found.hit.score)
    }

    /// Lets hits up to this level be served.
    pub fn admit(&mut self, level: Level) {
        if self.level.replace(level.tier()) != Some(level.tier()) {
            let waiting = std::mem::take(&mut self.deferred);
            self.extend(waiting);
        }
    }

    pub fn extend(&mut self, all: Vec<Found>) {
        for found in all {
            if Some(found.level) <= self.level {
                self.ready.push(found);
            } else {
                self.deferred.push(found);
            }
        }
    }

    /// Serves the best hit with its copies. Returns their files, levels and lines.
    pub fn serve(&mut self) -> Vec<(FileRef, Level, (usize, usize))> {
        let Some(best) = self.ready.pop() else {
            return Vec::new();
        };
        let is_copy =
            |other: &Found| other.file != best.file && best.fingerprint.is_like(&other.fingerprint);
        let mut all = Vec::new();
        if self.ready.len() <= MAX_SEARCHED && self.ready.iter().any(is_copy) {
            let others: Vec<Found>;
            (all, others) = std::mem::take(&mut self.ready)
                .into_sorted_vec()
                .into_iter()
                .partition(is_copy);
            self.ready = others.into();
        }
        all.push(best);
        let serve = |Found {
                         file,
                         level,
                         mut hit,
                         fingerprint,
                     }| {
            let lines = (hit.location.start_line, hit.location.end_line);
            // A file that was read late may deserve better than the places that are left.
            if let Some(last) = self.served.last().filter(|last| last.score < hit.score) {
                hit.signals.push(Signal {
                    name: "read late",
                    points: last.score - hit.score,
                });
                hit.score = last.score;
            }
            if !self.served[..self.pasted]
                .iter()
                .any(|lead| lead.shows(&hit.location))
            {
                self.folds.add(hit, fingerprint, &mut self.served);
            }
            (file, level, lines)
        };
        all.into_iter().rev().map(serve).collect()
    }
}

impl Ord for Found {
    /// The better is the greater.
    fn cmp(&self, other: &Found) -> Ordering {
        fn place(found: &Found) -> Reverse<(&OsStr, usize)> {
            let location = &found.hit.location;
            Reverse((location.place.shown.as_os_str(), location.line))
        }
        let by_level = other.level.cmp(&self.level);
        by_level
            .then(self.hit.score.total_cmp(&other.hit.score))
            .then_with(|| place(self).cmp(&place(other)))
    }
}

impl PartialOrd for Found {
    fn partial_cmp(&self, other: &Found) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Found {
    fn eq(&self, other: &Found) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Found {}
