//! A search that works only as far as it is asked to: level by level, and a few files at a time.
//!
//! Batches depend on nothing but the query and the files, so the order is the same on every
//! machine, however many results are asked for and however often the search is cancelled.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::candidates::{Candidate, Candidates};
use super::corpus::{Corpus, FileRef};
use super::fit::Level;
use super::ledger::Ledger;
use super::pool::{Found, Pool};
use super::rank::{self, Weights};
use super::reader::Reader;
use super::{Documents, Hit, Plan};
use crate::index::Damage;
use crate::text::Cancel;

/// How many files are read at a time. Postings rank one term well, but can't see closeness.
const BATCH_FOR_ONE_TERM: usize = 6;
const BATCH_FOR_SEVERAL: usize = 12;

/// Where few files turn out to match, the batches grow to this, to keep all cores busy.
const MAX_BATCH: usize = 512;

/// The same where each file is parsed or evaluated, which must not keep results back for long.
const MAX_COSTLY_BATCH: usize = 128;

/// With fewer files than this in which a word starts with the term, the other parts compete at once.
const PLENTY_OF_STARTS: usize = 48;

/// By about this much a file's score may exceed its estimate, closeness aside.
const ESTIMATE_ERROR: f32 = 1.5;

pub struct Stream {
    plan: Arc<Plan>,
    corpus: Arc<Corpus>,
    documents: Arc<Documents>,
    ledger: Ledger,
    weights: Weights,
    phase: Phase,
    candidates: Candidates,
    /// For each shelf, the files that have been read.
    taken: Vec<FixedBitSet>,
    /// Files that are being read. A cancelled batch waits here.
    batch: Vec<Candidate>,
    stride: usize,
    pool: Pool,
    /// The files whose best passage is out, with its level and lines, in that order.
    served: VecDeque<(FileRef, Level, (usize, usize))>,
    /// After a jump, the files whose other passages have not waited for the last phase.
    expanded: HashSet<FileRef>,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Unstarted,
    /// Each file's best passage, up to this level.
    Best(Level),
    /// The files' other passages.
    Further(Level),
    Exhausted,
}

impl Stream {
    pub fn new(plan: Arc<Plan>, corpus: Arc<Corpus>, documents: Arc<Documents>) -> Stream {
        Stream {
            ledger: Ledger::new(&plan, &corpus),
            weights: Weights(Vec::new()),
            phase: Phase::Unstarted,
            candidates: Candidates::default(),
            taken: corpus
                .shelves
                .iter()
                .map(|shelf| shelf.no_files())
                .collect(),
            batch: Vec::new(),
            stride: 0,
            pool: Pool::default(),
            served: VecDeque::new(),
            expanded: HashSet::new(),
            plan,
            corpus,
            documents,
        }
    }

    /// Best first. Later steps append to them, and may add to the `copies` of earlier ones.
    pub fn hits(&self) -> &[Hit] {
        self.pool.hits()
    }

    /// Takes the answer to a paste, before the first step.
    pub fn lead_with(&mut self, hits: Vec<Hit>, is_final: bool) {
        self.pool.lead_with(hits);
        if is_final {
            self.phase = Phase::Exhausted;
        }
    }

    pub fn files_read(&self) -> usize {
        self.taken.iter().map(|files| files.count_ones(..)).sum()
    }

    pub fn is_exhausted(&self) -> bool {
        self.phase == Phase::Exhausted
    }

    /// Does a little more: at most one level's lookups or one batch of files.
    pub fn step(&mut self, cancel: &Cancel) -> Result<(), Damage> {
        match self.phase {
            Phase::Unstarted => self.open(Level::Whole, cancel)?,
            Phase::Best(level) if !self.batch.is_empty() => self.read_batch(level, cancel),
            Phase::Best(_) if self.plan.near.is_some() && !self.served.is_empty() => {
                self.expand(cancel);
            }
            Phase::Best(level) => {
                match (self.candidates.peek(&self.corpus), self.pool.best_score()) {
                    (Some(next), Some(best)) if self.may_serve(best, next) => self.serve(),
                    (Some(_), _) => self.batch = self.candidates.take(&self.corpus, self.stride),
                    (None, Some(_)) => self.serve(),
                    (None, None) => match level.next() {
                        Some(next) => self.open(next, cancel)?,
                        None if self.plan.lists_files() => self.phase = Phase::Exhausted,
                        None => self.phase = Phase::Further(Level::Whole),
                    },
                }
            }
            Phase::Further(level) => self.step_further(level, cancel),
            Phase::Exhausted => {}
        }
        Ok(())
    }

