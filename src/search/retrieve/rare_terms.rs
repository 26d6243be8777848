//! Candidates for a text that need not match in full: the files that are least likely to hold so
//! many of its words by chance.

use foldhash::HashMap;

use crate::corpus::{Corpus, File, FileRef};
use crate::index::{MAX_LOOKUP_BYTES, OccurrenceKind, PathRole, Posting};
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

#[derive(Clone, Copy)]
pub struct Candidate {
    pub file: FileRef,
    pub held: TermSet,
    estimate: f32,
}

impl RareTerms {
    /// Looks up at most [`MAX_TERMS`] words, where `counts` accepts their posting.
    pub fn look_up(
        &Context { corpus, cancel, .. }: &Context,
        terms: &[Term],
        counts: impl Fn(Posting) -> bool,
    ) -> Result<RareTerms, Interrupt> {
        let mut held: Vec<_> = corpus
            .segments
            .iter()
            .map(|view| vec![0; view.files.len()])
            .collect();
        let mut odds = Vec::new();
        let mut naming = HashMap::default();
        for (bit, term) in terms.iter().enumerate().take(MAX_TERMS) {
            let mut files = 0;
            let mut named = Vec::new();
            if term.word.len() <= MAX_LOOKUP_BYTES {
                corpus.postings(term.word, cancel, |at, posting| {
                    if counts(posting) {
                        held[at.segment as usize][at.file as usize] |= 1 << bit;
                        files += 1;
                    }
                    if named.len() <= MAX_NAMESAKES && is_name(posting) {
                        named.push(at);
                    }
                })?;
            }
            if named.len() <= MAX_NAMESAKES {
                for file in named {
                    *naming.entry(file).or_default() |= 1 << bit;
                }
            }
            let share = (files as f32 + 0.5) / (corpus.file_count as f32 + 1.0);
            odds.push((share, term.trust));
        }
        cancel.check()?;
        Ok(RareTerms { held, odds, naming })
    }

    /// The `count` best files for the `wanted` terms that `admits` accepts, best first, and then
    /// those of which the index knows nothing. `names` are the terms that may name a file.
    pub fn candidates(
        &self,
        corpus: &Corpus,
        admits: impl Fn(&File) -> bool,
        wanted: TermSet,
        names: TermSet,
        count: usize,
    ) -> Vec<Candidate> {
        // A long file holds any word more easily. One row for each doubling of its length.
        let surprises: Vec<_> = (0..=u32::BITS)
            .map(|doublings| {
                let length = (doublings as f32).exp2() / USUAL_WORDS;
                let surprise = |&(share, trust): &(f32, f32)| {
                    -trust * (-(-share * length.max(0.25)).exp_m1()).ln()
                };
                Vec::from_iter(self.odds.iter().map(surprise))
            })
            .collect();
        let mut candidates = Vec::new();
        let mut unknown = Vec::new();
        for (index, (own, held)) in corpus.segments.iter().zip(&self.held).enumerate() {
            let candidate = |file: usize, held, estimate| Candidate {
                file: FileRef::new(index, file),
                held,
                estimate,
            };
            for (file, held) in held.iter().map(|held| held & wanted).enumerate() {
                if held != 0 {
                    let record = own.file(file);
                    let row = &surprises[(u32::BITS - record.words.leading_zeros()) as usize];
                    let mut estimate = members(held).map(|term| row[term]).sum();
                    if record.flags.has(FileFlags::TEST) || record.language.is_prose_or_data() {
                        estimate += TEST_OR_PROSE;
                    }
                    let candidate = candidate(file, held, estimate);
                    let is_named = self.naming(candidate.file) & names != 0;
                    let estimate = estimate + NAMED * f32::from(is_named);
                    candidates.push(Candidate {
                        estimate,
                        ..candidate
                    });
                }
            }
            let unindexed = own
                .unindexed
                .ones()
                .filter(|&file| held[file] & wanted == 0);
            unknown.extend(unindexed.map(|file| candidate(file, wanted, 0.0)));
        }
        let order = |a: &Candidate, b: &Candidate| {
            let by_estimate = b.estimate.total_cmp(&a.estimate);
            by_estimate.then_with(|| corpus.order(a.file, b.file))
        };
        let best = |mut candidates: Vec<Candidate>| {
            candidates.retain(|candidate| admits(&corpus.file(candidate.file)));
            if candidates.len() > count {
                candidates.select_nth_unstable_by(count, order);
                candidates.truncate(count);
            }
            candidates.sort_unstable_by(order);
            candidates
        };
        [best(candidates), best(unknown)].concat()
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
