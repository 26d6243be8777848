//! Changing a store. A writer holds the lock, writes new files under new names, and renames the
//! manifest into place, so a crash at any moment leaves the old index or the new one. Nothing is
//! synced: a file that did not reach the disk fails its checksums and is rebuilt.

use std::fs::{self, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::manifest::Manifest;
use super::store::{LOCK, MANIFEST, UNFINISHED_SUFFIX};
use super::{LiveSegment, Snapshot, Store};
use crate::system;
use crate::text::Cancel;

/// Longer than most builds, yet a suspended forage can't hold up a removal for ever.
const REMOVAL_TIMEOUT: Duration = Duration::from_secs(15);

/// The right to write, until dropped or until the process dies.
pub(super) struct Writer<'a> {
    store: &'a Store,
    _lock: Handle,
}

impl<'a> Writer<'a> {
    /// Fails with [`ErrorKind::ResourceBusy`] if the lock does not come free in time.
    pub fn lock(store: &'a Store, timeout: Duration, cancel: &Cancel) -> io::Result<Writer<'a>> {
        let deadline = Instant::now() + timeout;
        loop {
            let failure = match try_lock(store.folder()) {
                Ok(Some(_lock)) => return Ok(Writer { store, _lock }),
                Ok(None) => io::Error::new(ErrorKind::ResourceBusy, "another forage is writing it"),
                // The store is being removed, and can be made anew in a moment.
                Err(error) if error.kind() == ErrorKind::NotFound => error,
                Err(error) => return Err(error),
            };
            if cancel.is_cancelled() || Instant::now() > deadline {
                return Err(failure);
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub fn add_segment(&self, id: u64, bytes: &[u8]) -> io::Result<LiveSegment> {
        self.write(&self.store.segment_path(id), bytes)?;
        let live = self.store.map(id)?;
        // Opening it has mapped megabytes that the rest of a build has no use for.
        // SAFETY: it has just been mapped from its file.
        unsafe { live.segment.pages.release() };
        Ok(live)
    }

    pub fn publish(&self, snapshot: &Snapshot) -> io::Result<()> {
        let mut used = Vec::new();
        for LiveSegment { segment, .. } in &snapshot.segments {
            // A segment may have been made without the lock, or cleaned away since.
            let path = self.store.segment_path(segment.id);
            if !path.is_file() {
                self.write(&path, segment.bytes())?;
            }
            used.push(path);
        }
        let body = Manifest::of(&self.store.root, &self.store.inclusion, snapshot).body();
        let bytes = Manifest::seal(&body.map_err(io::Error::other)?);
        self.write(&self.store.folder().join(MANIFEST), &bytes)?;
        self.remove_all_but(&used);
        Ok(())
    }

    /// Removes what failed and crashed writers left.
    pub fn remove_unused(&self) {
        let segments = self
            .store
            .manifest()
            .map_or(Vec::new(), |manifest| manifest.segments);
        let used = segments.iter().map(|(id, _)| self.store.segment_path(*id));
        self.remove_all_but(&used.collect::<Vec<_>>());
    }

    fn remove_all_but(&self, used: &[PathBuf]) {
        for path in self.store.own_files() {
            if !path.ends_with(MANIFEST) && !used.contains(&path) {
                // A file that stays costs only space, and the next writer tries again.
                let _ = remove(&path);
            }
        }
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file =
            tempfile::NamedTempFile::with_suffix_in(UNFINISHED_SUFFIX, self.store.folder())?;
        file.as_file_mut().write_all(bytes)?;
        if path.is_dir() && !path.is_symlink() {
            // A rename replaces anything else.
            remove(path)?;
        }
        file.persist(path)?;
        Ok(())
    }
}

impl Store {
    /// Removes forage's own files, and the folder if that empties it. Returns the bytes freed.
    pub fn remove(&self) -> io::Result<u64> {
        let _writer = Writer::lock(self, REMOVAL_TIMEOUT, &Cancel::default())?;
        let size = self.size();
        for path in self.own_files().chain([self.folder().join(LOCK)]) {
            remove(&path)?;
        }
        // What remains is someone else's, or the start of the next index.
        let _ = fs::remove_dir(self.folder());
        Ok(size)
    }
}

/// Removes whatever has one of forage's names, short of a folder with something in it.
fn remove(path: &Path) -> io::Result<()> {
    let removed = match path.symlink_metadata()?.is_dir() {
        true => fs::remove_dir(path),
        false => fs::remove_file(path),
    };
    removed.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

fn try_lock(folder: &Path) -> io::Result<Option<Handle>> {
    system::create_private_folder(folder)?;
    let path = folder.join(LOCK);
    // Opening a FIFO would block, and a link could lead into a searched tree.
    if path.symlink_metadata().is_ok_and(|lock| !lock.is_file()) {
        remove(&path)?;
    }
    let file = system::private_file_options().open(&path)?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(None),
        Err(TryLockError::Error(error)) => return Err(error),
    }
    // A lock on a file that has been removed keeps nobody out.
    let lock = Handle::from_file(file)?;
    Ok((lock == Handle::from_path(path)?).then_some(lock))
}
