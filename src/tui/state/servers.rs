//! How far the servers have come with the current query.

use crate::engine::{Diagnostic, ServerAnswer};
use crate::sort::MergeSort;
use crate::tui::jobs::AskServers;
use crate::tui::request::Request;

#[derive(Default)]
pub struct Servers {
    pub names: Vec<String>,
    pub request: Request<AskServers>,
    /// The latest of each server that has been asked; `None` until it has given one.
    pub answers: Vec<Option<ServerAnswer>>,
    /// Whether an answer has come that the search does not yet take in.
    pub has_new_answer: bool,
}

impl Servers {
    pub fn awaited(&self) -> impl Iterator<Item = &str> {
        let all = self.names.iter().zip(&self.answers);
        all.filter(|(_, answer)| !answer.as_ref().is_some_and(|answer| answer.is_final))
            .map(|(name, _)| name.as_str())
    }

    pub fn are_awaited(&self) -> bool {
        self.awaited().next().is_some()
    }

    pub fn have_more(&self) -> bool {
        self.answers.iter().flatten().any(|answer| answer.has_more)
    }

    pub fn have_failed(&self) -> bool {
        let mut diagnostics = self.diagnostics().into_iter();
        diagnostics.any(|diagnostic| matches!(diagnostic, Diagnostic::Problem(_)))
    }

    /// Whether a count of the files at hand is a count of all.
    pub fn have_sent_all(&self) -> bool {
        !(self.are_awaited() || self.have_more() || self.have_failed())
    }

    /// Problems first, and each diagnostic once.
    pub fn diagnostics(&self) -> Vec<&Diagnostic> {
        let answers = self.answers.iter().flatten();
        let mut diagnostics: Vec<_> = answers
            .filter_map(|answer| answer.diagnostic.as_ref())
            .collect();
        diagnostics.merge_sort_by_key(|diagnostic| matches!(diagnostic, Diagnostic::Reading(_)));
        diagnostics.dedup();
        diagnostics
    }
}
