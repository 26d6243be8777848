//! What the index has said of a query so far, and which files that leaves.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::postings_reader::PostingsReader;
use super::recent_postings::{self, ByTier};
use super::term_postings::TermPostings;
use crate::corpus::{Corpus, FileRef, SegmentView};
use crate::index::Corruption;
use crate::query::{Role, Zone};
use crate::search::context::Interrupt;
use crate::search::plan::{MatchTier, Node, Plan, TermId, WordMatcher};
use crate::search::score::signals::Weights;
use crate::search::verify::large_file::Lead;
use crate::sort::MergeSort;
use crate::text::Cancel;

/// Opening a file costs about as much as reading this many words.
const WORDS_PER_OPENING: usize = 500;

/// What a looser lookup costs, in words, for each file that holds the term whole.
const WORDS_PER_KNOWN_FILE: usize = 64;

/// What a word of the vocabulary costs, in words of text.
const WORDS_PER_SCANNED_WORD: usize = 2;

/// About two batches.
const FEW_FILES: usize = 24;

pub struct Retriever {
    /// One for each segment of the corpus.
    pub states: Vec<SegmentState>,
    /// For each term, the last tier that has been read in the segments where it matters.
    read_up_to: Vec<Option<MatchTier>>,
    /// For each term, how many files hold it whole.
    files_with: Vec<usize>,
    /// For each term and segment, what other searches have read.
    recent: Vec<Option<Arc<[ByTier]>>>,
}

pub struct SegmentState {
    pub terms: Vec<TermPostings>,
    /// For each filter, the files that have been tested and those that passed.
    filters: Vec<[FixedBitSet; 2]>,
}

/// Which way to err where the index can't tell.
#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    Possible,
    Certain,
}

impl Retriever {
    pub fn new(plan: &Plan, corpus: &Corpus) -> Retriever {
        let state = |view: &SegmentView| SegmentState {
            terms: vec![TermPostings::default(); plan.terms.len()],
            filters: plan
                .filters
                .iter()
                .map(|_| [view.no_files(), view.no_files()])
                .collect(),
        };
        Retriever {
            states: corpus.segments.iter().map(state).collect(),
            read_up_to: vec![None; plan.terms.len()],
            files_with: vec![0; plan.terms.len()],
            recent: (0..plan.terms.len())
                .map(|term| recent_postings::of_term(plan, term, corpus))
                .collect(),
        }
    }

    /// Reads as many postings up to `tier` as it takes to tell which files are worth reading, besides
    /// those `taken` from each segment.
    pub fn look_up(
        &mut self,
        plan: &Plan,
        corpus: &Corpus,
        tier: MatchTier,
        taken: &[FixedBitSet],
        cancel: &Cancel,
    ) -> Result<(), Interrupt> {
        let key_bytes = |term: TermId| {
            plan.terms[term]
                .word()
                .map_or(usize::MAX, |word| word.key().len())
        };
        let mut terms: Vec<TermId> = (0..plan.terms.len()).collect();
        if tier == MatchTier::Whole {
            self.read_postings(plan, corpus, &terms, tier, |_| true, cancel)?;
            let count = |term: TermId| {
                let states = self.states.iter();
                states
                    .map(|state| state.terms[term].found.count_ones(..))
                    .sum()
            };
            self.files_with = terms.into_iter().map(count).collect();
            return Ok(());
        }
        let cost = |term: TermId| lookup_cost(corpus, key_bytes(term), self.files_with[term]);
        terms.retain(|&term| !self.knows(plan, term, tier));
        let mut terms: Vec<_> = terms.into_iter().map(|term| (cost(term), term)).collect();
        // The cheapest, and then the longest, rule out the most.
        terms.merge_sort_by_key(|&(cost, term)| (cost, std::cmp::Reverse(key_bytes(term))));
        for (cost, term) in terms {
            let mut left = self.select(plan, corpus, tier, Bound::Possible);
            for (left, taken) in left.iter_mut().zip(taken) {
                left.difference_with(taken);
            }
            let has_files: Vec<_> = left.iter().map(|left| !left.is_clear()).collect();
            let is_needed = |segment: usize| has_files[segment];
            // What is known of a file must not depend on which others share its segment.
            if let Some(read) = self.read_up_to[term]
                && (self.states.iter().enumerate()).any(|(segment, state)| {
                    is_needed(segment) && state.terms[term].read_up_to < Some(read)
                })
            {
                self.read_postings(plan, corpus, &[term], read, is_needed, cancel)?;
            }
            // Those that are known to hold the term will be read whatever the lookup says.
            for (left, state) in left.iter_mut().zip(&self.states) {
                left.difference_with(&state.terms[term].found);
            }
            let is_spared = match plan.terms[term].word() {
                _ if is_within_budget(corpus, &left, cost) => true,
                Some(word) if are_few(&left) => {
                    is_within_budget(corpus, &left, scan_cost(corpus, word, is_needed)?)
                }
                _ => false,
            };
            if !is_spared {
                self.read_postings(plan, corpus, &[term], tier, is_needed, cancel)?;
            }
        }
        Ok(())
    }

