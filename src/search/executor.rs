//! Runs a query's strategies in turn, a step at a time, and only as far as it is asked to.
//!
//! Steps depend on nothing but the query and the files, so the order is the same on every machine,
//! however many results are asked for and however often the search is cancelled.

use std::collections::VecDeque;
use std::sync::Arc;

use super::collect::{Collector, ReadAs};
use super::context::{Context, Interrupt, Unreadable};
use super::hit::Hit;
use super::plan::Plan;
use super::retrieve::spells_a_name;
use super::strategy::paste::PasteStrategy;
use super::strategy::{FileNameSearch, Progress, QuestionSearch, Strategy, TermSearch};
use crate::corpus::Corpus;
use crate::files::Files;
use crate::query::{Authorship, Query};
use crate::text::Cancel;
use crate::walk::FileFlags;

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
    ) -> Executor {
        Executor {
            strategies: strategies(query, plan, &corpus),
            corpus,
            files,
            unreadable: Unreadable::default(),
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

    pub fn hits_mut(&mut self) -> &mut [Hit] {
        self.collector.hits_mut()
    }

    pub fn read_as(&self) -> &ReadAs {
        &self.collector.read_as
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

/// In the order of their results. The collector keeps the scores from rising between them.
fn strategies(query: &Query, plan: &Arc<Plan>, corpus: &Corpus) -> VecDeque<Box<dyn Strategy>> {
    fn boxed(strategy: Option<impl Strategy + 'static>) -> Option<Box<dyn Strategy>> {
        strategy.map(|strategy| Box::new(strategy) as _)
    }
    let question = query.question.as_ref();
    let is_pasted = query.paste.as_ref().is_some_and(|paste| paste.is_certain);
    let is_report = question.is_some()
        && query
            .paste
            .as_ref()
            .is_some_and(|paste| paste.authorship == Authorship::Report);
    // Words that spell a name, and code, are likelier to be meant just as they stand.
    let is_literal =
        question.is_some_and(|question| question.is_code || spells_a_name(plan, corpus));
    let requested = if is_pasted {
        FileFlags::default()
    } else {
        plan.requested
    };

    let paste = boxed(PasteStrategy::of(query).filter(|_| !is_report));
    let question =
        boxed(question.map(|question| QuestionSearch::new(question.clone(), requested, is_pasted)));
    let terms = boxed(Some(TermSearch::new(plan.clone(), corpus)));
    let file_name = boxed(FileNameSearch::of(query).filter(|_| !query.searches_history()));
    let order = match is_literal {
        true => [paste, terms, question, file_name],
        false => [paste, question, terms, file_name],
    };
    order.into_iter().flatten().collect()
}
