//! How far the work on the current query has come.

use crate::tui::event::{Generation, Progress};
use crate::tui::keymap::Action;

/// A sign of work that came any sooner would only flicker.
const TICKS_UNTIL_SLOW: usize = 3;

#[derive(Default)]
pub struct SearchStatus {
    pub generation: Generation,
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
    /// Whether the jobs that wait for the first page have been started.
    pub has_follow_ups: bool,
    /// An action asked for before the results that it is meant for had come.
    pub deferred: Option<Action>,
}

impl SearchStatus {
    /// Whether the reader has been kept waiting, and should be told so.
    pub fn is_slow(&self) -> bool {
        self.progress == Progress::Searching && self.ticks >= TICKS_UNTIL_SLOW
    }

    /// Whether the results on screen are not yet those of the query on screen.
    pub fn is_behind(&self) -> bool {
        self.is_awaited && !self.keeps_place
    }
}