    /// For each segment, the files that match up to `tier`.
    pub fn select(
        &mut self,
        plan: &Plan,
        corpus: &Corpus,
        tier: MatchTier,
        bound: Bound,
    ) -> Vec<FixedBitSet> {
        let known: Vec<bool> = (0..plan.terms.len())
            .map(|term| self.knows(plan, term, tier))
            .collect();
        // Without filters it is a few operations on bits, and not worth waking a thread for.
        let at_a_time = if plan.filters.is_empty() {
            usize::MAX
        } else {
            1
        };
        let states = self
            .states
            .par_iter_mut()
            .zip(&corpus.segments)
            .with_min_len(at_a_time);
        let select = |(state, view): (&mut SegmentState, &SegmentView)| {
            let mut selector = Selector {
                plan,
                view,
                state,
                known: &known,
            };
            selector.select(&plan.root, view.files.clone(), bound)
        };
        states.map(select).collect()
    }

    /// By the files that hold each term whole, so it must follow the first tier.
    pub fn weights(&self, plan: &Plan, corpus: &Corpus) -> Weights {
        Weights::new(plan, self.files_with.iter().copied(), corpus.file_count)
    }

    /// For each term, what its postings so far say of a large file. Of any other, nothing.
    pub fn leads(&self, corpus: &Corpus, at: FileRef) -> Vec<Lead<'_>> {
        let (segment, file) = (at.segment as usize, at.file as usize);
        if !corpus.segments[segment].segment.has_large_files() {
            return Vec::new();
        }
        let terms = self.states[segment].terms.iter();
        let leads = terms.map(|postings| Lead {
            stats: postings.of(file),
            word: postings.best_word(file),
        });
        leads.collect()
    }

    /// Whether the term's postings are all read up to `tier`.
    pub fn knows(&self, plan: &Plan, term: TermId, tier: MatchTier) -> bool {
        let max_tier = plan.terms[term]
            .word()
            .map_or(MatchTier::Substring, |word| word.last_tier());
        self.read_up_to[term] >= Some(tier.min(max_tier))
    }

    /// Only in the segments that are needed. Each reads the earlier tiers that it lacks, too.
    fn read_postings(
        &mut self,
        plan: &Plan,
        corpus: &Corpus,
        terms: &[TermId],
        tier: MatchTier,
        is_needed: impl Fn(usize) -> bool + Sync,
        cancel: &Cancel,
    ) -> Result<(), Interrupt> {
        let states = self
            .states
            .par_iter_mut()
            .zip(&corpus.segments)
            .enumerate()
            .with_max_len(1);
        states
            .filter(|(segment, _)| is_needed(*segment))
            .try_for_each(|(segment, (state, view))| {
                for &id in terms {
                    let term = &plan.terms[id];
                    let reader = PostingsReader {
                        plan,
                        term,
                        view,
                        cancel,
                    };
                    // A negated text excludes a file wherever in a word it stands.
                    let last = if term.is_wanted {
                        tier
                    } else {
                        MatchTier::LAST
                    };
                    let recent = self.recent[id].as_ref().map(|all| &all[segment]);
                    reader.read_up_to(last, &mut state.terms[id], recent)?;
                }
                Ok::<_, Interrupt>(())
            })?;
        cancel.check()?;
        for &id in terms {
            self.read_up_to[id] = Some(if plan.terms[id].is_wanted {
                tier
            } else {
                MatchTier::LAST
            });
        }
        Ok(())
    }
}

