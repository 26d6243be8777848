//! What a segment knows of each passage without opening its file.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::format::Section;
use super::{Corruption, FileId, Segment};
use crate::syntax::DefinitionKind;
use crate::text::key;

/// A passage's position in its segment.
pub type PassageId = u32;

/// A length is kept as its logarithm, in this many steps for each doubling.
const STEPS_PER_DOUBLING: f32 = 12.0;

const KIND_BITS: u8 = 3;
const IS_TEST: u8 = 1 << 7;

/// A hash of a name's key. Two names that share one only blur a ranking signal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct NameHash(u16);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PassageRecord {
    /// Its offset in the file's text. It ends where the next one starts.
    pub start: u32,
    pub name: NameHash,
    /// Its length in words, as a logarithm.
    pub length: u8,
    /// The kind of its definition, above that how many parts its name has, and at the top `IS_TEST`.
    shape: u8,
}

/// A segment's passages, by file.
#[derive(Clone, Copy)]
pub struct Passages<'a> {
    firsts: &'a [PassageId],
    records: &'a [PassageRecord],
}

impl NameHash {
    pub fn of(name: &[u8]) -> NameHash {
        NameHash(crc32fast::hash(&key(name)) as u16)
    }
}

impl PassageRecord {
    pub(super) fn new(
        start: u32,
        name: &[u8],
        name_parts: usize,
        kind: Option<DefinitionKind>,
    ) -> PassageRecord {
        let parts = name_parts.min(usize::from(!IS_TEST >> KIND_BITS)) as u8;
        PassageRecord {
            start,
            name: NameHash::of(name),
            length: 0,
            shape: parts << KIND_BITS | kind.map_or(0, |kind| kind as u8 + 1),
        }
    }

    pub(super) fn mark_as_test(&mut self) {
        self.shape |= IS_TEST;
    }

    pub(super) fn set_words(&mut self, words: u32) {
        self.length = (STEPS_PER_DOUBLING * (words.max(1) as f32).log2()).round() as u8;
    }

    /// About how many words a passage of this `length` has.
    pub fn words(length: u8) -> f32 {
        (f32::from(length) / STEPS_PER_DOUBLING).exp2()
    }

    /// How many parts of its name have a stem.
    pub fn name_parts(&self) -> u8 {
        (self.shape & !IS_TEST) >> KIND_BITS
    }

    pub fn is_test(&self) -> bool {
        self.shape & IS_TEST != 0
    }

    pub fn defines(&self, kind: DefinitionKind) -> bool {
        self.shape & ((1 << KIND_BITS) - 1) == kind as u8 + 1
    }
}

impl Segment {
    pub fn passages(&self) -> Result<Passages<'_>, Corruption> {
        let firsts: &[PassageId] = self.whole(Section::FirstPassages)?;
        let records: &[PassageRecord] = self.whole(Section::Passages)?;
        match firsts.len() == self.files().len() + 1
            && firsts[firsts.len() - 1] as usize == records.len()
        {
            true => Ok(Passages { firsts, records }),
            false => Err(self.damage()),
        }
    }

    /// The file of each passage.
    pub fn files_by_passage(&self) -> Result<&[u16], Corruption> {
        let passages = self.passages()?;
        Ok(self.files_by_passage.get_or_init(|| {
            let mut files = Vec::with_capacity(passages.count());
            for (file, &end) in passages.firsts[1..].iter().enumerate() {
                files.resize(passages.count().min(end as usize), file as u16);
            }
            files
        }))
    }

    /// Files with the same text have the same one.
    pub fn content_hash(&self, file: FileId) -> Result<u64, Corruption> {
        Ok(self.items(Section::Hashes, file..file + 1)?[0])
    }
}

impl<'a> Passages<'a> {
    /// The first stands for the file's path.
    #[inline]
    pub fn of_file(&self, file: FileId) -> Range<PassageId> {
        self.firsts[file]..self.firsts[file + 1]
    }

    pub fn count(&self) -> usize {
        self.records.len()
    }

    #[inline]
    pub fn record(&self, passage: PassageId) -> &'a PassageRecord {
        &self.records[passage as usize]
    }
}
