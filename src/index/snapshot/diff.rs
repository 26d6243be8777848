//! How a snapshot differs from its tree.

use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use foldhash::HashSet;

use super::{LiveSegment, Snapshot};
use crate::index::{Coverage, FileId};
use crate::text::WindowReader;
use crate::walk::{Entry, FileStat, Focus, Known, ReadError, Relisting, Tree, is_absent, parent};

static UNKNOWN: LazyLock<FileStat> = LazyLock::new(FileStat::unknown);

pub struct Diff {
    /// The snapshot without its outdated files.
    pub kept: Snapshot,
    /// The files that it would have to read to be true.
    pub unread: Vec<Entry>,
    pub errors: Vec<ReadError>,
    /// Whether there is nothing to read and nothing to store.
    pub is_empty: bool,
}

impl Snapshot {
    pub fn diff(&self, tree: &Tree, focus: &Focus) -> Diff {
        let mut kept = self.clone();
        kept.drop_segments(LiveSegment::is_corrupt);
        let relisting = Relisting::of(tree, &kept.folders, focus);
        let mut owners = Vec::new();
        let mut known = Vec::new();
        let mut errors = Vec::new();
        let folders = relisting.folders_to_compare();
        for (position, live) in kept.segments.iter().enumerate() {
            let stats = live.segment.stats().unwrap_or_default();
            for file in live.files_of(folders.as_deref()) {
                let path = live.segment.path(file);
                let mut stat = stats.get(file);
                let has_failed = live.segment.files()[file].coverage() == Coverage::Unreadable;
                if has_failed && focus.covers(parent(path)) {
                    // Trying it here spares a file that stays unreadable a new segment each time.
                    let absolute = tree.absolute(path);
                    stat = match read_through(&absolute) {
                        Err(error) if !is_absent(&error) => {
                            errors.push(ReadError::new(absolute, error));
                            None
                        }
                        _ => Some(&UNKNOWN),
                    };
                }
                owners.push((position, file));
                known.push(Known { path, stat });
            }
        }
        let mut changes = relisting.compare(&known);
        errors.append(&mut changes.errors);
        let is_empty = changes.is_empty() && kept.is_complete;
        let outdated = changes.outdated.iter().filter_map(|&at| known[at].stat);
        let inodes: HashSet<u64> = outdated.filter_map(FileStat::inode).collect();
        for (live, file) in changes.outdated.into_iter().map(|at| owners[at]) {
            kept.segments[live].dead.insert(file);
        }
        // A write is announced for only one of a file's hard links.
        if let Focus::Folders(folders) = focus {
            let linked = kept.folders_with(&inodes);
            if !linked.is_subset(folders) {
                return self.diff(tree, &Focus::Folders(folders | &linked));
            }
        }
        kept.segments.retain(|live| !live.dead.is_full());
        kept.folders = changes.folders.map_or(kept.folders, Arc::new);
        Diff {
            kept,
            unread: changes.unread,
            errors,
            is_empty,
        }
    }

    /// The folders of which the two snapshots tell different things.
    pub fn differing_folders(&self, other: &Snapshot) -> HashSet<Vec<u8>> {
        let mut differing = HashSet::default();
        for (one, other) in [(self, other), (other, self)] {
            for live in &one.segments {
                let same = other.live(live.segment.id);
                let is_missing = |&file: &FileId| same.is_none_or(|same| same.dead.contains(file));
                let files = live.dead.zeroes().filter(is_missing);
                differing.extend(files.map(|file| parent(live.segment.path(file))));
            }
            let folders = one.folders.all().iter().filter(|folder| {
                other.folders.get(&folder.path).is_none_or(|same| {
                    !same.stat.is_valid_for(&folder.stat)
                        || !same.rules.is_valid_for(folder.rules)
                        || same.tracking != folder.tracking
                })
            });
            differing.extend(folders.map(|folder| folder.path.as_slice()));
        }
        differing.into_iter().map(Vec::from).collect()
    }

    fn folders_with(&self, inodes: &HashSet<u64>) -> HashSet<Vec<u8>> {
        let mut folders = HashSet::default();
        for live in self.segments.iter().filter(|_| !inodes.is_empty()) {
            let stats = live.segment.stats().unwrap_or_default();
            for (file, stat) in stats.iter().enumerate() {
                let is_linked = stat.inode().is_some_and(|inode| inodes.contains(&inode));
                if is_linked && !live.dead.contains(file) {
                    folders.insert(parent(live.segment.path(file)).into());
                }
            }
        }
        folders
    }
}

fn read_through(path: &Path) -> io::Result<()> {
    WindowReader::open(path)?.try_for_each(|window| window.map(drop))
}