/// In words of text that could be read instead. A short key lies in or near more words, and so does
/// one that many files hold whole.
fn lookup_cost(corpus: &Corpus, key_bytes: usize, files_with: usize) -> usize {
    let words_per_file = match key_bytes {
        ..=2 => 8,
        3 => 1,
        _ => 0,
    };
    words_per_file * corpus.file_count + WORDS_PER_KNOWN_FILE * files_with
}

/// Whether they would all be read at once, so that a lookup could rule some out but not reorder them.
fn are_few(files: &[FixedBitSet]) -> bool {
    let mut all = files.iter().flat_map(FixedBitSet::ones);
    all.nth(FEW_FILES).is_none()
}

/// What the lookup of a word's parts really costs. That depends on the segments, as an order must not.
fn scan_cost(
    corpus: &Corpus,
    word: &WordMatcher,
    is_needed: impl Fn(usize) -> bool,
) -> Result<usize, Corruption> {
    let needed = (0..corpus.segments.len()).filter(|&segment| is_needed(segment));
    let words = needed.map(|segment| corpus.segments[segment].segment.words_to_scan(word.key()));
    Ok(WORDS_PER_SCANNED_WORD * words.sum::<Result<usize, _>>()?)
}

/// Whether reading these files costs no more than so many words.
fn is_within_budget(corpus: &Corpus, files: &[FixedBitSet], mut budget: usize) -> bool {
    for (view, files) in corpus.segments.iter().zip(files) {
        for file in files.ones() {
            match budget.checked_sub(view.file(file).words as usize + WORDS_PER_OPENING) {
                Some(left) => budget = left,
                None => return false,
            }
        }
    }
    true
}

struct Selector<'a> {
    plan: &'a Plan,
    view: &'a SegmentView,
    state: &'a mut SegmentState,
    known: &'a [bool],
}

impl Selector<'_> {
    /// Those of `files` for which the node holds.
    fn select(&mut self, node: &Node, mut files: FixedBitSet, bound: Bound) -> FixedBitSet {
        match node {
            Node::And(all) => {
                return all
                    .iter()
                    .fold(files, |files, node| self.select(node, files, bound));
            }
            Node::Or(choices) => {
                let mut chosen = self.view.no_files();
                for choice in choices {
                    chosen.union_with(&self.select(choice, files.clone(), bound));
                    files.difference_with(&chosen);
                }
                return chosen;
            }
            Node::Not(inner) => {
                let opposite = if bound == Bound::Certain {
                    Bound::Possible
                } else {
                    Bound::Certain
                };
                files.difference_with(&self.select(inner, files.clone(), opposite));
            }
            Node::Filter(filter) => {
                let [tested, passed] = &mut self.state.filters[*filter];
                for file in files.difference(tested) {
                    passed.set(
                        file,
                        self.view.file(file).passes(&self.plan.filters[*filter]),
                    );
                }
                tested.union_with(&files);
                files.intersect_with(passed);
            }
            Node::Term(term) => {
                let found = &self.state.terms[*term].found;
                match bound {
                    Bound::Certain if self.is_settled_by_postings(*term) => {
                        files.intersect_with(found)
                    }
                    Bound::Certain => files.clear(),
                    Bound::Possible if self.known[*term] => {
                        let mut possible = self.view.unindexed.clone();
                        possible.union_with(found);
                        files.intersect_with(&possible);
                    }
                    Bound::Possible => {}
                }
            }
        }
        files
    }

    fn is_settled_by_postings(&self, term: TermId) -> bool {
        let term = &self.plan.terms[term];
        let mut zones = self.plan.settings.zones.iter();
        term.word().is_some()
            && term.role != Role::Use
            && zones.all(|(zone, _)| matches!(zone, Zone::Lexical(_)))
    }
}
