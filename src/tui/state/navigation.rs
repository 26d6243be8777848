//! The questions to the resolver that are under way.

use std::sync::Arc;

use super::search::TICKS_UNTIL_SLOW;
use super::{Inquiry, State};
use crate::engine::navigation::Subject;
use crate::tui::jobs::{Navigate, Unfold};
use crate::tui::request::Request;

#[derive(Default)]
pub struct Navigation {
    /// The screen stays as it is until the first answer to this comes.
    pub awaited: Option<Arc<Inquiry>>,
    /// A question that found nothing before the index was complete, to be asked again.
    pub premature: Option<Arc<Inquiry>>,
    pub request: Request<Navigate>,
    pub unfolding: Request<Unfold>,
    /// The function that is marked as the start of a chain, and its name.
    pub chain_start: Option<(Subject, String)>,
    /// How many functions the search for chains has looked at.
    pub progress: usize,
    /// How long the answer or the unfolding has been waited for.
    pub ticks: usize,
    /// A key came after the wait was shown, so keys wait no longer.
    pub is_overtaken: bool,
}

impl Navigation {
    pub fn is_pending(&self) -> bool {
        self.awaited.is_some() || self.unfolding.is_pending()
    }

    pub fn is_slow(&self) -> bool {
        self.is_pending() && self.ticks >= TICKS_UNTIL_SLOW
    }

    pub fn start_waiting(&mut self) {
        self.ticks = 0;
        self.progress = 0;
        self.is_overtaken = false;
    }
}

impl State {
    pub fn has_outdated_answer(&self) -> bool {
        self.results
            .answer
            .as_ref()
            .is_some_and(|answer| !answer.is_provisional && answer.changes != self.index.changes)
    }
}
