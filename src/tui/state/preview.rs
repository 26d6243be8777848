//! The file in the preview, and the place in it.

use bstr::ByteSlice;

use super::Find;
use super::position::{Cursor, Position, cursor_at};
use crate::engine::{Location, Preview};
use crate::syntax::{Document, Excerpt};
use crate::text::Span;
use crate::tui::jobs::ReadPreview;
use crate::tui::keymap::Direction;
use crate::tui::request::Request;

/// How much of a line is looked at on either side of the cursor: more than any screen is wide.
pub const CONTEXT_BYTES: usize = 1000;
/// Lines kept between the cursor and the pane's edge.
const MARGIN: usize = 2;

#[derive(Default)]
pub struct PreviewPane {
    /// The last answer from the worker, which stays on screen until the next.
    shown: Option<(Location, Result<Preview, String>)>,
    pub position: Position,
    pub request: Request<ReadPreview>,
    /// Where to stand once the answer comes; by default, on the result's match.
    pub resume: Option<Position>,
    /// The bracket or last character that a motion went to. While the cursor is there, it shows that and no word.
    pub landmark: Option<usize>,
    /// An offset in the window of a very large file that the cursor is trying to move into.
    pub next_window: Option<u64>,
    /// The line that it is making for, which may lie several windows off.
    wanted_line: Option<usize>,
    /// The character to stand on once the answer comes, counting from 1.
    pub wanted_column: Option<usize>,
    pub find: Find,
}

impl PreviewPane {
    pub fn location(&self) -> Option<&Location> {
        self.shown.as_ref().map(|(location, _)| location)
    }

    pub fn preview(&self) -> Option<&Preview> {
        self.shown.as_ref()?.1.as_ref().ok()
    }

    pub fn failure(&self) -> Option<&str> {
        self.shown.as_ref()?.1.as_ref().err().map(String::as_str)
    }

    pub(super) fn document(&self) -> Option<&Document> {
        self.preview().map(|preview| &*preview.document)
    }

    pub fn is_loading(&self) -> bool {
        self.request.is_pending()
    }

    /// Keeps the cursor's place through a reload in which the result moved from `old` to `new`.
    pub fn hold(&mut self, old: &Location, new: &Location) {
        let is_shown = self.location() == Some(old) && self.preview().is_some();
        let held = self.resume.or(is_shown.then_some(self.position));
        self.resume = held.filter(|_| old.place == new.place).map(|mut position| {
            let moved = new.line as isize - old.line as isize;
            position.cursor.line = position.cursor.line.saturating_add_signed(moved);
            position.top = position.top.saturating_add_signed(moved);
            position
        });
    }

    pub fn show(&mut self, preview: Result<Preview, String>, rows: usize) {
        let Some(location) = self.request.job().map(|job| job.location.clone()) else {
            return;
        };
        let line = location.line;
        let offset = location.offset;
        let passage_start = location.start_line;
        self.shown = Some((location, preview));
        let Some(document) = self.document() else {
            return;
        };
        let window = document.offset;
        let in_window = usize::try_from(offset.saturating_sub(window)).unwrap_or(0);
        let span = document.span_of(line);
        // A hunk knows its line in the file, but not its offset.
        let on_line = self
            .matches()
            .iter()
            .map(|found| found.start)
            .find(|at| span.contains(at));
        let byte = (on_line.filter(|_| in_window < span.start))
            .unwrap_or(in_window)
            .saturating_sub(span.start);
        let column = self.wanted_column.and_then(|column| {
            document
                .line(line)
                .char_indices()
                .nth(column.saturating_sub(1))
        });
        let byte = column.map_or(byte, |(start, ..)| start);
        self.wanted_column = None;
        // The passage's first line is worth seeing too, as long as the match stays well in view.
        let above = (line.saturating_sub(passage_start) + 1).clamp(rows / 3, rows * 2 / 3);
        let on_match = Position {
            cursor: Cursor { line, byte },
            top: line.saturating_sub(above),
            left: 0,
            window,
        };
        self.position = self.resume.take().unwrap_or(on_match);
        let has_moved_on = std::mem::replace(&mut self.position.window, window) != window;
        if let Some(line) = self.wanted_line.take().filter(|_| has_moved_on) {
            self.go_to_line(line, rows);
        }
    }

