//! Answers the query language: words, phrases, regexes and lookups, joined by its operators. It goes
//! tier by tier, reranking a few candidates at a time, so most keys never reach the looser tiers.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Progress, Strategy};
use crate::corpus::{Corpus, FileRef};
use crate::search::collect::{Collector, Originals, ScoredHit, Served};
use crate::search::context::{Context, Interrupt};
use crate::search::plan::{MAX_EVALUATED_FILES, MatchTier, Plan};
use crate::search::retrieve::{Bound, Candidate, Candidates, Retriever, TermEstimator};
use crate::search::score::signals::{self, Weights};
use crate::search::score::{PassageCursor, PassagePage, Reranker};
use crate::text::Cancelled;

/// How many files are read at a time. Postings rank one term well, but can't see closeness.
const BATCH_FOR_ONE_TERM: usize = 6;
const BATCH_FOR_SEVERAL: usize = 12;

/// Where few files turn out to match, the batches grow to this, to keep all cores busy.
const MAX_BATCH: usize = 512;

/// The same where each file is parsed or evaluated, which must not keep results back for long.
const MAX_COSTLY_BATCH: usize = 128;

/// After so many copies in a row, the next files are likely to add no result either.
const MANY_COPIES: usize = 48;

/// With fewer files than this in which a word starts with the term, the other parts compete at once.
const PLENTY_OF_STARTS: usize = 48;

/// By about this much a file's score may exceed its estimate, closeness aside.
const ESTIMATE_ERROR: f32 = 1.5;

pub struct TermSearch {
    plan: Arc<Plan>,
    retriever: Retriever,
    weights: Weights,
    phase: Phase,
    candidates: Candidates,
    /// For each segment, the files that have been read.
    taken: Vec<FixedBitSet>,
    /// Files that are being read. A cancelled batch waits here.
    batch: Vec<Candidate>,
    /// Files that are like one that has been read, or is in the batch. They follow it.
    likely_copies: Vec<Candidate>,
    batch_size: usize,
    originals: Originals,
    /// The files whose best passage is out and whose others are not, by tier.
    unfinished: VecDeque<Unfinished>,
    /// After a jump, the files whose other passages are to compete at once.
    to_expand: Vec<Unfinished>,
    expanded: HashSet<FileRef>,
}

struct Unfinished {
    file: FileRef,
    /// The best that its other passages may have.
    tier: MatchTier,
    cursor: PassageCursor,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Unstarted,
    /// Each file's best passage, up to this tier.
    Best(MatchTier),
    /// The files' other passages.
    Further(MatchTier),
}

impl Strategy for TermSearch {
    /// At most one tier's lookups, or one batch of files.
    fn step(
        &mut self,
        context: &Context,
        collector: &mut Collector,
    ) -> Result<Progress, Interrupt> {
        match self.phase {
            Phase::Unstarted => self.open(MatchTier::Whole, context, collector)?,
            Phase::Best(_) if self.is_over_limit(collector) => {
                self.batch.clear();
                self.likely_copies.clear();
                self.candidates = Candidates::default();
                self.taken
                    .iter_mut()
                    .for_each(|files| files.insert_range(..));
                collector.cut = Some(format!(
                    "only the likeliest {MAX_EVALUATED_FILES} files were evaluated; add a type, a word or file: to reach the others"
                ));
            }
            Phase::Best(tier) if !self.batch.is_empty() => self.rerank(tier, context, collector)?,
            Phase::Best(_) if !self.likely_copies.is_empty() => {
                self.fold_copies(context, collector)
            }
            Phase::Best(_) if !self.to_expand.is_empty() => {
                let rest = self.collect_further(&self.to_expand, context, collector)?;
                self.to_expand.clear();
                self.postpone(rest);
            }
            Phase::Best(tier) => {
                let estimator = TermEstimator {
                    plan: &self.plan,
                    weights: &self.weights,
                    corpus: context.corpus,
                    retriever: &self.retriever,
                    tier,
                };
                match (self.candidates.peek(&estimator), collector.waiting()) {
                    (Some(next), _) if !self.may_serve(collector, next) => {
                        let is_new = |next: &Candidate| !self.originals.has_one_for(next);
                        let taken = self.candidates.take(&estimator, self.batch_size, is_new);
                        let mut seen = HashSet::new();
                        (self.batch, self.likely_copies) = taken.into_iter().partition(|next| {
                            is_new(next)
                                && next.likeness.is_none_or(|likeness| seen.insert(likeness))
                        });
                    }
                    (_, 1..) => self.serve(collector),
                    (_, 0) => match tier.next() {
                        Some(next) => self.open(next, context, collector)?,
                        None if self.plan.lists_files() => return Ok(Progress::Done),
                        None => self.phase = Phase::Further(MatchTier::Whole),
                    },
                }
            }
            Phase::Further(tier) => return Ok(self.step_further(tier, context, collector)?),
        }
        Ok(Progress::More)
    }
}

