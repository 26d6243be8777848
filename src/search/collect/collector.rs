//! Pending and served hits.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::ffi::OsStr;
use std::path::PathBuf;

use super::duplicates::{Deduplicator, Fingerprint};
use super::read_as::{Offer, ReadAs};
use crate::corpus::FileRef;
use crate::search::hit::{Hit, Location, MatchKind};
use crate::search::plan::MatchTier;

/// More waiting hits are not searched for the copies of each hit; they fold when their turn comes.
const MAX_SEARCHED: usize = 256;

pub struct ScoredHit {
    pub file: FileRef,
    pub tier: MatchTier,
    hit: Hit,
    fingerprint: Fingerprint,
}

/// A passage that has been added to the results.
pub struct Served {
    pub file: FileRef,
    pub tier: MatchTier,
    pub lines: (usize, usize),
    /// That of the result that it is, or is a copy of.
    pub position: usize,
}

#[derive(Default)]
pub struct Collector {
    pub read_as: ReadAs,
    pub files_read: usize,
    /// How many of the latest hits have added nothing to the list but a copy.
    pub copies_in_a_row: usize,
    /// Why a strategy stopped short of all that may match.
    pub cut: Option<String>,
    /// The tier whose turn it is.
    tier: Option<MatchTier>,
    ready: BinaryHeap<ScoredHit>,
    /// Those of later tiers.
    deferred: Vec<ScoredHit>,
    served: Vec<Hit>,
    /// How many of those are of earlier strategies. Their passages are not served again.
    earlier: usize,
    /// What this strategy's scores lose, to follow those of the earlier ones. Its first hit sets it.
    lowered_by: Option<f32>,
    duplicates: Deduplicator,
}

impl ScoredHit {
    pub fn new(file: FileRef, tier: MatchTier, hit: Hit) -> ScoredHit {
        ScoredHit {
            file,
            tier: tier.ranks_as(),
            fingerprint: Fingerprint::of(&hit),
            hit,
        }
    }

    pub fn may_have_copies(&self) -> bool {
        self.fingerprint.has_subject()
    }

    pub fn location(&self) -> &Location {
        &self.hit.location
    }
}

impl Collector {
    pub fn hits_mut(&mut self) -> &mut [Hit] {
        &mut self.served
    }

    pub fn hits(&self) -> &[Hit] {
        &self.served
    }

    /// Serves hits in this very order.
    pub fn serve_in_order(&mut self, hits: impl Iterator<Item = Hit>, out_of_order: &'static str) {
        for hit in hits {
            // Each frame of a trace has its turn, even in a copy.
            let fingerprint = (hit.kind != MatchKind::Location).then(|| Fingerprint::of(&hit));
            self.append(hit, fingerprint, out_of_order);
        }
    }

    /// The passages so far are not served again, and later ones do not fold into them.
    pub fn end_turn(&mut self) {
        self.earlier = self.served.len();
        self.lowered_by = None;
        self.duplicates = Deduplicator::default();
    }

    pub fn read_as_question(
        &mut self,
        description: String,
        is_partial: bool,
        files: Vec<PathBuf>,
        is_final: bool,
    ) {
        let has_said_why_not = files.is_empty() && !self.read_as.offer().description.is_empty();
        if self.read_as.has_answer() || has_said_why_not {
            return self.read_as.extend(files);
        }
        // After other results, it needs telling only if some of its own are left out.
        let is_told = self.served.is_empty() || (is_partial && !files.is_empty());
        self.read_as = ReadAs::Question(Offer {
            description: if is_told { description } else { String::new() },
            is_partial: is_partial && is_told,
            is_final: is_final && !files.is_empty(),
            files,
        });
    }

    /// Serves files that only fit loosely, each apart from its copies. `reading` says what they fit.
    pub fn serve_loose(&mut self, mut hits: Vec<Hit>, reading: String, is_path: bool) {
        let shown: Vec<_> = self.served.iter().map(|hit| &hit.location.place).collect();
        hits.retain(|hit| !shown.contains(&&hit.location.place));
        let files: Vec<_> = hits
            .iter()
            .map(|hit| hit.location.place.absolute.clone())
            .collect();
        if self.read_as.has_answer() {
            self.read_as.extend(files);
        } else if !hits.is_empty() {
            let is_first = self.served.is_empty();
            let offer = Offer {
                description: if is_first { reading } else { String::new() },
                is_partial: is_first,
                is_final: false,
                files,
            };
            self.read_as = ReadAs::LoosePath {
                offer,
                is_guess: is_first && !is_path,
            };
        }
        for hit in hits {
            self.append(hit, None, "read late");
        }
    }

