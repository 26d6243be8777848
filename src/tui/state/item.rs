//! One row of the list.

use std::sync::Arc;

use super::Quote;
use crate::engine::navigation::Site;
use crate::engine::{Hit, Location, Place};
use crate::syntax::Excerpt;
use crate::text::Span;

#[derive(Clone)]
pub struct ListItem {
    pub row: Row,
    /// In a tree, an item's children follow it, one deeper.
    pub depth: usize,
    pub fold: Fold,
}

#[derive(Clone)]
pub enum Row {
    Passage(Arc<Hit>),
    /// Another place with the passage above.
    Copy(Arc<Location>),
    Line(Arc<Hit>),
    File(Arc<FileRow>),
    Folder(Arc<FileRow>),
    /// With any further calls from the same function.
    Use(Arc<Use>, Vec<Arc<Use>>),
}

pub struct FileRow {
    pub location: Location,
    /// What matched in its path.
    pub spans: Vec<Span>,
    pub is_approximate: bool,
    /// The files at or below it, and how many of those match the query.
    pub files: usize,
    pub matching: usize,
}

/// A place in the resolver's answer.
pub struct Use {
    pub site: Site,
    pub location: Location,
    pub line: Excerpt,
    /// In a tree that comes whole, how many rows are above it.
    pub depth: usize,
    /// The `#if`, `cfg` or build tag that a definition is under, or the condition or loop of a callee.
    pub condition: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Leaf,
    Closed,
    /// Its children are yet to come.
    Opening,
    Open,
    /// A function that is already among those above it.
    Recursive,
}

impl ListItem {
    pub fn new(row: Row) -> ListItem {
        ListItem {
            row,
            depth: 0,
            fold: Fold::Leaf,
        }
    }

    pub fn passages(hits: impl IntoIterator<Item = Hit>) -> Arc<Vec<ListItem>> {
        let item = |hit| ListItem::new(Row::Passage(Arc::new(hit)));
        Arc::new(hits.into_iter().map(item).collect())
    }

    pub fn location(&self) -> &Location {
        match &self.row {
            Row::Passage(hit) | Row::Line(hit) => &hit.location,
            Row::Copy(location) => location,
            Row::File(file) | Row::Folder(file) => &file.location,
            Row::Use(first, _) => &first.location,
        }
    }

    pub fn place(&self) -> &Place {
        &self.location().place
    }

    pub fn hit(&self) -> Option<&Arc<Hit>> {
        match &self.row {
            Row::Passage(hit) | Row::Line(hit) => Some(hit),
            _ => None,
        }
    }

    pub fn uses(&self) -> impl Iterator<Item = &Arc<Use>> {
        let (first, further) = match &self.row {
            Row::Use(first, further) => (Some(first), &further[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(further)
    }

    pub fn site(&self) -> Option<&Site> {
        self.uses().next().map(|first| &first.site)
    }

    /// What marking or copying the row takes.
    pub fn quotes(&self) -> Vec<Quote> {
        match &self.row {
            Row::Passage(hit) | Row::Line(hit) => vec![Quote::of_hit(hit.clone())],
            Row::Copy(_) | Row::File(_) => vec![Quote::unread(self.location().clone())],
            Row::Folder(_) => Vec::new(),
            Row::Use(..) => {
                let quote = |found: &Arc<Use>| {
                    Quote::of_lines(found.location.clone(), vec![found.line.clone()])
                };
                self.uses().map(quote).collect()
            }
        }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.row, Row::Folder(_))
    }

    pub fn is_approximate(&self) -> bool {
        match &self.row {
            Row::File(file) => file.is_approximate,
            _ => self.hit().is_some_and(|hit| hit.is_approximate()),
        }
    }
}
