//! The change in the roots, as rows to filter and versions to compare.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Change, ChangeKind, Comparison, Error, ONLY_SERVERS, Review};
use crate::engine::{Engine, Place};
use crate::git::{self, Hunk};
use crate::history::ReviewOptions;
use crate::query::{self, Expr, Query};
use crate::syntax::Document;
use crate::text::{Cancel, Cancelled};

impl Engine {
    /// Has `is:changed` and a review compare with this, in place of the default branch.
    pub fn with_base(mut self, base: Option<String>) -> Result<Engine, Error> {
        let is_chosen = base.is_some();
        self.history.history.base = base;
        for root in self.roots.iter().filter(|_| is_chosen) {
            self.history().base(&root.absolute, &Cancel::default())?;
        }
        Ok(self)
    }

    /// A draft is for showing until the review itself is ready.
    pub fn review(
        &self,
        base: Option<&str>,
        is_draft: bool,
        cancel: &Cancel,
    ) -> Result<Review, Error> {
        let mut review = Review::default();
        let mut failures = Vec::new();
        for root in &self.roots {
            let options = ReviewOptions {
                base,
                is_draft,
                takes_hidden: !self.is_confined,
                place_of: &|path| root.place_of(path),
            };
            match self
                .history()
                .review(&root.absolute, &options, &mut review, cancel)
            {
                // Roots of both kinds are often searched together.
                Err(error @ Error::Git(git::Error::NoRepository(_))) => failures.push(error),
                outcome => outcome?,
            }
        }
        if failures.len() == self.roots.len() {
            return Err(failures.pop().unwrap_or(Error::NoAnswer(ONLY_SERVERS)));
        }
        review.notes.extend(failures.iter().map(Error::to_string));
        review.join_moves();
        Ok(review)
    }

    /// For each row, whether it passes a query: by a match in its lines, or by its name and path.
    pub fn narrowed(
        self: &Arc<Self>,
        review: &Review,
        text: &str,
        cancel: &Cancel,
    ) -> Result<Vec<bool>, Cancelled> {
        let query = query::parse(text);
        let is_filter = |clause: &&Expr| match clause {
            Expr::Not(inner) => matches!(**inner, Expr::Filter(_)),
            clause => matches!(clause, Expr::Filter(_)),
        };
        let (filters, terms): (Vec<_>, Vec<_>) = query.conjuncts().iter().partition(is_filter);
        let mut matches: HashMap<_, Vec<_>> = HashMap::default();
        if !terms.is_empty() {
            self.each_line(
                &query::parse(&format!("({text}) is:changed")),
                cancel,
                &mut |hit| {
                    matches
                        .entry(hit.location.place.absolute)
                        .or_default()
                        .push(hit.location.line);
                    ControlFlow::Continue(())
                },
            )?;
        }
        let (corpus, _) = self.corpus_for(&query, cancel)?;
        let passes = |change: &Change| {
            let place = &review.files[change.file].place;
            // No filter can judge a file that is gone, and a review hides no change.
            let file = corpus.locate(&place.absolute).map(|at| corpus.file(at));
            let lines = matches
                .get(&place.absolute)
                .filter(|_| change.kind != ChangeKind::Removed);
            let about = format!("{} {}", place.relative.display(), change.label()).to_lowercase();
            let is_named = |clause: &&Expr| match clause {
                Expr::Term(term) => about.contains(&term.text.to_lowercase()),
                _ => false,
            };
            file.is_none_or(|file| filters.iter().all(|filter| file.passes_clause(filter)))
                && (terms.iter().all(is_named)
                    || lines
                        .into_iter()
                        .flatten()
                        .any(|line| change.lines.contains(line)))
        };
        Ok(review.changes.iter().map(passes).collect())
    }

    /// `other` is `None` for a file that was added or deleted.
    pub fn comparison(
        &self,
        own: &Document,
        other: Option<&Place>,
        hunks: &[Hunk],
        is_old: bool,
    ) -> io::Result<Comparison> {
        let other = match other {
            Some(other) => self.preview(other, 0, &Query::default())?.document,
            None => Arc::new(Document::of_text(own.language, "")),
        };
        // Both are lazy, and must not be left for the thread that draws.
        other.markup();
        other.lines();
        Ok(Comparison::of(own, other, hunks, is_old))
    }
}
