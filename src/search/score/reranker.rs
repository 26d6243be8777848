//! Takes one candidate from its estimate to its real score, by reading it.

use super::scorer::{Scorer, Shown};
use super::signals::{self, Weights};
use crate::search::context::OpenFile;
use crate::search::hit::Hit;
use crate::search::plan::{MatchTier, Plan};
use crate::search::verify::{FileMatcher, Need};
use crate::text::Cancel;

pub struct Reranker<'a> {
    pub plan: &'a Plan,
    pub weights: &'a Weights,
    pub cancel: &'a Cancel,
}

impl Reranker<'_> {
    /// The file's best passage. It is expected in `tier`, but may turn out to be of a later one.
    /// `repeats` better files have the same near spelling.
    pub fn best(&self, open: &OpenFile, tier: MatchTier, repeats: u8) -> Option<(MatchTier, Hit)> {
        let mut matcher = self.matcher(open, tier);
        let mut verified = matcher.verify(open.windows());
        let is_shown = verified.as_ref().is_some_and(|file| {
            let mut wanted = file.matches.wanted(self.plan);
            file.tier <= tier && wanted.any(|(_, matches)| !matches.is_empty())
        });
        // Words are the only terms that are matched a tier at a time.
        let mut words = self.plan.terms.iter().filter_map(|term| term.word());
        if !is_shown && words.any(|word| word.last_tier() > tier) {
            matcher.max_tier = MatchTier::LAST;
            verified = matcher.verify(open.windows());
        }
        let verified = verified?;
        let mut hit = Scorer::new(&matcher, self.weights, &verified, &verified.matches).best();
        hit.add_signal(
            "repeated spelling",
            signals::REPEATED_SPELLING * f32::from(repeats),
        );
        Some((verified.tier, hit))
    }

    /// All the file's passages but the one on these lines.
    pub fn further(&self, open: &OpenFile, lines: (usize, usize)) -> Option<Vec<(MatchTier, Hit)>> {
        let matcher = self.matcher(open, MatchTier::LAST);
        let verified = matcher.verify(open.windows())?;
        let (mut shown, mut hits) = (Shown::from([lines]), Vec::new());
        for document in open.windows() {
            let is_best = document.offset == verified.matches.document.offset;
            let other = (!is_best).then(|| matcher.matches(document));
            let matches = other.as_ref().unwrap_or(&verified.matches);
            hits.extend(
                Scorer::new(&matcher, self.weights, &verified, matches).further(&mut shown),
            );
        }
        for (_, hit) in hits.iter_mut().filter(|_| self.plan.near.is_none()) {
            hit.add_signal("further passage", signals::FURTHER_PASSAGE);
        }
        Some(hits)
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
