//! Which files of a segment import a module, or use one of its names. They are kept file by file, so
//! that a count of them is as fresh as the index is.

use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;

use super::format::Section;
use super::{Corruption, FileId, Segment};
use crate::syntax::imports::Module;
use crate::text::key;

/// How many bits tell apart the modules that have the same last name.
const OUTER_BITS: u32 = 7;

/// A hash, since two modules that share one only blur a ranking signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct ImportKey(u32);

impl ImportKey {
    pub fn of([outer, last]: Module, name: Option<&[u8]>) -> ImportKey {
        let name = name.map(key).unwrap_or_default();
        let own = crc32fast::hash(&[last, b":", &name].concat());
        ImportKey(own << OUTER_BITS | crc32fast::hash(outer) >> (u32::BITS - OUTER_BITS))
    }

    /// The keys of the same last name, whatever comes before it.
    pub fn with_any_outer(self) -> RangeInclusive<ImportKey> {
        let outer = (1 << OUTER_BITS) - 1;
        ImportKey(self.0 & !outer)..=ImportKey(self.0 | outer)
    }
}

impl Segment {
    /// Each key, in order, with the file that has it.
    pub fn imports(&self) -> Result<impl Iterator<Item = (ImportKey, FileId)>, Corruption> {
        let keys: &[ImportKey] = self.whole(Section::ImportKeys)?;
        let files: &[u16] = self.whole(Section::ImportFiles)?;
        Ok(keys
            .iter()
            .zip(files)
            .map(|(&key, &file)| (key, usize::from(file))))
    }

    /// For each range of keys, how many of its importers are `counted`.
    pub fn count_importers(
        &self,
        ranges: impl Iterator<Item = RangeInclusive<ImportKey>>,
        counted: &FixedBitSet,
    ) -> Result<Vec<usize>, Corruption> {
        let keys: &[ImportKey] = self.whole(Section::ImportKeys)?;
        let ranges: Vec<_> = ranges.collect();
        // All the searches take each step together, so that their waits for memory overlap.
        let mut starts = vec![0; ranges.len()];
        let mut length = keys.len();
        while length > 0 {
            let step = length.div_ceil(2);
            for (start, range) in starts.iter_mut().zip(&ranges) {
                *start += step * usize::from(keys[*start + step - 1] < *range.start());
            }
            length -= step;
        }
        let count = |(start, range): (usize, RangeInclusive<ImportKey>)| {
            let own = keys[start..].iter().take_while(|key| *key <= range.end());
            let files: &[u16] = match own.count() {
                0 => &[],
                count => self.items(Section::ImportFiles, start..start + count)?,
            };
            Ok(files
                .iter()
                .filter(|&&file| counted.contains(file.into()))
                .count())
        };
        starts.into_iter().zip(ranges).map(count).collect()
    }
}
