//! An index on disk: a folder with segments, a manifest that names the current ones, and a lock.
//!
//! Readers take no lock. A writer holds it, writes new files under new names, and renames the
//! manifest into place, so a crash at any moment leaves the old index or the new one. Nothing is
//! synced: a file that did not reach the disk fails its checksums and is rebuilt.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use memmap2::Mmap;
use serde::{Deserialize, Serialize};

use super::format::version;
use super::{Segment, Shard, Snapshot};
use crate::text::Cancel;
use crate::walk::Folders;

const MANIFEST: &str = "manifest";
const LOCK: &str = "lock";
const SEGMENT_SUFFIX: &str = ".segment";
const UNFINISHED_SUFFIX: &str = ".unfinished";

/// Longer than most builds, yet a suspended forage can't hold up the others for ever.
const LOCK_PATIENCE: Duration = Duration::from_secs(15);

#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
    root: Vec<u8>,
}

/// Stored as a CRC-32 followed by this in postcard's encoding.
#[derive(Serialize, Deserialize)]
struct Manifest {
    version: [u32; 2],
    root: Vec<u8>,
    /// Each segment's id, with its dead files.
    segments: Vec<(u64, Vec<usize>)>,
    folders: Folders,
}

/// The right to write, until dropped or until the process dies.
pub(super) struct Writer<'a> {
    store: &'a Store,
    _lock: File,
}

impl Store {
    /// Where the index of `root`, a canonical path, belongs within `cache`.
    pub fn of(cache: &Path, root: &Path) -> Store {
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .take(40)
            .collect();
        let root = root.as_os_str().as_encoded_bytes().to_vec();
        Store {
            folder: cache.join(format!("{name}-{:08x}", crc32fast::hash(&root))),
            root,
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whatever is sound of the stored index. Segments that `open` already has are shared with it.
    pub fn load(&self, open: &Snapshot) -> Option<Snapshot> {
        let manifest = self.read_manifest()?;
        let shard = |(id, dead): &(u64, Vec<usize>)| {
            let known = open.shards.iter().find(|shard| shard.segment.id == *id);
            let segment = known.map(|shard| shard.segment.clone());
            let mut shard = Shard::new(segment.or_else(|| self.map(*id).ok().map(Arc::new))?);
            for &file in dead {
                (file < shard.dead.len()).then(|| shard.dead.insert(file))?;
            }
            Some(shard)
        };
        let mut snapshot = Snapshot {
            shards: manifest.segments.iter().filter_map(shard).collect(),
            folders: Arc::new(manifest.folders),
            is_complete: true,
        };
        if snapshot.shards.len() < manifest.segments.len() {
            snapshot.lose_files();
        }
        Some(snapshot)
    }

    pub(super) fn lock(&self, cancel: &Cancel) -> io::Result<Writer<'_>> {
        let mut folder = fs::DirBuilder::new();
        let mut options = File::options();
        #[cfg(unix)]
        {
            std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        folder.recursive(true).create(&self.folder)?;
        let lock = options
            .create(true)
            .append(true)
            .open(self.folder.join(LOCK))?;
        let deadline = Instant::now() + LOCK_PATIENCE;
        loop {
            match lock.try_lock() {
                Ok(()) => {
                    return Ok(Writer {
                        store: self,
                        _lock: lock,
                    });
                }
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock)
                    if cancel.is_cancelled() || Instant::now() > deadline =>
                {
                    return Err(io::Error::other("another forage holds its lock"));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            }
        }
    }

    fn read_manifest(&self) -> Option<Manifest> {
        let bytes = fs::read(self.folder.join(MANIFEST)).ok()?;
        let (sum, body) = bytes.split_first_chunk()?;
        if *sum != crc32fast::hash(body).to_le_bytes() {
            return None;
        }
        let manifest: Manifest = postcard::from_bytes(body).ok()?;
        (manifest.version == version() && manifest.root == self.root).then_some(manifest)
    }

    fn map(&self, id: u64) -> io::Result<Segment> {
        let file = File::open(self.folder.join(segment_name(id)))?;
        // SAFETY: forage never changes a segment once it has its name; it only unlinks it, which
        // leaves the mapping whole. The folder is private to its owner.
        let bytes = unsafe { Mmap::map(&file)? };
        Segment::open(bytes)
            .ok()
            .filter(|segment| segment.id == id)
            .ok_or_else(|| io::Error::other(super::Damage))
    }
}

impl Writer<'_> {
    pub fn add_segment(&self, id: u64, bytes: &[u8]) -> io::Result<Segment> {
        self.write(&segment_name(id), bytes)?;
        self.store.map(id)
    }

    pub fn publish(&self, snapshot: &Snapshot) -> io::Result<()> {
        // A segment may have been made while the cache was out of reach, or cleaned away since.
        for Shard { segment, .. } in &snapshot.shards {
            if !self.store.folder.join(segment_name(segment.id)).exists() {
                self.write(&segment_name(segment.id), segment.bytes())?;
            }
        }
        let manifest = Manifest {
            version: version(),
            root: self.store.root.clone(),
            segments: snapshot
                .shards
                .iter()
                .map(|shard| (shard.segment.id, shard.dead.ones().collect()))
                .collect(),
            folders: Folders::clone(&snapshot.folders),
        };
        let body = postcard::to_stdvec(&manifest).map_err(io::Error::other)?;
        self.write(
            MANIFEST,
            &[&crc32fast::hash(&body).to_le_bytes(), body.as_slice()].concat(),
        )?;
        self.sweep(snapshot)
    }

    /// Removes the segments that `snapshot` does not use, and what crashed writers left.
    pub fn sweep(&self, snapshot: &Snapshot) -> io::Result<()> {
        let used: Vec<String> = snapshot
            .shards
            .iter()
            .map(|shard| segment_name(shard.segment.id))
            .collect();
        for entry in fs::read_dir(&self.store.folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name.ends_with(UNFINISHED_SUFFIX)
                || (name.ends_with(SEGMENT_SUFFIX) && !used.contains(&name))
            {
                fs::remove_file(self.store.folder.join(name))?;
            }
        }
        Ok(())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut file =
            tempfile::NamedTempFile::with_suffix_in(UNFINISHED_SUFFIX, &self.store.folder)?;
        file.write_all(bytes)?;
        file.persist(self.store.folder.join(name))?;
        Ok(())
    }
}

fn segment_name(id: u64) -> String {
    format!("{id:016x}{SEGMENT_SUFFIX}")
}
