//! Chooses the files to read: those that are least likely to hold the pasted words by chance.

use foldhash::HashMap;

use super::Seeker;
use crate::index::{Damage, MAX_LOOKUP_BYTES, Mention, PathRole, Probe, Standing};
use crate::search::corpus::FileRef;
use crate::syntax::DefinitionKind;
use crate::text::key;
use crate::walk::Traits;

/// Some of the clues, one bit for each.
pub type ClueSet = u64;

pub const MAX_CLUES: usize = ClueSet::BITS as usize;

/// The length, in words, of a file that has the average chance of holding a word.
const USUAL_WORDS: f32 = 2000.0;

/// A name that more files answer to singles out none of them.
const MAX_NAMESAKES: usize = 200;

/// In the units of a word's surprise.
const NAMED: f32 = 4.0;
const TEST_OR_PROSE: f32 = -2.0;

pub struct Clue<'a> {
    pub word: &'a [u8],
    /// Below 1 for a word that may well be a value.
    pub trust: f32,
}

pub struct Clues {
    /// For each shelf and file, the clues in it.
    held: Vec<Vec<ClueSet>>,
    /// For each clue, the share of files that hold it, and its trust.
    odds: Vec<(f32, f32)>,
    /// The clues that are a file's name, its folder's, or a function's in it.
    naming: HashMap<(u32, u32), ClueSet>,
}

#[derive(Clone, Copy)]
pub struct Lead {
    pub file: FileRef,
    pub held: ClueSet,
    promise: f32,
}

