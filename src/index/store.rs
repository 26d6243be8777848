//! An index on disk: a folder with segments, a manifest that names the current ones, and a lock.
//! Readers take no lock; [`super::writer`] tells why they need none.

use std::fs;
use std::hash::Hash;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use bstr::ByteSlice;
use memmap2::Mmap;

use super::manifest::Manifest;
use super::{Corruption, LiveSegment, Segment, Snapshot};
use crate::sort::MergeSort;
use crate::text::open_regular;
use crate::walk::{FileStat, Inclusion};

pub(super) const MANIFEST: &str = "manifest";
/// Written first and removed last, so it also marks a folder as forage's own.
pub(super) const LOCK: &str = "forage.lock";
pub(super) const UNFINISHED_SUFFIX: &str = ".unfinished";
const SEGMENT_SUFFIX: &str = ".segment";

/// Room for some two million folders. A larger file is taken for damage.
const MAX_MANIFEST_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
    /// Empty if [`Store::all`] found it without a readable manifest.
    pub(super) root: Vec<u8>,
    pub inclusion: Inclusion,
}

impl Store {
    /// Where the index of `root`, a canonical path, belongs within `cache`.
    pub fn of(cache: &Path, root: &Path) -> Store {
        Store::including(cache, root, Inclusion::default())
    }

    pub fn including(cache: &Path, root: &Path, inclusion: Inclusion) -> Store {
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .take(40)
            .collect();
        let root = root.as_os_str().as_encoded_bytes().to_vec();
        let mut hash = crc32fast::Hasher::new();
        hash.update(&root);
        if inclusion != Inclusion::default() {
            inclusion.hash(&mut hash);
        }
        Store {
            folder: cache.join(format!("{name}-{:08x}", hash.finalize())),
            root,
            inclusion,
        }
    }

    /// Every store in `cache`, whatever state it is in, by root.
    pub fn all(cache: &Path) -> io::Result<Vec<Store>> {
        let entries = match fs::read_dir(cache) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut stores = Vec::new();
        for entry in entries {
            let folder = entry?.path();
            let (root, inclusion) = read_manifest(&folder)
                .map_or_else(Default::default, |manifest| {
                    (manifest.root, manifest.inclusion)
                });
            let store = Store {
                folder,
                root,
                inclusion,
            };
            if store.exists() {
                stores.push(store);
            }
        }
        stores.merge_sort_by(|a, b| {
            (&a.root, &a.inclusion, &a.folder).cmp(&(&b.root, &b.inclusion, &b.folder))
        });
        Ok(stores)
    }

    /// Whether the folder is there, and of forage's making.
    pub fn exists(&self) -> bool {
        !self.folder.is_symlink() && (self.folder.join(LOCK).is_file() || self.manifest().is_some())
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn root(&self) -> Option<PathBuf> {
        (!self.root.is_empty()).then(|| self.root.to_path_lossy().into())
    }

    pub fn size(&self) -> u64 {
        let sizes = self
            .own_files()
            .filter_map(|path| Some(path.metadata().ok()?.len()));
        sizes.sum()
    }

    pub fn written(&self) -> Option<SystemTime> {
        self.folder.join(MANIFEST).metadata().ok()?.modified().ok()
    }

    /// Whatever is sound of the stored index. Segments that `open` already has are shared with it.
    pub fn load(&self, open: &Snapshot) -> Option<Snapshot> {
        let live = |id| open.live(id).cloned().or_else(|| self.map(id).ok());
        Some(self.manifest()?.into_snapshot(live))
    }

    /// The id in a segment's path. Once a file has such a name, forage never writes to it.
    pub fn segment_id(path: &Path) -> Option<u64> {
        let digits = path.file_name()?.to_str()?.strip_suffix(SEGMENT_SUFFIX)?;
        u64::from_str_radix(digits, 16)
            .ok()
            .filter(|_| digits.len() == 16)
    }

    pub(super) fn segment_path(&self, id: u64) -> PathBuf {
        self.folder.join(format!("{id:016x}{SEGMENT_SUFFIX}"))
    }

    /// The manifest, the segments and what writers have left unfinished.
    pub(super) fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| {
            path.ends_with(MANIFEST)
                || Store::segment_id(path).is_some()
                || path.to_string_lossy().ends_with(UNFINISHED_SUFFIX)
        })
    }

    pub(super) fn manifest(&self) -> Option<Manifest> {
        read_manifest(&self.folder)
            .filter(|manifest| manifest.root == self.root && manifest.inclusion == self.inclusion)
    }

    /// Whether another program has written to the file behind a segment's mapping.
    pub(super) fn was_rewritten(&self, live: &LiveSegment) -> bool {
        live.mapped.is_some_and(|mapped| {
            let now = FileStat::at(&self.segment_path(live.segment.id));
            now.is_some_and(|now| now.is_rewrite_of(&mapped))
        })
    }

    pub(super) fn map(&self, id: u64) -> io::Result<LiveSegment> {
        let (file, _) = open_regular(&self.segment_path(id))?;
        let mapped = Some(FileStat::of(&file.metadata()?));
        // SAFETY: forage never changes a segment once it has its name; it only unlinks it, which
        // leaves the mapping whole. The folder is private to its owner.
        let bytes = unsafe { Mmap::map(&file)? };
        let segment = Segment::open(bytes).ok().filter(|segment| segment.id == id);
        let segment = segment.ok_or_else(|| io::Error::other(Corruption))?;
        Ok(LiveSegment {
            mapped,
            ..LiveSegment::new(Arc::new(segment))
        })
    }
}

fn read_manifest(folder: &Path) -> Option<Manifest> {
    let opened = open_regular(&folder.join(MANIFEST)).ok();
    let (file, size) = opened.filter(|(_, size)| *size <= MAX_MANIFEST_BYTES)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes).ok()?;
    Manifest::decode(&bytes)
}
