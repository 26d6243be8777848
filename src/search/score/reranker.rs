//! Takes one candidate from its estimate to its real score, by reading it.

use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Either;

use super::scorer::{Scorer, Shown};
use super::signals::{self, Weights};
use super::usage::UsagePoints;
use crate::search::context::OpenFile;
use crate::search::hit::Hit;
use crate::search::plan::{MatchTier, Plan};
use crate::search::verify::large_file::{self, Lead};
use crate::search::verify::{FileMatcher, FileMatches, Need, VerifiedFile};
use crate::syntax::Document;
use crate::text::Cancel;

/// How many further passages of a file are made at a time, at first and at most.
const FIRST_PAGE: usize = 64;
const MAX_PAGE: usize = 4096;

/// After a jump they compete with other files' best at once, so more are made.
const FIRST_PAGE_NEAR: usize = 256;

/// So much of a large file is lexed for each passage of a page.
const BYTES_PER_PASSAGE: usize = 512;

/// How far the passages of one file have been handed out.
#[derive(Clone)]
pub struct PassageCursor {
    shown: Shown,
    /// No match before this offset in the file is left.
    offset: u64,
    page: usize,
    verified: Option<VerifiedFile>,
}

pub struct PassagePage {
    pub hits: Vec<(MatchTier, Hit)>,
    /// For those after them, if there may be any.
    pub next: Option<PassageCursor>,
}

impl PassageCursor {
    /// After the file's best passage, which is on these lines.
    pub fn after(lines: (usize, usize), plan: &Plan) -> PassageCursor {
        PassageCursor {
            shown: Shown::from([lines]),
            offset: 0,
            page: plan.near().map_or(FIRST_PAGE, |_| FIRST_PAGE_NEAR),
            verified: None,
        }
    }

    fn moved_to(self, offset: u64, verified: VerifiedFile) -> PassageCursor {
        PassageCursor {
            shown: self.shown,
            offset,
            page: MAX_PAGE.min(2 * self.page),
            verified: Some(verified),
        }
    }
}

pub struct Reranker<'a> {
    pub plan: &'a Plan,
    pub weights: &'a Weights,
    pub cancel: &'a Cancel,
}

impl Reranker<'_> {
    /// The file's best passage. It is expected in `tier`, but may turn out to be of a later one.
    pub fn best(
        &self,
        open: &OpenFile,
        tier: MatchTier,
        leads: &[Lead],
        usage: UsagePoints,
    ) -> Option<(MatchTier, Hit)> {
        let (matcher, file, matches) = self.verify(open, tier, leads)?;
        let mut scorer = Scorer::new(&matcher, self.weights, &file, &matches);
        scorer.usage = usage;
        Some((file.tier, scorer.best()))
    }

    /// Also gives the matcher that it took, which may go past `tier`.
    fn verify<'a>(
        &'a self,
        open: &OpenFile<'a>,
        tier: MatchTier,
        leads: &[Lead],
    ) -> Option<(FileMatcher<'a>, VerifiedFile, FileMatches)> {
        let mut matcher = self.matcher(open, tier);
        let stretches = large_file::best_stretches(open, self.plan, tier, leads);
        let mut verified = matcher.verify(windows(open, &stretches));
        let is_shown = verified.as_ref().is_some_and(|(file, matches)| {
            let mut wanted = matches.wanted(self.plan);
            file.tier <= tier && wanted.any(|(_, matches)| !matches.is_empty())
        });
        // Words are the only terms that are matched a tier at a time.
        let mut words = self.plan.terms.iter().filter_map(|term| term.word());
        if !is_shown && words.any(|word| word.last_tier() > tier) {
            matcher.max_tier = MatchTier::LAST;
            verified = matcher.verify(windows(open, &stretches));
        }
        let (file, matches) = verified?;
        Some((matcher, file, matches))
    }

    /// The file's next passages.
    pub fn further(
        &self,
        open: &OpenFile,
        leads: &[Lead],
        mut cursor: PassageCursor,
    ) -> Option<PassagePage> {
        let matcher = self.matcher(open, MatchTier::LAST);
        let from = cursor.offset;
        let (stretches, end) =
            large_file::stretches_from(open, self.plan, from, cursor.page * BYTES_PER_PASSAGE)
                .unzip();
        let end = end.flatten();
        let (verified, best) = match (cursor.verified.take(), end) {
            (Some(verified), _) => (verified, None),
            (None, None) => {
                let (verified, best) = matcher.verify(windows(open, &stretches))?;
                (verified, Some(best))
            }
            // Some of the words may lie further on.
            (None, Some(_)) => (self.verify(open, MatchTier::LAST, leads)?.1, None),
        };
        let all = match best.filter(|best| stretches.is_none() && best.is_whole_file()) {
            Some(best) => Either::Left(std::iter::once(best)),
            None => Either::Right(matcher.stretches(windows(open, &stretches), from)),
        };
        let demotion = signals::FURTHER_PASSAGE * f32::from(self.plan.near.is_none());
        let mut hits = Vec::new();
        for matches in all {
            let scorer = Scorer::new(&matcher, self.weights, &verified, &matches);
            for (tier, mut hit) in scorer.further(&mut cursor.shown, cursor.page - hits.len()) {
                hit.add_signal("further passage", demotion);
                hits.push((tier, hit));
            }
            if hits.len() == cursor.page {
                let offset = matches.document.offset + matches.complete.start as u64;
                let next = Some(cursor.moved_to(offset, verified));
                return Some(PassagePage { hits, next });
            }
        }
        let next = end.map(|offset| cursor.moved_to(offset, verified));
        Some(PassagePage { hits, next })
    }

    /// Calls `visit` with each matching line of the file, until it breaks. A file that matches only
    /// by its path stands for one line.
    pub fn each_line(
        &self,
        open: &OpenFile,
        mut visit: impl FnMut(MatchTier, &dyn Fn() -> Hit) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let matcher = self.matcher(open, MatchTier::LAST);
        let Some((verified, best)) = matcher.verify(open.windows()) else {
            return ControlFlow::Continue(());
        };
        if best
            .wanted(self.plan)
            .all(|(_, matches)| matches.is_empty())
        {
            let scorer = Scorer::new(&matcher, self.weights, &verified, &best);
            return visit(verified.tier.ranks_as(), &|| scorer.best());
        }
        let mut last = 0;
        let mut visit_all = |matches: FileMatches| {
            let scorer = Scorer::new(&matcher, self.weights, &verified, &matches);
            for (line, tier, hit) in scorer.lines() {
                // A line that is longer than a window is in several.
                if std::mem::replace(&mut last, line) < line {
                    visit(tier, &hit)?;
                }
            }
            ControlFlow::Continue(())
        };
        if best.is_whole_file() {
            return visit_all(best);
        }
        drop(best);
        matcher.stretches(open.windows(), 0).try_for_each(visit_all)
    }

    fn matcher<'a>(&'a self, open: &OpenFile<'a>, max_tier: MatchTier) -> FileMatcher<'a> {
        FileMatcher {
            plan: self.plan,
            file: open.file,
            max_tier,
            need: Need::Everything,
            cancel: self.cancel,
        }
    }
}

/// The stretches, if the file has been cut down to some.
fn windows(
    open: &OpenFile,
    stretches: &Option<Vec<Arc<Document>>>,
) -> impl Iterator<Item = Arc<Document>> {
    match stretches {
        Some(stretches) => Either::Left(stretches.iter().cloned()),
        None => Either::Right(open.windows()),
    }
}
