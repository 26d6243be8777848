//! The score that a file's postings promise.

use fixedbitset::FixedBitSet;

use super::retriever::{Retriever, SegmentState};
use super::term_postings::{MatchId, TermPostings};
use crate::corpus::{Corpus, FileRef, SegmentView};
use crate::index::{FileId, OccurrenceKind};
use crate::search::hit::MatchKind;
use crate::search::plan::{BestMatch, MatchTier, Plan, TermId};
use crate::search::score::priors;
use crate::search::score::signals::{self, Weights};
use crate::syntax::DefinitionKind;

/// A huge file holds any few words by chance, and takes longer to read than the rest of a page.
const HUGE_FILE_WEIGHT: f32 = 1.5;

/// Sums in another order may differ by this much.
const ROUNDING: f32 = 0.001;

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
    knows_all: bool,
    /// The files that have a term in their path, or all of them in one identifier. They have no ceiling.
    unusual: FixedBitSet,
    /// For each term that is in some text: the most that each of its matches adds, and each file's match.
    ceilings: Vec<(Vec<f32>, &'a [MatchId])>,
}

impl<'a> TermEstimator<'a> {
    pub fn states(&self) -> &'a [SegmentState] {
        &self.retriever.states
    }

    /// The term and key of the name whose definitions are compared by their use.
    pub fn sole_name(&self) -> Option<(TermId, &'a [u8])> {
        let name = self.plan.sole_name();
        name.filter(|_| self.tier == MatchTier::Whole)
    }

    pub fn of_segment(&'a self, segment: usize) -> SegmentEstimator<'a> {
        let TermEstimator { plan, tier, .. } = *self;
        let view = &self.corpus.segments[segment];
        let terms = &self.states()[segment].terms;
        let mut unusual = view.no_files();
        let mut ceilings = Vec::new();
        for (term, postings) in terms.iter().enumerate() {
            unusual.union_with(match plan.joined == Some(term) {
                true => &postings.found,
                false => &postings.in_path,
            });
            let is_name = self.sole_name().is_some_and(|(name, _)| name == term);
            let ceiling = |found: Option<BestMatch>| match found {
                Some(found) if is_name && defines(found) => f32::INFINITY,
                Some(found) => self.weights.0[term] * signals::ceiling(found),
                None => 0.0,
            };
            let (matches, by_file) = postings.matches();
            ceilings
                .extend((!by_file.is_empty()).then(|| (matches.map(ceiling).collect(), by_file)));
        }
        SegmentEstimator {
            whole: self,
            view,
            terms,
            knows_all: (0..terms.len()).all(|term| self.retriever.knows(plan, term, tier)),
            unusual,
            ceilings,
        }
    }

    /// The points for the spelling with which the file defines the term, if it does.
    pub fn definition(&self, at: FileRef, term: TermId) -> Option<i8> {
        let postings = &self.states()[at.segment as usize].terms[term];
        let found = postings.in_text(at.file as usize)?;
        defines(found).then_some(found.quality.points)
    }

    /// A hash of the words by which the file matches.
    pub fn spelling(&self, at: FileRef) -> u8 {
        let terms = self.states()[at.segment as usize].terms.iter();
        let spellings = terms.filter_map(|found| Some(found.in_text(at.file as usize)?.spelling));
        spellings.fold(0, u8::wrapping_add)
    }
}

impl SegmentEstimator<'_> {
    /// False if its estimate is below `least` and it does not define the name. This is far quicker to tell.
    #[inline(always)]
    pub fn may_reach(&self, id: FileId, least: f32) -> bool {
        let TermEstimator { plan, tier, .. } = *self.whole;
        let mut most = ROUNDING + priors::ceiling(self.view.flags_and_depth(id), plan);
        signals::tier(tier, &mut most);
        for (points, by_file) in &self.ceilings {
            most += points[by_file[id].position()];
        }
        most >= least || self.unusual.contains(id)
    }

    /// `None` if the file is known to match only by a folder's name, and that is not enough yet.
    pub fn estimate(&self, id: FileId) -> Option<f32> {
        let TermEstimator {
            plan,
            weights,
            tier,
            ..
        } = *self.whole;
        if self.knows_all
            && tier < MatchTier::Folder
            && !self.has_own_match(id)
            && !plan.lists_files()
        {
            return None;
        }
        let file = self.view.file(id);
        let mut estimate = 0.0;
        let all_stats = self.terms.iter().map(|found| found.of(id));
        signals::terms(
            weights.0.iter().copied().zip(all_stats),
            file.words,
            &mut estimate,
        );
        let joined = plan.joined.map(|term| self.terms[term].of(id));
        if let Some(joined) = joined.filter(|joined| joined.text.is_some()) {
            // Closeness is unknown for separate words, but not for these.
            let mut as_one = signals::CLOSENESS;
            signals::joined(joined, file.words, &mut as_one);
            estimate = estimate.max(as_one);
        } else if self.terms.iter().any(|found| found.is_only_in_licence(id)) {
            // The words can be close only there.
            estimate += signals::LICENCE;
        }
        signals::tier(tier, &mut estimate);
        priors::for_terms(&file, plan, &mut estimate);
        if plan.joined.is_some() {
            estimate += HUGE_FILE_WEIGHT * priors::size(&file);
        }
        Some(estimate)
    }

    /// Whether the file's text has some term, and has none but in the licence at its top.
    pub fn is_in_licence(&self, id: FileId) -> bool {
        self.knows_all
            && self.terms.iter().any(|found| found.is_only_in_licence(id))
            && !self
                .terms
                .iter()
                .any(|found| found.beyond_licence.contains(id))
    }

    /// Whether some term is in the file itself, rather than in a folder's name.
    fn has_own_match(&self, id: FileId) -> bool {
        let mut terms = self.terms.iter();
        terms.any(|found| found.of(id).own_tier() != MatchTier::Folder)
            || self.view.unindexed.contains(id)
    }
}

fn defines(found: BestMatch) -> bool {
    found.occurrence >= OccurrenceKind::Defined(DefinitionKind::Variable)
        && found.quality.kind <= MatchKind::Reworded
}
