//! Questions to the resolver, and its answers.

use std::sync::Arc;

use super::search::TICKS_UNTIL_SLOW;
use super::{Item, Relation, State};
use crate::engine::navigation::Subject;
use crate::engine::{Hit, Place};
use crate::tui::event::Generation;

#[derive(Clone)]
pub struct Question {
    pub relation: Relation,
    pub subject: Subject,
    /// The word under the cursor, and its file.
    pub name: String,
    pub place: Place,
    /// Whether the index had taken in every file when it was asked.
    pub has_whole_index: bool,
}

#[derive(Default)]
pub struct Navigation {
    /// The screen stays as it is until the first answer to this comes.
    pub awaited: Option<Arc<Question>>,
    /// It found nothing while files were still coming in.
    pub premature: Option<Arc<Question>>,
    /// What the worker was last given.
    pub running: Option<Arc<Question>>,
    pub generation: Generation,
    /// The caller whose own callers have been asked for.
    pub unfolding: Option<Arc<Hit>>,
    pub unfolding_generation: Generation,
    /// How long either has been waited for.
    pub ticks: usize,
    /// A key came after the wait was shown, so keys wait no longer.
    pub is_overtaken: bool,
}

/// An answer so far.
#[derive(Default)]
pub struct SiteList {
    pub name: String,
    pub items: Arc<Vec<Item>>,
    /// Why there are no sites, or what the list lacks.
    pub notes: Vec<String>,
    pub is_outside: bool,
    /// More is coming.
    pub is_partial: bool,
}

/// What the list knows of the answer that it shows.
#[derive(Clone)]
pub struct Answered {
    pub question: Arc<Question>,
    pub name: String,
    pub notes: Vec<String>,
    pub is_partial: bool,
    /// The files as they were. An edit may move the name, so it is not asked about again.
    pub changes: Generation,
    /// It was asked before the index had taken in every file.
    pub is_provisional: bool,
}

impl Navigation {
    pub fn is_pending(&self) -> bool {
        self.awaited.is_some() || self.unfolding.is_some()
    }

    pub fn is_slow(&self) -> bool {
        self.is_pending() && self.ticks >= TICKS_UNTIL_SLOW
    }

    pub fn start_waiting(&mut self) {
        (self.ticks, self.is_overtaken) = (0, false);
    }
}

impl State {
    pub fn has_outdated_answer(&self) -> bool {
        (self.results.answer.as_ref())
            .is_some_and(|answer| !answer.is_provisional && answer.changes != self.index.changes)
    }
}

impl Relation {
    /// The filter that finds the same by name alone.
    pub fn filter(self) -> &'static str {
        match self {
            Relation::Definition | Relation::Implementations => "def",
            Relation::Uses | Relation::Callers => "ref",
        }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Relation::Definition => "Definition",
            Relation::Uses => "Uses",
            Relation::Callers => "Callers",
            Relation::Implementations => "Implementations",
        }
    }
}
