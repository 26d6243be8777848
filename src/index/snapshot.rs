//! An index at one moment. Searches hold on to one while maintenance makes the next.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use foldhash::HashSet;

use super::{FileId, FileRecord, Segment};
use crate::walk::{Changes, Entry, FileStat, Focus, Folders, Known, Relisting, Tree, parent};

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
    /// That of the segment's file when it was mapped; `None` for a segment in memory.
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

    pub fn live_files(&self) -> impl Iterator<Item = (FileId, &FileRecord)> {
        self.segment
            .files()
            .iter()
            .enumerate()
            .filter(|(file, _)| !self.dead.contains(*file))
    }

    /// The live files that lie directly in `folder`, found without a look at the others.
    pub(super) fn files_in(&self, folder: &[u8]) -> Vec<FileId> {
        let (segment, count) = (&self.segment, self.segment.files().len());
        let prefix = if folder.is_empty() {
            Vec::new()
        } else {
            [folder, b"/"].concat()
        };
        let (mut file, mut files) = (segment.first_from(0, &prefix), Vec::new());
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

    /// Whether any read has found damage. The stats are read now, as any survey needs them.
    pub(super) fn is_corrupt(&self) -> bool {
        self.segment.stats().is_err() || self.segment.is_corrupt()
    }
}

impl Snapshot {
    /// Compares the snapshot with the tree. Returns it without the outdated files, and the files
    /// that it would have to read to be true; or `None` if it is true already.
    pub fn survey(&self, tree: &Tree, focus: &Focus) -> Option<(Snapshot, Vec<Entry>)> {
        let mut next = self.clone();
        next.drop_segments(LiveSegment::is_corrupt);
        let relisting = Relisting::of(tree, &next.folders, focus);
        let concerned = relisting.concerned();
        let (owners, known): (Vec<(usize, FileId)>, Vec<Known>) =
            next.known_files(concerned.as_deref()).unzip();
        let changes = relisting.compare(&known);
        if changes.is_empty() {
            return None;
        }
        let Changes {
            outdated,
            unread,
            folders,
        } = changes;
        for (live, file) in outdated.into_iter().map(|position| owners[position]) {
            next.segments[live].dead.insert(file);
        }
        next.segments.retain(|live| !live.dead.is_full());
        next.folders = folders.map_or(next.folders, Arc::new);
        Some((next, unread))
    }

    /// The folders of which the two snapshots tell different things.
    pub(super) fn disputed_folders(&self, other: &Snapshot) -> HashSet<Vec<u8>> {
        let mut disputed = HashSet::default();
        for (one, other) in [(self, other), (other, self)] {
            for live in &one.segments {
                let twin = other.live(live.segment.id);
                let files: Vec<FileId> = match twin {
                    Some(twin) => live
                        .dead
                        .zeroes()
                        .filter(|&file| twin.dead.contains(file))
                        .collect(),
                    None => live.dead.zeroes().collect(),
                };
                disputed.extend(
                    files
                        .into_iter()
                        .map(|file| parent(live.segment.path(file))),
                );
            }
            let folders = one.folders.all.iter().filter(|folder| {
                other.folders.get(&folder.path).is_none_or(|twin| {
                    !twin.stat.is_valid_for(&folder.stat) || !twin.rules.is_valid_for(folder.rules)
                })
            });
            disputed.extend(folders.map(|folder| folder.path.as_slice()));
        }
        disputed.into_iter().map(Vec::from).collect()
    }

    pub(super) fn live(&self, id: u64) -> Option<&LiveSegment> {
        self.segments.iter().find(|live| live.segment.id == id)
    }

    /// Forgets that the tree was ever listed, so that the next survey finds the lost files anew.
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

    /// The live files of these folders, or with `None` of all.
    fn known_files(
        &self,
        folders: Option<&[&[u8]]>,
    ) -> impl Iterator<Item = ((usize, FileId), Known<'_>)> {
        let segments = self.segments.iter().enumerate();
        segments.flat_map(move |(position, live)| {
            let stats = live.segment.stats().unwrap_or_default();
            let files: Vec<FileId> = match folders {
                Some(folders) => folders
                    .iter()
                    .flat_map(|folder| live.files_in(folder))
                    .collect(),
                None => live.dead.zeroes().collect(),
            };
            files.into_iter().filter_map(move |file| {
                let known = Known {
                    path: live.segment.path(file),
                    stat: Some(stats.get(file)?),
                };
                Some(((position, file), known))
            })
        })
    }
}
