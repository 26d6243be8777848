//! The files most likely to answer a question, from their postings and paths.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::stems::StemPostings;
use crate::corpus::{Corpus, FileRef, SegmentView, Usage};
use crate::index::Corruption;
use crate::search::hit::Signal;
use crate::search::plan::{PRESENT, Plan};
use crate::search::score::priors;
use crate::search::score::question::{FileScorer, StemStats};
use crate::text::key;

/// So many files have their paths weighed, and are read if the user goes on that far.
const LENGTH: usize = 400;

/// A larger file is data, or generated. It is left to the query language.
const MAX_FILE_WORDS: u32 = 200_000;

pub struct Shortlist<'a> {
    pub corpus: &'a Corpus,
    pub plan: &'a Plan,
    pub scorer: FileScorer<'a>,
    /// One for each of the scorer's terms.
    pub postings: &'a [Arc<StemPostings>],
}

pub struct Shortlisted {
    pub file: FileRef,
    pub signals: Vec<Signal>,
    /// For each term, whether the file or its path has it.
    pub holds: Vec<bool>,
}

impl Shortlist<'_> {
    /// Best first, out of the `allowed` files of each segment. Also how many have any of the words.
    pub fn choose(
        &self,
        allowed: Option<&[FixedBitSet]>,
    ) -> Result<(Vec<Shortlisted>, usize), Corruption> {
        let views = self.corpus.segments.par_iter().enumerate();
        let estimates = views.flat_map_iter(|(index, view)| {
            self.estimates(
                index,
                view,
                allowed.map_or(&view.files, |allowed| &allowed[index]),
            )
        });
        let mut all: Vec<_> = estimates.collect();
        let better = |a: (f32, FileRef), b: (f32, FileRef)| {
            b.0.total_cmp(&a.0)
                .then_with(|| self.corpus.order(a.1, b.1))
        };
        let count = all.len();
        if count > LENGTH {
            all.select_nth_unstable_by(LENGTH, |a, b| better(*a, *b));
            all.truncate(LENGTH);
        }
        let usages = self.corpus.usages(all.iter().map(|it| it.1), None)?;
        let weigh = |(&(_, file), usage): (_, Usage)| self.weigh(file, usage.importers);
        let mut files: Vec<_> = all.par_iter().zip(usages).map(weigh).collect();
        // A synonym alone is too little to go by.
        files.retain(|file| file.holds.contains(&true));
        let score = |it: &Shortlisted| (it.signals.iter().map(|it| it.points).sum(), it.file);
        files.sort_by(|a, b| better(score(a), score(b)));
        let count = if count > LENGTH { count } else { files.len() };
        Ok((files, count))
    }

    fn estimates(
        &self,
        index: usize,
        view: &SegmentView,
        allowed: &FixedBitSet,
    ) -> Vec<(f32, FileRef)> {
        let (mut sums, records) = (vec![0.0; view.files.len()], view.segment.files());
        for (term, postings) in self.scorer.terms.iter().zip(self.postings) {
            for (file, stats) in &postings.files[index] {
                sums[*file as usize] +=
                    self.scorer
                        .estimate(term, stats, records[*file as usize].words);
            }
        }
        let is_wanted = |&file: &usize| sums[file] > 0.0 && records[file].words <= MAX_FILE_WORDS;
        let estimate = |file| {
            let mut estimate = sums[file];
            priors::for_question(&view.file(file), self.plan, &mut estimate);
            (estimate, FileRef::new(index, file))
        };
        allowed.ones().filter(is_wanted).map(estimate).collect()
    }

    fn weigh(&self, at: FileRef, importers: usize) -> Shortlisted {
        let stats_of = |postings: &Arc<StemPostings>| {
            let files = &postings.files[at.segment as usize];
            let found = files.binary_search_by_key(&at.file, |(file, _)| *file);
            found.map_or(StemStats::default(), |found| files[found].1)
        };
        let (file, stats) = (
            self.corpus.file(at),
            Vec::from_iter(self.postings.iter().map(stats_of)),
        );
        let mut signals = Vec::new();
        self.scorer.weigh(&file, &stats, importers, &mut signals);
        priors::for_question(&file, self.plan, &mut signals);
        let holds = stats.iter().zip(self.postings).map(|(stats, postings)| {
            let in_path = || {
                postings
                    .matcher
                    .find(file.path, &key(file.path))
                    .is_some_and(|(strength, _)| strength >= PRESENT)
            };
            stats.is_present || (stats.in_path > 0.0 && in_path())
        });
        Shortlisted {
            file: at,
            signals,
            holds: holds.collect(),
        }
    }
}
