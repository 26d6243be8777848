//! Candidates for a text that need not match in full: the files that are least likely to hold so
//! many of its words by chance.

use foldhash::HashMap;
use rayon::prelude::*;

use super::top_k::{Scored, take_best, take_best_unsorted};
use crate::corpus::{Corpus, File, FileRef, SegmentView};
use crate::index::{Corruption, MAX_LOOKUP_BYTES, OccurrenceKind, PathRole, Posting};
use crate::search::context::{Context, Interrupt};
use crate::syntax::DefinitionKind;
use crate::walk::FileFlags;

/// Some of the terms, one bit for each.
pub type TermSet = u64;

pub const MAX_TERMS: usize = TermSet::BITS as usize;

/// The length, in words, of a file that has the average chance of holding a word.
const USUAL_WORDS: f32 = 2000.0;

/// A name that more files answer to singles out none of them.
const MAX_NAMESAKES: usize = 200;

/// In the units of a word's surprise.
const NAMED: f32 = 4.0;
const TEST_OR_PROSE: f32 = -2.0;

pub struct Term<'a> {
    pub word: &'a [u8],
    /// Below 1 for a word that may well be a value.
    pub trust: f32,
}

pub struct RareTerms {
    /// For each segment and file, the terms in it.
    held: Vec<Vec<TermSet>>,
    /// For each term, the share of files that hold it, and its trust.
    odds: Vec<(f32, f32)>,
    /// The terms that are a file's name, its folder's, or a function's in it.
    naming: HashMap<FileRef, TermSet>,
}

/// Which files are candidates.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub terms: TermSet,
    /// How many of those a file must have.
    pub least_held: u32,
    /// The terms that may name a file.
    pub names: TermSet,
    pub count: usize,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub file: FileRef,
    pub held: TermSet,
    estimate: f32,
}

impl Scored for Candidate {
    fn score(&self) -> f32 {
        self.estimate
    }

    fn file(&self) -> FileRef {
        self.file
    }
}

impl RareTerms {
    /// Looks up at most [`MAX_TERMS`] words, where `counts` accepts their posting.
    pub fn look_up(
        &Context { corpus, cancel, .. }: &Context,
        terms: &[Term],
        counts: impl Fn(Posting) -> bool + Sync,
    ) -> Result<RareTerms, Interrupt> {
        let terms = &terms[..terms.len().min(MAX_TERMS)];
        let of_segment = |view: &SegmentView| {
            let mut held = vec![0; view.files.len()];
            let mut found = vec![(0, Vec::new()); terms.len()];
            for (bit, term) in terms
                .iter()
                .enumerate()
                .filter(|(_, term)| term.word.len() <= MAX_LOOKUP_BYTES)
            {
                let (files, named) = &mut found[bit];
                view.postings(term.word, cancel, |file, posting| {
                    if counts(posting) {
                        held[file] |= 1 << bit;
                        *files += 1;
                    }
                    if named.len() <= MAX_NAMESAKES && is_name(posting) {
                        named.push(file);
                    }
                })?;
            }
            Ok((held, found))
        };
        let views = corpus.segments.par_iter().with_max_len(1);
        let (held, found): (Vec<_>, Vec<_>) =
            views.map(of_segment).collect::<Result<_, Corruption>>()?;
        let mut odds = Vec::new();
        let mut naming = HashMap::default();
        for (bit, term) in terms.iter().enumerate() {
            let by_segment = found.iter().map(|of_terms| &of_terms[bit]);
            let named = (by_segment.clone().enumerate()).flat_map(|(segment, (_, named))| {
                named.iter().map(move |&file| FileRef::new(segment, file))
            });
            if named.clone().count() <= MAX_NAMESAKES {
                for file in named {
                    *naming.entry(file).or_default() |= 1 << bit;
                }
            }
            let files: usize = by_segment.map(|(files, _)| files).sum();
            let share = (files as f32 + 0.5) / (corpus.file_count as f32 + 1.0);
            odds.push((share, term.trust));
        }
        cancel.check()?;
        Ok(RareTerms { held, odds, naming })
    }

