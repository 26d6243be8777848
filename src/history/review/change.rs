//! The files and rows of a review, as plain data.

use std::ops::RangeInclusive;

use crate::corpus::Place;
use crate::git::Hunk;
use crate::syntax::DefinitionKind;

pub struct ChangedFile {
    /// Its place in the roots, even if it has been removed.
    pub place: Place,
    /// Where its text can be read. `None` if there is none, or none that may be shown.
    pub new: Option<Place>,
    pub old: Option<Place>,
    pub hunks: Vec<Hunk>,
}

#[derive(Clone)]
pub struct Change {
    /// Its position among the review's files.
    pub file: usize,
    /// `None` for lines outside any definition, and for the file itself.
    pub definition: Option<ChangedDefinition>,
    pub kind: ChangeKind,
    /// All of the definition, or else the lines that changed. Those of a removal are the base's.
    pub lines: RangeInclusive<usize>,
    /// The first line that changed, on the same side.
    pub first_changed: usize,
    /// Where it was in the base: a file of the review, and lines.
    pub origin: Option<(usize, RangeInclusive<usize>)>,
    pub is_signature_changed: bool,
    /// Counts of lines.
    pub added: usize,
    pub removed: usize,
    /// Without a definition: the first line that changed, or what happened to the file.
    pub summary: String,
    pub fold: Option<Fold>,
    /// Names the row among those that were ticked. It changes with the text of either side.
    pub digest: u64,
    pub is_seen: bool,
}

#[derive(Clone)]
pub struct ChangedDefinition {
    pub name: String,
    /// With the types around it, such as `Server.Serve`.
    pub qualified: String,
    pub kind: DefinitionKind,
    /// Where the name stands. The column is in characters.
    pub line: usize,
    pub column: usize,
    /// A hash of its text without white space, by which a move is recognised.
    pub(super) fingerprint: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Modified,
    Removed,
    Moved,
}

/// Why a reviewer can pass over a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Generated,
    WhiteSpace,
    /// The comment and the blank lines around a definition that has a row of its own.
    Margin,
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        match self {
            ChangeKind::Added => "added",
            ChangeKind::Modified => "modified",
            ChangeKind::Removed => "removed",
            ChangeKind::Moved => "moved",
        }
    }
}

impl Fold {
    pub fn name(self) -> &'static str {
        match self {
            Fold::Generated => "generated",
            Fold::WhiteSpace => "white space",
            Fold::Margin => "margin",
        }
    }
}

impl Change {
    pub fn line(&self) -> usize {
        self.definition
            .as_ref()
            .map_or(self.first_changed, |named| named.line)
    }

    pub fn label(&self) -> &str {
        self.definition
            .as_ref()
            .map_or(&self.summary, |named| &named.qualified)
    }

    pub fn noun_for_users(&self) -> &'static str {
        match self.definition.as_ref().map(|named| named.kind) {
            Some(DefinitionKind::Function | DefinitionKind::Declaration) => "call",
            _ => "use",
        }
    }

    /// A row about the file itself.
    pub(super) fn of_file(kind: ChangeKind, summary: String) -> Change {
        Change {
            file: 0,
            definition: None,
            kind,
            lines: 1..=1,
            first_changed: 1,
            origin: None,
            is_signature_changed: false,
            added: 0,
            removed: 0,
            summary,
            fold: None,
            digest: 0,
            is_seen: false,
        }
    }
}
