//! Folds a file, unread, into an earlier one that has the same [`Likeness`].

use std::collections::hash_map::Entry;
use std::sync::OnceLock;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::collector::{Collector, ScoredHit, Served};
use crate::corpus::{Corpus, FileRef, Place};
use crate::search::hit::Location;
use crate::search::plan::MatchTier;
use crate::search::retrieve::{Candidate, Likeness};

/// Fewer copies are not worth waking a thread for.
const COPIES_AT_A_TIME: usize = 16;

/// The first file of each likeness that has matched.
#[derive(Default)]
pub struct Originals {
    by_likeness: HashMap<Likeness, Original>,
    unserved: HashMap<FileRef, Likeness>,
}

struct Original {
    file: FileRef,
    /// Checked only once it has a copy, which few do.
    is_as_indexed: OnceLock<bool>,
    tier: MatchTier,
    location: Location,
    /// That of its result in the list, once it is served.
    position: Option<usize>,
    /// The copies that wait for that.
    copies: Vec<(FileRef, Place)>,
}

/// A file that need not be read.
pub struct Folded {
    likeness: Likeness,
    file: FileRef,
    place: Place,
}

impl Originals {
    pub fn has_one_for(&self, candidate: &Candidate) -> bool {
        (candidate.likeness).is_some_and(|likeness| self.by_likeness.contains_key(&likeness))
    }

    pub fn add(&mut self, likeness: Likeness, found: &ScoredHit) {
        if let Entry::Vacant(entry) = self.by_likeness.entry(likeness) {
            self.unserved.insert(found.file, likeness);
            entry.insert(Original {
                file: found.file,
                is_as_indexed: OnceLock::new(),
                tier: found.tier,
                location: found.location().clone(),
                position: None,
                copies: Vec::new(),
            });
        }
    }

    /// The candidates that are copies, and those that have to be read.
    pub fn recognise(
        &self,
        corpus: &Corpus,
        candidates: &[Candidate],
    ) -> (Vec<Folded>, Vec<Candidate>) {
        let is_current = |original: &Original| {
            *(original.is_as_indexed).get_or_init(|| corpus.is_as_indexed(original.file))
        };
        let folded = |candidate: &Candidate| match candidate.likeness {
            Some(likeness)
                if self.by_likeness.get(&likeness).is_some_and(is_current)
                    && corpus.is_as_indexed(candidate.file) =>
            {
                Ok(Folded {
                    likeness,
                    file: candidate.file,
                    place: corpus.file(candidate.file).place(),
                })
            }
            _ => Err(*candidate),
        };
        let all = candidates.par_iter().with_min_len(COPIES_AT_A_TIME);
        all.map(folded)
            .collect::<Vec<_>>()
            .into_iter()
            .partition_result()
    }

    /// Returns those that could be served at once. The others wait for their originals.
    pub fn fold(&mut self, all: Vec<Folded>, collector: &mut Collector) -> Vec<Served> {
        let mut served = Vec::new();
        for Folded {
            likeness,
            file,
            place,
        } in all
        {
            if let Some(original) = self.by_likeness.get_mut(&likeness) {
                original.copies.push((file, place));
                original.serve_copies(collector, &mut served);
            }
        }
        served
    }

    /// Serves the copies of these files, and adds them to the list.
    pub fn follow(&mut self, served: &mut Vec<Served>, collector: &mut Collector) {
        let mut copies = Vec::new();
        for Served { file, position, .. } in &*served {
            let likeness = self.unserved.remove(file);
            if let Some(original) =
                likeness.and_then(|likeness| self.by_likeness.get_mut(&likeness))
            {
                original.position = Some(*position);
                original.serve_copies(collector, &mut copies);
            }
        }
        served.extend(copies);
    }
}

impl Original {
    fn serve_copies(&mut self, collector: &mut Collector, served: &mut Vec<Served>) {
        let Some(position) = self.position else {
            return;
        };
        let Location {
            line,
            offset,
            start_line,
            end_line,
            ..
        } = self.location;
        for (file, place) in self.copies.drain(..) {
            let location = Location {
                place,
                line,
                offset,
                start_line,
                end_line,
            };
            collector.add_copy(position, location);
            served.push(Served {
                file,
                tier: self.tier,
                lines: (start_line, end_line),
                position,
            });
        }
    }
}
