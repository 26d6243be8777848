//! Runs a query's strategies in turn, a step at a time, and only as far as it is asked to.
//!
//! Steps depend on nothing but the query and the files, so the order is the same on every machine,
//! however many results are asked for and however often the search is cancelled.

use std::collections::VecDeque;
use std::sync::Arc;

use super::collect::{Collector, Pasted};
use super::context::{Context, Interrupt, Unreadable};
use super::hit::Hit;
use super::plan::Plan;
use super::retrieve::{StemCache, spells_a_name};
use super::strategy::paste::PasteStrategy;
use super::strategy::{FileNameSearch, Progress, QuestionSearch, Strategy, TermSearch};
use crate::corpus::Corpus;
use crate::files::Files;
use crate::query::Query;
use crate::text::Cancel;

pub struct Executor {
    corpus: Arc<Corpus>,
    files: Arc<Files>,
    unreadable: Unreadable,
    /// Those that have more to give, the current one first.
    strategies: VecDeque<Box<dyn Strategy>>,
    collector: Collector,
}

impl Executor {
    pub fn new(
        query: &Query,
        plan: &Arc<Plan>,
        corpus: Arc<Corpus>,
        files: Arc<Files>,
        stems: &Arc<StemCache>,
    ) -> Executor {
        let mut strategies: VecDeque<Box<dyn Strategy>> = VecDeque::new();
        if let Some(paste) = PasteStrategy::of(query) {
            strategies.push_back(Box::new(paste));
        }
        strategies.push_back(Box::new(TermSearch::new(plan.clone(), &corpus)));
        if let Some(question) = &query.question {
            // Words that spell a name, and code, are likelier to be meant just as they stand.
            let is_literal = question.is_code || spells_a_name(plan, &corpus);
            let search = QuestionSearch::new(
                question.clone(),
                plan.clone(),
                corpus.clone(),
                stems.clone(),
            );
            strategies.insert(
                strategies.len() - usize::from(!is_literal),
                Box::new(search),
            );
        }
        if let Some(search) = FileNameSearch::of(query).filter(|_| !query.searches_history()) {
            strategies.push_back(Box::new(search));
        }
        Executor {
            corpus,
            files,
            unreadable: Unreadable::default(),
            strategies,
            collector: Collector::default(),
        }
    }

    /// Does a little more. After a cancelled step the search can go on as if it had not been taken.
    pub fn step(&mut self, cancel: &Cancel) -> Result<(), Interrupt> {
        let context = Context {
            corpus: &self.corpus,
            files: &self.files,
            unreadable: &self.unreadable,
            cancel,
        };
        if let Some(strategy) = self.strategies.front_mut() {
            match strategy.step(&context, &mut self.collector)? {
                Progress::More => {}
                Progress::Done => {
                    self.strategies.pop_front();
                    self.collector.end_turn();
                }
                Progress::Final => self.strategies.clear(),
            }
        }
        Ok(())
    }

    /// Best first. Later steps append to them, and may add to the `copies` of earlier ones.
    pub fn hits(&self) -> &[Hit] {
        self.collector.hits()
    }

    pub fn pasted(&self) -> &Pasted {
        &self.collector.pasted
    }

    pub fn cut(&self) -> Option<&String> {
        self.collector.cut.as_ref()
    }

    pub fn unreadable(&self) -> &Unreadable {
        &self.unreadable
    }

    pub fn files_read(&self) -> usize {
        self.collector.files_read
    }

    pub fn is_exhausted(&self) -> bool {
        self.strategies.is_empty()
    }
}
