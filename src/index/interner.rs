//! The distinct words of a builder, and the hash table that finds them.
//!
//! The table is far larger than a processor's cache, and waiting for it is most of a build. So
//! unlike a library's, it lets the slots of many words be fetched at once.

use std::hash::{BuildHasher, Hasher};
use std::hint::black_box;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use foldhash::fast::RandomState;
use memmap2::MmapMut;

use crate::system::advise_huge_pages;

/// How much of a word its slot holds. The byte after that is for its length.
const HEAD_BYTES: usize = size_of::<u128>() - 1;

/// For each length, the bits of that many bytes.
static HEAD_MASKS: [u128; HEAD_BYTES + 1] = {
    let mut masks = [0; HEAD_BYTES + 1];
    let mut length = 1;
    while length <= HEAD_BYTES {
        masks[length] = masks[length - 1] << 8 | 0xff;
        length += 1;
    }
    masks
};

const FIRST_SLOTS: usize = 1 << 10;

pub struct TermInterner {
    pub words: Words,
    /// A power of two of them, at most three quarters in use.
    slots: Slots,
    hasher: RandomState,
}

/// Words end to end, numbered in order of arrival.
#[derive(Default)]
pub struct Words {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

/// A word of 1 to 255 bytes, made ready to look up.
#[derive(Clone, Copy)]
pub struct HashedTerm<'a> {
    head: u128,
    hash: u32,
    word: &'a [u8],
}

/// With the word's first bytes at hand, most lookups touch nothing but the slot.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Slot {
    /// Zero in an empty slot.
    head: u128,
    hash: u32,
    start: u32,
    pub word: u32,
    /// One past the word's latest posting in the builder, not counting those of paths.
    pub posting_end: u32,
}

/// In huge pages where there are any, which spares a walk of the page tables for most lookups.
struct Slots(MmapMut);

impl Default for TermInterner {
    fn default() -> TermInterner {
        TermInterner::with_slots(FIRST_SLOTS)
    }
}

impl TermInterner {
    /// An empty one with as much room, which spares the next segment of a build from growing it.
    pub fn successor(&self) -> TermInterner {
        TermInterner::with_slots(self.slots.len())
    }

    fn with_slots(count: usize) -> TermInterner {
        TermInterner {
            words: Words::default(),
            slots: Slots::empty(count),
            hasher: RandomState::default(),
        }
    }

    /// The word made of the first `length` bytes of `rest`.
    #[inline(always)]
    pub fn prepare<'a>(&self, rest: &'a [u8], length: usize) -> HashedTerm<'a> {
        let word = &rest[..length];
        let head = head_of(rest, length);
        let mut state = self.hasher.build_hasher();
        if length > HEAD_BYTES {
            state.write(word)
        } else {
            state.write_u128(head)
        }
        let hash = state.finish() as u32;
        HashedTerm { head, hash, word }
    }

    /// Brings the words' slots into the cache. No load waits for another, so they overlap.
    #[inline]
    pub fn fetch<'a>(&self, words: impl Iterator<Item = HashedTerm<'a>>) {
        let hashes = words.map(|term| self.slots[self.home(term.hash)].hash);
        black_box(hashes.fold(0, |all, hash| all ^ hash));
    }

    #[inline(always)]
    pub fn find_or_add(&mut self, term: &HashedTerm) -> &mut Slot {
        let HashedTerm { head, hash, word } = *term;
        let mut at = self.home(hash);
        loop {
            let slot = &self.slots[at];
            let has_tail = || self.words.bytes[slot.start as usize..].starts_with(word);
            if slot.head == head && (word.len() <= HEAD_BYTES || slot.hash == hash && has_tail()) {
                return &mut self.slots[at];
            }
            if slot.head == 0 {
                return self.add(term);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    pub fn into_words(self) -> Words {
        self.words
    }

    fn add(&mut self, term: &HashedTerm) -> &mut Slot {
        if 4 * self.words.count() >= 3 * self.slots.len() {
            self.grow();
        }
        let slot = Slot {
            head: term.head,
            hash: term.hash,
            start: self.words.bytes.len() as u32,
            word: self.words.count() as u32,
            posting_end: 0,
        };
        self.words.bytes.extend_from_slice(term.word);
        self.words.ends.push(self.words.bytes.len() as u32);
        self.place(slot)
    }

    #[cold]
    fn grow(&mut self) {
        let larger = Slots::empty(2 * self.slots.len());
        for &slot in std::mem::replace(&mut self.slots, larger).iter() {
            if slot.head != 0 {
                self.place(slot);
            }
        }
    }

    #[inline]
    fn place(&mut self, slot: Slot) -> &mut Slot {
        let mut at = self.home(slot.hash);
        while self.slots[at].head != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.slots[at] = slot;
        &mut self.slots[at]
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        hash as usize & (self.slots.len() - 1)
    }
}

impl Slots {
    fn empty(count: usize) -> Slots {
        let mut memory = MmapMut::map_anon(count * size_of::<Slot>()).expect("out of memory");
        advise_huge_pages(&mut memory);
        Slots(memory)
    }
}

impl Deref for Slots {
    type Target = [Slot];

    #[inline(always)]
    fn deref(&self) -> &[Slot] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Slots {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Slot] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

impl Words {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn total_bytes(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    pub fn get(&self, word: u32) -> &[u8] {
        let start = word
            .checked_sub(1)
            .map_or(0, |before| self.ends[before as usize]);
        &self.bytes[start as usize..self.ends[word as usize] as usize]
    }
}

/// A word's first bytes, padded with zeros, and its length. Reading past it and masking avoids a
/// copy loop.
#[inline(always)]
fn head_of(rest: &[u8], length: usize) -> u128 {
    let bytes = rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; size_of::<u128>()];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    });
    u128::from_le_bytes(bytes) & HEAD_MASKS[length.min(HEAD_BYTES)]
        | (length as u128) << (8 * HEAD_BYTES)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn each_distinct_word_gets_one_number() {
        let mut interner = TermInterner::default();
        let mut numbers = HashMap::new();
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..20_000 {
            // Many are alike up to the end of what a slot holds.
            let text = format!("{}{} rest", "a".repeat(random.usize(..20)), random.u8(..));
            let word = text.strip_suffix(" rest").unwrap();
            let rest = if random.bool() { word } else { &text };
            let term = interner.prepare(rest.as_bytes(), word.len());
            let number = interner.find_or_add(&term).word;
            let next = numbers.len() as u32;
            assert_eq!(number, *numbers.entry(word.to_owned()).or_insert(next));
            assert_eq!(interner.words.get(number), word.as_bytes());
        }
        assert!(numbers.len() > 2 * FIRST_SLOTS);
    }
}