    fn open(&mut self, level: Level, cancel: &Cancel) -> Result<(), Damage> {
        let (plan, corpus) = (&*self.plan, &*self.corpus);
        self.ledger
            .reach(plan, corpus, level, &self.taken, cancel)?;
        if cancel.is_cancelled() {
            return Ok(());
        }
        if level == Level::Whole {
            self.weights = self.ledger.weights(plan, corpus);
        }
        let candidates = Candidates::of(
            &mut self.ledger,
            plan,
            &self.weights,
            corpus,
            level,
            &self.taken,
        );
        self.phase = Phase::Best(level);
        if level != Level::Start || candidates.len() >= PLENTY_OF_STARTS {
            self.candidates = candidates;
            self.stride = self.usual_batch();
            self.pool.admit(level);
        }
        Ok(())
    }

    fn has_several_terms(&self) -> bool {
        self.weights
            .0
            .iter()
            .filter(|&&weight| weight > 0.0)
            .count()
            > 1
    }

    fn usual_batch(&self) -> usize {
        if self.has_several_terms() {
            BATCH_FOR_SEVERAL
        } else {
            BATCH_FOR_ONE_TERM
        }
    }

    /// Whether the best so far is final: the next file can't beat it, or enough others have tried.
    fn may_serve(&self, best: f32, next: Candidate) -> bool {
        let unseen = if self.has_several_terms() {
            rank::CLOSENESS
        } else {
            0.0
        };
        best >= next.estimate + unseen + ESTIMATE_ERROR
            || self.pool.len() >= self.usual_batch()
            || (self.plan.is_costly() && self.stride == MAX_COSTLY_BATCH)
    }

    /// Lets a served file's other passages compete at once, so that the nearest all come first.
    fn expand(&mut self, cancel: &Cancel) {
        let (file, _, lines) = self.served[0];
        if !self.expanded.contains(&file) {
            let found = self.reader(cancel).further(file, lines);
            if cancel.is_cancelled() {
                return;
            }
            self.expanded.insert(file);
            self.pool.extend(found);
        }
        self.served.pop_front();
    }

    fn serve(&mut self) {
        self.served.extend(self.pool.serve());
    }

    fn reader<'a>(&'a self, cancel: &'a Cancel) -> Reader<'a> {
        Reader {
            plan: &self.plan,
            weights: &self.weights,
            corpus: &self.corpus,
            documents: &self.documents,
            cancel,
        }
    }

    fn read_batch(&mut self, level: Level, cancel: &Cancel) {
        let reader = self.reader(cancel);
        let batch = self.batch.par_iter().with_max_len(1);
        let found: Vec<Found> = batch
            .filter_map(|candidate| reader.best(candidate, level))
            .collect();
        if cancel.is_cancelled() {
            return;
        }
        let on_level = found
            .iter()
            .filter(|found| found.level <= level.tier())
            .count();
        let is_sparse = on_level < self.usual_batch() / 2;
        self.stride = if is_sparse && self.plan.is_costly() {
            MAX_COSTLY_BATCH.min(2 * self.stride)
        } else if is_sparse {
            MAX_BATCH.min(2 * self.stride)
        } else {
            self.usual_batch().max(self.stride / 2)
        };
        for Candidate { file, .. } in self.batch.drain(..) {
            self.taken[file.shelf as usize].insert(file.file as usize);
        }
        self.pool.extend(found);
    }

    fn step_further(&mut self, level: Level, cancel: &Cancel) {
        self.pool.admit(level);
        let due = self
            .served
            .iter()
            .take(BATCH_FOR_SEVERAL)
            .take_while(|(_, own, _)| *own <= level);
        let due: Vec<_> = due.copied().collect();
        if self.pool.best_score().is_some() {
            self.pool.serve();
        } else if due.is_empty() {
            self.phase = level.next().map_or(Phase::Exhausted, Phase::Further);
        } else {
            let reader = self.reader(cancel);
            let found: Vec<Found> = due
                .par_iter()
                .flat_map_iter(|&(file, _, lines)| reader.further(file, lines))
                .collect();
            if !cancel.is_cancelled() {
                self.served.drain(..due.len());
                self.pool.extend(found);
            }
        }
    }
}
