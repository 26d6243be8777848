//! A tree, and the paths within it.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Inclusion;
use crate::system::slash_separated;

/// What one index covers: a folder, or a single file in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    /// Absolute, and free of symbolic links.
    pub folder: PathBuf,
    pub only_file: Option<PathBuf>,
    pub inclusion: Inclusion,
    /// Whether it has the hidden files that git tracks. Without them it is what ripgrep searches.
    pub has_tracked: bool,
}

impl Tree {
    pub fn of_folder(folder: PathBuf) -> Tree {
        Tree {
            folder,
            only_file: None,
            inclusion: Inclusion::default(),
            has_tracked: true,
        }
    }

    pub fn of_file(file: &Path) -> Tree {
        Tree {
            only_file: file.file_name().map(PathBuf::from),
            ..Tree::of_folder(file.parent().unwrap_or(file).into())
        }
    }

    /// Where a walk starts.
    pub fn start(&self) -> PathBuf {
        match &self.only_file {
            Some(name) => self.folder.join(name),
            None => self.folder.clone(),
        }
    }

    pub fn absolute(&self, path: &[u8]) -> PathBuf {
        self.folder.join(path.to_path_lossy())
    }

    pub fn relative(&self, absolute: &Path) -> Option<Vec<u8>> {
        absolute
            .strip_prefix(&self.folder)
            .ok()
            .map(slash_separated)
    }
}

/// The folder that holds `path`.
pub fn parent(path: &[u8]) -> &[u8] {
    &path[..path.rfind_byte(b'/').unwrap_or(0)]
}

pub fn file_name(path: &[u8]) -> &[u8] {
    &path[path.rfind_byte(b'/').map_or(0, |slash| slash + 1)..]
}

/// What is left of `path` inside `folder`: empty for the folder itself, `None` outside it.
pub fn below<'a>(path: &'a [u8], folder: &[u8]) -> Option<&'a [u8]> {
    if folder.is_empty() {
        return Some(path);
    }
    match path.strip_prefix(folder)? {
        [] => Some(&[]),
        rest => rest.strip_prefix(b"/"),
    }
}

/// How many folders lie above a file.
pub fn depth(path: &[u8]) -> u8 {
    memchr::memchr_iter(b'/', path).count().min(u8::MAX.into()) as u8
}

/// A file's name without its extension, and the folders above. An `index.js` has its folder's name.
pub fn module_name(path: &[u8]) -> (&[u8], &[u8]) {
    let name = file_name(path);
    let folder = parent(path);
    match &name[..memchr::memrchr(b'.', name).unwrap_or(name.len())] {
        stem if stands_for_folder(stem) && !folder.is_empty() => {
            (file_name(folder), parent(folder))
        }
        stem => (stem, folder),
    }
}

/// Whether a file with this name, less its extension, is imported by the name of its folder.
pub fn stands_for_folder(stem: &[u8]) -> bool {
    matches!(stem, b"index" | b"mod" | b"__init__" | b"init")
}
