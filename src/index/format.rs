//! The bytes of a segment. Numbers are in the machine's own order: a cache never travels, and
//! one that did would fail the version check.
//!
//! ```text
//! header      Header
//! files       a FileRecord for each file, in order of path
//! paths       the files' paths, end to end
//! stats       a FileStat for each file
//! blocks      a BlockRecord for each run of BLOCK_WORDS words, and one to close the last
//! words       in order of key: WordLengths, then the bytes that the word before does not
//!             share; a block starts with a whole word
//! postings    for each word and file: the distance from the file before, above two bits (varint).
//!             Those choose a common Posting, or else say that one follows (u8).
//! common postings  the segment's COMMON_POSTINGS commonest
//! sketches    a Sketch for each word that `has_sketch`, then BLOCK_WORDS of zeros to read on into
//! trigram offsets  where each row starts (u32), and one to close the last
//! trigrams    for each trigram a row, the blocks whose keys have it: see `super::trigrams`
//! import keys  an ImportKey for each file and each module or name that it imports, sorted
//! import files the file (u16) of each of those
//! hashes      TextHashes for each file
//! first passages  for each file its first passage (u32), which stands for its path; and one to close
//! passages    a PassageRecord for each passage, in order of file and of offset
//! stems       a StemRecord for each stem, in order, after one of zeros
//! stem text   the stems, end to end
//! stem postings  for each stem, its passages: see `super::stems`
//! ```
//!
//! Sections start on multiples of 8. [`super::pages`] adds the checksums.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use crate::syntax::Language;
use crate::text::{Sketch, english};
use crate::walk::{FileFlags, FileStat};

pub const MAGIC: [u8; 8] = *b"forageSG";

/// Raise this with any change to the bytes or to what is put in them. `pinned.rs` checks that.
pub(super) const VERSION: u32 = 12;

/// The low `CHOICE_BITS` of a file's distance choose one of these. Their last value means none.
pub const COMMON_POSTINGS: usize = 3;
pub const CHOICE_BITS: u32 = 2;

pub const BLOCK_WORDS: usize = 32;

/// A longer key has enough trigrams to be found by them in spite of two slips.
pub const MAX_SKETCHED_LENGTH: u32 = 14;

/// A longer word is stored as overlapping pieces of this length.
pub const MAX_WORD_BYTES: usize = 255;

/// Any stretch of a word this long lies whole within one of its pieces.
pub const MAX_LOOKUP_BYTES: usize = 128;

/// A file this large is nearly always generated, and a few can hold most of a tree's words. So they
/// have segments of their own, which a search may pass over.
pub fn is_large(file: &FileStat) -> bool {
    file.size >= 1 << 20
}

/// What an index must have been written with to be read.
pub fn version() -> [u32; 2] {
    static FINGERPRINT: LazyLock<u32> =
        LazyLock::new(|| Language::fingerprint() ^ crc32fast::hash(english::LISTS.as_bytes()));
    [VERSION, *FINGERPRINT]
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub magic: [u8; 8],
    pub version: [u32; 2],
    pub id: u64,
    /// The offset and length of each [`Section`].
    pub sections: [[u64; 2]; Section::COUNT],
}

#[derive(Clone, Copy)]
pub enum Section {
    Files,
    Paths,
    Stats,
    Blocks,
    Words,
    Postings,
    CommonPostings,
    Sketches,
    TrigramOffsets,
    Trigrams,
    ImportKeys,
    ImportFiles,
    Hashes,
    FirstPassages,
    Passages,
    Stems,
    StemText,
    StemPostings,
}

impl Section {
    pub const COUNT: usize = Section::StemPostings as usize + 1;
}

/// What ranking needs to know of a file without opening it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct FileRecord {
    pub(super) path_end: u32,
    /// Its length in words.
    pub words: u32,
    pub(super) language: u8,
    pub flags: FileFlags,
    pub(super) coverage: u8,
    /// How many folders lie above it.
    pub depth: u8,
}

impl FileRecord {
    pub fn language(&self) -> Language {
        Language::of_id(self.language)
    }

    pub fn coverage(&self) -> Coverage {
        Coverage::ALL
            .get(usize::from(self.coverage))
            .copied()
            .unwrap_or(Coverage::Unreadable)
    }
}

/// Files that have a text in common have the same hash for it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct TextHashes {
    pub whole: u64,
    /// Of the licence at its top.
    pub licence: u64,
}

