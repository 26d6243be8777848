//! Every matching line of a query, for those who want all of them and not the best.

use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::HashSet;

use super::search::hint;
use super::{Diagnostic, Engine, Hit, Location, Summary};
use crate::query::Query;
use crate::search::{self, Context, Interrupt, Unreadable};
use crate::text::{Cancel, Cancelled};

impl Engine {
    /// Calls `visit` with a hit of one line for each, until it breaks. Nothing is folded, and memory
    /// does not grow with their number. A paste's places come first.
    pub fn each_line(
        self: &Arc<Self>,
        query: &Query,
        cancel: &Cancel,
        visit: &mut dyn FnMut(Hit) -> ControlFlow<()>,
    ) -> Result<Summary, Cancelled> {
        let mut search = self.search(&query.clone().strict(), None);
        search.advance(usize::from(query.paste.is_some()), cancel, &mut |_| {})?;
        let read_as = search.read_as();
        let mut seen = HashSet::default();
        let lines_of = |hit: &Hit| {
            let places = [&hit.location].into_iter().chain(&hit.copies);
            places
                .map(|place| self.line_at(hit, place))
                .collect::<Vec<_>>()
        };
        let leading = search.hits().iter().filter(|_| read_as.has_answer());
        for hit in leading.flat_map(lines_of) {
            seen.insert((hit.location.place.absolute.clone(), hit.location.line));
            if visit(hit).is_break() {
                return Ok(search.summary());
            }
        }
        if read_as.offer().is_final {
            return Ok(search.summary());
        }
        let mut diagnostics = search.summary().diagnostics;
        let unreadable = Unreadable::default();
        let query = &self.with_uses(query, cancel)?;
        let plan = self.plan(query, None).0;
        let mut has_match = !seen.is_empty();
        let mut visit_new = |hit: Hit| {
            has_match = true;
            let place = || (hit.location.place.absolute.clone(), hit.location.line);
            match !seen.is_empty() && seen.contains(&place()) {
                true => ControlFlow::Continue(()),
                false => visit(hit),
            }
        };
        // The index is read in full before the first line, so a repair repeats none.
        let outcome = self.with_repairs_for(query, cancel, |corpus| {
            let context = Context {
                corpus,
                files: &self.files,
                unreadable: &unreadable,
                cancel,
            };
            search::each_line(&context, &plan, &mut visit_new)
        });
        // The ranked search's shortfalls cover only the few files that it read.
        let superseded = search.shortfalls();
        diagnostics.retain(|diagnostic| !superseded.contains(diagnostic));
        let severity = if has_match {
            Diagnostic::Warning
        } else {
            Diagnostic::Problem
        };
        diagnostics.extend(unreadable.summary().map(severity));
        diagnostics.extend(plan.unjudged.summary().map(Diagnostic::Warning));
        diagnostics.extend(hint(query).filter(|_| !has_match && query.paste.is_none()));
        match outcome {
            Ok(()) => {}
            Err(Interrupt::Cancelled(cancelled)) => return Err(cancelled),
            Err(corruption) => diagnostics.push(Diagnostic::Problem(corruption.to_string())),
        }
        Ok(Summary {
            has_match,
            files_unreadable: unreadable.count(),
            diagnostics,
        })
    }

    /// The best line of a hit, or of one of its copies, whose text a hit does not keep.
    fn line_at(&self, hit: &Hit, location: &Location) -> Hit {
        let mut line = Hit {
            location: location.clone(),
            ..hit.clone()
        }
        .into_best_line();
        if *location != hit.location {
            let text = self.window_at(&location.place, location.offset);
            let excerpt = text.map(|text| text.excerpt(location.line, &[], search::MAX_LINE_BYTES));
            line.lines = excerpt.into_iter().collect();
        }
        line
    }
}
