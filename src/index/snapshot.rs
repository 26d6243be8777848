//! An index at one moment. Searches hold on to one while upkeep makes the next.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use foldhash::HashSet;

use super::{FileId, FileRecord, Segment};
use crate::walk::{Changes, Entry, Focus, Folders, Known, Relisting, Stamp, Tree, parent};

#[derive(Clone, Default)]
pub struct Snapshot {
    pub shards: Vec<Shard>,
    pub folders: Arc<Folders>,
    /// Whether it covered the whole tree when it was made. One that is still being built, or has
    /// lost a segment, does not.
    pub is_complete: bool,
}

/// A segment, less the files that have changed or gone since it was written.
#[derive(Clone)]
pub struct Shard {
    pub segment: Arc<Segment>,
    pub(super) dead: FixedBitSet,
    /// That of the segment's file when it was mapped; `None` for a segment in memory.
    pub(super) mapped: Option<Stamp>,
}

impl Shard {
    pub(super) fn new(segment: Arc<Segment>) -> Shard {
        Shard {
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
        let first_from = |mut low: FileId, path: &[u8]| {
            let mut high = count;
            while low < high {
                let middle = low.midpoint(high);
                if segment.path(middle) < path {
                    low = middle + 1
                } else {
                    high = middle
                }
            }
            low
        };
        let prefix = if folder.is_empty() {
            Vec::new()
        } else {
            [folder, b"/"].concat()
        };
        let (mut file, mut files) = (first_from(0, &prefix), Vec::new());
        while file < count
            && let Some(rest) = segment.path(file).strip_prefix(prefix.as_slice())
        {
            file = match memchr::memchr(b'/', rest) {
                // `0` follows `/`, so this is the first path past the subfolder.
                Some(slash) => first_from(file + 1, &[&prefix, &rest[..slash], b"0"].concat()),
                None => {
                    files.extend((!self.dead.contains(file)).then_some(file));
                    file + 1
                }
            };
        }
        files
    }

    /// Whether any read has found damage. The stamps are read now, as any survey needs them.
    pub(super) fn is_damaged(&self) -> bool {
        self.segment.stamps().is_err() || self.segment.is_damaged()
    }
}

impl Snapshot {
    /// Compares the snapshot with the tree. Returns it without the outdated files, and the files
    /// that it would have to read to be true; or `None` if it is true already.
    pub fn survey(&self, tree: &Tree, focus: &Focus) -> Option<(Snapshot, Vec<Entry>)> {
        let mut next = self.clone();
        next.drop_shards(Shard::is_damaged);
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
        for (shard, file) in outdated.into_iter().map(|position| owners[position]) {
            next.shards[shard].dead.insert(file);
        }
        next.shards.retain(|shard| !shard.dead.is_full());
        next.folders = folders.map_or(next.folders, Arc::new);
        Some((next, unread))
    }

    /// The folders of which the two snapshots tell different things.
    pub(super) fn disputed_folders(&self, other: &Snapshot) -> HashSet<Vec<u8>> {
        let mut disputed = HashSet::default();
        for (one, other) in [(self, other), (other, self)] {
            for shard in &one.shards {
                let twin = other.shard(shard.segment.id);
                let files: Vec<FileId> = match twin {
                    Some(twin) => shard
                        .dead
                        .zeroes()
                        .filter(|&file| twin.dead.contains(file))
                        .collect(),
                    None => shard.dead.zeroes().collect(),
                };
                disputed.extend(
                    files
                        .into_iter()
                        .map(|file| parent(shard.segment.path(file))),
                );
            }
            let folders = one.folders.all.iter().filter(|folder| {
                other.folders.get(&folder.path).is_none_or(|twin| {
                    !twin.stamp.vouches_for(&folder.stamp) || !twin.rules.vouches_for(folder.rules)
                })
            });
            disputed.extend(folders.map(|folder| folder.path.as_slice()));
        }
        disputed.into_iter().map(Vec::from).collect()
    }

    pub(super) fn shard(&self, id: u64) -> Option<&Shard> {
        self.shards.iter().find(|shard| shard.segment.id == id)
    }

    /// Forgets that the tree was ever listed, so that the next survey finds the lost files anew.
    pub(super) fn lose_files(&mut self) {
        self.folders = Arc::default();
        self.is_complete = false;
    }

    /// Says whether there were any to drop.
    pub(super) fn drop_shards(&mut self, is_lost: impl Fn(&Shard) -> bool) -> bool {
        let before = self.shards.len();
        self.shards.retain(|shard| !is_lost(shard));
        let has_lost = self.shards.len() < before;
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
        let shards = self.shards.iter().enumerate();
        shards.flat_map(move |(position, shard)| {
            let stamps = shard.segment.stamps().unwrap_or_default();
            let files: Vec<FileId> = match folders {
                Some(folders) => folders
                    .iter()
                    .flat_map(|folder| shard.files_in(folder))
                    .collect(),
                None => shard.dead.zeroes().collect(),
            };
            files.into_iter().filter_map(move |file| {
                let known = Known {
                    path: shard.segment.path(file),
                    stamp: Some(stamps.get(file)?),
                };
                Some(((position, file), known))
            })
        })
    }
}
