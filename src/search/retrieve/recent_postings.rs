//! The looser lookups of the latest few words. While a word is typed, those before it stay the same.

use std::num::NonZeroUsize;
use std::sync::{Arc, OnceLock};

use lru::LruCache;
use parking_lot::Mutex;

use super::term_postings::TermPostings;
use crate::corpus::Corpus;
use crate::search::plan::{MatchTier, Plan, TermId};

/// A longer query is a question. Each word may take some twenty bytes for each file.
const WORDS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

/// What one segment says of one word, up to each tier.
pub type ByTier = [OnceLock<TermPostings>; MatchTier::ALL.len()];

/// It is kept by its corpus, and so goes when a file changes.
struct RecentPostings(Mutex<LruCache<Vec<u8>, Arc<[ByTier]>>>);

impl Default for RecentPostings {
    fn default() -> RecentPostings {
        RecentPostings(Mutex::new(LruCache::new(WORDS)))
    }
}

/// For each segment, if the term is one whose lookups are kept.
pub fn of_term(plan: &Plan, term: TermId, corpus: &Corpus) -> Option<Arc<[ByTier]>> {
    let word = plan.plain_word(term).filter(|_| term < WORDS.get())?;
    let mut recent = corpus.memo::<RecentPostings>()?.0.lock();
    let blank = || corpus.segments.iter().map(|_| ByTier::default()).collect();
    Some(recent.get_or_insert(word.into(), blank).clone())
}
