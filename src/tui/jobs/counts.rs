//! What follows a query's first page: its counts, and the completions of a filter.

use std::sync::Arc;

use crate::engine::{Completions, Counts, ReadAs};
use crate::query::Query;
use crate::text::Cancelled;
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::State;
use crate::tui::update::Update;

#[derive(Clone)]
pub struct Count {
    pub query: Arc<Query>,
    pub read_as: ReadAs,
}

#[derive(Clone)]
pub struct Complete {
    pub text: String,
    pub caret: usize,
}

impl Job for Count {
    type Answer = Counts;
    const POLICY: Policy = Policy::Detail;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let mut latest = Counts::default();
        let mut report = |counts: Counts| {
            latest = counts.clone();
            (worker.report)(counts);
        };
        // An index that is beyond repair is reported by the search.
        let _ = worker
            .engine
            .count(&self.query, &self.read_as, worker.cancel, &mut report);
        Ok(latest)
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.search.counts)
    }

    fn take(update: &mut Update, counts: Self::Answer) {
        // Counts that are merely being renewed do not start again from nothing.
        let shown = &mut update.state.search.counts.answer;
        if counts.is_complete || !shown.as_ref().is_some_and(|old| old.is_complete) {
            *shown = Some(counts);
        }
    }
}

impl Job for Complete {
    type Answer = Completions;
    const POLICY: Policy = Policy::Detail;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        Ok(worker.engine.complete(&self.text, self.caret))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.search.completions)
    }

    fn take(update: &mut Update, completions: Self::Answer) {
        update.state.prompt.offer(completions);
    }
}
