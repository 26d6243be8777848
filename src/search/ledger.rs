//! What the index has said of a query so far, and which files that leaves.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::corpus::{Corpus, Shelf};
use super::evidence::Evidence;
use super::fit::Level;
use super::gather::Gatherer;
use super::plan::{Node, Plan, TermId};
use super::rank::Weights;
use crate::index::Damage;
use crate::query::{Role, Zone};
use crate::text::Cancel;

/// Opening a file costs about as much as reading this many words.
const WORDS_PER_OPENING: usize = 500;

pub struct Ledger {
    /// One for each shelf of the corpus.
    pub accounts: Vec<Account>,
    /// For each term, the last level that has been gathered.
    gathered: Vec<Option<Level>>,
}

pub struct Account {
    pub terms: Vec<Evidence>,
    /// For each filter, the files that have been tested and those that passed.
    filters: Vec<[FixedBitSet; 2]>,
}

/// Which way to err where the index can't tell.
#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    Possible,
    Certain,
}

impl Ledger {
    pub fn new(plan: &Plan, corpus: &Corpus) -> Ledger {
        let account = |shelf: &Shelf| Account {
            terms: vec![Evidence::default(); plan.terms.len()],
            filters: plan
                .filters
                .iter()
                .map(|_| [shelf.no_files(), shelf.no_files()])
                .collect(),
        };
        Ledger {
            accounts: corpus.shelves.iter().map(account).collect(),
            gathered: vec![None; plan.terms.len()],
        }
    }

    /// Gathers as much up to `level` as it takes to tell which files are worth reading, besides
    /// those `taken` from each shelf.
    pub fn reach(
        &mut self,
        plan: &Plan,
        corpus: &Corpus,
        level: Level,
        taken: &[FixedBitSet],
        cancel: &Cancel,
    ) -> Result<(), Damage> {
        let key_bytes = |term: TermId| {
            plan.terms[term]
                .word()
                .map_or(usize::MAX, |word| word.key().len())
        };
        let mut terms: Vec<TermId> = (0..plan.terms.len()).collect();
        if level == Level::Whole {
            return self.gather(plan, corpus, &terms, level, cancel);
        }
        // The longest rule out the most.
        terms.sort_by_key(|&term| std::cmp::Reverse(key_bytes(term)));
        terms.retain(|&term| !self.knows(plan, term, level));
        for term in terms {
            let mut left = self.select(plan, corpus, level, Bound::Possible);
            for (shelf, left) in left.iter_mut().enumerate() {
                // Those that are known to hold the term will be read whatever the lookup says.
                left.difference_with(&self.accounts[shelf].terms[term].found);
                taken
                    .get(shelf)
                    .inspect(|taken| left.difference_with(taken));
            }
            if !is_quicker_to_read(corpus, &left, key_bytes(term)) {
                self.gather(plan, corpus, &[term], level, cancel)?;
            }
        }
        Ok(())
    }

    /// For each shelf, the files that match up to `level`.
    pub fn select(
        &mut self,
        plan: &Plan,
        corpus: &Corpus,
        level: Level,
        bound: Bound,
    ) -> Vec<FixedBitSet> {
        self.map_selected(plan, corpus, level, bound, |_, _, files| files)
    }

    /// [`Ledger::select`], with further work on each shelf's files while a thread has them.
    pub fn map_selected<T: Send>(
        &mut self,
        plan: &Plan,
        corpus: &Corpus,
        level: Level,
        bound: Bound,
        work: impl Fn(usize, &Account, FixedBitSet) -> T + Sync,
    ) -> Vec<T> {
        let known: Vec<bool> = (0..plan.terms.len())
            .map(|term| self.knows(plan, term, level))
            .collect();
        let accounts = self
            .accounts
            .par_iter_mut()
            .zip(&corpus.shelves)
            .enumerate();
        let select = |(index, (account, shelf)): (usize, (&mut Account, &Shelf))| {
            let mut selector = Selector {
                plan,
                shelf,
                account,
                known: &known,
            };
            let files = selector.select(&plan.root, shelf.files.clone(), bound);
            work(index, account, files)
        };
        accounts.map(select).collect()
    }

