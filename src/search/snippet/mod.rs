//! Makes a hit of a match: which lines it shows, and how much of each.

mod bounds;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use bounds::{MAX_PASSAGE_LINES, SnippetBounds};

use super::hit::{Hit, HunkOrigin, Location, MatchKind, Signal};
use crate::corpus::File;
use crate::syntax::{DefinitionKind, Document};
use crate::text::Span;

/// The part of a line that a passage shows: two lines of a terminal.
pub const MAX_LINE_BYTES: usize = 240;

/// A scored passage, still within its document.
pub struct Snippet {
    pub document: Arc<Document>,
    pub lines: RangeInclusive<usize>,
    /// Where the best match starts in the document.
    pub offset: usize,
    /// In order and apart.
    pub marks: Vec<Span>,
    pub kind: MatchKind,
    pub defines: Option<DefinitionKind>,
    pub note: Option<String>,
    pub signals: Vec<Signal>,
}

impl Snippet {
    /// The first lines past any licence, for a file that matches as a whole.
    pub fn beginning(document: Arc<Document>, path: &[u8]) -> Snippet {
        let lines = SnippetBounds::new(&document, path).beginning();
        Snippet {
            offset: document.span_of(*lines.start()).start,
            lines,
            document,
            marks: Vec::new(),
            kind: MatchKind::Exact,
            defines: None,
            note: None,
            signals: Vec::new(),
        }
    }

    pub fn score(&self) -> f32 {
        self.signals.iter().map(|signal| signal.points).sum()
    }

    /// [`Snippet::into_hit`], with the line `heading` shown above the passage.
    pub fn into_hit_below(self, heading: usize, file: &File) -> Hit {
        let heading = self.document.excerpt(heading, &self.marks, MAX_LINE_BYTES);
        let mut hit = self.into_hit(file);
        hit.lines.insert(0, heading);
        hit
    }

    pub fn into_hit(self, file: &File) -> Hit {
        let document = &self.document;
        let marks = &self.marks;
        let best = document.line_of(self.offset);
        let excerpt = |line: usize| {
            // A long line is clipped around its first mark, which must not hide the best.
            let is_long = line == best && document.span_of(best).len() > MAX_LINE_BYTES;
            let is_early = |mark: &Span| is_long && mark.end + MAX_LINE_BYTES / 4 < self.offset;
            document.excerpt(
                line,
                &marks[marks.partition_point(is_early)..],
                MAX_LINE_BYTES,
            )
        };
        let is_changed = |line: &usize| !document.is_context(document.span_of(*line).start);
        let hunk = file.change.map(|change| HunkOrigin {
            commit: change.commit().clone(),
            part: change.part(),
            age: change.age(),
            changed_lines: self.lines.clone().filter(is_changed).collect(),
        });
        let summary = hunk.as_ref().map(|hunk| hunk.commit.summary());
        Hit {
            location: Location {
                place: file.place(),
                line: best,
                offset: document.offset + self.offset as u64,
                start_line: *self.lines.start(),
                end_line: *self.lines.end(),
            },
            language: document.language,
            lines: self.lines.clone().map(excerpt).collect(),
            score: self.score(),
            kind: self.kind,
            defines: self.defines,
            missing: Vec::new(),
            note: with_cell(document, self.offset, self.note.or(summary)),
            signals: self.signals,
            copies: Vec::new(),
            hunk: hunk.map(Box::new),
        }
    }
}

/// A note that first names the notebook's cell at `offset`, if the document has cells.
fn with_cell(document: &Document, offset: usize, note: Option<String>) -> Option<String> {
    let cell = document
        .cell_at(offset)
        .map(|cell| match cell.output.contains(&offset) {
            true => format!("{}, output", cell.name()),
            false => cell.name(),
        });
    cell.into_iter()
        .chain(note)
        .reduce(|cell, note| format!("{cell} · {note}"))
}
