//! Telling whether a file has changed without reading it.

use std::fs::Metadata;
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::{Tree, file_name, parent};
use crate::system::{OpenFolder, Stat};

const SECOND: i64 = 1_000_000_000;

/// File times advance in ticks of up to 10 ms, so two writes within a tick look like one.
const FINE_TICK: i64 = SECOND / 50;

/// How long after a write its stat can be trusted, on most file systems.
pub const SETTLING_TIME: Duration = Duration::from_nanos(FINE_TICK as u64);

/// The tick of file systems that keep whole seconds; FAT's is two.
const COARSE_TICK: i64 = 2 * SECOND;

/// Nanoseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(i64);

impl Timestamp {
    pub fn now() -> Timestamp {
        let age = SystemTime::now().duration_since(UNIX_EPOCH);
        Timestamp(age.map_or(0, |age| age.as_nanos() as i64))
    }
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct FileStat {
    pub size: u64,
    inode: u64,
    modified: i64,
    /// Unlike `modified`, no program can set this back.
    changed: i64,
}

impl FileStat {
    pub fn of(metadata: &Metadata) -> FileStat {
        Stat::of(metadata).into()
    }

    /// The stat of the file or folder at `path`, following links.
    pub fn at(path: &Path) -> Option<FileStat> {
        path.metadata().ok().as_ref().map(FileStat::of)
    }

    /// A stat that vouches for nothing.
    pub fn unknown() -> FileStat {
        FileStat::zeroed().distrusted()
    }

    /// Whether the contents that this stat was stored with are still there.
    pub fn is_valid_for(&self, current: &FileStat) -> bool {
        self.is_trusted() && self == current
    }

    /// Whether this is still the file that `earlier` was of, and has been written to since.
    pub fn is_rewrite_of(&self, earlier: &FileStat) -> bool {
        self.inode == earlier.inode
            && (self.size, self.modified) != (earlier.size, earlier.modified)
    }

    /// The stat to store with contents read after `moment`. One so recent that another write
    /// could leave it the same is distrusted.
    pub fn as_of(self, moment: Timestamp) -> FileStat {
        let tick = if self.changed % SECOND == 0 {
            COARSE_TICK
        } else {
            FINE_TICK
        };
        if self.changed.saturating_add(tick) <= moment.0 {
            self
        } else {
            self.distrusted()
        }
    }

    /// What all the hard links to a file share, if it is known.
    pub fn inode(&self) -> Option<u64> {
        (self.inode != 0).then_some(self.inode)
    }

    pub fn is_trusted(&self) -> bool {
        self.changed != i64::MAX
    }

    /// How long until the stat can be trusted, where that is short enough to wait for.
    pub fn settles_in(&self, now: Timestamp) -> Duration {
        match self.changed.saturating_add(FINE_TICK).saturating_sub(now.0) {
            wait @ 0..=FINE_TICK => Duration::from_nanos(wait as u64),
            _ => Duration::ZERO,
        }
    }

    fn distrusted(self) -> FileStat {
        FileStat {
            changed: i64::MAX,
            ..self
        }
    }
}

impl From<Stat> for FileStat {
    fn from(stat: Stat) -> FileStat {
        FileStat {
            size: stat.size,
            inode: stat.inode,
            modified: stat.modified,
            changed: stat.changed,
        }
    }
}

/// Stats a run of files, keeping their folder open.
pub(super) struct StatReader<'a> {
    tree: &'a Tree,
    open: Option<(&'a [u8], OpenFolder)>,
}

impl<'a> StatReader<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        StatReader { tree, open: None }
    }

    /// `None` unless `path` is a regular file.
    pub fn stat(&mut self, path: &'a [u8]) -> io::Result<Option<FileStat>> {
        let folder = parent(path);
        let handle = match &mut self.open {
            Some((open, handle)) if *open == folder => handle,
            other => {
                let handle = OpenFolder::at(&self.tree.absolute(folder))?;
                &mut other.insert((folder, handle)).1
            }
        };
        Ok(handle.stat(file_name(path))?.map(FileStat::from))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed_at(changed: i64) -> FileStat {
        FileStat {
            size: 1,
            inode: 2,
            modified: 3,
            changed,
        }
    }

    #[test]
    fn a_stat_as_recent_as_the_read_is_valid_for_nothing() {
        let fine = changed_at(10 * SECOND + 1);
        let coarse = changed_at(10 * SECOND);
        let vouches = |stat: FileStat, read: i64| stat.as_of(Timestamp(read)).is_valid_for(&stat);
        assert!(!vouches(fine, 10 * SECOND + FINE_TICK / 2));
        assert!(vouches(fine, 11 * SECOND));
        assert!(!vouches(coarse, 11 * SECOND));
        assert!(vouches(coarse, 12 * SECOND));
        assert!(!FileStat::unknown().is_valid_for(&FileStat::unknown()));
    }
}