impl Seeker<'_> {
    /// Calls `visit` with each mention of this very spelling.
    pub(super) fn mentions(
        &self,
        word: &[u8],
        mut visit: impl FnMut(FileRef, Mention),
    ) -> Result<(), Damage> {
        let key = key(word);
        for (shelf, own) in (0..).zip(&self.corpus.shelves) {
            let segment = &own.segment;
            segment.scan(Probe::Key(&key), self.cancel, &mut |found, postings| {
                if found != word {
                    return Ok(());
                }
                postings.for_each(|file, mention| {
                    if own.files.contains(file) {
                        let file = file as u32;
                        visit(FileRef { shelf, file }, mention);
                    }
                })
            })?;
        }
        Ok(())
    }

    /// Looks up at most [`MAX_CLUES`] words, where `counts` accepts their mention.
    pub(super) fn gather(
        &self,
        clues: &[Clue],
        counts: impl Fn(Mention) -> bool,
    ) -> Result<Clues, Damage> {
        let shelves = self.corpus.shelves.iter();
        let mut held = Vec::from_iter(shelves.map(|shelf| vec![0; shelf.files.len()]));
        let (mut odds, mut naming) = (Vec::new(), HashMap::default());
        for (bit, clue) in clues.iter().enumerate().take(MAX_CLUES) {
            let (mut files, mut named) = (0, Vec::new());
            if clue.word.len() <= MAX_LOOKUP_BYTES {
                self.mentions(clue.word, |at, mention| {
                    if counts(mention) {
                        held[at.shelf as usize][at.file as usize] |= 1 << bit;
                        files += 1;
                    }
                    if named.len() <= MAX_NAMESAKES && is_name(mention) {
                        named.push((at.shelf, at.file));
                    }
                })?;
            }
            if named.len() <= MAX_NAMESAKES {
                for file in named {
                    *naming.entry(file).or_default() |= 1 << bit;
                }
            }
            let share = (files as f32 + 0.5) / (self.corpus.file_count as f32 + 1.0);
            odds.push((share, clue.trust));
        }
        Ok(Clues { held, odds, naming })
    }

    /// The `count` most promising files for the `wanted` clues, best first, and then those of which
    /// the index knows nothing. `names` are the clues that may name a file.
    pub(super) fn leads(
        &self,
        clues: &Clues,
        wanted: ClueSet,
        names: ClueSet,
        count: usize,
    ) -> Vec<Lead> {
        // A long file holds any word more easily. One row for each doubling of its length.
        let surprises = Vec::from_iter((0..=u32::BITS).map(|doublings| {
            let length = (doublings as f32).exp2() / USUAL_WORDS;
            let surprise = |&(share, trust): &(f32, f32)| {
                -trust * (-(-share * length.max(0.25)).exp_m1()).ln()
            };
            Vec::from_iter(clues.odds.iter().map(surprise))
        }));
        let (mut leads, mut unknown) = (Vec::new(), Vec::new());
        for (shelf, (own, held)) in (0..).zip(self.corpus.shelves.iter().zip(&clues.held)) {
            let records = own.segment.files();
            let lead = |file: usize, held, promise| Lead {
                file: FileRef {
                    shelf,
                    file: file as u32,
                },
                held,
                promise,
            };
            for (file, held) in held.iter().map(|held| held & wanted).enumerate() {
                if held != 0 {
                    let record = &records[file];
                    let row = &surprises[(u32::BITS - record.words.leading_zeros()) as usize];
                    let mut promise = members(held).map(|clue| row[clue]).sum();
                    if record.traits.has(Traits::TEST) || record.language().is_prose_or_data() {
                        promise += TEST_OR_PROSE;
                    }
                    let lead = lead(file, held, promise);
                    let is_named = clues.naming(lead.file) & names != 0;
                    let promise = promise + NAMED * f32::from(is_named);
                    leads.push(Lead { promise, ..lead });
                }
            }
            let unindexed = own
                .unindexed
                .ones()
                .filter(|&file| held[file] & wanted == 0);
            unknown.extend(unindexed.map(|file| lead(file, wanted, 0.0)));
        }
        let order = |a: &Lead, b: &Lead| {
            let by_promise = b.promise.total_cmp(&a.promise);
            by_promise.then_with(|| self.corpus.order(a.file, b.file))
        };
        let best = |mut leads: Vec<Lead>| {
            leads.retain(|lead| self.admits(lead.file));
            if leads.len() > count {
                leads.select_nth_unstable_by(count, order);
                leads.truncate(count);
            }
            leads.sort_unstable_by(order);
            leads
        };
        [best(leads), best(unknown)].concat()
    }

    /// Takes the next files to read off the front: at most `count`, while the `budget` of words lasts.
    pub(super) fn next_batch(
        &self,
        leads: &mut Vec<Lead>,
        count: usize,
        budget: &mut u32,
    ) -> Vec<FileRef> {
        let affordable = leads.iter().take(count).take_while(|lead| {
            let has_some_left = *budget > 0;
            *budget = budget.saturating_sub(self.corpus.file(lead.file).words.max(1));
            has_some_left && !self.cancel.is_cancelled()
        });
        let length = affordable.count();
        leads.drain(..length).map(|lead| lead.file).collect()
    }
}

impl Clues {
    /// From 0 for a word in every file to about 10 for a word in one.
    pub fn rarity(&self, clue: usize) -> f32 {
        -self.odds[clue].0.ln()
    }

    pub fn weight(&self, set: ClueSet) -> f32 {
        members(set).map(|clue| self.rarity(clue)).sum()
    }

    pub fn all(&self) -> ClueSet {
        (0..self.odds.len()).fold(0, |set, clue| set | 1 << clue)
    }

    pub fn held(&self, at: FileRef) -> ClueSet {
        self.held[at.shelf as usize][at.file as usize]
    }

    pub fn naming(&self, at: FileRef) -> ClueSet {
        self.naming.get(&(at.shelf, at.file)).copied().unwrap_or(0)
    }
}

fn is_name(mention: Mention) -> bool {
    matches!(
        mention.path_role(),
        Some(PathRole::Stem | PathRole::OwnFolder)
    ) || mention.standing(|_| true) == Some(Standing::Defined(DefinitionKind::Function))
}

fn members(mut set: ClueSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
