//! The second field of a segment: stems, with postings that name passages.
//!
//! A stem's postings start with their count (varint). Each full block of them is a byte with
//! the widths of its passages' distances and of its [`StemPosting`]s, and both bit-packed. Each of
//! the rest is a distance (varint) and a posting (u8).

use std::ops::{Range, RangeInclusive};

use bitpacking::{BitPacker, BitPacker1x};
use bytemuck::{Pod, Zeroable};

use super::format::{Section, push_varint, take_varint};
use super::pages::partition_point;
use super::{Corruption, PassageId, Segment};

/// Passages come in clusters, and one long distance widens a whole block. So blocks are short.
const BLOCK: usize = BitPacker1x::BLOCK_LEN;

/// The counts that two bits stand for.
const COUNTS: [u8; 4] = [1, 2, 4, 9];

/// Where a stem stands in a passage, and in the lowest two bits about how often. For a file's path,
/// `NAME` is the file's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StemPosting(pub u8);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct StemRecord {
    pub text_end: u32,
    pub postings_end: u32,
}

/// One stem of a segment.
#[derive(Clone)]
pub struct Stem<'a> {
    pub text: &'a [u8],
    segment: &'a Segment,
    postings: Range<usize>,
}

impl StemPosting {
    pub const BITS: u32 = 6;

    /// A comment or a string within the passage.
    pub const TEXT: u8 = 1 << 2;
    /// Its comment, its first line or its docstring.
    pub const HEADING: u8 = 1 << 3;
    pub const NAME: u8 = 1 << 4;
    /// The name of the type around it.
    pub const OWNER: u8 = 1 << 5;

    pub(super) fn new(places: u8, count: u32) -> StemPosting {
        let bucket = match count {
            ..=1 => 0,
            2 => 1,
            3..=5 => 2,
            _ => 3,
        };
        StemPosting(places | bucket)
    }

    pub fn is_in(self, place: u8) -> bool {
        self.0 & place != 0
    }

    pub fn count(self) -> u8 {
        COUNTS[usize::from(self.0 & 0b11)]
    }
}

/// Each posting is a passage above the bits of a [`StemPosting`], in order.
pub(super) fn push_postings(bytes: &mut Vec<u8>, postings: &[u32]) {
    let packer = BitPacker1x::new();
    let low_bits = |posting: u32| posting & ((1 << StemPosting::BITS) - 1);
    push_varint(bytes, postings.len());
    let (blocks, rest) = postings.as_chunks::<BLOCK>();
    let mut previous = 0;
    let mut packed = [0; BLOCK * size_of::<u32>()];
    for block in blocks {
        let passages = block.map(|posting| posting >> StemPosting::BITS);
        let places = block.map(low_bits);
        let widths = [
            packer.num_bits_sorted(previous, &passages),
            packer.num_bits(&places),
        ];
        bytes.push(widths[0] << 3 | widths[1]);
        let length = packer.compress_sorted(previous, &passages, &mut packed, widths[0]);
        bytes.extend(&packed[..length]);
        let length = packer.compress(&places, &mut packed, widths[1]);
        bytes.extend(&packed[..length]);
        previous = passages[BLOCK - 1];
    }
    for &posting in rest {
        let passage = posting >> StemPosting::BITS;
        push_varint(bytes, (passage - previous) as usize);
        bytes.push(low_bits(posting) as u8);
        previous = passage;
    }
}

impl Segment {
    pub fn stem(&self, text: &[u8]) -> Result<Option<Stem<'_>>, Corruption> {
        let first = self.stems_from(text)?.next().transpose()?;
        Ok(first.filter(|stem| stem.text == text))
    }

    /// In order, from the first that is not before `start`.
    pub fn stems_from(
        &self,
        start: &[u8],
    ) -> Result<impl Iterator<Item = Result<Stem<'_>, Corruption>> + use<'_>, Corruption> {
        let count = self.count::<StemRecord>(Section::Stems).saturating_sub(1);
        let first = partition_point(0..count, |index| Ok(self.stem_at(index)?.text < start))?;
        Ok((first..count).map(|index| self.stem_at(index)))
    }

    fn stem_at(&self, index: usize) -> Result<Stem<'_>, Corruption> {
        let records: &[StemRecord] = self.items(Section::Stems, index..index + 2)?;
        let text = records[0].text_end as usize..records[1].text_end as usize;
        Ok(Stem {
            text: self.items(Section::StemText, text)?,
            segment: self,
            postings: records[0].postings_end as usize..records[1].postings_end as usize,
        })
    }
}

