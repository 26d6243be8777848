//! Which segments to merge. Their files are simply read again: that costs little more than a
//! merge of postings would, and needs no more code.

use super::{FileRecord, Shard, Snapshot};
use crate::walk::{Entry, cores};

/// A segment under this size is mostly the overhead of being one.
const SMALL_SEGMENT_BYTES: usize = 1 << 20;
const MAX_SMALL_SEGMENTS: usize = 8;

/// A very large file starts a segment however few words it has, so merging those would never end.
const SMALL_SEGMENT_TEXT_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Zeal {
    Thorough,
    /// Just enough that edits which never pause can't pile up segments without end.
    Least,
}

impl Snapshot {
    /// The snapshot without the segments to merge, and the files that those hold.
    pub(super) fn split_for_merge(&self, zeal: Zeal) -> Option<(Snapshot, Vec<Entry>)> {
        // A build leaves a segment for each core, which must not count as a crowd.
        let crowd = MAX_SMALL_SEGMENTS.max(2 * cores()) * if zeal == Zeal::Least { 4 } else { 1 };
        let is_crowded = self.shards.iter().filter(|shard| is_small(shard)).count() > crowd;
        let (merged, shards): (Vec<Shard>, Vec<Shard>) =
            self.shards.iter().cloned().partition(|shard| {
                (is_crowded && is_small(shard)) || (zeal == Zeal::Thorough && is_wasteful(shard))
            });
        let mut files = Vec::new();
        for shard in &merged {
            let stamps = shard.segment.stamps().ok()?;
            files.extend(shard.live_files().map(|(file, _)| Entry {
                path: shard.segment.path(file).to_vec(),
                stamp: stamps[file],
            }));
        }
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let rest = Snapshot {
            shards,
            folders: self.folders.clone(),
            is_complete: self.is_complete,
        };
        (self.is_complete && !merged.is_empty()).then_some((rest, files))
    }
}

/// Whether over a third of what it holds is of no use.
fn is_wasteful(shard: &Shard) -> bool {
    let files = shard.segment.files();
    let weight = |record: &FileRecord| u64::from(record.words) + 1;
    let dead: u64 = shard.dead.ones().map(|file| weight(&files[file])).sum();
    dead > 0 && 3 * dead > files.iter().map(weight).sum()
}

fn is_small(shard: &Shard) -> bool {
    let stamps = shard.segment.stamps().unwrap_or_default();
    let sizes = stamps.iter().map(|stamp| stamp.size);
    shard.segment.bytes().len() < SMALL_SEGMENT_BYTES
        && sizes.fold(0, u64::saturating_add) < SMALL_SEGMENT_TEXT_BYTES
}
