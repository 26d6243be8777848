//! What a segment knows of each passage without opening its file.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::format::{Section, TextHashes};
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

/// One file's passages. The first stands for its path.
#[derive(Clone, Copy)]
pub struct Passages<'a> {
    pub first: PassageId,
    pub records: &'a [PassageRecord],
}

/// From a passage to its file, in a table that is small enough to make at once and to stay in the cache.
pub struct PassageFiles(Vec<Stretch>);

/// So many passages as a `u32` has bits.
#[derive(Clone, Copy, Default)]
struct Stretch {
    /// Which of them are the first of a file.
    firsts: u32,
    earlier_files: u32,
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
    pub fn passage_count(&self) -> usize {
        self.count::<PassageRecord>(Section::Passages)
    }

    /// The first stands for the file's path.
    #[inline]
    pub fn passage_ids(&self, file: FileId) -> Result<Range<PassageId>, Corruption> {
        let firsts: &[PassageId] = self.items(Section::FirstPassages, file..file + 2)?;
        match firsts[0] <= firsts[1] && firsts[1] as usize <= self.passage_count() {
            true => Ok(firsts[0]..firsts[1]),
            false => Err(self.damage()),
        }
    }

    pub fn passages(&self, file: FileId) -> Result<Passages<'_>, Corruption> {
        let ids = self.passage_ids(file)?;
        Ok(Passages {
            first: ids.start,
            records: self.items(Section::Passages, ids.start as usize..ids.end as usize)?,
        })
    }

    pub fn passage_files(&self) -> Result<&PassageFiles, Corruption> {
        let make = || {
            let firsts: &[PassageId] = self.whole(Section::FirstPassages).ok()?;
            PassageFiles::new(firsts, self.files().len(), self.passage_count())
        };
        let known = self.passage_files.get_or_init(make);
        known.as_ref().ok_or_else(|| self.damage())
    }

    pub fn hashes(&self, file: FileId) -> Result<TextHashes, Corruption> {
        Ok(self.items(Section::Hashes, file..file + 1)?[0])
    }
}

impl<'a> Passages<'a> {
    #[inline]
    pub fn record(&self, passage: PassageId) -> &'a PassageRecord {
        &self.records[(passage - self.first) as usize]
    }

    /// Those of its text.
    pub fn in_text(&self) -> impl Iterator<Item = (PassageId, &'a PassageRecord)> + use<'a> {
        (self.first..).zip(self.records).skip(1)
    }
}

impl PassageFiles {
    /// `None` unless every file has some of the passages, or there are none.
    fn new(firsts: &[PassageId], files: usize, passages: usize) -> Option<PassageFiles> {
        if passages == 0 {
            return Some(PassageFiles(Vec::new()));
        }
        let (&end, starts) = firsts.split_last()?;
        let is_sound = starts.len() == files
            && (firsts[0], end as usize) == (0, passages)
            && firsts.is_sorted_by(|a, b| a < b);
        is_sound.then_some(())?;
        let mut stretches = vec![Stretch::default(); end.div_ceil(u32::BITS) as usize];
        for start in starts {
            stretches[(start / u32::BITS) as usize].firsts |= 1 << (start % u32::BITS);
        }
        let mut files = 0;
        for stretch in &mut stretches {
            stretch.earlier_files = files;
            files += stretch.firsts.count_ones();
        }
        Some(PassageFiles(stretches))
    }

    /// Also says whether it is the file's first.
    #[inline]
    pub fn file_of(&self, passage: PassageId) -> (FileId, bool) {
        let stretch = self.0[(passage / u32::BITS) as usize];
        let up_to_it = stretch.firsts << (!passage % u32::BITS);
        let file = stretch.earlier_files + up_to_it.count_ones() - 1;
        (file as FileId, up_to_it.leading_zeros() == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_passage_leads_to_its_file() {
        let firsts = [0, 1, 31, 32, 33, 100, 128];
        let files = PassageFiles::new(&firsts, 6, 128).unwrap();
        for passage in 0..128 {
            let file = firsts.partition_point(|&first| first <= passage) - 1;
            assert_eq!(files.file_of(passage), (file, firsts[file] == passage));
        }
        assert!(PassageFiles::new(&[0, 5, 5, 9], 3, 9).is_none());
    }
}
