//! Questions to the resolver, and its answers.

use std::sync::Arc;

use super::search::TICKS_UNTIL_SLOW;
use super::{Relation, SiteGroup, State, Use};
use crate::engine::Place;
use crate::engine::navigation::Subject;
use crate::tui::jobs::{Navigate, Unfold};
use crate::tui::request::{Generation, Request};

#[derive(Clone)]
pub struct Inquiry {
    pub relation: Relation,
    pub subject: Subject,
    /// For chains, where they start, and that function's name.
    pub from: Option<(Subject, String)>,
    /// The word under the cursor, and its file.
    pub name: String,
    pub place: Place,
    /// Whether the index had taken in every file when it was asked.
    pub has_whole_index: bool,
}

#[derive(Default)]
pub struct Navigation {
    /// The screen stays as it is until the first answer to this comes.
    pub awaited: Option<Arc<Inquiry>>,
    /// It found nothing while files were still coming in.
    pub premature: Option<Arc<Inquiry>>,
    pub request: Request<Navigate>,
    pub unfolding: Request<Unfold>,
    /// The function that is marked as the start of a chain, and its name.
    pub chain_start: Option<(Subject, String)>,
    /// How many functions the search for chains has looked at.
    pub progress: usize,
    /// How long either has been waited for.
    pub ticks: usize,
    /// A key came after the wait was shown, so keys wait no longer.
    pub is_overtaken: bool,
}

/// An answer so far.
#[derive(Default)]
pub struct SiteList {
    pub name: String,
    pub uses: Arc<Vec<Arc<Use>>>,
    /// Why there are no sites, or what the list lacks.
    pub notes: Vec<String>,
    pub is_outside: bool,
    /// With no uses yet, how many functions have been looked at.
    pub progress: Option<usize>,
    /// More is coming.
    pub is_partial: bool,
}

/// What the list knows of the answer that it shows.
#[derive(Clone)]
pub struct Answered {
    pub question: Arc<Inquiry>,
    pub name: String,
    pub uses: Arc<Vec<Arc<Use>>>,
    /// Each group that the rows must be in, or with `false` must not.
    pub filter: Vec<(SiteGroup, bool)>,
    pub notes: Vec<String>,
    pub is_partial: bool,
    /// The files as they were. An edit may move the name, so it is not asked about again.
    pub changes: Generation,
    /// It was asked before the index had taken in every file.
    pub is_provisional: bool,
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
        (self.results.answer.as_ref())
            .is_some_and(|answer| !answer.is_provisional && answer.changes != self.index.changes)
    }
}

impl Relation {
    /// The filter that finds the same by name alone.
    pub fn filter(self) -> &'static str {
        match self {
            Relation::Definition | Relation::Implementations | Relation::Callees => "def",
            Relation::Uses | Relation::Callers | Relation::Chains => "ref",
        }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Relation::Definition => "Definition",
            Relation::Uses => "Uses",
            Relation::Callers => "Callers",
            Relation::Callees => "Callees",
            Relation::Chains => "Paths",
            Relation::Implementations => "Implementations",
        }
    }
}
