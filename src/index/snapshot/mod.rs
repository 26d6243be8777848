//! An index at one moment. Searches hold on to one while maintenance makes the next.

mod diff;

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{FileId, FileRecord, Segment};
use crate::walk::{FileStat, Folders};

pub use diff::Diff;

#[derive(Clone, Default)]
pub struct Snapshot {
    pub segments: Vec<LiveSegment>,
    pub folders: Arc<Folders>,
    /// Whether it covered the whole tree when it was made. One that is still being built, or has
    /// lost a segment, does not.
    pub is_complete: bool,
}

/// A segment, less the files that have changed or gone since it was written.
#[derive(Clone)]
pub struct LiveSegment {
    pub segment: Arc<Segment>,
    pub(super) dead: FixedBitSet,
    /// The stat of the segment's file when it was mapped; `None` for a segment in memory.
    pub(super) mapped: Option<FileStat>,
}

impl LiveSegment {
    pub(super) fn new(segment: Arc<Segment>) -> LiveSegment {
        LiveSegment {
            dead: FixedBitSet::with_capacity(segment.files().len()),
            segment,
            mapped: None,
        }
    }

    pub fn is_live(&self, file: FileId) -> bool {
        !self.dead.contains(file)
    }

    pub fn live_set(&self) -> FixedBitSet {
        let mut live = self.dead.clone();
        live.toggle_range(..);
        live
    }

    pub fn live_files(&self) -> impl Iterator<Item = (FileId, &FileRecord)> {
        self.segment
            .files()
            .iter()
            .enumerate()
            .filter(|(file, _)| self.is_live(*file))
    }

    /// The live files that lie directly in these folders, or with `None` all.
    fn files_of(&self, folders: Option<&[&[u8]]>) -> Vec<FileId> {
        match folders {
            Some(folders) => folders
                .iter()
                .flat_map(|folder| self.files_in(folder))
                .collect(),
            None => self.dead.zeroes().collect(),
        }
    }

    /// Found without a look at the files of other folders.
    pub(super) fn files_in(&self, folder: &[u8]) -> Vec<FileId> {
        let segment = &self.segment;
        let count = self.segment.files().len();
        let prefix = if folder.is_empty() {
            Vec::new()
        } else {
            [folder, b"/"].concat()
        };
        let mut file = segment.first_from(0, &prefix);
        let mut files = Vec::new();
        while file < count
            && let Some(rest) = segment.path(file).strip_prefix(prefix.as_slice())
        {
            file = match memchr::memchr(b'/', rest) {
                // `0` follows `/`, so this is the first path past the subfolder.
                Some(slash) => {
                    segment.first_from(file + 1, &[&prefix, &rest[..slash], b"0"].concat())
                }
                None => {
                    files.extend((!self.dead.contains(file)).then_some(file));
                    file + 1
                }
            };
        }
        files
    }

    /// Whether any read has found damage. The stats are read now, as any check needs them.
    pub(super) fn is_corrupt(&self) -> bool {
        self.segment.stats().is_err() || self.segment.is_corrupt()
    }
}

impl Snapshot {
    pub(super) fn live(&self, id: u64) -> Option<&LiveSegment> {
        self.segments.iter().find(|live| live.segment.id == id)
    }

    /// Forgets that the tree was ever listed, so that the next check finds the lost files anew.
    pub(super) fn lose_files(&mut self) {
        self.folders = Arc::default();
        self.is_complete = false;
    }

    /// Says whether there were any to drop.
    pub(super) fn drop_segments(&mut self, is_lost: impl Fn(&LiveSegment) -> bool) -> bool {
        let before = self.segments.len();
        self.segments.retain(|live| !is_lost(live));
        let has_lost = self.segments.len() < before;
        if has_lost {
            self.lose_files();
        }
        has_lost
    }
}
