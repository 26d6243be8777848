//! The stored indexes, as things to inspect and remove. Inspecting writes nothing.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use foldhash::HashSet;
use itertools::Itertools;
use serde::Serialize;

use super::Options;
use super::root::{View, resolved};
pub use crate::history::StoredHistory;
use crate::index::{Coverage, Snapshot, Store};
use crate::remote::Copies;
use crate::system::folder_size;
use crate::walk::{Entry, Focus, Inclusion, Omission, below, is_absent, omissions};

pub struct IndexStatus {
    /// `None` if the index is too damaged to say.
    pub root: Option<PathBuf>,
    pub inclusion: Inclusion,
    pub state: IndexState,
    pub stored: Option<StoredIndex>,
    pub contents: IndexContents,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum IndexState {
    Current,
    Outdated,
    /// Or unfinished, or of another version.
    Damaged,
    RootGone,
    Missing,
}

pub struct StoredIndex {
    /// The root itself, or a folder above it.
    pub top: Option<PathBuf>,
    pub folder: PathBuf,
    pub bytes: u64,
    pub age: Option<Duration>,
}

#[derive(Default)]
pub struct IndexContents {
    pub files: usize,
    pub text_bytes: u64,
    /// Those edited, added or removed since they were indexed.
    pub changed_files: usize,
    /// Paths below the root, sorted. That of a folder ends in `/`.
    pub skipped: Vec<(SkipReason, PathBuf)>,
}

/// Why some or all of a file is not in the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SkipReason {
    Unreadable,
    TooManyWords,
    BinaryTail,
    Binary,
    Ignored,
    Hidden,
    Link,
    Special,
}

impl Options {
    /// For the commands that are about stored indexes.
    pub fn required_cache(&self) -> io::Result<&Path> {
        let cache = self.cache.as_deref();
        cache.ok_or_else(|| io::Error::other("no cache folder; set FORAGE_CACHE_DIR"))
    }
}

/// The stores of these roots, with one that does not exist for a root that has none; with no roots,
/// all that there are.
pub fn stores(roots: &[PathBuf], options: &Options) -> io::Result<Vec<Store>> {
    let cache = options.required_cache()?;
    let all = Store::all(cache)
        .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", cache.display())));
    if roots.is_empty() {
        return all;
    }
    let all = all.unwrap_or_default();
    let of_root = |root: &PathBuf| {
        let usual = Store::of(cache, &resolved(root));
        let is_other =
            |store: &&Store| store.root() == usual.root() && store.inclusion != usual.inclusion;
        let others: Vec<_> = all.iter().filter(is_other).cloned().collect();
        (usual.exists() || others.is_empty())
            .then_some(usual)
            .into_iter()
            .chain(others)
    };
    Ok(roots.iter().flat_map(of_root).collect())
}

pub fn is_of(store: &Store, root: &Path) -> bool {
    store.root() == Some(resolved(root))
}

/// Removes the copies of servers' files. Returns their size, if there were any.
pub fn remove_copies(options: &Options) -> io::Result<Option<u64>> {
    let cache = options.cache.as_deref();
    cache.map_or(Ok(None), |cache| Copies::in_cache(cache).remove_all())
}

/// The size of the copies of servers' files.
pub fn copies_size(options: &Options) -> u64 {
    let cache = options.cache.as_deref();
    cache.map_or(0, |cache| folder_size(&Copies::in_cache(cache).folder))
}

/// What is kept of the history of these roots, or with none, of all.
pub fn histories(roots: &[PathBuf], options: &Options) -> io::Result<Vec<StoredHistory>> {
    let cache = &resolved(options.required_cache()?);
    if roots.is_empty() {
        return Ok(StoredHistory::all(cache));
    }
    let all = roots
        .iter()
        .flat_map(|root| StoredHistory::of_root(cache, &resolved(root)));
    Ok(all.unique_by(|stored| stored.repository.clone()).collect())
}

/// The folder above a store's root whose index serves that root too.
pub fn served_by(store: &Store) -> Option<PathBuf> {
    let view = view_of(store).filter(|view| !view.scope.is_empty())?;
    Some(view.index.tree.folder.clone())
}

