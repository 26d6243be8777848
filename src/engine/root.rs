//! A root as the user named it, and the index that serves it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::RwLock;

use super::Error;
use crate::index::{Index, Store};
use crate::walk::Tree;

pub struct Root {
    pub name: Arc<str>,
    /// Empty for the current folder when none was named.
    pub typed: PathBuf,
    pub absolute: PathBuf,
    pub is_file: bool,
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
    pub fn open(typed: &Path, cache: Option<&Path>) -> Result<Root, Error> {
        let named = if typed.as_os_str().is_empty() {
            Path::new(".")
        } else {
            typed
        };
        let absolute = readable(named).map_err(|source| Error::Root {
            path: named.into(),
            source,
        })?;
        let stored = cache.and_then(|cache| View::stored(&absolute, cache));
        Ok(Root {
            name: absolute
                .file_name()
                .unwrap_or(absolute.as_os_str())
                .to_string_lossy()
                .into(),
            typed: typed.into(),
            is_file: absolute.is_file(),
            view: RwLock::new(stored.unwrap_or_else(|| View::own(&absolute, cache))),
            cache: cache.map(PathBuf::from),
            absolute,
        })
    }

    pub fn view(&self) -> View {
        self.view.read().clone()
    }

    /// Takes an index of its own if the wider one that it shared has come to ignore it.
    pub fn leave_if_dropped(&self) -> bool {
        let view = self.view();
        let is_dropped = view.index.tree.start() != self.absolute && !view.has_scope();
        if is_dropped {
            let own = View::own(&self.absolute, self.cache.as_deref());
            *self.view.write() = own;
        }
        is_dropped
    }
}

impl View {
    /// The nearest stored index that holds this canonical folder: its own, or one further up.
    pub fn stored(folder: &Path, cache: &Path) -> Option<View> {
        folder.ancestors().find_map(|top| {
            let tree = Tree::of_folder(top.into());
            let scope = tree.relative(folder)?;
            let index = Arc::new(Index::open(tree, Some(Store::of(cache, top))));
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

    fn own(root: &Path, cache: Option<&Path>) -> View {
        if let (true, Some(folder), Some(name)) = (root.is_file(), root.parent(), root.file_name())
        {
            // One file is read faster than its index could be checked, so none is stored.
            let tree = Tree {
                folder: folder.into(),
                only_file: Some(name.into()),
            };
            let scope = tree.relative(root).unwrap_or_default();
            return View {
                index: Arc::new(Index::open(tree, None)),
                scope,
                unstored_because: None,
            };
        }
        let is_searched = cache.is_some_and(|cache| would_be_searched(cache, root));
        let store = cache
            .filter(|_| !is_searched)
            .map(|cache| Store::of(cache, root));
        View {
            index: Arc::new(Index::open(Tree::of_folder(root.into()), store)),
            scope: Vec::new(),
            unstored_because: is_searched
                .then_some("the cache folder is inside it; set FORAGE_CACHE_DIR to another"),
        }
    }

    fn has_scope(&self) -> bool {
        self.index.snapshot().folders.get(&self.scope).is_some()
    }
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

/// A cache under a hidden folder, as `~/.cache` is, lies outside what a walk of the root sees.
pub fn would_be_searched(cache: &Path, root: &Path) -> bool {
    let cache = resolved(cache);
    let inside = cache.strip_prefix(root).ok();
    inside.is_some_and(|inside| {
        !inside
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
