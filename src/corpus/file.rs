//! What is known of a file without opening it.

use std::path::PathBuf;
use std::sync::Arc;

use bstr::{ByteSlice, ByteVec};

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
    pub absolute: PathBuf,
    is_file: bool,
    /// What may stand before a file's path in `file:`: the root's name, and the root as typed.
    prefixes: Vec<Vec<u8>>,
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
}

impl Origin {
    pub fn new(name: Arc<str>, typed: PathBuf, absolute: PathBuf, is_file: bool) -> Origin {
        let mut prefixes = vec![format!("{name}/").into_bytes()];
        let shown = Vec::from_path_lossy(&typed.join("")).into_owned();
        if !shown.is_empty() && !prefixes.contains(&shown) {
            prefixes.push(shown);
        }
        Origin {
            name,
            typed,
            absolute,
            is_file,
            prefixes,
        }
    }
}

impl File<'_> {
    pub fn place(&self) -> Place {
        let relative = self.path.to_path_lossy().into_owned();
        Place {
            repo: self.origin.name.clone(),
            shown: self.below(&self.origin.typed),
            absolute: self.absolute(),
            relative,
        }
    }

    pub fn absolute(&self) -> PathBuf {
        self.below(&self.origin.absolute)
    }

    pub fn passes(&self, filter: &Filter) -> bool {
        match filter {
            Filter::Repo(pattern) => pattern.regex.is_match(self.origin.name.as_bytes()),
            Filter::File(pattern) => pattern.matches_below(&self.origin.prefixes, self.path),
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

    fn below(&self, root: &std::path::Path) -> PathBuf {
        if self.origin.is_file {
            root.into()
        } else {
            root.join(self.path.to_path_lossy())
        }
    }
}
