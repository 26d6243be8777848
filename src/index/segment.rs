//! One immutable piece of an index: some files, and the words in them.

use std::io;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use bytemuck::Pod;
use memmap2::{Mmap, MmapMut};

use super::PassageFiles;
use super::format::{COMMON_POSTINGS, FileRecord, Header, MAGIC, Section, is_large, version};
use super::pages::{Corruption, Pages};
use crate::walk::FileStat;

/// A file's position in its segment.
pub type FileId = usize;

pub struct Segment {
    pub(super) id: u64,
    pub(super) common_postings: [u8; COMMON_POSTINGS],
    /// `None` once it is found to be damaged.
    pub(super) passage_files: OnceLock<Option<PassageFiles>>,
    pub(super) pages: Pages,
    sections: [Range<usize>; Section::COUNT],
    is_corrupt: AtomicBool,
}

impl Segment {
    pub(super) fn open(bytes: Mmap) -> Result<Segment, Corruption> {
        let pages = Pages::open(bytes)?;
        let header: Header = bytemuck::pod_read_unaligned(pages.read(0..size_of::<Header>())?);
        if header.magic != MAGIC || header.version != version() {
            return Err(Corruption);
        }
        let sections = header
            .sections
            .map(|[start, length]| start as usize..start.saturating_add(length) as usize);
        if sections
            .iter()
            .any(|section| section.end > pages.raw().len())
        {
            return Err(Corruption);
        }
        let common = pages.read(sections[Section::CommonPostings as usize].clone())?;
        let segment = Segment {
            id: header.id,
            common_postings: common.try_into().map_err(|_| Corruption)?,
            passage_files: OnceLock::new(),
            pages,
            sections,
            is_corrupt: AtomicBool::new(false),
        };
        // Every search reads these two, so checking them now spares it a check for each file.
        let files: &[FileRecord] = segment.whole(Section::Files)?;
        let paths: &[u8] = segment.whole(Section::Paths)?;
        let is_sound = files.is_sorted_by_key(|file| file.path_end)
            && files.last().map_or(0, |file| file.path_end as usize) == paths.len()
            && segment.count::<FileStat>(Section::Stats) == files.len();
        if is_sound {
            Ok(segment)
        } else {
            Err(Corruption)
        }
    }

    /// A segment that lives in memory only.
    pub(super) fn of_bytes(bytes: &[u8]) -> io::Result<Segment> {
        let mut memory = MmapMut::map_anon(bytes.len())?;
        memory.copy_from_slice(bytes);
        Segment::open(memory.make_read_only()?).map_err(io::Error::other)
    }

    #[inline]
    pub fn files(&self) -> &[FileRecord] {
        bytemuck::cast_slice(self.checked_on_opening(Section::Files))
    }

    #[inline]
    pub fn path(&self, file: FileId) -> &[u8] {
        let files = self.files();
        let start = file
            .checked_sub(1)
            .map_or(0, |before| files[before].path_end);
        &self.checked_on_opening(Section::Paths)[start as usize..files[file].path_end as usize]
    }

    /// The first file from `low` on whose path is not before `path`; past the last if there is none.
    pub fn first_from(&self, mut low: FileId, path: &[u8]) -> FileId {
        let mut high = self.files().len();
        while low < high {
            let middle = low.midpoint(high);
            if self.path(middle) < path {
                low = middle + 1
            } else {
                high = middle
            }
        }
        low
    }

    pub fn stats(&self) -> Result<&[FileStat], Corruption> {
        self.whole(Section::Stats)
    }

    /// Whether its files are [large](is_large). Either all are, or none.
    pub fn has_large_files(&self) -> bool {
        self.items(Section::Stats, 0..self.files().len().min(1))
            .is_ok_and(|first| first.iter().any(is_large))
    }

    pub fn bytes(&self) -> &[u8] {
        self.pages.raw()
    }

    /// Checks every page that has not been read yet.
    pub(super) fn verify(&self) {
        if self
            .sections
            .iter()
            .any(|section| self.pages.read(section.clone()).is_err())
        {
            self.damage();
        }
    }

    /// Whether any read has found damage.
    pub fn is_corrupt(&self) -> bool {
        self.is_corrupt.load(Ordering::Relaxed)
    }

    /// Notes that the segment is damaged, so that the next refresh replaces it.
    #[cold]
    pub(super) fn damage(&self) -> Corruption {
        self.is_corrupt.store(true, Ordering::Relaxed);
        Corruption
    }

    /// How many items of type `T` a section holds.
    pub(super) fn count<T>(&self, section: Section) -> usize {
        self.sections[section as usize].len() / size_of::<T>()
    }

    pub(super) fn whole<T: Pod>(&self, section: Section) -> Result<&[T], Corruption> {
        let bytes = self.items::<u8>(section, 0..self.count::<u8>(section))?;
        bytemuck::try_cast_slice(bytes).map_err(|_| self.damage())
    }

    #[inline]
    pub(super) fn items<T: Pod>(
        &self,
        section: Section,
        items: Range<usize>,
    ) -> Result<&[T], Corruption> {
        if items.start > items.end || items.end > self.count::<T>(section) {
            return Err(self.damage());
        }
        let offset = |item: usize| self.sections[section as usize].start + item * size_of::<T>();
        let bytes = self.pages.read(offset(items.start)..offset(items.end)).ok();
        bytes
            .and_then(|bytes| bytemuck::try_cast_slice(bytes).ok())
            .ok_or_else(|| self.damage())
    }

    #[inline]
    fn checked_on_opening(&self, section: Section) -> &[u8] {
        &self.pages.raw()[self.sections[section as usize].clone()]
    }
}
