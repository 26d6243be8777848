//! What a search has to tell besides its hits.

use itertools::Itertools;

use super::Search;
use crate::engine::repair::MAX_REPAIRS;
use crate::insight::Constants;
use crate::query::{self, Correction, Query};
use crate::search::MatchKind;

/// Something that the reader should know about a search as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Diagnostic {
    /// How the query was understood.
    Reading(String),
    /// Why results are missing.
    Problem(String),
    /// A caveat that does not make the search a failure.
    Warning(String),
}

/// How a search went, besides its hits.
pub struct Summary {
    pub has_match: bool,
    /// How many files the diagnostics report as unreadable.
    pub files_unreadable: usize,
    pub diagnostics: Vec<Diagnostic>,
}

impl Search {
    /// For a script or an agent, which is not shown how the text was read unless that lost something.
    pub fn summary(&self) -> Summary {
        Summary {
            has_match: !self.hits().is_empty(),
            files_unreadable: self.executor.unreadable().count(),
            diagnostics: self
                .notes(self.read_as().offer().is_partial)
                .into_iter()
                .chain(self.absent_frames())
                .collect(),
        }
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.notes(false)
    }

    fn notes(&self, warns_of_reading: bool) -> Vec<Diagnostic> {
        let read_as = self.read_as();
        // Once a paste is found, what is wrong with the text as a query no longer matters.
        let is_relevant = !read_as.has_answer() || self.repairs > MAX_REPAIRS;
        let own = self.diagnostics.iter().filter(|_| is_relevant).cloned();
        let reading =
            Some(read_as.offer().description.clone()).filter(|reading| !reading.is_empty());
        // A script must be told that these are not what it asked for.
        let severity = if read_as.is_guess() || warns_of_reading {
            Diagnostic::Warning
        } else {
            Diagnostic::Reading
        };
        own.chain(reading.map(severity))
            .chain(self.shortfalls())
            .chain(self.is_fruitless().then(|| hint(&self.query)).flatten())
            .chain(self.removal_offer())
            .chain(self.unevaluated())
            .collect()
    }

    /// For a `value:` that found nothing because it can read none of the files.
    fn unevaluated(&self) -> Option<Diagnostic> {
        let is_value = matches!(self.query.settings.lookup, Some(query::Lookup::Value(_)));
        if !is_value || !self.is_fruitless() {
            return None;
        }
        let corpus = self.engine.corpus();
        let clauses = self.query.conjuncts();
        let has_known_file = corpus.files().map(|at| corpus.file(at)).any(|file| {
            Constants::are_known_in(file.language)
                && clauses.iter().all(|clause| file.passes_clause(clause))
        });
        let warning = "value: knows only Go, C, C++ and Rust, and no file here is in those";
        (!has_known_file).then(|| Diagnostic::Warning(warning.into()))
    }

    /// For a name that the files have only under a near spelling, or not at all.
    fn removal_offer(&self) -> Option<Diagnostic> {
        let severity = match self.hits().first() {
            None if self.is_exhausted() && self.shortfalls().is_empty() => Diagnostic::Warning,
            Some(best) if best.is_approximate() => Diagnostic::Reading,
            _ => return None,
        };
        let query = self.engine.removal_search(&self.query)?;
        Some(severity(format!("if it has gone, try: {query}")))
    }

    /// The frames of a pasted trace that have no hit, for a front end that does not show them in place.
    fn absent_frames(&self) -> Option<Diagnostic> {
        const MOST_LISTED: usize = 20;
        let absent = self.read_as().absent();
        let listed = absent
            .iter()
            .take(MOST_LISTED)
            .map(|frame| frame.frame.to_string());
        let more = (absent.len() > MOST_LISTED).then(|| "…".into());
        let list = listed.chain(more).join(", ");
        match absent.len() {
            0 => None,
            1 => Some(format!("1 frame is not here: {list}")),
            count => Some(format!("{count} frames are not here: {list}")),
        }
        .map(Diagnostic::Warning)
    }

    /// The files that may match and were not read.
    pub(in crate::engine) fn shortfalls(&self) -> Vec<Diagnostic> {
        // With no result, a file that was not read must not pass for one with no match.
        let severity = match self.hits() {
            [] if self.is_exhausted() => Diagnostic::Problem,
            _ => Diagnostic::Warning,
        };
        let all = [
            self.executor.unreadable().summary(),
            self.executor.cut().cloned(),
        ];
        let unjudged = self.plan.unjudged.summary().map(Diagnostic::Warning);
        let all = all.into_iter().flatten().map(severity);
        all.chain(unjudged).collect()
    }

    /// Whether the query finds nothing as it stands.
    fn is_fruitless(&self) -> bool {
        let best = self.hits().first();
        self.read_as().is_guess()
            || best.map_or(self.is_exhausted(), |best| best.kind == MatchKind::Question)
    }
}

/// What may have been meant by a query that finds nothing.
pub fn hint(query: &Query) -> Option<Diagnostic> {
    let Correction { reason, query } = query.correction()?;
    Some(Diagnostic::Warning(format!("{reason}; try: {query}")))
}
