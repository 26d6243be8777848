//! Telling whether a file has changed without reading it.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::Tree;

const SECOND: i64 = 1_000_000_000;

/// File times advance in ticks of up to 10 ms, so two writes within a tick look like one.
const FINE_TICK: i64 = SECOND / 50;

/// How long after a write its stamp can be trusted, on most file systems.
pub const SETTLING_TIME: Duration = Duration::from_nanos(FINE_TICK as u64);

/// The tick of file systems that keep whole seconds; FAT's is two.
const COARSE_TICK: i64 = 2 * SECOND;

/// Nanoseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(i64);

impl Moment {
    pub fn now() -> Moment {
        Moment::of(SystemTime::now())
    }

    fn of(time: SystemTime) -> Moment {
        Moment(
            time.duration_since(UNIX_EPOCH)
                .map_or(0, |age| age.as_nanos() as i64),
        )
    }
}

#[derive(Clone, Copy, Debug, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Stamp {
    pub size: u64,
    inode: u64,
    modified: i64,
    /// Unlike `modified`, no program can set this back.
    changed: i64,
}

impl Stamp {
    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Stamp {
        use std::os::unix::fs::MetadataExt;
        Stamp {
            size: metadata.len(),
            inode: metadata.ino(),
            modified: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    #[cfg(not(unix))]
    pub fn of(metadata: &Metadata) -> Stamp {
        let modified = metadata
            .modified()
            .map_or(i64::MAX, |time| Moment::of(time).0);
        Stamp {
            size: metadata.len(),
            inode: 0,
            modified,
            changed: modified,
        }
    }

    /// The stamp of the file or folder at `path`, following links.
    pub fn at(path: &Path) -> Option<Stamp> {
        path.metadata().ok().as_ref().map(Stamp::of)
    }

    /// A stamp that vouches for nothing.
    pub fn unknown() -> Stamp {
        Stamp::zeroed().distrusted()
    }

    /// Whether the contents that this stamp was stored with are still there.
    pub fn vouches_for(&self, current: &Stamp) -> bool {
        self.is_trusted() && bytemuck::bytes_of(self) == bytemuck::bytes_of(current)
    }

    /// Whether this is still the file that `earlier` was of, and has been written to since.
    pub fn is_rewrite_of(&self, earlier: &Stamp) -> bool {
        self.inode == earlier.inode
            && (self.size, self.modified) != (earlier.size, earlier.modified)
    }

    /// The stamp to store with contents read after `moment`. One so recent that another write
    /// could leave it the same is distrusted.
    pub fn as_of(self, moment: Moment) -> Stamp {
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

    pub fn is_trusted(&self) -> bool {
        self.changed != i64::MAX
    }

    /// How long until the stamp can be trusted, where that is short enough to wait for.
    pub fn settles_in(&self, now: Moment) -> Duration {
        match self.changed.saturating_add(FINE_TICK).saturating_sub(now.0) {
            wait @ 0..=FINE_TICK => Duration::from_nanos(wait as u64),
            _ => Duration::ZERO,
        }
    }

    fn distrusted(self) -> Stamp {
        Stamp {
            changed: i64::MAX,
            ..self
        }
    }
}

#[cfg(unix)]
fn nanoseconds(seconds: impl Into<i128>, nanoseconds: impl Into<i128>) -> i64 {
    (seconds.into() * i128::from(SECOND) + nanoseconds.into()) as i64
}

/// Stamps a run of files, keeping their folder open: the kernel then resolves one name for each
/// and not a whole path.
pub(super) struct FileStamper<'a> {
    tree: &'a Tree,
    #[cfg(unix)]
    open: Option<(&'a [u8], rustix::fd::OwnedFd)>,
}

impl<'a> FileStamper<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        FileStamper {
            tree,
            #[cfg(unix)]
            open: None,
        }
    }

    /// `None` unless `path` is a regular file.
    #[cfg(unix)]
    pub fn stamp(&mut self, path: &'a [u8]) -> Option<Stamp> {
        use rustix::fs::{AtFlags, FileType, Mode, OFlags, open, statat};
        let folder = super::parent(path);
        if self.open.as_ref().is_none_or(|(open, _)| *open != folder) {
            let flags = OFlags::DIRECTORY | OFlags::CLOEXEC;
            let handle = open(self.tree.absolute(folder), flags, Mode::empty());
            self.open = handle.ok().map(|handle| (folder, handle));
        }
        let (_, handle) = self.open.as_ref()?;
        let stat = statat(handle, super::file_name(path), AtFlags::SYMLINK_NOFOLLOW).ok()?;
        FileType::from_raw_mode(stat.st_mode)
            .is_file()
            .then(|| Stamp {
                size: stat.st_size as u64,
                inode: stat.st_ino,
                modified: nanoseconds(stat.st_mtime, stat.st_mtime_nsec),
                changed: nanoseconds(stat.st_ctime, stat.st_ctime_nsec),
            })
    }

    /// `None` unless `path` is a regular file.
    #[cfg(not(unix))]
    pub fn stamp(&mut self, path: &'a [u8]) -> Option<Stamp> {
        let metadata = self.tree.absolute(path).symlink_metadata().ok()?;
        metadata.is_file().then(|| Stamp::of(&metadata))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed_at(changed: i64) -> Stamp {
        Stamp {
            size: 1,
            inode: 2,
            modified: 3,
            changed,
        }
    }

    #[test]
    fn a_stamp_as_recent_as_the_read_vouches_for_nothing() {
        let (fine, coarse) = (changed_at(10 * SECOND + 1), changed_at(10 * SECOND));
        let vouches = |stamp: Stamp, read: i64| stamp.as_of(Moment(read)).vouches_for(&stamp);
        assert!(!vouches(fine, 10 * SECOND + FINE_TICK / 2));
        assert!(vouches(fine, 11 * SECOND));
        assert!(!vouches(coarse, 11 * SECOND));
        assert!(vouches(coarse, 12 * SECOND));
        assert!(!Stamp::unknown().vouches_for(&Stamp::unknown()));
    }
}
