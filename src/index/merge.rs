//! Which segments to merge. Their files are simply read again: that costs little more than a
//! merge of postings would, and needs no more code.

use super::{FileRecord, LiveSegment, Snapshot};
use crate::walk::{Entry, cores};

/// A segment under this size is mostly the overhead of being one.
const SMALL_SEGMENT_BYTES: usize = 1 << 20;
const MAX_SMALL_SEGMENTS: usize = 8;

/// A very large file starts a segment however few words it has, so merging those would never end.
const SMALL_SEGMENT_TEXT_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MergePolicy {
    Thorough,
    /// Just enough that edits which never pause can't pile up segments without end.
    Least,
}

impl Snapshot {
    /// The snapshot without the segments to merge, and the files that those hold.
    pub(super) fn split_for_merge(&self, policy: MergePolicy) -> Option<(Snapshot, Vec<Entry>)> {
        // A build leaves a segment for each core, which must not count as too many.
        let usual = MAX_SMALL_SEGMENTS.max(2 * cores());
        let max_small = match policy {
            MergePolicy::Thorough => usual,
            MergePolicy::Least => 4 * usual,
        };
        let has_too_many = self.segments.iter().filter(|live| is_small(live)).count() > max_small;
        let (merged, segments): (Vec<LiveSegment>, Vec<LiveSegment>) =
            self.segments.iter().cloned().partition(|live| {
                (has_too_many && is_small(live))
                    || (policy == MergePolicy::Thorough && is_wasteful(live))
            });
        let mut files = Vec::new();
        for live in &merged {
            let stats = live.segment.stats().ok()?;
            files.extend(live.live_files().map(|(file, _)| Entry {
                path: live.segment.path(file).to_vec(),
                stat: stats[file],
            }));
        }
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let rest = Snapshot {
            segments,
            folders: self.folders.clone(),
            is_complete: self.is_complete,
        };
        (self.is_complete && !merged.is_empty()).then_some((rest, files))
    }
}

/// Whether over a third of what it holds is of no use.
fn is_wasteful(live: &LiveSegment) -> bool {
    let files = live.segment.files();
    let weight = |record: &FileRecord| u64::from(record.words) + 1;
    let dead: u64 = live.dead.ones().map(|file| weight(&files[file])).sum();
    dead > 0 && 3 * dead > files.iter().map(weight).sum()
}

fn is_small(live: &LiveSegment) -> bool {
    let stats = live.segment.stats().unwrap_or_default();
    let sizes = stats.iter().map(|stat| stat.size);
    live.segment.bytes().len() < SMALL_SEGMENT_BYTES
        && sizes.fold(0, u64::saturating_add) < SMALL_SEGMENT_TEXT_BYTES
}
