//! The score that a file's postings promise.

use fixedbitset::FixedBitSet;

use super::retriever::{Retriever, SegmentState};
use super::term_postings::TermPostings;
use crate::corpus::{Corpus, FileRef, SegmentView};
use crate::index::{FileId, OccurrenceKind};
use crate::search::hit::MatchKind;
use crate::search::plan::{MatchTier, Plan, TermId};
use crate::search::score::priors;
use crate::search::score::signals::{self, Weights};
use crate::syntax::DefinitionKind;

/// A huge file holds any few words by chance, and takes longer to read than the rest of a page.
const HUGE_FILE_WEIGHT: f32 = 1.5;

pub struct TermEstimator<'a> {
    pub plan: &'a Plan,
    pub weights: &'a Weights,
    pub corpus: &'a Corpus,
    pub retriever: &'a Retriever,
    pub tier: MatchTier,
}

pub struct SegmentEstimator<'a> {
    whole: &'a TermEstimator<'a>,
    view: &'a SegmentView,
    terms: &'a [TermPostings],
    /// The files that have a term in their path, or all of them in one identifier.
    unusual: FixedBitSet,
    /// The files that may match beyond the licence at their top, or only by their path.
    beyond_licence: FixedBitSet,
}

impl<'a> TermEstimator<'a> {
    pub fn states(&self) -> &'a [SegmentState] {
        &self.retriever.states
    }

    /// Whether the postings of all the terms have been read up to the tier.
    pub fn knows_all(&self) -> bool {
        (0..self.plan.terms.len()).all(|term| self.retriever.knows(self.plan, term, self.tier))
    }

    pub fn of_segment(&'a self, segment: usize) -> SegmentEstimator<'a> {
        let view = &self.corpus.segments[segment];
        let terms = &self.states()[segment].terms;
        let mut unusual = view.no_files();
        let mut beyond_licence = view.unindexed.clone();
        for (term, postings) in terms.iter().enumerate() {
            unusual.union_with(match self.plan.joined == Some(term) {
                true => &postings.found,
                false => &postings.in_path,
            });
            beyond_licence.union_with(&postings.beyond_licence);
        }
        if !self.knows_all() {
            beyond_licence.insert_range(..);
        }
        SegmentEstimator {
            whole: self,
            view,
            terms,
            unusual,
            beyond_licence,
        }
    }

    /// The points for the spelling with which the file defines the term, if it does.
    pub fn definition(&self, at: FileRef, term: TermId) -> Option<i8> {
        let postings = &self.states()[at.segment as usize].terms[term];
        definition(postings, at.file as usize)
    }

    /// A hash of the words by which the file matches.
    pub fn spelling(&self, at: FileRef) -> u8 {
        let terms = self.states()[at.segment as usize].terms.iter();
        let spellings = terms.filter_map(|found| Some(found.in_text(at.file as usize)?.spelling));
        spellings.fold(0, u8::wrapping_add)
    }
}

impl SegmentEstimator<'_> {
    /// `None` if it is below `least`, which mostly shows before the file's priors are added.
    #[inline(always)]
    pub fn estimate(&self, id: FileId, least: f32) -> Option<f32> {
        let TermEstimator {
            plan,
            weights,
            tier,
            ..
        } = *self.whole;
        let words = self.view.segment.files()[id].words;
        let mut estimate = match self.unusual.contains(id) {
            true => self.of_all_signals(id, words),
            false => (self.terms.iter().zip(&weights.0))
                .filter_map(|(found, weight)| {
                    Some(weight * signals::in_text_alone(found.in_text(id)?, words))
                })
                .sum(),
        };
        signals::tier(tier, &mut estimate);
        if self.is_in_licence(id) {
            estimate += signals::LICENCE;
        }
        if estimate < least && priors::are_penalties(plan) {
            return None;
        }
        let file = self.view.file(id);
        priors::for_terms(&file, plan, &mut estimate);
        if plan.joined.is_some() {
            estimate += HUGE_FILE_WEIGHT * priors::size(&file);
        }
        (estimate >= least).then_some(estimate)
    }

    /// Whether the file's text has some term, and has none but in the licence at its top.
    #[inline]
    pub fn is_in_licence(&self, id: FileId) -> bool {
        !self.beyond_licence.contains(id)
            && self.terms.iter().any(|found| found.in_text(id).is_some())
    }

    /// Whether some term is in the file itself, rather than in a folder's name.
    #[inline]
    pub fn has_own_match(&self, id: FileId) -> bool {
        let mut terms = self.terms.iter();
        terms.any(|found| found.of(id).own_tier() != MatchTier::Folder)
            || self.view.unindexed.contains(id)
    }

    #[inline]
    pub fn defines(&self, id: FileId, term: TermId) -> bool {
        definition(&self.terms[term], id).is_some()
    }

    #[inline(never)]
    fn of_all_signals(&self, id: FileId, words: u32) -> f32 {
        let TermEstimator { plan, weights, .. } = *self.whole;
        let mut estimate = 0.0;
        let all_stats = self.terms.iter().map(|found| found.of(id));
        signals::terms(
            weights.0.iter().copied().zip(all_stats),
            words,
            &mut estimate,
        );
        let joined = plan.joined.map(|term| self.terms[term].of(id));
        if let Some(joined) = joined.filter(|joined| joined.text.is_some()) {
            // Closeness is unknown for separate words, but not for these.
            let mut as_one = signals::CLOSENESS;
            signals::joined(joined, words, &mut as_one);
            estimate = estimate.max(as_one);
        }
        estimate
    }
}

#[inline]
fn definition(postings: &TermPostings, file: FileId) -> Option<i8> {
    let seen = postings.in_text(file)?;
    let defines = seen.occurrence >= OccurrenceKind::Defined(DefinitionKind::Variable);
    (defines && seen.quality.kind <= MatchKind::Reworded).then_some(seen.quality.points)
}
