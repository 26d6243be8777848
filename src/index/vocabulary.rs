//! Finding words in a segment. Prefixes, substrings, rewordings and near spellings are all
//! resolved here, in a small fraction of the text.

use std::ops::Range;

use super::format::{
    BLOCK_WORDS, BlockRecord, MAX_WORD_BYTES, Section, WordLengths, signature_rows, take_varint,
};
use super::{Damage, FileId, Mention, Segment};
use crate::text::{Cancel, Sketch, fold_into};

/// A way to narrow the vocabulary by key. It may let other words through, but leaves none out.
#[derive(Clone, Copy, Debug)]
pub enum Probe<'a> {
    Key(&'a [u8]),
    Prefix(&'a [u8]),
    /// Keys that hold each of these pieces.
    Containing(&'a [Vec<u8>]),
    /// Keys made of just these pieces.
    MadeOf(&'a [Vec<u8>]),
    Near {
        key: &'a [u8],
        edits: u32,
    },
}

/// The files that hold one word.
pub struct Postings<'a> {
    segment: &'a Segment,
    range: Range<usize>,
}

impl Postings<'_> {
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(FileId, Mention)) -> Result<(), Damage> {
        let mut bytes: &[u8] = self.segment.items(Section::Postings, self.range)?;
        let (mut file, files) = (0, self.segment.files().len());
        while !bytes.is_empty() {
            let (Some(step), Some(&mention)) = (take_varint(&mut bytes), bytes.split_off_first())
            else {
                return Err(self.segment.damage());
            };
            file += step;
            if file >= files {
                return Err(self.segment.damage());
            }
            visit(file, Mention(mention));
        }
        Ok(())
    }
}

type Visit<'a> = dyn FnMut(&[u8], Postings) -> Result<(), Damage> + 'a;

impl Segment {
    /// Calls `visit` with each word that passes the probe. Stops early if cancelled.
    pub fn scan(&self, probe: Probe, cancel: &Cancel, visit: &mut Visit) -> Result<(), Damage> {
        let mut scan = Scan {
            segment: self,
            cancel,
            visit,
            word: [0; 2 * MAX_WORD_BYTES + COPY_BYTES],
        };
        match probe {
            Probe::Key(key) => scan.sorted_range(key, |found| found == key),
            Probe::Prefix(prefix) => scan.sorted_range(prefix, |found| found.starts_with(prefix)),
            Probe::Containing(pieces) => {
                // Pieces may overlap, so each is tested alone.
                let longest = pieces
                    .iter()
                    .map(|piece| Sketch::of(piece))
                    .max_by_key(|sketch| sketch.length());
                let wanted =
                    Sketch::of(&pieces.concat()).with_length(longest.map_or(0, Sketch::length));
                scan.sketched(self.blocks_with(pieces)?, |sketch| {
                    sketch.may_contain(wanted)
                })
            }
            Probe::MadeOf(pieces) => {
                let wanted = Sketch::of(&pieces.concat());
                scan.sketched(self.blocks_with(pieces)?, |sketch| sketch == wanted)
            }
            Probe::Near { key, edits } => {
                let wanted = Sketch::of(key);
                let longest = Sketch::MAX_LENGTH.min(wanted.length() + edits);
                let lengths = (wanted.length().saturating_sub(edits)..=longest)
                    .fold(0, |all, length| all | 1 << length);
                let records: &[BlockRecord] = self.whole(Section::Blocks)?;
                let blocks =
                    (0..self.block_count()).filter(|&block| records[block].lengths & lengths != 0);
                scan.sketched(blocks, |sketch| sketch.may_be_near(wanted, edits))
            }
        }
    }

    fn block_count(&self) -> usize {
        self.count::<BlockRecord>(Section::Blocks).saturating_sub(1)
    }

    /// The blocks whose signatures have every trigram of every piece.
    fn blocks_with(
        &self,
        pieces: &[Vec<u8>],
    ) -> Result<impl Iterator<Item = usize> + use<>, Damage> {
        let blocks = self.block_count();
        let row_length = blocks.div_ceil(u64::BITS as usize);
        let mut passing = vec![u64::MAX; row_length];
        for row in pieces.iter().flat_map(|piece| signature_rows(piece)) {
            let bits: &[u64] = self.items(
                Section::Signatures,
                row * row_length..(row + 1) * row_length,
            )?;
            passing
                .iter_mut()
                .zip(bits)
                .for_each(|(passing, bits)| *passing &= bits);
        }
        let set = passing
            .into_iter()
            .enumerate()
            .flat_map(|(index, bits)| ones(bits).map(move |bit| index * u64::BITS as usize + bit));
        Ok(set.take_while(move |&block| block < blocks))
    }
}

/// Copying a fixed length needs no call, and covers nearly every word's own bytes.
const COPY_BYTES: usize = 32;

