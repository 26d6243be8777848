//! The root that a file lies below, and the names that the file goes by.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::{ByteSlice, ByteVec};

/// A file, by each of the names it goes by.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The name of the root that holds it.
    pub repo: Arc<str>,
    /// The path below that root.
    pub relative: PathBuf,
    /// The root as typed, then the path below it: what ripgrep would print.
    pub shown: PathBuf,
    /// Where to open it.
    pub absolute: PathBuf,
}

/// The root that a file lies below.
#[derive(Debug)]
pub struct Origin {
    pub name: Arc<str>,
    typed: PathBuf,
    /// The folder that paths are shown from, in place of how the root was typed.
    seen_from: Option<PathBuf>,
    pub absolute: PathBuf,
    pub is_file: bool,
    /// What may stand before a file's path in `file:`: the root's name, and the root as typed.
    prefixes: Vec<Vec<u8>>,
    /// Counts only for a text that spells it out, or `file:**/test/**` could match above the root.
    absolute_prefix: Vec<u8>,
}

impl Place {
    /// `file` as a place in the same root, if it lies there.
    pub fn beside(&self, file: &Path) -> Option<Place> {
        let depth = self.relative.components().count();
        let relative = file
            .strip_prefix(self.absolute.ancestors().nth(depth)?)
            .ok()?;
        Some(Place {
            repo: self.repo.clone(),
            relative: relative.into(),
            shown: self.shown.ancestors().nth(depth)?.join(relative),
            absolute: file.into(),
        })
    }
}

impl Origin {
    pub fn new(name: Arc<str>, typed: PathBuf, absolute: PathBuf, is_file: bool) -> Origin {
        let mut prefixes = vec![format!("{name}/").into_bytes()];
        let shown = Vec::from_path_lossy(&typed.join("")).into_owned();
        if !shown.is_empty() && !prefixes.contains(&shown) {
            prefixes.push(shown);
        }
        Origin {
            absolute_prefix: Vec::from_path_lossy(&absolute.join("")).into_owned(),
            name,
            typed,
            seen_from: None,
            absolute,
            is_file,
            prefixes,
        }
    }

    pub fn seen_from(self, seen_from: Option<PathBuf>) -> Origin {
        Origin { seen_from, ..self }
    }

    /// The file or folder at this path below it.
    pub fn place(&self, path: &[u8]) -> Place {
        let absolute = self.join(&self.absolute, path);
        let from_current = self.seen_from.as_ref();
        let from_current = from_current.and_then(|folder| pathdiff::diff_paths(&absolute, folder));
        Place {
            repo: self.name.clone(),
            relative: path.to_path_lossy().into_owned(),
            shown: from_current.unwrap_or_else(|| self.join(&self.typed, path)),
            absolute,
        }
    }

    /// Typed text, without any `./` or name of this root before it.
    pub fn without_prefix<'a>(&self, text: &'a str) -> &'a str {
        let others = [&self.absolute_prefix[..], b"./"];
        let mut prefixes = self.prefixes.iter().map(Vec::as_slice).chain(others);
        let prefix = prefixes
            .find(|prefix| text.as_bytes().starts_with(prefix) && text.len() > prefix.len());
        prefix
            .and_then(|prefix| text.get(prefix.len()..))
            .unwrap_or(text)
    }

    /// What may stand before a file's path, for this text of a `file:`.
    pub(super) fn prefixes_for(&self, typed: &str) -> &[Vec<u8>] {
        // A folder's path with its last `/` is read as a regex, and so has lost its first.
        let unrooted = typed.trim_start_matches(['^', '/']).as_bytes();
        let absolute = self.absolute_prefix.trim_start_with(|c| c == '/');
        match !absolute.is_empty() && unrooted.starts_with(absolute) {
            true => std::slice::from_ref(&self.absolute_prefix),
            false => &self.prefixes,
        }
    }

    pub(super) fn join(&self, root: &Path, path: &[u8]) -> PathBuf {
        if self.is_file || path.is_empty() {
            root.into()
        } else {
            root.join(path.to_path_lossy())
        }
    }
}
