//! The files worth reading, the most promising first.

use fixedbitset::FixedBitSet;

use super::retriever::{Bound, Retriever};
use super::top_k::{self, Scored};
use crate::corpus::{Corpus, FileRef};
use crate::index::{Corruption, OccurrenceKind};
use crate::search::hit::MatchKind;
use crate::search::plan::{LAZY_CASE, MatchTier, Plan};
use crate::search::score::priors;
use crate::search::score::signals::{self, Weights};
use crate::search::score::usage::{self, UsagePoints};
use crate::syntax::DefinitionKind;
use crate::walk::file_name;

/// A first page seldom reads more, and sorting all of them would take longer than reading these.
const FIRST_SORTED: usize = 128;

/// A huge file holds any few words by chance, and takes longer to read than the rest of a page.
const HUGE_FILE_WEIGHT: f32 = 1.5;

/// How far down the near spellings are told apart.
const VARIED: usize = 1024;

/// So many definitions of one name are compared by their use.
const MAX_RIVALS: usize = 512;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub file: FileRef,
    /// The score that its postings promise.
    pub estimate: f32,
    /// How many better candidates have the same near spelling.
    pub repeats: u8,
    pub usage: UsagePoints,
    spelling: u8,
}

#[derive(Default)]
pub struct Candidates {
    /// The best, with the very best last.
    sorted: Vec<Candidate>,
    rest: Vec<Candidate>,
    /// How many the last sorting took.
    batch_size: usize,
}

impl Candidates {
    /// The files that may match at `tier`, but for those `taken` already.
    pub fn of(
        retriever: &mut Retriever,
        plan: &Plan,
        weights: &Weights,
        corpus: &Corpus,
        tier: MatchTier,
        taken: &[FixedBitSet],
    ) -> Result<Candidates, Corruption> {
        let is_known = (0..plan.terms.len()).all(|term| retriever.knows(plan, term, tier));
        let needs_own_match = is_known && tier < MatchTier::Folder && !plan.lists_files();
        let by_view = retriever.map_selected(
            plan,
            corpus,
            tier,
            Bound::Possible,
            |index, state, files| {
                let view = &corpus.segments[index];
                let candidate = |id: usize| {
                    let all_stats = state.terms.iter().map(|found| found.of(id));
                    if needs_own_match
                        && !view.unindexed.contains(id)
                        && all_stats
                            .clone()
                            .all(|seen| seen.own_tier() == MatchTier::Folder)
                    {
                        return None;
                    }
                    let file = view.file(id);
                    let mut estimate = 0.0;
                    signals::terms(
                        weights.0.iter().copied().zip(all_stats.clone()),
                        &file,
                        &mut estimate,
                    );
                    let joined = plan.joined.map(|term| state.terms[term].of(id));
                    if let Some(joined) = joined.filter(|joined| joined.text.is_some()) {
                        // Closeness is unknown for separate words, but not for these.
                        let mut as_one = signals::CLOSENESS;
                        signals::joined(joined, &file, &mut as_one);
                        estimate = estimate.max(as_one);
                    }
                    signals::tier(tier, &mut estimate);
                    priors::for_terms(&file, plan, &mut estimate);
                    if plan.joined.is_some() {
                        estimate += HUGE_FILE_WEIGHT * priors::size(&file);
                    }
                    let spellings = all_stats.filter_map(|seen| Some(seen.text?.spelling));
                    Some(Candidate {
                        file: FileRef::new(index, id),
                        estimate,
                        repeats: 0,
                        usage: UsagePoints::default(),
                        spelling: spellings.fold(0, u8::wrapping_add),
                    })
                };
                files
                    .difference(&taken[index])
                    .filter_map(candidate)
                    .collect::<Vec<_>>()
            },
        );
        let mut candidates = Candidates {
            rest: by_view.concat(),
            ..Candidates::default()
        };
        match tier {
            MatchTier::Whole => candidates.weigh_usage(retriever, plan, corpus)?,
            MatchTier::Typo => candidates.vary_spellings(corpus),
            _ => {}
        }
        Ok(candidates)
    }

    pub fn len(&self) -> usize {
        self.sorted.len() + self.rest.len()
    }

