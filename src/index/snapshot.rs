//! An index at one moment. Searches hold on to one while upkeep makes the next.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Damage, FileId, FileRecord, Segment};
use crate::walk::{Changes, Entry, Focus, Folders, Known, Tree, find_changes};

/// A segment under this size is mostly the overhead of being one.
const SMALL_SEGMENT_BYTES: usize = 1 << 20;
const MAX_SMALL_SEGMENTS: usize = 8;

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
}

impl Shard {
    pub(super) fn new(segment: Arc<Segment>) -> Shard {
        Shard {
            dead: FixedBitSet::with_capacity(segment.files().len()),
            segment,
        }
    }

    pub fn live_files(&self) -> impl Iterator<Item = (FileId, &FileRecord)> {
        self.segment
            .files()
            .iter()
            .enumerate()
            .filter(|(file, _)| !self.dead.contains(*file))
    }

    /// Whether over a third of what it holds is of no use.
    fn is_wasteful(&self) -> bool {
        let weight = |record: &FileRecord| u64::from(record.words) + 1;
        let dead: u64 = self
            .dead
            .ones()
            .map(|file| weight(&self.segment.files()[file]))
            .sum();
        dead > 0 && 3 * dead > self.segment.files().iter().map(weight).sum()
    }

    fn is_small(&self) -> bool {
        self.segment.bytes().len() < SMALL_SEGMENT_BYTES
    }
}

impl Snapshot {
    /// Compares the snapshot with the tree. Returns it without the outdated files, and the files
    /// that it would have to read to be true; or `None` if it is true already.
    pub fn survey(&self, tree: &Tree, focus: &Focus) -> Option<(Snapshot, Vec<Entry>)> {
        let mut next = self.clone();
        next.drop_damaged();
        let (owners, known): (Vec<(usize, FileId)>, Vec<Known>) = next.known_files().unzip();
        let changes = find_changes(tree, &next.folders, &known, focus);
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

    /// Splits off the small and the wasteful segments, and returns their files to be read into
    /// new ones. Reading them again costs little more than a merge would, and needs no more code.
    pub(super) fn split_for_merge(&self) -> Result<Option<(Snapshot, Vec<Entry>)>, Damage> {
        let is_crowded = self.shards.iter().filter(|shard| shard.is_small()).count()
            > MAX_SMALL_SEGMENTS.max(rayon::current_num_threads() * 2);
        let (merged, shards): (Vec<Shard>, Vec<Shard>) = self
            .shards
            .iter()
            .cloned()
            .partition(|shard| shard.is_wasteful() || (is_crowded && shard.is_small()));
        let mut files = Vec::new();
        for shard in &merged {
            let stamps = shard.segment.stamps()?;
            files.extend(shard.live_files().map(|(file, _)| Entry {
                path: shard.segment.path(file).to_vec(),
                stamp: stamps[file],
            }));
        }
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Ok((!merged.is_empty()).then(|| {
            (
                Snapshot {
                    shards,
                    ..self.clone()
                },
                files,
            )
        }))
    }

    /// Forgets that the tree was ever listed, so that the next survey finds the lost files anew.
    pub(super) fn lose_files(&mut self) {
        self.folders = Arc::default();
        self.is_complete = false;
    }

    fn drop_damaged(&mut self) {
        let before = self.shards.len();
        self.shards
            .retain(|shard| shard.segment.stamps().is_ok() && !shard.segment.is_damaged());
        if self.shards.len() < before {
            self.lose_files();
        }
    }

    fn known_files(&self) -> impl Iterator<Item = ((usize, FileId), Known<'_>)> {
        self.shards
            .iter()
            .enumerate()
            .flat_map(|(position, shard)| {
                let stamps = shard.segment.stamps().unwrap_or_default();
                shard.live_files().filter_map(move |(file, _)| {
                    Some((
                        (position, file),
                        Known {
                            path: shard.segment.path(file),
                            stamp: Some(stamps.get(file)?),
                        },
                    ))
                })
            })
    }
}
