//! The cursor and the scroll of the preview.

use crate::syntax::Document;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub cursor: Cursor,
    /// The first line on screen.
    pub top: usize,
    /// The columns that are scrolled out of sight.
    pub left: usize,
    /// Where the document starts in its file.
    pub window: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub line: usize,
    /// An offset in the line. It may lie past the end, so that it survives crossing short lines.
    pub byte: usize,
}

pub fn cursor_at(document: &Document, offset: usize) -> Cursor {
    let line = document.line_of(offset);
    let byte = offset - document.span_of(line).start;
    Cursor { line, byte }
}