struct Scan<'a, 'v> {
    segment: &'a Segment,
    cancel: &'a Cancel,
    visit: &'a mut Visit<'v>,
    word: [u8; 2 * MAX_WORD_BYTES + COPY_BYTES],
}

impl Scan<'_, '_> {
    /// Visits the run of keys from `start` on that `belongs` accepts.
    fn sorted_range(
        &mut self,
        start: &[u8],
        belongs: impl Fn(&[u8]) -> bool,
    ) -> Result<(), Damage> {
        let first = self
            .blocks_starting_with(|key| key < start)?
            .saturating_sub(1);
        let end = self.blocks_starting_with(|key| key < start || belongs(key))?;
        for block in (first..end).take_while(|_| !self.cancel.is_cancelled()) {
            self.decode(block, u32::MAX)?;
        }
        Ok(())
    }

    /// How many blocks have a first key that `is_early` accepts.
    fn blocks_starting_with(&self, is_early: impl Fn(&[u8]) -> bool) -> Result<usize, Damage> {
        let (mut low, mut high) = (0, self.segment.block_count());
        let mut key = Vec::new();
        while low < high {
            let middle = low.midpoint(high);
            let (mut words, _) = block(self.segment, middle)?;
            let entry = take_entry(&mut words).ok_or_else(|| self.segment.damage())?;
            key.clear();
            fold_into(&entry.rest[..entry.own_bytes], &mut key);
            if is_early(&key) {
                low = middle + 1
            } else {
                high = middle
            }
        }
        Ok(low)
    }

    fn sketched(
        &mut self,
        blocks: impl Iterator<Item = usize>,
        passes: impl Fn(Sketch) -> bool,
    ) -> Result<(), Damage> {
        let words = self.segment.count::<Sketch>(Section::Sketches);
        for block in blocks.take_while(|_| !self.cancel.is_cancelled()) {
            let first = block * BLOCK_WORDS;
            let sketches: &[Sketch] = self
                .segment
                .items(Section::Sketches, first..words.min(first + BLOCK_WORDS))?;
            let wanted = passing(sketches, &passes);
            if wanted != 0 {
                self.decode(block, wanted)?;
            }
        }
        Ok(())
    }

    /// Visits the words of a block whose bits are set in `wanted`.
    fn decode(&mut self, index: usize, mut wanted: u32) -> Result<(), Damage> {
        let segment = self.segment;
        let (mut words, mut postings_start) = block(segment, index)?;
        while wanted != 0 && !words.is_empty() {
            let entry = take_entry(&mut words).ok_or_else(|| segment.damage())?;
            let target = &mut self.word[entry.shared_bytes..];
            match entry.rest.first_chunk::<COPY_BYTES>() {
                Some(bytes) if entry.own_bytes <= COPY_BYTES => {
                    target[..COPY_BYTES].copy_from_slice(bytes)
                }
                _ => target[..entry.own_bytes].copy_from_slice(&entry.rest[..entry.own_bytes]),
            }
            let range = postings_start..postings_start + entry.postings_bytes;
            postings_start = range.end;
            if wanted & 1 != 0 {
                let word = &self.word[..entry.shared_bytes + entry.own_bytes];
                (self.visit)(word, Postings { segment, range })?;
            }
            wanted >>= 1;
        }
        Ok(())
    }
}

/// One bit for each sketch of a block that passes.
#[inline]
fn passing(sketches: &[Sketch], passes: &impl Fn(Sketch) -> bool) -> u32 {
    let bits =
        |all: u32, (index, &sketch): (usize, &Sketch)| all | u32::from(passes(sketch)) << index;
    match <&[Sketch; BLOCK_WORDS]>::try_from(sketches) {
        // A known length lets the compiler test several at once.
        Ok(full) => full.iter().enumerate().fold(0, bits),
        Err(_) => sketches.iter().enumerate().fold(0, bits),
    }
}

/// A block's encoded words, and where their postings start.
#[inline]
fn block(segment: &Segment, index: usize) -> Result<(&[u8], usize), Damage> {
    let records: &[BlockRecord] = segment.items(Section::Blocks, index..index + 2)?;
    let words = records[0].words_start as usize..records[1].words_start as usize;
    Ok((
        segment.items(Section::Words, words)?,
        records[0].postings_start as usize,
    ))
}

struct Entry<'a> {
    shared_bytes: usize,
    own_bytes: usize,
    /// The word's own bytes, and whatever follows them in the block.
    rest: &'a [u8],
    postings_bytes: usize,
}

#[inline]
fn take_entry<'a>(words: &mut &'a [u8]) -> Option<Entry<'a>> {
    let (lengths, rest) = (WordLengths::take(words)?, *words);
    *words = rest.get(usize::from(lengths.own)..)?;
    Some(Entry {
        shared_bytes: lengths.shared.into(),
        own_bytes: lengths.own.into(),
        rest,
        postings_bytes: lengths.postings,
    })
}

fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