/// Checks every page of the index, and compares it with the files.
pub fn status(store: &Store) -> IndexStatus {
    let view = view_of(store);
    let serving = view
        .as_ref()
        .and_then(|view| view.index.store())
        .unwrap_or(store);
    let mut status = IndexStatus {
        root: store.root(),
        inclusion: store.inclusion.clone(),
        state: if serving.exists() {
            IndexState::Damaged
        } else {
            IndexState::Missing
        },
        stored: serving.exists().then(|| StoredIndex {
            top: serving.root(),
            folder: serving.folder().into(),
            bytes: serving.size(),
            age: serving
                .written()
                .map(|time| time.elapsed().unwrap_or_default()),
        }),
        contents: IndexContents::default(),
    };
    if status.stored.is_some() && status.root.as_ref().is_some_and(|root| is_gone(root)) {
        status.state = IndexState::RootGone;
    } else if let Some(view) = view.filter(is_sound) {
        status.contents = IndexContents::of(&view);
        status.state = match status.contents.changed_files {
            0 => IndexState::Current,
            _ => IndexState::Outdated,
        };
    }
    status
}

pub(super) fn is_gone(root: &Path) -> bool {
    root.metadata()
        .map_or_else(|error| is_absent(&error), |metadata| !metadata.is_dir())
}

fn view_of(store: &Store) -> Option<View> {
    View::stored(
        &store.root()?,
        store.folder().parent().unwrap_or(Path::new("")),
        &store.inclusion,
    )
}

fn is_sound(view: &View) -> bool {
    view.index.verify();
    view.index.snapshot().is_complete && !view.has_corrupt_segment()
}

impl IndexContents {
    fn of(view: &View) -> IndexContents {
        let tree = &view.index.tree;
        let scope = &view.scope;
        let indexed = view.index.snapshot();
        let diff = indexed.diff(tree, &Focus::Below(scope.clone()));
        let present = paths(&diff.kept, &diff.unread);
        let unread = &diff.unread;
        let is_inside = |path: &[u8]| below(path, scope).is_some();

        let mut contents = IndexContents {
            changed_files: unread.iter().filter(|entry| is_inside(&entry.path)).count(),
            ..IndexContents::default()
        };
        let omitted = omissions(tree, scope).into_iter();
        let mut skipped: Vec<_> = omitted
            .map(|(path, omission)| (omission.into(), path))
            .collect();
        for live in &indexed.segments {
            let stats = live.segment.stats().unwrap_or_default();
            for (file, record) in live.live_files() {
                let path = live.segment.path(file);
                if !is_inside(path) {
                    continue;
                }
                let reason = SkipReason::of(record.coverage());
                if !present.contains(path) {
                    contents.changed_files += 1;
                } else if let Some(reason) = reason {
                    skipped.push((reason, path.to_vec()));
                }
                if !matches!(reason, Some(SkipReason::Binary | SkipReason::Unreadable)) {
                    contents.files += 1;
                    contents.text_bytes += stats.get(file).map_or(0, |stat| stat.size);
                }
            }
        }
        skipped.sort_unstable();
        skipped.dedup();
        let shown = |(reason, path): (SkipReason, Vec<u8>)| {
            let path = match below(&path, scope)? {
                b"" => b"./",
                rest => rest,
            };
            Some((reason, path.to_path_lossy().into_owned()))
        };
        contents.skipped = skipped.into_iter().filter_map(shown).collect();
        contents
    }
}

fn paths<'a>(snapshot: &'a Snapshot, unread: &'a [Entry]) -> HashSet<&'a [u8]> {
    let segments = snapshot.segments.iter();
    let read = segments.flat_map(|live| live.live_files().map(|(file, _)| live.segment.path(file)));
    read.chain(unread.iter().map(|entry| entry.path.as_slice()))
        .collect()
}

impl SkipReason {
    fn of(coverage: Coverage) -> Option<SkipReason> {
        match coverage {
            Coverage::Whole | Coverage::NotRaw => None,
            Coverage::UpToNul => Some(SkipReason::BinaryTail),
            Coverage::Binary | Coverage::BinaryAfterLines => Some(SkipReason::Binary),
            Coverage::TooManyWords => Some(SkipReason::TooManyWords),
            Coverage::Unreadable => Some(SkipReason::Unreadable),
        }
    }
}

impl From<Omission> for SkipReason {
    fn from(omission: Omission) -> SkipReason {
        match omission {
            Omission::Hidden => SkipReason::Hidden,
            Omission::Ignored => SkipReason::Ignored,
            Omission::Link => SkipReason::Link,
            Omission::Special => SkipReason::Special,
            Omission::Unreadable => SkipReason::Unreadable,
        }
    }
}
