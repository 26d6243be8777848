//! How far the work on the current query has come.

use std::collections::VecDeque;

use crate::tui::generation::Generation;
use crate::tui::jobs::{Complete, Count, Progress, Search};
use crate::tui::key::Key;
use crate::tui::request::Request;

/// A sign of work that came any sooner would only flicker.
pub const TICKS_UNTIL_SLOW: usize = 3;

#[derive(Default)]
pub struct SearchStatus {
    /// Renewed when the query or the files change. A job for further results keeps it.
    pub generation: Generation,
    pub request: Request<Search>,
    pub counts: Request<Count>,
    pub completions: Request<Complete>,
    pub progress: Progress,
    /// How long the worker has been on its latest job.
    pub ticks: usize,
    pub files_read: usize,
    /// The results on screen are still those of an earlier generation.
    pub is_awaited: bool,
    /// The query is the one on screen, so the selection should stay where it is.
    pub keeps_place: bool,
    /// Files have changed since the search began.
    pub is_outdated: bool,
}

/// The keys that wait for the results or the preview that they are meant for.
#[derive(Default)]
pub struct TypeAhead {
    pub keys: VecDeque<Key>,
    /// How long the first of them has waited.
    pub ticks: usize,
}

impl TypeAhead {
    pub fn is_overdue(&self) -> bool {
        self.ticks >= TICKS_UNTIL_SLOW
    }
}

impl SearchStatus {
    /// Whether the user has been kept waiting, and should be told so.
    pub fn is_slow(&self) -> bool {
        self.progress == Progress::Searching && self.ticks >= TICKS_UNTIL_SLOW
    }

    /// Whether the results on screen are not yet those of the query on screen.
    pub fn is_behind(&self) -> bool {
        self.is_awaited && !self.keeps_place
    }
}