impl TermSearch {
    pub fn new(plan: Arc<Plan>, corpus: &Corpus) -> TermSearch {
        TermSearch {
            retriever: Retriever::new(&plan, corpus),
            weights: Weights(Vec::new()),
            phase: Phase::Unstarted,
            candidates: Candidates::default(),
            taken: corpus.segments.iter().map(|view| view.no_files()).collect(),
            batch: Vec::new(),
            likely_copies: Vec::new(),
            batch_size: 0,
            originals: Originals::default(),
            unfinished: VecDeque::new(),
            to_expand: Vec::new(),
            expanded: HashSet::new(),
            plan,
        }
    }

    fn open(
        &mut self,
        tier: MatchTier,
        &Context { corpus, cancel, .. }: &Context,
        collector: &mut Collector,
    ) -> Result<(), Interrupt> {
        let plan = &*self.plan;
        let retriever = &mut self.retriever;
        retriever.look_up(plan, corpus, tier, &self.taken, cancel)?;
        if tier == MatchTier::Whole {
            self.weights = retriever.weights(plan, corpus);
        }
        let mut files = retriever.select(plan, corpus, tier, Bound::Possible);
        for (files, taken) in files.iter_mut().zip(&self.taken) {
            files.difference_with(taken);
        }
        let estimator = TermEstimator {
            plan,
            weights: &self.weights,
            corpus,
            retriever,
            tier,
        };
        let candidates = Candidates::of(&estimator, files)?;
        self.phase = Phase::Best(tier);
        if tier != MatchTier::Start || candidates.has_at_least(PLENTY_OF_STARTS) {
            self.candidates = candidates;
            self.batch_size = self.usual_batch();
            collector.admit(tier);
        }
        Ok(())
    }

    fn is_over_limit(&self, collector: &Collector) -> bool {
        self.plan.evaluates()
            && !self.batch.is_empty()
            && collector.files_read >= MAX_EVALUATED_FILES
    }

    fn has_several_terms(&self) -> bool {
        let mut counting = self.weights.0.iter().filter(|&&weight| weight > 0.0);
        counting.nth(1).is_some()
    }

    fn usual_batch(&self) -> usize {
        if self.has_several_terms() {
            BATCH_FOR_SEVERAL
        } else {
            BATCH_FOR_ONE_TERM
        }
    }

    /// Whether the best so far is final: the next file can't beat it, or enough others have tried.
    fn may_serve(&self, collector: &Collector, next: Candidate) -> bool {
        let unseen = signals::CLOSENESS * f32::from(self.has_several_terms());
        collector.best_score().is_some_and(|best| {
            best >= next.estimate + unseen + ESTIMATE_ERROR
                || collector.waiting() >= self.usual_batch()
                || (self.plan.is_costly() && self.batch_size == MAX_COSTLY_BATCH)
        })
    }

    fn rerank(
        &mut self,
        tier: MatchTier,
        context: &Context,
        collector: &mut Collector,
    ) -> Result<(), Cancelled> {
        let reranker = self.reranker(context);
        let found = context.read_each(
            &self.batch,
            |candidate| candidate.file,
            |candidate, open| {
                let leads = self.retriever.leads(context.corpus, open.at);
                let (own_tier, mut hit) = reranker.best(open, tier, &leads, candidate.usage)?;
                let repeats = f32::from(candidate.repeats);
                hit.add_signal("repeated spelling", signals::REPEATED_SPELLING * repeats);
                let found = ScoredHit::new(open.at, own_tier, hit);
                // A likeness says nothing of looser matches.
                let likeness = candidate
                    .likeness
                    .filter(|_| own_tier <= tier && found.may_have_copies());
                Some((found, likeness))
            },
        )?;
        let in_tier = found
            .iter()
            .filter(|(found, _)| found.tier <= tier.ranks_as());
        self.resize_batch(in_tier.count() + self.likely_copies.len(), collector);
        collector.files_read += self.batch.len();
        for Candidate { file, .. } in self.batch.drain(..) {
            self.taken[file.segment as usize].insert(file.file as usize);
        }
        for (found, likeness) in found {
            if let Some(likeness) = likeness {
                self.originals.add(likeness, &found);
            }
            collector.extend([found]);
        }
        Ok(())
    }

