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
