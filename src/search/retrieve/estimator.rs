//! The score that a file's postings promise.

use super::retriever::SegmentState;
use crate::corpus::{Corpus, FileRef};
use crate::index::OccurrenceKind;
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
    /// One for each segment.
    pub states: &'a [SegmentState],
    pub tier: MatchTier,
}

impl TermEstimator<'_> {
    /// `None` if it is below `least`, which mostly shows before the file's path is looked at.
    #[inline]
    pub fn estimate(&self, at: FileRef, least: f32) -> Option<f32> {
        let plan = self.plan;
        let view = &self.corpus.segments[at.segment as usize];
        let terms = &self.states[at.segment as usize].terms;
        let id = at.file as usize;
        let words = view.segment.files()[id].words;
        let mut estimate = 0.0;
        let all_stats = terms.iter().map(|found| found.of(id));
        signals::terms(
            self.weights.0.iter().copied().zip(all_stats),
            words,
            &mut estimate,
        );
        let joined = plan.joined.map(|term| terms[term].of(id));
        if let Some(joined) = joined.filter(|joined| joined.text.is_some()) {
            // Closeness is unknown for separate words, but not for these.
            let mut as_one = signals::CLOSENESS;
            signals::joined(joined, words, &mut as_one);
            estimate = estimate.max(as_one);
        }
        signals::tier(self.tier, &mut estimate);
        if estimate < least && priors::are_penalties(plan) {
            return None;
        }
        let file = view.file(id);
        priors::for_terms(&file, plan, &mut estimate);
        if plan.joined.is_some() {
            estimate += HUGE_FILE_WEIGHT * priors::size(&file);
        }
        (estimate >= least).then_some(estimate)
    }

    /// Whether some term is in the file itself, rather than in a folder's name.
    #[inline]
    pub fn has_own_match(&self, at: FileRef) -> bool {
        let id = at.file as usize;
        let mut terms = self.states[at.segment as usize].terms.iter();
        terms.any(|found| found.of(id).own_tier() != MatchTier::Folder)
            || self.corpus.segments[at.segment as usize]
                .unindexed
                .contains(id)
    }

    /// The points for the spelling with which the file defines the term, if it does.
    #[inline]
    pub fn definition(&self, at: FileRef, term: TermId) -> Option<i8> {
        let seen = self.states[at.segment as usize].terms[term]
            .of(at.file as usize)
            .text?;
        let defines = seen.occurrence >= OccurrenceKind::Defined(DefinitionKind::Variable);
        (defines && seen.quality.kind <= MatchKind::Reworded).then_some(seen.quality.points)
    }

    /// A hash of the words by which the file matches.
    pub fn spelling(&self, at: FileRef) -> u8 {
        let terms = self.states[at.segment as usize].terms.iter();
        let spellings = terms.filter_map(|found| Some(found.of(at.file as usize).text?.spelling));
        spellings.fold(0, u8::wrapping_add)
    }
}
