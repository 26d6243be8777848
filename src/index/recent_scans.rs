//! The words that a segment's last few scans found. Typing mostly repeats a scan, for the words before
//! the last, or narrows one by a letter, and then only those words need be looked at again.

use std::collections::VecDeque;
use std::sync::Arc;

use memchr::memmem::Finder;
use parking_lot::Mutex;

use crate::text::{edits_between, fold_into};

const KEPT_SCANS: usize = 8;

/// A scan that finds words in more blocks has little to skip the next time.
const MAX_BLOCKS: usize = 2048;

#[derive(Default)]
pub struct RecentScans(Mutex<VecDeque<Arc<Sieve>>>);

pub enum KeyPattern {
    Containing(Box<Finder<'static>>),
    Near { key: Vec<u8>, edits: u32 },
}

/// Lets through the words whose keys fit a pattern, and remembers which those were.
pub struct Sieve {
    pattern: KeyPattern,
    /// Each block that has any, with a bit for each of its words.
    pub blocks: Vec<(usize, u32)>,
    key: Vec<u8>,
}

impl RecentScans {
    /// The narrowest earlier scan whose words include all that fit the pattern.
    pub fn covering(&self, pattern: &KeyPattern) -> Option<Arc<Sieve>> {
        let all = self.0.lock();
        let covering = all.iter().filter(|known| known.pattern.covers(pattern));
        covering.min_by_key(|known| known.blocks.len()).cloned()
    }

    /// The scan must have run to its end.
    pub fn keep(&self, sieve: Sieve) {
        if !sieve.has_overflowed() {
            let mut all = self.0.lock();
            all.retain(|known| {
                !(known.pattern.covers(&sieve.pattern) && sieve.pattern.covers(&known.pattern))
            });
            all.truncate(KEPT_SCANS - 1);
            all.push_front(Arc::new(sieve));
        }
    }
}

impl KeyPattern {
    pub fn containing(piece: &[u8]) -> KeyPattern {
        KeyPattern::Containing(Box::new(Finder::new(piece).into_owned()))
    }

    fn fits(&self, key: &[u8]) -> bool {
        match self {
            KeyPattern::Containing(piece) => piece.find(key).is_some(),
            KeyPattern::Near { key: near, edits } => edits_between(key, near, *edits).is_some(),
        }
    }

    /// Whether every key that fits the other fits this.
    fn covers(&self, other: &KeyPattern) -> bool {
        match (self, other) {
            (KeyPattern::Containing(_), KeyPattern::Containing(longer)) => {
                self.fits(longer.needle())
            }
            (
                KeyPattern::Near { key, edits },
                KeyPattern::Near {
                    key: other,
                    edits: fewer,
                },
            ) => key == other && edits >= fewer,
            _ => false,
        }
    }
}

impl Sieve {
    pub fn new(pattern: KeyPattern) -> Sieve {
        Sieve {
            pattern,
            blocks: Vec::new(),
            key: Vec::new(),
        }
    }

    /// Words must come in order. Once it has overflowed, all pass.
    pub fn passes(&mut self, word: &[u8], block: usize, position: usize) -> bool {
        if self.has_overflowed() {
            return true;
        }
        self.key.clear();
        fold_into(word, &mut self.key);
        if !self.pattern.fits(&self.key) {
            return false;
        }
        match self.blocks.last_mut() {
            Some((last, words)) if *last == block => *words |= 1 << position,
            _ => self.blocks.push((block, 1 << position)),
        }
        true
    }

    fn has_overflowed(&self) -> bool {
        self.blocks.len() > MAX_BLOCKS
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::index::encode::encode;
    use crate::index::segment_builder::SegmentBuilder;
    use crate::index::{Segment, TermQuery};
    use crate::syntax::{Document, Language};
    use crate::text::Cancel;

    #[test]
    fn a_scan_finds_the_same_words_whatever_was_scanned_or_cancelled_before() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut word = |length| -> String { (0..length).map(|_| random.char('a'..='d')).collect() };
        let words: BTreeSet<_> = (0..2000).map(|_| word(7)).collect();
        let text: String = words.iter().map(|word| format!("{word}\n")).collect();
        let mut builder = SegmentBuilder::default();
        builder.add_hunks(b"a", &Document::of_text(Language::PLAIN, text));
        let segment = Segment::of_bytes(&encode(builder, 1)).unwrap();
        let scan = |query: TermQuery, cancel: &Cancel| {
            let mut found = Vec::new();
            let outcome = segment.scan(query, cancel, &mut |word, _| {
                found.push(String::from_utf8(word.into()).unwrap());
                Ok(())
            });
            outcome.map(|()| found).unwrap()
        };
        let cancelled = Cancel::default();
        cancelled.cancel();
        for _ in 0..20 {
            let typed = word(7);
            for key in (2..=typed.len()).map(|end| &typed[..end]) {
                let pieces = [key.into()];
                let near = TermQuery::Near {
                    key: typed.as_bytes(),
                    edits: 1,
                };
                for query in [TermQuery::Containing(&pieces), near] {
                    let fits = |word: &&String| match query {
                        TermQuery::Near { .. } => strsim::osa_distance(word, &typed) <= 1,
                        _ => word.contains(key),
                    };
                    scan(query, &cancelled);
                    let expected: Vec<_> = words.iter().filter(fits).cloned().collect();
                    assert_eq!(scan(query, &Cancel::default()), expected, "{query:?}");
                }
            }
        }
    }
}