    /// Keeps the cursor in the file and on screen.
    pub fn reveal(&mut self, rows: usize) {
        let Some(lines) = self.document().map(Document::lines) else {
            return;
        };
        let Position { cursor, top, .. } = &mut self.position;
        cursor.line = cursor.line.clamp(*lines.start(), *lines.end());
        if let Some(last_row) = rows.checked_sub(1) {
            let margin = MARGIN.min(last_row / 2);
            let highest = (cursor.line + margin).saturating_sub(last_row);
            *top = (*top)
                .clamp(highest, cursor.line.saturating_sub(margin))
                .min(lines.end().saturating_sub(last_row))
                .max(*lines.start());
        }
    }

    pub fn step_lines(&mut self, steps: isize) {
        let Some(document) = self.document() else {
            return;
        };
        let lines = document.lines();
        let line = self.position.cursor.line.saturating_add_signed(steps);
        self.next_window = if line > *lines.end() {
            Some(document.offset + document.text.len() as u64)
        } else if line < *lines.start() {
            document.offset.checked_sub(1)
        } else {
            None
        };
        self.position.cursor.line = line.clamp(*lines.start(), *lines.end());
    }

    /// Moves the text and the cursor together.
    pub fn scroll(&mut self, steps: isize) {
        self.position.top = self.position.top.saturating_add_signed(steps);
        self.step_lines(steps);
    }

    pub fn go_to_line(&mut self, line: usize, rows: usize) {
        let here = self.position.cursor.line;
        let direction = if line < here {
            Direction::Back
        } else {
            Direction::Forward
        };
        self.step_lines(direction.steps(line.abs_diff(here)));
        self.wanted_line = self.next_window.map(|_| line);
        self.go_to(
            Cursor {
                byte: 0,
                ..self.position.cursor
            },
            rows,
        );
    }

    pub fn go_to(&mut self, cursor: Cursor, rows: usize) {
        self.position.cursor = cursor;
        self.position.left = 0;
        if !(self.position.top..self.position.top + rows).contains(&cursor.line) {
            self.position.top = cursor.line.saturating_sub(rows / 3);
        }
    }

    pub fn refresh_find(&mut self) {
        let document = self.preview().map(|preview| preview.document.clone());
        self.find.refresh(document.as_ref(), self.offset());
    }

    /// The matches of the text being found, or else those of the query.
    pub fn matches(&self) -> &[Span] {
        let of_query = || self.preview().map_or(&[][..], |preview| &preview.matches);
        self.find.matches().unwrap_or_else(of_query)
    }

    /// Moves to the next match that way, around the ends of the file.
    pub fn step_match(&mut self, direction: Direction, rows: usize) {
        let Some(document) = self.document() else {
            return;
        };
        let matches = self.matches();
        let here = self.offset();
        let found = match direction {
            Direction::Forward => {
                let next = matches.partition_point(|found| found.start <= here);
                matches.get(next).or(matches.first())
            }
            Direction::Back => {
                let before = matches.partition_point(|found| found.start < here);
                matches[..before].last().or(matches.last())
            }
        };
        if let Some(found) = found {
            self.go_to(cursor_at(document, found.start), rows);
        }
    }

    /// The cursor's offset in the file, once it has left the stretch whose matches are known.
    pub fn past_highlights(&self) -> Option<u64> {
        let preview = self.preview()?;
        let here = self.offset();
        (!preview.highlighted.contains(&here)).then_some(preview.document.offset + here as u64)
    }

    /// The cursor as an offset into the document.
    pub fn offset(&self) -> usize {
        let Cursor { line, byte } = self.position.cursor;
        let span = self.document().map(|document| document.span_of(line));
        span.map_or(0, |span| span.start + byte.min(span.len()))
    }

    /// As much of a line as a row could show and `more` bytes, around the cursor if it is there.
    pub fn excerpt(&self, line: usize, more: usize) -> Option<Excerpt> {
        let document = self.document()?;
        let matches = self.matches();
        let bytes = CONTEXT_BYTES + more;
        if line != self.position.cursor.line {
            return Some(document.excerpt(line, matches, bytes));
        }
        let here = self.offset();
        let passed = matches.partition_point(|found| found.end + bytes / 2 < here);
        let excerpt = document.excerpt(line, &matches[passed..], 2 * bytes);
        if (excerpt.start..=excerpt.start + excerpt.text.len()).contains(&here) {
            return Some(excerpt);
        }
        let mut excerpt = document.excerpt(line, std::slice::from_ref(&(here..here + 1)), bytes);
        excerpt.matches.clear();
        Some(excerpt)
    }
}