    pub fn peek(&mut self, corpus: &Corpus) -> Option<Candidate> {
        if self.sorted.is_empty() {
            self.sort(corpus, FIRST_SORTED.max(4 * self.batch_size));
        }
        self.sorted.last().copied()
    }

    /// The best `count`, and as many again that are likely to be copies of those.
    pub fn take(&mut self, corpus: &Corpus, count: usize) -> Vec<Candidate> {
        let mut batch: Vec<Candidate> = Vec::new();
        while batch.len() < count && self.peek(corpus).is_some() {
            batch.extend(self.sorted.pop());
        }
        let likeness = |candidate: &Candidate| {
            let file = corpus.file(candidate.file);
            (file_name(file.path), file.words)
        };
        let originals: Vec<_> = batch.iter().take(FIRST_SORTED / 8).map(likeness).collect();
        let is_namesake = |candidate: &mut Candidate| {
            let (name, words) = likeness(candidate);
            originals
                .iter()
                .any(|&(known, length)| known == name && words.abs_diff(length) <= length / 4)
        };
        let nearest = self.sorted.len().saturating_sub(FIRST_SORTED)..;
        batch.extend(self.sorted.extract_if(nearest, is_namesake).take(count));
        batch
    }

    fn sort(&mut self, corpus: &Corpus, count: usize) {
        self.sorted = top_k::take_best(corpus, &mut self.rest, count);
        self.sorted.reverse();
        self.batch_size = count;
    }

    fn weigh_usage(
        &mut self,
        retriever: &Retriever,
        plan: &Plan,
        corpus: &Corpus,
    ) -> Result<(), Corruption> {
        let Some((term, name)) = plan.sole_name() else {
            return Ok(());
        };
        let definition = |at: FileRef| {
            let seen = retriever.states[at.segment as usize].terms[term]
                .of(at.file as usize)
                .text?;
            let defines = seen.occurrence >= OccurrenceKind::Defined(DefinitionKind::Variable);
            (defines && seen.quality.kind <= MatchKind::Reworded).then_some(seen.quality.points)
        };
        // Another name in another style is not the same name, however much it is used.
        let closest = self
            .rest
            .iter()
            .filter_map(|candidate| definition(candidate.file))
            .max();
        let is_rival = |candidate: &&mut Candidate| {
            definition(candidate.file).is_some_and(|points| Some(points + LAZY_CASE) >= closest)
        };
        let mut rivals: Vec<_> = self.rest.iter_mut().filter(is_rival).collect();
        if rivals.len() < 2 {
            return Ok(());
        }
        rivals.sort_unstable_by(|a, b| top_k::better_first(corpus, &**a, &**b));
        rivals.truncate(MAX_RIVALS);
        let mentioning: Vec<_> = retriever
            .states
            .iter()
            .map(|state| &state.terms[term].found)
            .collect();
        let usages = corpus.usages(
            rivals.iter().map(|candidate| candidate.file),
            Some((name, &mentioning)),
        )?;
        for (rival, points) in rivals.into_iter().zip(usage::points(&usages)) {
            rival.usage = points;
            rival.estimate += points.top_level;
        }
        Ok(())
    }

    fn vary_spellings(&mut self, corpus: &Corpus) {
        self.sort(corpus, VARIED);
        let mut seen = [0; 1 << u8::BITS];
        for candidate in self.sorted.iter_mut().rev() {
            let seen = &mut seen[usize::from(candidate.spelling)];
            candidate.repeat(*seen);
            *seen = signals::MAX_REPEATS.min(*seen + 1);
        }
        self.rest
            .iter_mut()
            .for_each(|candidate| candidate.repeat(signals::MAX_REPEATS));
        top_k::sort(corpus, &mut self.sorted);
        self.sorted.reverse();
    }
}

impl Candidate {
    fn repeat(&mut self, repeats: u8) {
        self.repeats = repeats;
        self.estimate += signals::REPEATED_SPELLING * f32::from(repeats);
    }
}

impl Scored for Candidate {
    fn score(&self) -> f32 {
        self.estimate
    }

    fn file(&self) -> FileRef {
        self.file
    }
}
