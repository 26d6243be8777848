//! A root as the user named it, and the index that serves it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::RwLock;

use super::Error;
use crate::index::{Index, Store};
use crate::walk::{Inclusion, Scope, Tree};

pub struct Root {
    pub name: Arc<str>,
    /// Empty for the current folder when none was named.
    pub typed: PathBuf,
    pub absolute: PathBuf,
    pub is_file: bool,
    /// The current folder, if the root lies above it and was not named. Paths are shown from there.
    pub seen_from: Option<PathBuf>,
    /// For a copy at a commit, the root that it stands for.
    pub original: Option<PathBuf>,
    cache: Option<PathBuf>,
    view: RwLock<View>,
}

/// The part of an index that holds a root.
#[derive(Clone)]
pub struct View {
    pub index: Arc<Index>,
    /// The root's path within the index: empty unless that covers more.
    pub scope: Vec<u8>,
    pub unstored_because: Option<&'static str>,
}

impl Root {
    pub fn open(typed: &Path, cache: Option<&Path>, inclusion: &Inclusion) -> Result<Root, Error> {
        let named = if typed.as_os_str().is_empty() {
            Path::new(".")
        } else {
            typed
        };
        let absolute = readable(named).map_err(|source| Error::Root {
            path: named.into(),
            source,
        })?;
        let stored = cache.and_then(|cache| View::stored(&absolute, cache, inclusion));
        Ok(Root {
            name: absolute
                .file_name()
                .unwrap_or(absolute.as_os_str())
                .to_string_lossy()
                .into(),
            typed: typed.into(),
            is_file: absolute.is_file(),
            seen_from: None,
            original: None,
            view: RwLock::new(stored.unwrap_or_else(|| View::own(&absolute, cache, inclusion))),
            cache: cache.map(PathBuf::from),
            absolute,
        })
    }

    pub fn view(&self) -> View {
        self.view.read().clone()
    }

    pub fn inclusion(&self) -> Inclusion {
        self.view().index.tree.inclusion.clone()
    }

    pub fn scope(&self) -> Scope {
        let tree = &self.view().index.tree;
        match self.is_file {
            true => Scope::of(&Tree::of_file(&self.absolute)),
            false => Scope::of(&Tree {
                folder: self.absolute.clone(),
                ..tree.clone()
            }),
        }
    }

    pub fn unreadable_folders(&self) -> Vec<PathBuf> {
        let index = self.view().index;
        let snapshot = index.snapshot();
        snapshot
            .folders
            .unreadable()
            .map(|folder| index.tree.absolute(&folder.path))
            .filter(|path| path.starts_with(&self.absolute))
            .collect()
    }

    /// Takes an index of its own if the wider one that it shared has come to ignore it.
    pub fn leave_if_dropped(&self) -> bool {
        let view = self.view();
        let is_dropped = view.index.tree.start() != self.absolute && !view.has_scope();
        if is_dropped {
            let own = View::own(
                &self.absolute,
                self.cache.as_deref(),
                &view.index.tree.inclusion,
            );
            *self.view.write() = own;
        }
        is_dropped
    }
}

impl View {
    /// The nearest stored index that holds this canonical folder: its own, or one further up.
    pub fn stored(folder: &Path, cache: &Path, inclusion: &Inclusion) -> Option<View> {
        // The globs of `exclude` start at the root, so they mean something else further up.
        let mut tops = folder
            .ancestors()
            .filter(|top| *top == folder || inclusion.exclude().is_empty());
        tops.find_map(|top| {
            let index = Arc::new(open_index(top, Some(cache), inclusion));
            let scope = index.tree.relative(folder)?;
            let view = View {
                index,
                scope,
                unstored_because: None,
            };
            let has_lost_segments =
                view.scope.is_empty() && !view.index.snapshot().segments.is_empty();
            (view.has_scope() || has_lost_segments).then_some(view)
        })
    }

    pub fn has_corrupt_segment(&self) -> bool {
        let snapshot = self.index.snapshot();
        snapshot
            .segments
            .iter()
            .any(|live| live.segment.is_corrupt())
    }

    fn own(root: &Path, cache: Option<&Path>, inclusion: &Inclusion) -> View {
        if root.is_file() {
            // One file is read faster than its index could be checked, so none is stored.
            let tree = Tree::of_file(root);
            let scope = tree.relative(root).unwrap_or_default();
            return View {
                index: Arc::new(Index::open(tree, None)),
                scope,
                unstored_because: None,
            };
        }
        let is_searched = cache.is_some_and(|cache| would_be_searched(cache, root, inclusion));
        View {
            index: Arc::new(open_index(root, cache.filter(|_| !is_searched), inclusion)),
            scope: Vec::new(),
            unstored_because: is_searched
                .then_some("the cache folder is inside it; set FORAGE_CACHE_DIR to another"),
        }
    }

    /// Whether the index holds all of the root. Of a hidden folder it holds only the tracked files.
    fn has_scope(&self) -> bool {
        let folders = &self.index.snapshot().folders;
        folders.get(&self.scope).is_some() && !folders.is_hidden(&self.scope)
    }
}

fn open_index(top: &Path, cache: Option<&Path>, inclusion: &Inclusion) -> Index {
    let tree = Tree {
        inclusion: inclusion.clone(),
        ..Tree::of_folder(top.into())
    };
    Index::open(
        tree,
        cache.map(|cache| Store::including(cache, top, inclusion.clone())),
    )
}

fn readable(path: &Path) -> io::Result<PathBuf> {
    let absolute = path.canonicalize()?;
    let kind = absolute.metadata()?.file_type();
    if kind.is_dir() {
        absolute.read_dir()?;
    } else if kind.is_file() {
        File::open(&absolute)?;
    } else {
        return Err(io::Error::other("neither a folder nor a regular file"));
    }
    Ok(absolute)
}

/// The resolved cache folder, unless what is written there would turn up in a search of the roots.
pub fn unsearched_cache(cache: Option<&Path>, roots: &[Root]) -> Option<PathBuf> {
    let cache = cache?;
    let searches_it = |root: &Root| would_be_searched(cache, &root.absolute, &root.inclusion());
    (!roots.iter().any(searches_it)).then(|| resolved(cache))
}

/// A cache under a hidden folder, as `~/.cache` is, lies outside what a usual walk sees.
fn would_be_searched(cache: &Path, root: &Path, inclusion: &Inclusion) -> bool {
    let cache = resolved(cache);
    let inside = cache.strip_prefix(root).ok();
    inside.is_some_and(|inside| {
        inclusion.hidden
            || !inside
                .iter()
                .any(|name| name.as_encoded_bytes().starts_with(b"."))
    })
}

/// An absolute path, with links resolved in as much of it as exists.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolved = path.ancestors().find_map(|existing| {
        let mut resolved = existing.canonicalize().ok()?;
        resolved.extend(path.strip_prefix(existing).ok()?);
        Some(resolved)
    });
    resolved.unwrap_or(path)
}
