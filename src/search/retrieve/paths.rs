//! Ranks files by how well their paths fit some half-remembered words.

use rayon::prelude::*;

use super::top_k::take_best;
use crate::corpus::{Corpus, File, FileRef, Origin};
use crate::index::FileId;
use crate::query::Query;
use crate::search::plan::{Alignment, PathMatcher, Plan, Slips};
use crate::search::score::priors;
use crate::text::{Cancel, Cancelled};

/// About a millisecond's work.
const FILES_AT_A_TIME: usize = 4096;

/// A test or a vendored file only loses to one that fits about as well.
const PRIORS_WEIGHT: f32 = 0.1;

/// Settles ties for the shorter path.
const PER_BYTE: f32 = -0.02;

/// A segment, and some of its files.
type Batch = (usize, Vec<FileId>);

pub struct PathSearch<'a> {
    pub corpus: &'a Corpus,
    pub words: &'a [String],
    pub matches_case: bool,
    pub min_closeness: f32,
    pub accepts: &'a (dyn Fn(&File) -> bool + Sync),
}

pub struct RankedPath {
    pub file: FileRef,
    pub score: f32,
    pub alignment: Alignment,
}

impl PathSearch<'_> {
    /// The best `limit`, best first, and how many match in all.
    pub fn best(
        &self,
        limit: usize,
        cancel: &Cancel,
    ) -> Result<(Vec<RankedPath>, usize), Cancelled> {
        let mut slips = Slips::InName;
        let candidates = self.candidates(cancel)?;
        let mut all = self.scores(&candidates, slips, cancel)?;
        if all.is_empty() {
            slips = Slips::InPath;
            all = self.scores(&candidates, slips, cancel)?;
        }
        let count = all.len();
        let best = take_best(self.corpus, &mut all, limit);
        let mut matchers: Vec<_> = self.corpus.origins.iter().map(|_| None).collect();
        let ranked = best.into_iter().filter_map(|(score, file)| {
            let view = &self.corpus.segments[file.segment as usize];
            let matcher =
                matchers[view.root].get_or_insert_with(|| self.matcher(&view.origin).with_spans());
            let alignment = matcher.align(self.corpus.file(file).path, slips)?;
            Some(RankedPath {
                file,
                score,
                alignment,
            })
        });
        Ok((ranked.collect(), count))
    }

    /// The files whose paths have enough of the letters.
    fn candidates(&self, cancel: &Cancel) -> Result<Vec<Batch>, Cancelled> {
        let views = self.corpus.segments.iter().enumerate();
        let batches = views.flat_map(|(index, view)| {
            let starts = (0..view.files.len()).step_by(FILES_AT_A_TIME);
            starts.map(move |start| (index, start..view.files.len().min(start + FILES_AT_A_TIME)))
        });
        let batches: Vec<_> = batches.collect();
        let sifted = batches.into_par_iter().map(|(index, files)| {
            cancel.check()?;
            let view = &self.corpus.segments[index];
            let mut matcher = self.matcher(&view.origin);
            let files = files.filter(|&id| view.files[id] && matcher.may_align(view.file(id).path));
            Ok((index, files.collect()))
        });
        sifted.collect()
    }

    fn scores(
        &self,
        candidates: &[Batch],
        slips: Slips,
        cancel: &Cancel,
    ) -> Result<Vec<(f32, FileRef)>, Cancelled> {
        let no_terms = Plan::new(&Query::default(), None, None);
        let batches = candidates
            .par_iter()
            .filter(|(_, files)| !files.is_empty() && !cancel.is_cancelled());
        let scores = batches.flat_map_iter(|&(index, ref files)| {
            let view = &self.corpus.segments[index];
            let no_terms = &no_terms;
            let mut matcher = self.matcher(&view.origin);
            files.iter().filter_map(move |&id| {
                let file = view.file(id);
                let alignment = matcher.align(file.path, slips)?;
                (self.accepts)(&file).then(|| {
                    let mut prior = 0.0;
                    priors::for_terms(&file, no_terms, &mut prior);
                    let length = PER_BYTE * file.path.len() as f32;
                    (
                        alignment.score() + PRIORS_WEIGHT * prior + length,
                        FileRef::new(index, id),
                    )
                })
            })
        });
        let scores = scores.collect();
        cancel.check().map(|()| scores)
    }

    /// A word may start with the root, as the paths that are shown do.
    fn matcher(&self, origin: &Origin) -> PathMatcher {
        let words = self.words.iter().map(|word| origin.without_prefix(word));
        PathMatcher::new(words, self.matches_case, self.min_closeness)
    }
}
