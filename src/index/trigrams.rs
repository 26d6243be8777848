//! For each trigram, the blocks of the vocabulary whose keys have it.
//!
//! A trigram's *row* is a bitmap of the blocks if that is no longer than their distances as varints
//! would be, and else those. Its length tells which.

use std::ops::Range;

use bstr::ByteSlice;
use fixedbitset::FixedBitSet;

use super::format::{Section, push_varint, take_varint};
use super::{Corruption, Segment};

const CLASS_BITS: u32 = 5;
const CLASSES: usize = 1 << CLASS_BITS;
const TRIGRAMS: usize = CLASSES.pow(3);

/// A small segment has fewer rows than there are trigrams, or their offsets would outweigh its words.
const ROWS_PER_BLOCK: usize = 4;

/// Swapping two neighbours spoils this many trigrams in a row, and no other edit spoils more.
const TRIGRAMS_PER_EDIT: usize = 4;

/// Further trigrams of a long key take longer to read than the blocks that they would rule out.
const MAX_TRIGRAMS_CONTAINED: usize = 6;
const MAX_CHARS_NEAR: usize = 18;

/// So many are read sooner than another row, which lies on a page of its own.
const FEW_BLOCKS: usize = 1;

/// Each letter has a class of its own. Digits share the other six, the commonest least.
const CLASS_OF: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            letter @ b'a'..=b'z' => letter - b'a',
            digit @ b'0'..=b'9' => {
                [26, 27, 28, 29, 30, 31, 29, 30, 31, 28][(digit - b'0') as usize]
            }
            other => other % CLASSES as u8,
        };
        byte += 1;
    }
    classes
};

/// The rows of a vocabulary, as its blocks come in.
pub struct TrigramBuilder {
    /// The rows of each block, end to end.
    entries: Vec<u16>,
    block_ends: Vec<u32>,
    /// For each row, one past its latest block.
    latest: Vec<u32>,
}

pub struct EncodedTrigrams {
    /// Where each row starts, and the last ends.
    pub offsets: Vec<u32>,
    pub rows: Vec<u8>,
}

impl TrigramBuilder {
    pub fn new(blocks: usize) -> TrigramBuilder {
        TrigramBuilder {
            entries: Vec::new(),
            block_ends: Vec::new(),
            latest: vec![0; row_count(blocks)],
        }
    }

    /// Adds a key to the current block. Its first `shared` bytes are those of the key before it there.
    #[inline]
    pub fn add(&mut self, key: &[u8], shared: usize) {
        let text = match *key {
            // So that every two neighbours are in some trigram.
            [first, second] => &[first, second, second],
            _ => &key[shared.saturating_sub(2)..],
        };
        let mark = self.block_ends.len() as u32 + 1;
        let rows = self.latest.len();
        let mut end = self.entries.len();
        self.entries.resize(end + text.len(), 0);
        // Whether a row is new to the block is a toss-up, so nothing branches on it.
        for &trigram in text.array_windows() {
            let row = row_of(classes(trigram), rows);
            self.entries[end] = row as u16;
            end += usize::from(std::mem::replace(&mut self.latest[row], mark) != mark);
        }
        self.entries.truncate(end);
    }

    pub fn end_block(&mut self) {
        self.block_ends.push(self.entries.len() as u32);
    }

    pub fn encode(self) -> EncodedTrigrams {
        let mut lists = vec![Vec::new(); self.latest.len()];
        let mut previous = self.latest;
        previous.fill(0);
        let mut start = 0;
        for (block, &end) in (0..).zip(&self.block_ends) {
            for &row in &self.entries[start..end as usize] {
                let step = block - std::mem::replace(&mut previous[usize::from(row)], block);
                push_varint(&mut lists[usize::from(row)], step as usize);
            }
            start = end as usize;
        }
        let bitmap_bytes = bitmap_bytes(self.block_ends.len());
        let mut offsets = vec![0];
        let mut rows = Vec::new();
        for list in lists {
            if list.len() < bitmap_bytes {
                rows.extend(list);
            } else {
                let start = rows.len();
                rows.resize(start + bitmap_bytes, 0);
                listed(&list).for_each(|block| rows[start + block / 8] |= 1 << (block % 8));
            }
            offsets.push(rows.len() as u32);
        }
        EncodedTrigrams { offsets, rows }
    }
}

impl Segment {
    /// The blocks that may have a key with all of these pieces.
    pub(super) fn blocks_with(&self, pieces: &[Vec<u8>]) -> Result<FixedBitSet, Corruption> {
        let trigrams = pieces.iter().flat_map(|piece| piece.array_windows());
        let rows = trigrams.map(|&trigram| self.row_bytes(classes(trigram)));
        let mut rows = rows.collect::<Result<Vec<_>, _>>()?;
        rows.sort_by_key(|row| row.len());
        let mut passing = self.all_blocks();
        for row in rows.iter().take(MAX_TRIGRAMS_CONTAINED) {
            let row = self.items(Section::Trigrams, row.clone())?;
            passing.intersect_with(&self.blocks_in(&[row])?);
            if passing.count_ones(..) <= FEW_BLOCKS {
                break;
            }
        }
        for piece in pieces.iter().filter(|_| rows.is_empty()) {
            if let [first, second] = piece[..] {
                passing.intersect_with(&self.blocks_with_pair(first, second)?);
            }
        }
        Ok(passing)
    }