    /// How many hits could be served now.
    pub fn waiting(&self) -> usize {
        self.ready.len()
    }

    pub fn best_score(&self) -> Option<f32> {
        self.ready.peek().map(|found| found.hit.score)
    }

    /// Lets hits up to this tier be served.
    pub fn admit(&mut self, tier: MatchTier) {
        if self.tier.replace(tier.ranks_as()) != Some(tier.ranks_as()) {
            let waiting = std::mem::take(&mut self.deferred);
            self.extend(waiting);
        }
    }

    pub fn extend(&mut self, all: impl IntoIterator<Item = ScoredHit>) {
        for found in all {
            if Some(found.tier) <= self.tier {
                self.ready.push(found);
            } else {
                self.deferred.push(found);
            }
        }
    }

    /// Serves the best hit with its copies.
    pub fn serve(&mut self) -> Vec<Served> {
        let Some(best) = self.ready.pop() else {
            return Vec::new();
        };
        let is_copy = |other: &ScoredHit| {
            other.file != best.file && best.fingerprint.is_like(&other.fingerprint)
        };
        let mut all = Vec::new();
        if self.ready.len() <= MAX_SEARCHED && self.ready.iter().any(is_copy) {
            let others: Vec<ScoredHit>;
            (all, others) = std::mem::take(&mut self.ready)
                .into_sorted_vec()
                .into_iter()
                .partition(is_copy);
            self.ready = others.into();
        }
        all.push(best);
        let serve = |found: ScoredHit| {
            let ScoredHit {
                file, tier, hit, ..
            } = found;
            let lines = (hit.location.start_line, hit.location.end_line);
            // A file that was read late may deserve better than the places that are left.
            let position = self.append(hit, Some(found.fingerprint), "read late");
            Served {
                file,
                tier,
                lines,
                position,
            }
        };
        all.into_iter().rev().map(serve).collect()
    }

    /// To the result at this position, unless an earlier strategy has shown it.
    pub fn add_copy(&mut self, position: usize, copy: Location) {
        if self.shown_earlier(&copy).is_none() {
            self.served[position].copies.push(copy);
        }
    }

    fn shown_earlier(&self, location: &Location) -> Option<usize> {
        let mut earlier = self.served[..self.earlier].iter();
        earlier.position(|earlier| earlier.shows(location))
    }

    /// Scores never rise down the list: what a hit has too much is taken off, under this name.
    /// Returns the position of the result that shows it.
    fn append(
        &mut self,
        mut hit: Hit,
        fingerprint: Option<Fingerprint>,
        out_of_order: &'static str,
    ) -> usize {
        let excess = self
            .served
            .last()
            .map_or(0.0, |last| (hit.score - last.score).max(0.0));
        hit.add_signal(
            "after other results",
            -*self.lowered_by.get_or_insert(excess),
        );
        if let Some(last) = self.served.last().filter(|last| last.score < hit.score) {
            hit.add_signal(out_of_order, last.score - hit.score);
            hit.score = last.score;
        }
        let count = self.served.len();
        let position = match (self.shown_earlier(&hit.location), fingerprint) {
            (Some(position), _) => position,
            (None, Some(fingerprint)) => self.duplicates.add(hit, fingerprint, &mut self.served),
            (None, None) => {
                self.served.push(hit);
                count
            }
        };
        self.copies_in_a_row = match self.served.len() == count {
            true => self.copies_in_a_row + 1,
            false => 0,
        };
        position
    }
}

impl Ord for ScoredHit {
    /// The better is the greater.
    fn cmp(&self, other: &ScoredHit) -> Ordering {
        fn place(found: &ScoredHit) -> Reverse<(Option<u32>, &OsStr, usize)> {
            let location = &found.hit.location;
            let age = found.hit.hunk.as_ref().map(|hunk| hunk.age);
            Reverse((age, location.place.shown.as_os_str(), location.line))
        }
        let by_tier = other.tier.cmp(&self.tier);
        by_tier
            .then(self.hit.score.total_cmp(&other.hit.score))
            .then_with(|| place(self).cmp(&place(other)))
    }
}

impl PartialOrd for ScoredHit {
    fn partial_cmp(&self, other: &ScoredHit) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for ScoredHit {
    fn eq(&self, other: &ScoredHit) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for ScoredHit {}
