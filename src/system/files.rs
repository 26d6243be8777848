//! Opening, creating and statting files.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

#[cfg(unix)]
use rustix::fs::{AtFlags, FileType, Mode, OFlags};

/// Times are nanoseconds since 1970.
pub struct Stat {
    pub size: u64,
    /// 0 where the system has none.
    pub inode: u64,
    pub modified: i64,
    pub changed: i64,
}

impl Stat {
    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Stat {
        Stat {
            size: metadata.len(),
            inode: metadata.ino(),
            modified: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    #[cfg(not(unix))]
    pub fn of(metadata: &Metadata) -> Stat {
        let age = |time: std::time::SystemTime| time.duration_since(std::time::UNIX_EPOCH).ok();
        let age = metadata.modified().ok().and_then(age);
        let modified = age.map_or(i64::MAX, |age| age.as_nanos() as i64);
        Stat {
            size: metadata.len(),
            inode: 0,
            modified,
            changed: modified,
        }
    }
}

#[cfg(unix)]
fn nanoseconds(seconds: impl Into<i128>, nanoseconds: impl Into<i128>) -> i64 {
    (seconds.into() * 1_000_000_000 + nanoseconds.into()) as i64
}

/// To stat a file of an open folder, the kernel resolves one name and not a whole path.
#[cfg(unix)]
pub struct OpenFolder(rustix::fd::OwnedFd);

#[cfg(unix)]
impl OpenFolder {
    pub fn at(path: &Path) -> io::Result<OpenFolder> {
        let flags = OFlags::DIRECTORY | OFlags::CLOEXEC;
        Ok(OpenFolder(rustix::fs::open(path, flags, Mode::empty())?))
    }

    /// `None` unless `name` is a regular file.
    pub fn stat(&self, name: &[u8]) -> io::Result<Option<Stat>> {
        let stat = rustix::fs::statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW)?;
        let is_file = FileType::from_raw_mode(stat.st_mode).is_file();
        Ok(is_file.then(|| Stat {
            size: stat.st_size as u64,
            inode: stat.st_ino,
            modified: nanoseconds(stat.st_mtime, stat.st_mtime_nsec),
            changed: nanoseconds(stat.st_ctime, stat.st_ctime_nsec),
        }))
    }
}

#[cfg(not(unix))]
pub struct OpenFolder(std::path::PathBuf);

#[cfg(not(unix))]
impl OpenFolder {
    pub fn at(path: &Path) -> io::Result<OpenFolder> {
        Ok(OpenFolder(path.into()))
    }

    pub fn stat(&self, name: &[u8]) -> io::Result<Option<Stat>> {
        let path = self.0.join(bstr::ByteSlice::to_path_lossy(name));
        let metadata = path.symlink_metadata()?;
        Ok(metadata.is_file().then(|| Stat::of(&metadata)))
    }
}

/// Opens a file for reading, without the wait for a writer that a FIFO would impose.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    options.custom_flags(OFlags::NONBLOCK.bits() as i32);
    options.read(true).open(path)
}

/// Creates the folder and any that are missing above it, for their owner alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(path)
}

/// For writing to a file, which is created for its owner alone if it is missing.
pub fn private_file_options() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    options.mode(0o600);
    options.create(true).truncate(false).write(true);
    options
}

/// Whether `path` is a regular file with more than one name.
pub fn has_hard_links(path: &Path) -> bool {
    cfg_select! {
        unix => { path.symlink_metadata().is_ok_and(|file| file.is_file() && file.nlink() > 1) }
        _ => { false }
    }
}

/// `false` if either is missing.
pub fn is_on_other_volume(path: &Path, other: &Path) -> bool {
    cfg_select! {
        unix => { matches!((path.metadata(), other.metadata()), (Ok(a), Ok(b)) if a.dev() != b.dev()) }
        _ => { false }
    }
}

pub fn is_link_loop(error: &io::Error) -> bool {
    error.raw_os_error() == Some(rustix::io::Errno::LOOP.raw_os_error())
}

/// Whether only this machine changes the folder's file system, and a watcher hears of it in order.
pub fn tells_changes_in_order(folder: &Path) -> bool {
    cfg_select! {
        target_os = "linux" => {
            const ZFS: u32 = 0x2fc1_2fc1;
            let local = [
                libc::EXT4_SUPER_MAGIC as u32,
                libc::XFS_SUPER_MAGIC as u32,
                libc::BTRFS_SUPER_MAGIC as u32,
                libc::F2FS_SUPER_MAGIC as u32,
                libc::TMPFS_MAGIC as u32,
                libc::OVERLAYFS_SUPER_MAGIC as u32,
                ZFS,
            ];
            rustix::fs::statfs(folder).is_ok_and(|system| local.contains(&(system.f_type as u32)))
        }
        _ => {
            let _ = folder;
            false
        }
    }
}

/// The bytes of all the files below a folder.
pub fn folder_size(folder: &Path) -> u64 {
    let mut walk = ignore::WalkBuilder::new(folder);
    let entries = walk.standard_filters(false).build().flatten();
    let files = entries.filter_map(|entry| entry.metadata().ok().filter(Metadata::is_file));
    files.map(|file| file.len()).sum()
}

pub fn time_since_written(path: &Path) -> Option<std::time::Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

/// So that an editor does not take changes that would be lost.
pub fn make_read_only(file: &File) -> io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(true);
    file.set_permissions(permissions)
}
