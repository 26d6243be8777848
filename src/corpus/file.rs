//! What is known of a file without opening it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::{ByteSlice, ByteVec};

use super::Change;
use crate::git::Part;
use crate::query::{Expr, Filter};
use crate::syntax::Language;
use crate::walk::FileFlags;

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

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub origin: &'a Origin,
    /// Below the root, with `/` between folders.
    pub path: &'a [u8],
    pub language: Language,
    pub flags: FileFlags,
    /// Its length in words.
    pub words: u32,
    pub depth: u8,
    /// In a search of history, the part of a commit that it stands for.
    pub change: Option<Change<'a>>,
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
    fn prefixes_for(&self, typed: &str) -> &[Vec<u8>] {
        // A folder's path with its last `/` is read as a regex, and so has lost its first.
        let unrooted = typed.trim_start_matches(['^', '/']).as_bytes();
        let absolute = self.absolute_prefix.trim_start_with(|c| c == '/');
        match !absolute.is_empty() && unrooted.starts_with(absolute) {
            true => std::slice::from_ref(&self.absolute_prefix),
            false => &self.prefixes,
        }
    }

    fn join(&self, root: &Path, path: &[u8]) -> PathBuf {
        if self.is_file || path.is_empty() {
            root.into()
        } else {
            root.join(path.to_path_lossy())
        }
    }
}

impl File<'_> {
    pub fn place(&self) -> Place {
        let mut place = self.origin.place(self.path);
        if let Some(change) = self.change {
            place.absolute = change.copy_path();
        }
        place
    }

    pub fn absolute(&self) -> PathBuf {
        match self.change {
            Some(change) => change.copy_path(),
            None => self.origin.join(&self.origin.absolute, self.path),
        }
    }

    pub fn passes(&self, filter: &Filter) -> bool {
        match filter {
            Filter::Repo(pattern) => pattern.regex.is_match(self.origin.name.as_bytes()),
            Filter::Commit(filter) => self.change.is_some_and(|change| change.passes(filter)),
            _ if let Some(message) =
                self.change.filter(|change| change.part() == Part::Message) =>
            {
                message.has_file_that_passes(filter)
            }
            Filter::File(pattern) => {
                pattern.matches_below(self.origin.prefixes_for(&pattern.typed), self.path)
            }
            Filter::Language(language) => {
                self.language == *language || language.shares_extension_of(self.path)
            }
            Filter::Is(flags) => self.flags.has(*flags),
        }
    }

    /// Whether it passes a filter, negated or not. Other expressions say nothing of a file alone.
    pub fn passes_clause(&self, clause: &Expr) -> bool {
        match clause {
            Expr::Filter(filter) => self.passes(filter),
            Expr::Not(inner) => !self.passes_clause(inner),
            Expr::Term(_) | Expr::And(_) | Expr::Or(_) => true,
        }
    }
}
