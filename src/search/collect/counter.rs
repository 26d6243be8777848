//! Counts every file that matches: from the postings where they settle it, and else by reading.

use std::time::{Duration, Instant};

use fixedbitset::FixedBitSet;

use super::counts::Counts;
use super::facets;
use super::read_as::ReadAs;
use crate::corpus::FileRef;
use crate::search::context::{Context, Interrupt};
use crate::search::plan::{MAX_EVALUATED_FILES, MatchTier, Plan};
use crate::search::retrieve::{Bound, Retriever};
use crate::search::verify::{FileMatcher, Need};

const REPORT_EVERY: Duration = Duration::from_millis(150);
const FILES_AT_A_TIME: usize = 128;

/// Calls `report` with lower bounds while it has files to read.
pub fn count(
    context: &Context,
    plan: &Plan,
    read_as: &ReadAs,
    report: &mut dyn FnMut(Counts),
) -> Result<Counts, Interrupt> {
    let (matching, mut counts) = matching_files(context, plan, read_as, report)?;
    report(counts.clone());
    // A spelling's filter makes the query strict, so it would drop what a question or a paste found.
    if !read_as.has_answer() {
        let spellings = facets::of_spellings(plan, context.corpus, &matching, context.cancel)?;
        counts.facets.extend(spellings);
    }
    context.cancel.check()?;
    Ok(counts)
}

/// The matching files of each segment, and their counts without the facets of spellings.
pub fn matching_files(
    context: &Context,
    plan: &Plan,
    read_as: &ReadAs,
    report: &mut dyn FnMut(Counts),
) -> Result<(Vec<FixedBitSet>, Counts), Interrupt> {
    let Context { corpus, cancel, .. } = *context;
    let mut retriever = Retriever::new(plan, corpus);
    retriever.look_up(plan, corpus, MatchTier::Whole, &[], cancel)?;
    let mut up_to = |tier| {
        retriever.look_up(plan, corpus, tier, &[], cancel)?;
        let select = |bound| retriever.select(plan, corpus, tier, bound);
        Ok::<_, Interrupt>([Bound::Certain, Bound::Possible].map(select))
    };
    let [mut close, may_be_close] = up_to(MatchTier::Part)?;
    let [mut matching, possible] = up_to(MatchTier::LAST)?;
    for at in read_as
        .offer()
        .files
        .iter()
        .filter_map(|path| corpus.locate(path))
    {
        matching[at.segment as usize].insert(at.file as usize);
        if read_as.has_answer() {
            close[at.segment as usize].insert(at.file as usize);
        }
    }

    let total = |sets: &[FixedBitSet]| sets.iter().map(|set| set.count_ones(..)).sum::<usize>();
    let summary = |matching: &[FixedBitSet], close: &[FixedBitSet]| {
        facets::of_files(corpus, matching, cancel).map(|facets| Counts {
            files: total(matching),
            approximate_files: total(matching) - total(close),
            facets,
            ..Counts::default()
        })
    };
    let mut unsettled = Vec::new();
    for (index, possible) in possible.iter().enumerate() {
        let is_open = |&file: &usize| {
            !close[index][file] && (!matching[index][file] || may_be_close[index][file])
        };
        unsettled.extend(
            possible
                .ones()
                .filter(is_open)
                .map(|file| FileRef::new(index, file)),
        );
    }
    let is_complete = !plan.evaluates() || unsettled.len() <= MAX_EVALUATED_FILES;
    if !is_complete {
        unsettled.clear();
    }
    let mut reported = Instant::now();
    for files in unsettled.chunks(FILES_AT_A_TIME) {
        let tiers = context.read_each(
            files,
            |at| *at,
            |at, open| {
                let matcher = FileMatcher {
                    plan,
                    file: open.file,
                    max_tier: MatchTier::LAST,
                    need: Need::Tier,
                    cancel,
                };
                Some((*at, matcher.verify(open.windows_uncached())?.0.tier))
            },
        )?;
        for (FileRef { segment, file }, tier) in tiers {
            let is_approximate = matches!(tier, MatchTier::Typo | MatchTier::Substring);
            matching[segment as usize].insert(file as usize);
            close[segment as usize].set(file as usize, !is_approximate);
        }
        if reported.elapsed() > REPORT_EVERY {
            report(summary(&matching, &close)?);
            reported = Instant::now();
        }
    }
    let counts = Counts {
        is_complete,
        ..summary(&matching, &close)?
    };
    Ok((matching, counts))
}
