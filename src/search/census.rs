//! Counts every file that matches: from the postings where they settle it, and else by reading.

use std::time::{Duration, Instant};

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::corpus::Corpus;
use super::fit::Level;
use super::ledger::{Bound, Ledger};
use super::sheet::{Finder, Need};
use super::{Census, Plan, documents, facets};
use crate::index::Damage;
use crate::text::Cancel;

const REPORT_EVERY: Duration = Duration::from_millis(150);
const FILES_AT_A_TIME: usize = 128;

/// Calls `report` with lower bounds while it has files to read. Meaningless once cancelled.
pub fn census(
    plan: &Plan,
    corpus: &Corpus,
    pasted: &super::paste::Answer,
    cancel: &Cancel,
    report: &mut dyn FnMut(Census),
) -> Result<Census, Damage> {
    let mut ledger = Ledger::new(plan, corpus);
    ledger.reach(plan, corpus, Level::Whole, &[], cancel)?;
    ledger.reach(plan, corpus, Level::Part, &[], cancel)?;
    let mut close = ledger.select(plan, corpus, Level::Part, Bound::Certain);
    let may_be_close = ledger.select(plan, corpus, Level::Part, Bound::Possible);
    ledger.reach(plan, corpus, Level::LAST, &[], cancel)?;
    let mut matching = ledger.select(plan, corpus, Level::LAST, Bound::Certain);
    let possible = ledger.select(plan, corpus, Level::LAST, Bound::Possible);
    for at in &pasted.files {
        matching[at.shelf as usize].insert(at.file as usize);
        close[at.shelf as usize].insert(at.file as usize);
    }

    let count = |files: &[FixedBitSet]| {
        files
            .iter()
            .map(|files| files.count_ones(..))
            .sum::<usize>()
    };
    let summary = |matching: &[FixedBitSet], close: &[FixedBitSet]| Census {
        files: count(matching),
        approximate_files: count(matching) - count(close),
        facets: facets::of_files(corpus, matching),
        ..Census::default()
    };
    let mut reported = Instant::now();
    for (index, shelf) in corpus.shelves.iter().enumerate() {
        let is_settled = |file: &usize| {
            close[index][*file] || (matching[index][*file] && !may_be_close[index][*file])
        };
        let unsettled: Vec<usize> = possible[index]
            .ones()
            .filter(|file| !is_settled(file))
            .collect();
        for files in unsettled
            .chunks(FILES_AT_A_TIME)
            .take_while(|_| !cancel.is_cancelled())
        {
            let level_of = |&id: &usize| {
                let file = shelf.file(id);
                let windows = documents::read(&file.absolute(), file.language).ok()?;
                let finder = Finder {
                    plan,
                    file,
                    reach: Level::LAST,
                    need: Need::Verdict,
                    cancel,
                };
                Some((id, finder.examine(windows)?.level))
            };
            let unread = files.par_iter().filter(|_| !cancel.is_cancelled());
            for (file, level) in unread.filter_map(level_of).collect::<Vec<_>>() {
                matching[index].insert(file);
                close[index].set(file, !matches!(level, Level::Typo | Level::Substring));
            }
            if reported.elapsed() > REPORT_EVERY {
                report(summary(&matching, &close));
                reported = Instant::now();
            }
        }
    }
    if cancel.is_cancelled() {
        return Ok(Census::default());
    }
    let mut census = Census {
        is_complete: true,
        ..summary(&matching, &close)
    };
    report(census.clone());
    census
        .facets
        .extend(facets::of_spellings(plan, corpus, &matching, cancel)?);
    Ok(census)
}