    /// By the files that hold each term whole, so it must follow the first level at once.
    pub fn weights(&self, plan: &Plan, corpus: &Corpus) -> Weights {
        let files_with = |term: TermId| {
            let accounts = self.accounts.iter();
            accounts
                .map(|account| account.terms[term].found.count_ones(..))
                .sum()
        };
        Weights::new(
            plan,
            (0..plan.terms.len()).map(files_with),
            corpus.file_count,
        )
    }

    /// Whether the term's evidence is complete up to `level`.
    pub fn knows(&self, plan: &Plan, term: TermId, level: Level) -> bool {
        let reach = plan.terms[term]
            .word()
            .map_or(Level::Substring, |word| word.reach());
        self.gathered[term] >= Some(level.min(reach))
    }

    fn gather(
        &mut self,
        plan: &Plan,
        corpus: &Corpus,
        terms: &[TermId],
        level: Level,
        cancel: &Cancel,
    ) -> Result<(), Damage> {
        let accounts = self
            .accounts
            .par_iter_mut()
            .zip(&corpus.shelves)
            .with_max_len(1);
        accounts.try_for_each(|(account, shelf)| {
            for &id in terms {
                let term = &plan.terms[id];
                let gatherer = Gatherer {
                    plan,
                    term,
                    shelf,
                    cancel,
                };
                // A negated text excludes a file wherever in a word it stands.
                let last = if term.is_wanted { level } else { Level::LAST };
                for due in Level::ALL
                    .into_iter()
                    .filter(|&due| Some(due) > self.gathered[id] && due <= last)
                {
                    gatherer.gather(due, &mut account.terms[id])?;
                }
            }
            Ok(())
        })?;
        for &id in terms.iter().filter(|_| !cancel.is_cancelled()) {
            self.gathered[id] = Some(if plan.terms[id].is_wanted {
                level
            } else {
                Level::LAST
            });
        }
        Ok(())
    }
}

/// Whether reading these files costs less than a lookup. The shorter a key, the more words hold
/// it or lie near it, and the larger the corpus, the more words there are.
fn is_quicker_to_read(corpus: &Corpus, files: &[FixedBitSet], key_bytes: usize) -> bool {
    let words_per_file = match key_bytes {
        ..=3 => 16,
        4..=5 => 6,
        6..=9 => 2,
        _ => 0,
    };
    let mut budget = words_per_file * corpus.file_count;
    corpus.shelves.iter().zip(files).all(|(shelf, files)| {
        files.ones().all(|file| {
            let cost = shelf.file(file).words as usize + WORDS_PER_OPENING;
            budget.checked_sub(cost).map(|left| budget = left).is_some()
        })
    })
}

struct Selector<'a> {
    plan: &'a Plan,
    shelf: &'a Shelf,
    account: &'a mut Account,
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
                let mut chosen = self.shelf.no_files();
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
                let [tested, passed] = &mut self.account.filters[*filter];
                for file in files.difference(tested) {
                    passed.set(
                        file,
                        self.shelf.file(file).passes(&self.plan.filters[*filter]),
                    );
                }
                tested.union_with(&files);
                files.intersect_with(passed);
            }
            Node::Term(term) => {
                let found = &self.account.terms[*term].found;
                match bound {
                    Bound::Certain if self.is_settled_by_postings(*term) => {
                        files.intersect_with(found)
                    }
                    Bound::Certain => files.clear(),
                    Bound::Possible if self.known[*term] => {
                        let mut possible = self.shelf.unindexed.clone();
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
        let (term, mut zones) = (&self.plan.terms[term], self.plan.settings.zones.iter());
        term.word().is_some()
            && term.role != Role::Use
            && zones.all(|(zone, _)| matches!(zone, Zone::Lexical(_)))
    }
}