    /// The best files that `admits` accepts, best first, and then those of which the index knows nothing.
    pub fn candidates(
        &self,
        corpus: &Corpus,
        admits: impl Fn(&File) -> bool + Sync,
        wanted: Wanted,
    ) -> Vec<Candidate> {
        // A long file holds any word more easily. One row for each doubling of its length.
        let surprises: Vec<_> = (0..=u32::BITS)
            .map(|doublings| {
                let length = (doublings as f32).exp2() / USUAL_WORDS;
                let surprise = |&(share, trust): &(f32, f32)| {
                    -trust * (-(-share * length.max(0.25)).exp_m1()).ln()
                };
                self.odds.iter().map(surprise).collect::<Vec<_>>()
            })
            .collect();
        let of_segment = |(index, (view, held)): (usize, (&SegmentView, &Vec<TermSet>))| {
            let mut candidates = Vec::new();
            for (id, held) in held.iter().map(|held| held & wanted.terms).enumerate() {
                if held.count_ones() < wanted.least_held.max(1) {
                    continue;
                }
                let file = FileRef::new(index, id);
                let record = view.file(id);
                let row = &surprises[(u32::BITS - record.words.leading_zeros()) as usize];
                let is_lesser =
                    record.flags.has(FileFlags::TEST) || record.language.is_prose_or_data();
                let is_named = self.naming(file) & wanted.names != 0;
                let estimate = members(held).map(|term| row[term]).sum::<f32>()
                    + TEST_OR_PROSE * f32::from(is_lesser)
                    + NAMED * f32::from(is_named);
                candidates.extend(admits(&record).then_some(Candidate {
                    file,
                    held,
                    estimate,
                }));
            }
            take_best_unsorted(corpus, &mut candidates, wanted.count)
        };
        let segments = corpus.segments.par_iter().zip(&self.held).enumerate();
        let known = segments.with_max_len(1).flat_map_iter(of_segment).collect();
        let unindexed = corpus
            .segments
            .iter()
            .enumerate()
            .flat_map(|(index, view)| view.unindexed.ones().map(move |id| FileRef::new(index, id)));
        let unknown = unindexed
            .filter(|&file| {
                (self.held(file) & wanted.terms).count_ones() < wanted.least_held.max(1)
                    && admits(&corpus.file(file))
            })
            .map(|file| Candidate {
                file,
                held: wanted.terms,
                estimate: 0.0,
            })
            .collect();
        [known, unknown]
            .map(|mut all| take_best(corpus, &mut all, wanted.count))
            .concat()
    }

    /// For the best `count` files that have any of its terms.
    pub fn any(&self, count: usize) -> Wanted {
        Wanted {
            terms: self.all(),
            least_held: 1,
            names: self.all(),
            count,
        }
    }

    /// From 0 for a word in every file to about 10 for a word in one.
    pub fn rarity(&self, term: usize) -> f32 {
        -self.odds[term].0.ln()
    }

    pub fn weight(&self, set: TermSet) -> f32 {
        members(set).map(|term| self.rarity(term)).sum()
    }

    pub fn all(&self) -> TermSet {
        (0..self.odds.len()).fold(0, |set, term| set | 1 << term)
    }

    pub fn held(&self, at: FileRef) -> TermSet {
        self.held[at.segment as usize][at.file as usize]
    }

    pub fn naming(&self, at: FileRef) -> TermSet {
        self.naming.get(&at).copied().unwrap_or(0)
    }
}

/// Takes the next files to read off the front: at most `count`, while the `budget` of words lasts.
pub fn next_batch(
    corpus: &Corpus,
    candidates: &mut Vec<Candidate>,
    count: usize,
    budget: &mut u32,
) -> Vec<FileRef> {
    let mut batch = Vec::new();
    for Candidate { file, .. } in candidates.iter().take(count) {
        if *budget > 0 {
            *budget = budget.saturating_sub(corpus.file(*file).words.max(1));
            batch.push(*file);
        }
    }
    candidates.drain(..batch.len());
    batch
}

fn is_name(posting: Posting) -> bool {
    matches!(
        posting.path_role(),
        Some(PathRole::Stem | PathRole::OwnFolder)
    ) || posting.occurrence(|_| true) == Some(OccurrenceKind::Defined(DefinitionKind::Function))
}

fn members(mut set: TermSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
