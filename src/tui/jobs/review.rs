//! Making a review, narrowing it, and finding what its rows affect.

use std::path::PathBuf;
use std::sync::Arc;

use crate::engine::history::{Impact, Review};
use crate::text::Cancelled;
use crate::tui::generation::Generation;
use crate::tui::jobs::ReadPreview;
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::State;
use crate::tui::update::Update;

#[derive(Clone)]
pub struct LoadReview {
    /// The generation of the files.
    pub changes: Generation,
    /// Nothing is on screen yet, so a draft is worth showing first.
    pub is_first: bool,
}

#[derive(Clone)]
pub struct NarrowReview {
    pub review: Arc<Review>,
    pub generation: Generation,
    pub text: String,
}

/// Reports each change's impact as it is found.
#[derive(Clone)]
pub struct FindImpacts {
    pub review: Arc<Review>,
    pub generation: Generation,
    pub changes: Vec<usize>,
}

#[derive(Clone)]
pub struct SetSeen {
    pub file: PathBuf,
    pub digest: u64,
    pub is_seen: bool,
}

impl Job for LoadReview {
    type Answer = Result<Arc<Review>, String>;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let review = |is_draft| {
            worker
                .engine
                .review(None, is_draft, worker.cancel)
                .map(Arc::new)
                .map_err(|error| error.to_string())
        };
        if self.is_first
            && let Ok(draft) = review(true)
            && !draft.changes.is_empty()
        {
            (worker.report)(Ok(draft));
        }
        for root in worker.engine.roots() {
            worker.tools.refs.cover(&root.absolute, worker.cancel);
        }
        Ok(review(false))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.review.as_mut()?.loading)
    }

    fn take(update: &mut Update, answer: Self::Answer) {
        let Some(state) = &mut update.state.review else {
            return;
        };
        match answer {
            Ok(review) => state.replace(review),
            Err(failure) => state.failure = Some(failure),
        }
        // The file on screen has other hunks now.
        if let Some(job) = update
            .state
            .preview_pane
            .request
            .job()
            .cloned()
            .filter(|_| !update.state.preview_pane.is_loading())
        {
            update.state.preview_pane.resume = Some(update.state.preview_pane.position);
            let compared = update.state.compared(&job.location);
            update.start(ReadPreview { compared, ..job });
        }
    }
}

impl Job for NarrowReview {
    type Answer = Vec<bool>;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        worker
            .engine
            .narrowed(&self.review, &self.text, worker.cancel)
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.review.as_mut()?.narrowing)
    }

    fn take(update: &mut Update, passes: Self::Answer) {
        if let Some(state) = &mut update.state.review
            && state
                .narrowing
                .job()
                .is_some_and(|job| job.generation == state.generation)
        {
            let selected = state.rows.get(state.menu.selected).copied();
            state.passes = passes;
            state.lay_out();
            state.menu.selected = state
                .rows
                .iter()
                .position(|row| Some(*row) == selected)
                .unwrap_or(0);
            state.step(0);
        }
    }
}

impl Job for FindImpacts {
    type Answer = Option<(usize, Option<Impact>)>;
    const POLICY: Policy = Policy::Background;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let engine = worker.engine.for_jumps();
        for position in self.changes {
            let impact =
                engine.impact(&self.review, &self.review.changes[position], worker.cancel)?;
            (worker.report)(Some((position, impact)));
        }
        Ok(None)
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.review.as_mut()?.finding)
    }

    fn take(update: &mut Update, found: Self::Answer) {
        if let Some(state) = &mut update.state.review
            && state
                .finding
                .job()
                .is_some_and(|job| job.generation == state.generation)
        {
            state.impacts.extend(found);
        }
    }
}

impl Job for SetSeen {
    type Answer = Result<(), String>;
    const POLICY: Policy = Policy::Write;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let stored =
            worker
                .engine
                .history()
                .set_seen(&self.file, self.digest, self.is_seen, worker.cancel);
        Ok(stored.map_err(|error| error.to_string()))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.review.as_mut()?.ticking)
    }

    fn take(update: &mut Update, stored: Self::Answer) {
        if let Err(problem) = stored {
            update.show_error(format!("the tick was not saved: {problem}"));
        }
    }
}
