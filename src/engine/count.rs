//! Counting a query's matches, and those of looser queries where it has none.

use std::sync::Arc;

use super::{Counts, Engine, ReadAs};
use crate::corpus::Corpus;
use crate::query::{self, Query};
use crate::search::{self, Context, Interrupt, Plan, Unreadable};
use crate::text::Cancel;

const MAX_LOOSER_QUERIES: usize = 6;

impl Engine {
    /// Counts all the matches, calling `report` with lower bounds and last with the totals. `read_as`
    /// is what the search found. Far slower than a first page, so it belongs behind one.
    pub fn count(
        self: &Arc<Self>,
        query: &Query,
        read_as: &ReadAs,
        cancel: &Cancel,
        report: &mut (dyn FnMut(Counts) + Send),
    ) -> Result<(), Interrupt> {
        self.in_background(|| {
            let mut counts = self.count_with_repairs(query, read_as, cancel, report)?;
            counts.removal = (counts.files == 0)
                .then(|| self.removal_search(query))
                .flatten();
            report(counts.clone());
            let wanted = if counts.files == 0 && counts.is_complete {
                MAX_LOOSER_QUERIES
            } else {
                0
            };
            let corrected = query.correction().map(|correction| correction.query);
            for text in corrected.into_iter().chain(query.loosenings()).take(wanted) {
                let looser = query::parse(&text);
                let read_as = ReadAs::default();
                let files = self
                    .count_with_repairs(&looser, &read_as, cancel, &mut |_| {})?
                    .files;
                if files > 0 {
                    counts.looser.push((text, files));
                    report(counts.clone());
                }
            }
            Ok(())
        })
    }

    pub(super) fn count_in(
        &self,
        corpus: &Corpus,
        query: &Query,
        read_as: &ReadAs,
        cancel: &Cancel,
        report: &mut dyn FnMut(Counts),
    ) -> Result<Counts, Interrupt> {
        let context = Context {
            corpus,
            files: &self.files,
            // Unreadable files are for the search to report.
            unreadable: &Unreadable::default(),
            cancel,
        };
        search::count(
            &context,
            &self.plan_for_counting(query, read_as),
            read_as,
            report,
        )
    }

    pub(super) fn plan_for_counting(&self, query: &Query, read_as: &ReadAs) -> Plan {
        let nothing = Query::default();
        let is_answered = read_as.offer().is_final;
        let (plan, _) = self.plan(if is_answered { &nothing } else { query }, None);
        plan
    }

    fn count_with_repairs(
        self: &Arc<Self>,
        query: &Query,
        read_as: &ReadAs,
        cancel: &Cancel,
        report: &mut dyn FnMut(Counts),
    ) -> Result<Counts, Interrupt> {
        let query = &self.with_uses(query, cancel)?;
        self.with_repairs_for(query, cancel, |corpus| {
            self.count_in(corpus, query, read_as, cancel, report)
        })
    }
}
