//! The tools that ask git: `changes` and `history`.

use anyhow::{Result, ensure};

use super::arguments::{Changes, History};
use super::listing::Listing;
use super::navigation::one_of;
use super::tools::Tools;
use crate::engine::history::Fold;
use crate::present;
use crate::sort::MergeSort;
use crate::text::Cancel;

impl Tools {
    pub(super) fn changes(&self, call: Changes, cancel: &Cancel) -> Result<String> {
        self.refresh();
        let review = self.engine.review(call.base.as_deref(), false, cancel)?;
        let passes = self
            .engine
            .narrowed(&review, &call.filter.unwrap_or_default(), cancel)?;
        let rows = review.changes.iter().zip(passes);
        let mut rows: Vec<_> = rows
            .filter(|(change, passes)| *passes && change.fold != Some(Fold::Margin))
            .map(|(change, _)| change)
            .collect();
        rows.merge_sort_by_key(|change| change.fold.is_some());
        let skip = call.skip.unwrap_or(0);
        let total = rows.len();
        ensure!(skip == 0 || skip < total, "there are only {total} changes");

        let mut listing = Listing::new(call.budget.chars());
        for change in &rows[skip..] {
            let impact = self.engine.impact(&review, change, cancel)?;
            let details = impact
                .iter()
                .flat_map(|impact| present::impact_lines(change, impact));
            let row = details.fold(present::change_row(&review, change), |row, detail| {
                row + "; " + &detail
            });
            if !listing.push(&row) {
                break;
            }
        }
        if rows.is_empty() {
            listing.push("No changes.");
        }
        for note in &review.notes {
            listing.push(&format!("({note})"));
        }
        Ok(listing.finish(|shown| cut_notice(skip + shown, total)))
    }

    pub(super) fn history(&self, call: History, cancel: &Cancel) -> Result<String> {
        let subject = self.subject(one_of(&call.name, &call.place)?)?;
        let (place, entry) = self.engine.definition_at(&subject, cancel)?;
        let revisions =
            self.engine
                .history()
                .revisions(&place.absolute, entry.extent, cancel, None)?;
        let skip = call.skip.unwrap_or(0);
        let total = revisions.len();
        ensure!(skip < total, "there are only {total} commits");
        let rows = revisions[skip..].iter().map(present::revision_row);
        Ok(Listing::of_rows(
            rows,
            total - skip,
            call.budget.chars(),
            |shown| cut_notice(skip + shown, total),
        ))
    }
}

fn cut_notice(end: usize, total: usize) -> String {
    format!(
        "(Cut: {} of {total} are left. Go on with skip {end}.)",
        total.saturating_sub(end)
    )
}