    /// Those that turn out to have no original are the next batch.
    fn fold_copies(&mut self, context: &Context, collector: &mut Collector) {
        let candidates = std::mem::take(&mut self.likely_copies);
        for Candidate { file, .. } in &candidates {
            self.taken[file.segment as usize].insert(file.file as usize);
        }
        let folded;
        (folded, self.batch) = self.originals.recognise(context.corpus, &candidates);
        let served = self.originals.fold(folded, collector);
        self.queue_further(served);
    }

    /// After a batch in which so many files have matched at the tier.
    fn resize_batch(&mut self, matched: usize, collector: &Collector) {
        let is_sparse =
            matched < self.usual_batch() / 2 || collector.copies_in_a_row >= MANY_COPIES;
        self.batch_size = match (is_sparse, self.plan.is_costly()) {
            (true, true) => MAX_COSTLY_BATCH.min(2 * self.batch_size),
            (true, false) => MAX_BATCH.min(2 * self.batch_size),
            (false, _) => self.usual_batch().max(self.batch_size / 2),
        };
    }

    fn serve(&mut self, collector: &mut Collector) {
        let mut served = collector.serve();
        self.originals.follow(&mut served, collector);
        self.queue_further(served);
    }

    fn queue_further(&mut self, served: Vec<Served>) {
        for Served {
            file, tier, lines, ..
        } in served
        {
            let unfinished = Unfinished {
                file,
                tier,
                cursor: PassageCursor::after(lines, &self.plan),
            };
            // After a jump the nearest passages all come first, however many one file has.
            match self.plan.near {
                None => self.unfinished.push_back(unfinished),
                Some(_) if self.expanded.insert(file) => self.to_expand.push(unfinished),
                Some(_) => {}
            }
        }
    }

    fn postpone(&mut self, all: Vec<Unfinished>) {
        for file in all {
            let place = self
                .unfinished
                .partition_point(|other| other.tier <= file.tier);
            self.unfinished.insert(place, file);
        }
    }

    fn step_further(
        &mut self,
        tier: MatchTier,
        context: &Context,
        collector: &mut Collector,
    ) -> Result<Progress, Cancelled> {
        collector.admit(tier);
        let first = self.unfinished.iter().take(BATCH_FOR_SEVERAL);
        let due = first.take_while(|file| file.tier <= tier).count();
        match (collector.waiting(), due, tier.next()) {
            (1.., ..) => drop(collector.serve()),
            (0, 1.., _) => {
                self.unfinished.make_contiguous();
                let rest = self.collect_further(
                    &self.unfinished.as_slices().0[..due],
                    context,
                    collector,
                )?;
                self.unfinished.drain(..due);
                self.postpone(rest);
            }
            (0, 0, Some(next)) => self.phase = Phase::Further(next),
            (0, 0, None) => return Ok(Progress::Done),
        }
        Ok(Progress::More)
    }

    /// Hands over a page of each file's other passages. Returns the files that may have more.
    fn collect_further(
        &self,
        files: &[Unfinished],
        context: &Context,
        collector: &mut Collector,
    ) -> Result<Vec<Unfinished>, Cancelled> {
        let reranker = self.reranker(context);
        let pages = context.read_each(
            files,
            |unfinished| unfinished.file,
            |unfinished, open| {
                let leads = self.retriever.leads(context.corpus, open.at);
                let page = reranker.further(open, &leads, unfinished.cursor.clone())?;
                Some((unfinished.file, unfinished.tier, page))
            },
        )?;
        let mut unfinished = Vec::new();
        for (file, tier, PassagePage { hits, next }) in pages {
            let tier = hits.iter().map(|(tier, _)| *tier).max().unwrap_or(tier);
            unfinished.extend(next.map(|cursor| Unfinished { file, tier, cursor }));
            collector.extend(
                hits.into_iter()
                    .map(|(tier, hit)| ScoredHit::new(file, tier, hit)),
            );
        }
        Ok(unfinished)
    }

    fn reranker<'a>(&'a self, context: &Context<'a>) -> Reranker<'a> {
        Reranker {
            plan: &self.plan,
            weights: &self.weights,
            cancel: context.cancel,
        }
    }
}
