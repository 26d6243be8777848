//! Questions about names, and their answers, as plain data.

use std::fmt;
use std::ops::AddAssign;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::Role;
use crate::corpus::Place;
use crate::index::Corruption;
use crate::text::{Cancelled, counted, is_word_char};

/// The name that a question is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// Both numbers count from 1, the column in characters.
    At {
        path: PathBuf,
        line: usize,
        column: usize,
    },
    /// Such as `http.Server.Serve` or `Pass::run`.
    Named(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// The name that was looked up. For callers it may be the function around the place.
    pub name: String,
    /// The certain ones come first.
    pub sites: Vec<Site>,
    /// Why there are no sites, or what the list lacks.
    pub notes: Vec<String>,
    pub left_out: LeftOut,
    /// It may implement a member of a type from outside the roots, which code there would call.
    pub may_be_used_outside: bool,
    /// The name is known to be defined outside the roots, so a namesake would be wrong.
    pub is_outside: bool,
    /// A file that might have changed the answer could not be read. A note names it.
    pub is_incomplete: bool,
}

/// The occurrences of the name that are not in an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LeftOut {
    /// Proved to be no use of the thing.
    pub other: usize,
    /// In comments, strings and prose.
    pub text: usize,
    /// Files that were not read, as they can't see the thing or have its name only in comments.
    pub files: usize,
}

/// One occurrence of a name: a definition, a use or a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub place: Place,
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub name: String,
    /// The line, clipped if it is long. It may hold control characters.
    pub text: String,
    /// The enclosing definition, such as `Server.Serve`.
    pub within: Option<String>,
    /// The function that the next level of a tree is about: the enclosing one, or for a callee the
    /// one called.
    pub function: Option<Subject>,
    /// False for a guess by name.
    pub is_certain: bool,
    pub is_test: bool,
    /// Only a use has one.
    pub role: Option<Role>,
    /// For a use that may reach the function through an interface, a base class or a pointer:
    /// the member that it names, such as `Handler.ServeHTTP`.
    pub through: Option<String>,
    /// For a row among a function's callees.
    pub callee: Option<Box<Callee>>,
    /// For a row that is no use of a method, but would have to change with it.
    pub kinship: Option<Kinship>,
    /// It lies in an installed dependency.
    pub is_installed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Callee {
    /// What a jump from the call leads to first, if that is in the roots.
    pub target: Option<Site>,
    /// It logs, lies outside the roots, or is a few lines that call nothing.
    pub is_helper: bool,
    /// The condition or the loop that the call is directly under.
    pub condition: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kinship {
    /// A declaration that the method implements or overrides.
    Base,
    /// Another implementation of such a declaration.
    Fellow,
}

/// The shortest chains of calls between two functions, as a tree of the second one's callers.
#[derive(Clone, Debug, Default)]
pub struct Chains {
    pub answer: Answer,
    /// For each site, its level in the tree, from 1.
    pub levels: Vec<usize>,
}

/// What a reader wants to know of a name without going to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub definition: Site,
    /// The declaration without its body, on one line.
    pub text: String,
    /// The first sentence of its documentation.
    pub summary: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Corrupt(#[from] Corruption),
    /// The file can't be read, or has no such line or column.
    #[error("{}: {problem}", path.display())]
    Place { path: PathBuf, problem: String },
}

impl Answer {
    pub(super) fn about(name: &str) -> Answer {
        Answer {
            name: name.into(),
            ..Answer::default()
        }
    }
}

impl LeftOut {
    pub(super) fn count(&mut self, role: Role) {
        match role {
            Role::Text => self.text += 1,
            _ => self.other += 1,
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == LeftOut::default()
    }
}

impl AddAssign for LeftOut {
    fn add_assign(&mut self, more: LeftOut) {
        self.other += more.other;
        self.text += more.text;
        self.files += more.files;
    }
}

/// Such as `left out: 3 that are something else, 2 in text`.
impl fmt::Display for LeftOut {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let verb = if self.other == 1 { "is" } else { "are" };
        let parts = [
            (
                self.other,
                format!("{} that {verb} something else", self.other),
            ),
            (self.text, format!("{} in text", self.text)),
            (
                self.files,
                format!("{} that can't use it", counted(self.files, "file")),
            ),
        ];
        let parts = parts.into_iter().filter(|(count, _)| *count > 0);
        let parts: Vec<_> = parts.map(|(_, words)| words).collect();
        write!(out, "left out: {}", parts.join(", "))
    }
}

impl Subject {
    /// Reads `FILE:LINE:COLUMN`. A file's name may hold other colons.
    pub fn of_place(text: &[u8]) -> Option<Subject> {
        let number = |digits: &[u8]| digits.to_str().ok()?.parse().ok();
        let (rest, column) = text.rsplit_once_str(":")?;
        let (path, line) = rest.rsplit_once_str(":")?;
        Some(Subject::At {
            path: path.to_path().ok().filter(|_| !path.is_empty())?.into(),
            line: number(line)?,
            column: number(column)?,
        })
    }

    /// Reads a name, with any qualifiers before it.
    pub fn of_name(text: &str) -> Option<Subject> {
        let is_word = |part: &str| {
            let is_inside = |c| is_word_char(c) || "$-".contains(c);
            part.starts_with(|c: char| !c.is_numeric() && c != '-') && part.chars().all(is_inside)
        };
        // As in Ruby's `admin?` and `save!`.
        let plain = text.strip_suffix(['?', '!']).unwrap_or(text);
        (!text.contains(":::") && parts_of(plain).all(is_word)).then(|| Subject::Named(text.into()))
    }
}

/// The qualifiers of a name, and then the name.
pub(super) fn parts_of(qualified: &str) -> impl Iterator<Item = &str> {
    qualified
        .split("::")
        .flat_map(|part| part.split(['.', '#', '/']))
}

impl Site {
    /// False for text and for other things, which a list has only if it is asked for all.
    pub fn is_use(&self) -> bool {
        self.role.is_none_or(Role::is_use)
    }

    /// The name of the innermost definition around it.
    pub(super) fn owner(&self) -> Option<&str> {
        self.within.as_deref()?.rsplit('.').next()
    }

    /// The place of this occurrence, to ask the next question about.
    pub fn subject(&self) -> Subject {
        Subject::At {
            path: self.place.absolute.clone(),
            line: self.line,
            column: self.column,
        }
    }
}