impl Stem<'_> {
    /// About how many passages have it, without reading them.
    pub fn approximate_len(&self) -> usize {
        self.postings.len() * 2 / 3
    }

    /// In order of passage. Blocks whose range of passages is not wanted are passed over.
    #[inline]
    pub fn for_each(
        &self,
        is_wanted: impl FnMut(RangeInclusive<PassageId>) -> bool,
        visit: impl FnMut(PassageId, StemPosting),
    ) -> Result<(), Corruption> {
        let segment = self.segment;
        let bytes = segment.items(Section::StemPostings, self.postings.clone())?;
        let passages = segment.passage_count() as PassageId;
        decode(bytes, passages, is_wanted, visit).ok_or_else(|| segment.damage())
    }
}

/// `None` if the bytes are cut short, or name a passage from `end` on.
#[inline]
fn decode(
    mut bytes: &[u8],
    end: PassageId,
    mut is_wanted: impl FnMut(RangeInclusive<PassageId>) -> bool,
    mut visit: impl FnMut(PassageId, StemPosting),
) -> Option<()> {
    let packer = BitPacker1x::new();
    let count = take_varint(&mut bytes)?;
    let mut previous = 0;
    let mut passages = [0; BLOCK];
    let mut places = [0; BLOCK];
    for _ in 0..count / BLOCK {
        let widths = bytes.split_off_first()?;
        let passage_bits = widths >> 3;
        let place_bits = (widths & 7).min(StemPosting::BITS as u8);
        let packed = bytes.split_off(..BitPacker1x::compressed_block_size(passage_bits))?;
        packer.decompress_sorted(previous, packed, &mut passages, passage_bits);
        let packed = bytes.split_off(..BitPacker1x::compressed_block_size(place_bits))?;
        previous = passages[BLOCK - 1];
        if !is_wanted(passages[0]..=previous) {
            continue;
        }
        packer.decompress(packed, &mut places, place_bits);
        for (&passage, &place) in passages.iter().zip(&places) {
            (passage < end).then(|| visit(passage, StemPosting(place as u8)))?;
        }
    }
    for _ in 0..count % BLOCK {
        previous = previous.checked_add(take_varint(&mut bytes)? as u32)?;
        let posting = StemPosting(bytes.split_off_first()? % (1 << StemPosting::BITS));
        (previous < end).then(|| visit(previous, posting))?;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn postings_come_back_as_they_were_written() {
        let mut random = fastrand::Rng::with_seed(2);
        for count in [0, 1, BLOCK - 1, BLOCK, 3 * BLOCK + 5] {
            let mut passage = 0;
            let next = |_| {
                passage += random.u32(1..500);
                passage << StemPosting::BITS | random.u32(..1 << StemPosting::BITS)
            };
            let written: Vec<u32> = (0..count).map(next).collect();
            let mut bytes = Vec::new();
            push_postings(&mut bytes, &written);
            let mut read = Vec::new();
            let keep = |passage, posting: StemPosting| {
                read.push(passage << StemPosting::BITS | u32::from(posting.0))
            };
            assert!(decode(&bytes, passage + 1, |_| true, keep).is_some());
            assert_eq!(read, written);
            let is_sound = |bytes, end| decode(bytes, end, |_| true, |_, _| {}).is_some();
            assert!(!is_sound(&bytes[..bytes.len() - 1], passage + 1));
            assert_eq!(is_sound(&bytes, passage), count == 0);
        }
    }
}
