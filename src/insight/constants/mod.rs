//! The values of named constants, worked out from source alone. What cannot be established is
//! unknown, never guessed.
//!
//! The languages share a tokenizer and an expression parser. Each scans a file for declarations,
//! and evaluates them on demand, opening other files only when a name leads there.
//!
//! Go's and Rust's scopes are `resolve`'s symbols. C's names are looked up here, since its macros must
//! be expanded. Where an `#if`, a `cfg` or a macro leaves a name open, the value is unknown.

mod brackets;
mod budget;
mod c;
mod expression;
#[cfg(test)]
mod fixture;
mod flags;
mod go;
mod literal;
mod rust;
mod token;
mod value;

use std::borrow::Cow;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use itertools::Itertools;

pub use flags::flags_adding_up_to;
pub use literal::whole_number;
pub use value::Value;

use crate::files::{Files, Reach};
use crate::syntax::{Analysis, Document, Language};
use crate::text::{Cancel, Lines, Span};
use budget::Budget;

/// Works out constants, reading other files only within `reach`.
#[derive(Clone, Default)]
pub struct Constants {
    pub files: Arc<Files>,
    pub reach: Reach,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    pub name: String,
    /// Without its package or namespace. `None` if untyped, or if the type is not known.
    pub type_name: Option<String>,
    /// `None` where the source does not settle it.
    pub value: Option<Value>,
    /// The defining file: the path that was asked about, or else an absolute one.
    pub path: PathBuf,
    pub line: usize,
    /// Where the name stands in the defining file.
    pub span: Span,
}

impl Constants {
    pub fn are_known_in(language: Language) -> bool {
        matches!(language.name(), "go" | "c" | "cpp" | "rust")
    }

    /// The constants that the file defines, in order. Incomplete once cancelled.
    pub fn defined_in(&self, path: &Path, document: &Document, cancel: &Cancel) -> Vec<Constant> {
        self.answer(path, document, Selection::Definitions, cancel)
    }

    /// The constants defined or used on the line, from left to right and once each.
    pub fn on_line(
        &self,
        path: &Path,
        document: &Document,
        line: usize,
        cancel: &Cancel,
    ) -> Vec<Constant> {
        let selection = Selection::NamedIn(document.span_of(line));
        let mut constants = self.answer(path, document, selection, cancel);
        let mut seen = HashSet::default();
        constants.retain(|constant| seen.insert((constant.path.clone(), constant.span.start)));
        constants
    }

    fn answer(
        &self,
        path: &Path,
        document: &Document,
        selection: Selection,
        cancel: &Cancel,
    ) -> Vec<Constant> {
        // A later window of a huge file may open in the middle of any declaration.
        if document.offset > 0 {
            return Vec::new();
        }
        let request = || Request {
            path,
            document,
            cancel,
            source: token::source_text(&document.text),
            selection,
            constants: self,
            budget: Budget::new(cancel),
        };
        match document.language.name() {
            "go" => go::answer(&request()),
            "c" | "cpp" => c::answer(&request()),
            "rust" => rust::answer(&request()),
            _ => Vec::new(),
        }
    }
}

/// One question about one file, whose text may be newer than what is on disk.
struct Request<'a> {
    path: &'a Path,
    document: &'a Document,
    cancel: &'a Cancel,
    source: Cow<'a, str>,
    selection: Selection,
    constants: &'a Constants,
    budget: Budget,
}

enum Selection {
    Definitions,
    /// The constants named within this stretch of the text.
    NamedIn(Span),
}

impl Request<'_> {
    fn may_read(&self, path: &Path) -> bool {
        self.constants.reach.leads(self.path, path)
    }

    /// Another file as `scan` sees it, or `None` if it is out of reach or can't be read.
    fn scanned<T: Analysis>(&self, path: &Path, scan: impl FnOnce(&str) -> T) -> Option<Arc<T>> {
        self.may_read(path).then_some(())?;
        let document = self.constants.files.whole(path).ok()?;
        let scan = || Ok::<T, Infallible>(scan(&token::source_text(&document.text)));
        document.analysis(scan).ok()
    }

    /// The file's folder with links resolved, so that its ancestors are the real ones.
    fn folder(&self) -> Option<PathBuf> {
        let path = std::path::absolute(self.path).ok()?;
        path.parent()?.canonicalize().ok()
    }
}

/// A name where it is declared.
#[derive(Debug)]
struct Declared {
    name: String,
    line: usize,
    start: usize,
}

impl Declared {
    fn new(name: &str, start: usize, lines: &Lines) -> Declared {
        Declared {
            name: name.to_owned(),
            line: lines.row_of(start) + 1,
            start,
        }
    }

    fn constant(&self, path: &Path, type_name: Option<&str>, value: Option<Value>) -> Constant {
        Constant {
            name: self.name.clone(),
            type_name: type_name.map(str::to_owned),
            value,
            path: path.to_owned(),
            line: self.line,
            span: self.start..self.start + self.name.len(),
        }
    }
}

/// What all the alternatives come to, if each is known and they are the same.
fn unanimous<T: PartialEq>(alternatives: impl IntoIterator<Item = Option<T>>) -> Option<T> {
    alternatives.into_iter().all_equal_value().ok()?
}