/// How much of a file the postings speak for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Coverage {
    Whole,
    /// The text, which a NUL ends some way in.
    UpToNul,
    /// Nothing: it has a NUL near its start.
    Binary,
    /// Not all: it has more distinct words than the memory budget holds.
    TooManyWords,
    /// Not all: reading it failed.
    Unreadable,
    /// All that a search reads, which is not what grep does: a notebook's cells, or a source
    /// file with a NUL in it.
    NotRaw,
    /// Nothing, as for [`Coverage::Binary`]. But grep may print a line of it before it meets the NUL.
    BinaryAfterLines,
}

impl Coverage {
    const ALL: [Coverage; 7] = [
        Coverage::Whole,
        Coverage::UpToNul,
        Coverage::Binary,
        Coverage::TooManyWords,
        Coverage::Unreadable,
        Coverage::NotRaw,
        Coverage::BinaryAfterLines,
    ];

    pub fn is_binary(self) -> bool {
        matches!(self, Coverage::Binary | Coverage::BinaryAfterLines)
    }

    /// Whether the file may hold text that the postings know nothing of.
    pub fn has_unindexed_text(self) -> bool {
        matches!(self, Coverage::TooManyWords | Coverage::Unreadable)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct BlockRecord {
    /// The start of its first key, padded with zeros. Most steps of a binary search need no more.
    pub head: [u8; 8],
    pub words_start: u32,
    pub postings_start: u32,
    pub sketches_start: u32,
    /// A bit for each word that has a sketch.
    pub sketched: u32,
}

/// What comes before a word's own bytes. Most fit a `u16`: from the lowest bit, five for
/// `postings`, five for `own` and six for `shared`. The rest are a zero byte, a byte each for
/// `shared` and `own`, and a varint for `postings`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordLengths {
    /// Of the start that it shares with the word before.
    pub shared: u8,
    pub own: u8,
    /// In bytes. Never zero, which tells the two forms apart.
    pub postings: usize,
}

impl WordLengths {
    #[inline]
    pub fn push(self, bytes: &mut Vec<u8>) {
        match (self.shared, self.own, self.postings) {
            (shared @ ..64, own @ ..32, postings @ 1..32) => {
                let packed = u16::from(shared) << 10 | u16::from(own) << 5 | postings as u16;
                bytes.extend_from_slice(&packed.to_le_bytes());
            }
            (shared, own, postings) => {
                bytes.extend_from_slice(&[0, shared, own]);
                push_varint(bytes, postings);
            }
        }
    }

    #[inline]
    pub fn take(bytes: &mut &[u8]) -> Option<WordLengths> {
        match **bytes {
            [low @ 1..=u8::MAX, high, ref rest @ ..] => {
                let packed = u16::from_le_bytes([low, high]);
                *bytes = rest;
                Some(WordLengths {
                    shared: (packed >> 10) as u8,
                    own: (packed >> 5) as u8 & 31,
                    postings: usize::from(low & 31),
                })
            }
            [0, shared, own, ref rest @ ..] => {
                *bytes = rest;
                let postings = take_varint(bytes)?;
                Some(WordLengths {
                    shared,
                    own,
                    postings,
                })
            }
            _ => None,
        }
    }
}

/// Whether a key with this sketch has it stored. Numbers have none, since they aren't misspelt.
#[inline]
pub fn has_sketch(key: &[u8], sketch: Sketch) -> bool {
    sketch.length() <= MAX_SKETCHED_LENGTH && !key.first().is_some_and(u8::is_ascii_digit)
}

#[inline]
pub fn push_varint(bytes: &mut Vec<u8>, mut value: usize) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

#[inline]
pub fn take_varint(bytes: &mut &[u8]) -> Option<usize> {
    let mut value = 0;
    for shift in [0, 7, 14, 21] {
        let byte = *bytes.split_off_first()?;
        value |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn word_lengths_take_two_bytes_where_they_fit() {
        for ((shared, own, postings), encoded) in [
            ((0, 0, 2), &[2, 0][..]),
            ((63, 31, 31), &[0xff, 0xff]),
            ((64, 1, 2), &[0, 64, 1, 2]),
            ((1, 32, 2), &[0, 1, 32, 2]),
            ((1, 2, 300), &[0, 1, 2, 0xac, 2]),
        ] {
            let lengths = WordLengths {
                shared,
                own,
                postings,
            };
            let mut bytes = Vec::new();
            lengths.push(&mut bytes);
            assert_eq!(bytes, encoded);
            assert_eq!(WordLengths::take(&mut &bytes[..]), Some(lengths));
            assert_eq!(WordLengths::take(&mut &bytes[..bytes.len() - 1]), None);
        }
    }
}
