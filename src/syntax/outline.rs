//! A file's definitions with their extents.

use std::ops::RangeInclusive;

use super::{DefinitionKind, Document, Tree};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// In the order of the file, so an entry follows those that enclose it.
    pub entries: Vec<OutlineEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineEntry {
    pub name: String,
    /// The type that a method belongs to, where the source names it instead of enclosing it.
    pub owner: Option<String>,
    pub kind: DefinitionKind,
    /// The line with the name.
    pub line: usize,
    pub extent: RangeInclusive<usize>,
    /// How many entries enclose this one.
    pub depth: usize,
}

impl Outline {
    /// From the tree where there is one, and from the lexer's definitions otherwise.
    pub fn of(_document: &Document, _tree: Option<&Tree>) -> Outline {
        Outline::default()
    }

    /// The entries around a line, outermost first.
    pub fn around(&self, line: usize) -> impl Iterator<Item = &OutlineEntry> {
        self.entries
            .iter()
            .filter(move |entry| entry.extent.contains(&line))
    }

    /// The names of the scopes around a line, outermost first: `connReader`, `lock`.
    pub fn scope_names(&self, line: usize) -> Vec<&str> {
        self.around(line)
            .flat_map(|entry| {
                entry
                    .owner
                    .as_deref()
                    .into_iter()
                    .chain([entry.name.as_str()])
            })
            .collect()
    }
}