    /// The blocks that may have a key within so many edits. Those `with_initial` hold the keys with the
    /// same first character.
    pub(super) fn blocks_near(
        &self,
        key: &[u8],
        edits: u32,
        with_initial: Range<usize>,
    ) -> Result<FixedBitSet, Corruption> {
        let chars: Vec<_> = key.chars().take(MAX_CHARS_NEAR).collect();
        let [first, _, third, fourth, ..] = chars[..] else {
            return Ok(self.all_blocks());
        };
        // An edit is to a character, so these trigrams are of characters, however many bytes each has.
        let blocks_of =
            |trigram: &[char; 3]| self.blocks_with(&[String::from_iter(trigram).into()]);
        let mut rows = chars
            .array_windows()
            .map(blocks_of)
            .collect::<Result<Vec<_>, _>>()?;
        let mut passing = self.blocks_with_most(&rows, edits);
        passing.remove_range(..with_initial.start);
        passing.remove_range(with_initial.end..);
        // Any other key has spent an edit on the first character, or on swapping it with the second.
        rows[1].union_with(&blocks_of(&[first, third, fourth])?);
        passing.union_with(&self.blocks_with_most(&rows[1..], edits.saturating_sub(1)));
        Ok(passing)
    }

    /// The blocks that lack none of a run of trigrams but those that so many edits could spoil.
    fn blocks_with_most(&self, rows: &[FixedBitSet], edits: u32) -> FixedBitSet {
        // For each count of trigrams, the blocks that account for them with the edits so far.
        let mut fewer: Vec<FixedBitSet> = Vec::new();
        for _ in 0..=edits {
            let mut these = vec![self.all_blocks()];
            for (done, row) in rows.iter().enumerate() {
                let mut next = these[done].clone();
                next.intersect_with(row);
                if let Some(by_an_edit) = fewer.get((done + 1).saturating_sub(TRIGRAMS_PER_EDIT)) {
                    next.union_with(by_an_edit);
                }
                these.push(next);
            }
            fewer = these;
        }
        fewer.swap_remove(rows.len())
    }

    fn blocks_with_pair(&self, first: u8, second: u8) -> Result<FixedBitSet, Corruption> {
        let [first, second, _] = classes([first, second, 0]);
        let around = |other| [[first, second, other], [other, first, second]];
        let rows = (0..CLASSES)
            .flat_map(around)
            .map(|classes| self.row(classes));
        self.blocks_in(&rows.collect::<Result<Vec<_>, _>>()?)
    }

    /// The blocks that are in any of these rows.
    fn blocks_in(&self, rows: &[&[u8]]) -> Result<FixedBitSet, Corruption> {
        let count = self.block_count();
        let mut blocks = FixedBitSet::with_capacity(count);
        for row in rows {
            if row.len() == bitmap_bytes(count) {
                let words = row
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&word| usize::from_le_bytes(word));
                blocks.union_with(&FixedBitSet::with_capacity_and_blocks(count, words));
                continue;
            }
            for block in listed(row) {
                if block >= count {
                    return Err(self.damage());
                }
                blocks.insert(block);
            }
        }
        Ok(blocks)
    }

    fn all_blocks(&self) -> FixedBitSet {
        let mut blocks = FixedBitSet::with_capacity(self.block_count());
        blocks.insert_range(..);
        blocks
    }

    fn row(&self, classes: [usize; 3]) -> Result<&[u8], Corruption> {
        self.items(Section::Trigrams, self.row_bytes(classes)?)
    }

    /// Where it lies among the rows.
    fn row_bytes(&self, classes: [usize; 3]) -> Result<Range<usize>, Corruption> {
        let row = row_of(classes, row_count(self.block_count()));
        let offsets: &[u32] = self.items(Section::TrigramOffsets, row..row + 2)?;
        Ok(offsets[0] as usize..offsets[1] as usize)
    }
}

#[inline]
fn classes(trigram: [u8; 3]) -> [usize; 3] {
    trigram.map(|byte| CLASS_OF[usize::from(byte)].into())
}

fn row_count(blocks: usize) -> usize {
    (ROWS_PER_BLOCK * blocks).next_power_of_two().min(TRIGRAMS)
}

/// With a row for each trigram, no two share one: the multiplier is odd.
#[inline]
fn row_of([first, second, third]: [usize; 3], rows: usize) -> usize {
    let number = (first << CLASS_BITS | second) << CLASS_BITS | third;
    number * 20_251 % TRIGRAMS * rows / TRIGRAMS
}

fn bitmap_bytes(blocks: usize) -> usize {
    blocks.next_multiple_of(u64::BITS as usize) / 8
}

fn listed(mut row: &[u8]) -> impl Iterator<Item = usize> {
    let mut block = 0;
    std::iter::from_fn(move || {
        block += take_varint(&mut row)?;
        Some(block)
    })
}
