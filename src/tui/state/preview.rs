//! The file in the preview, and the place in it.

use crate::engine::{Location, Preview};
use crate::syntax::{Document, Excerpt};
use crate::text::{Span, for_each_word, word_at};
use crate::tui::event::Generation;
use crate::tui::keymap::Direction;

/// How much of a line is looked at on either side of the cursor: more than any screen is wide.
const CONTEXT_BYTES: usize = 1000;
/// How often a name may occur inside other words of a line before the search for it ends.
const MAX_NAME_TRIES: usize = 10_000;
/// Lines kept between the cursor and the pane's edge.
const MARGIN: usize = 2;

#[derive(Default)]
pub struct PreviewPane {
    /// The last answer from the worker, which stays on screen until the next.
    shown: Option<(Location, Result<Preview, String>)>,
    pub position: Position,
    pub generation: Generation,
    /// The result last asked for, and the generation of the search that gave it.
    pub asked: Option<(Location, Generation)>,
    /// Where to stand once the answer comes; by default, on the result's match.
    pub resume: Option<Position>,
    pub is_loading: bool,
    /// An offset in the window of a very large file that the cursor is trying to move into.
    pub next_window: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub cursor: Cursor,
    /// The first line on screen.
    pub top: usize,
    /// Where the document starts in its file.
    pub window: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub line: usize,
    /// An offset in the line. It may lie past the end, so that it survives crossing short lines.
    pub byte: usize,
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

    fn document(&self) -> Option<&Document> {
        self.preview().map(|preview| &*preview.document)
    }

    pub fn close(&mut self) {
        self.generation.advance();
        *self = PreviewPane {
            generation: self.generation,
            ..PreviewPane::default()
        };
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
        let Some((location, _)) = self.asked.clone() else {
            return;
        };
        let (line, offset) = (location.line, location.offset);
        let passage_start = location.start_line;
        self.shown = Some((location, preview));
        self.is_loading = false;
        let Some(document) = self.document() else {
            return;
        };
        let window = document.offset;
        let in_window = usize::try_from(offset.saturating_sub(window)).unwrap_or(0);
        let byte = in_window.saturating_sub(document.span_of(line).start);
        // The passage's first line is worth seeing too, as long as the match stays well in view.
        let above = (line.saturating_sub(passage_start) + 1).clamp(rows / 3, rows * 2 / 3);
        let on_match = Position {
            cursor: Cursor { line, byte },
            top: line.saturating_sub(above),
            window,
        };
        self.position = self.resume.take().unwrap_or(on_match);
        self.position.window = window;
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

    pub fn go_to(&mut self, cursor: Cursor, rows: usize) {
        self.position.cursor = cursor;
        if !(self.position.top..self.position.top + rows).contains(&cursor.line) {
            self.position.top = cursor.line.saturating_sub(rows / 3);
        }
    }

    /// Puts the cursor on `name` where a line has it, with what follows it in view.
    pub fn go_to_name(&mut self, line: usize, name: &str, rows: usize) {
        let Some(text) = self.document().map(|document| document.line(line)) else {
            return;
        };
        // Only the text around each occurrence is split into words, since the line may be huge.
        let is_whole = |&at: &usize| {
            let start = at.saturating_sub(char::MAX.len_utf8());
            let end = text.len().min(at + name.len() + char::MAX.len_utf8());
            word_at(&text[start..end], at - start).is_none_or(|word| word.len() <= name.len())
        };
        let mut found = memchr::memmem::find_iter(text, name).take(MAX_NAME_TRIES);
        let byte = found.find(is_whole).unwrap_or(0);
        self.position.cursor = Cursor { line, byte };
        if !(self.position.top..self.position.top + rows * 3 / 4).contains(&line) {
            self.position.top = line.saturating_sub(rows / 4);
        }
    }

    /// Moves to the next identifier that way, on this line or another.
    pub fn step_word(&mut self, direction: Direction) {
        let Some(document) = self.document() else {
            return;
        };
        let here = self.word().map_or(self.offset(), |word| word.start);
        let mut words = identifiers(
            document,
            here.saturating_sub(CONTEXT_BYTES)..here + CONTEXT_BYTES,
        )
        .into_iter();
        let found = match direction {
            Direction::Forward => words.find(|word| word.start > here),
            Direction::Back => words.rfind(|word| word.end <= here),
        };
        if let Some(word) = found {
            self.position.cursor = cursor_at(document, word.start);
        }
    }

    /// Moves to the next match that way, around the ends of the file.
    pub fn step_match(&mut self, direction: Direction, rows: usize) {
        let Some(Preview {
            document, matches, ..
        }) = self.preview()
        else {
            return;
        };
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
        let (preview, here) = (self.preview()?, self.offset());
        (!preview.highlighted.contains(&here)).then_some(preview.document.offset + here as u64)
    }

    /// The cursor as an offset into the document.
    pub fn offset(&self) -> usize {
        let Cursor { line, byte } = self.position.cursor;
        let span = self.document().map(|document| document.span_of(line));
        span.map_or(0, |span| span.start + byte.min(span.len()))
    }

    /// The identifier under the cursor, else the next on its line, else the last.
    pub fn word(&self) -> Option<Span> {
        let document = self.document()?;
        let (line, here) = (document.span_of(self.position.cursor.line), self.offset());
        let around =
            line.start.max(here.saturating_sub(CONTEXT_BYTES))..line.end.min(here + CONTEXT_BYTES);
        let words = identifiers(document, around);
        let after = words.iter().find(|word| word.end > here);
        after.or(words.last()).cloned()
    }

    pub fn word_text(&self) -> Option<&str> {
        str::from_utf8(&self.document()?.text[self.word()?]).ok()
    }

    /// As much of a line as could be seen, around the cursor if it is there.
    pub fn excerpt(&self, line: usize) -> Option<Excerpt> {
        let Preview {
            document, matches, ..
        } = self.preview()?;
        if line != self.position.cursor.line {
            return Some(document.excerpt(line, matches, CONTEXT_BYTES));
        }
        let here = self.offset();
        let passed = matches.partition_point(|found| found.end + CONTEXT_BYTES / 2 < here);
        let excerpt = document.excerpt(line, &matches[passed..], 2 * CONTEXT_BYTES);
        if (excerpt.start..=excerpt.start + excerpt.text.len()).contains(&here) {
            return Some(excerpt);
        }
        let mut excerpt =
            document.excerpt(line, std::slice::from_ref(&(here..here + 1)), CONTEXT_BYTES);
        excerpt.matches.clear();
        Some(excerpt)
    }
}

fn cursor_at(document: &Document, offset: usize) -> Cursor {
    let line = document.line_of(offset);
    let byte = offset - document.span_of(line).start;
    Cursor { line, byte }
}

/// The names in a stretch of a document, each whole as its language spells it.
fn identifiers(document: &Document, within: Span) -> Vec<Span> {
    let text = &document.text[within.start..within.end.min(document.text.len())];
    let mut words = Vec::new();
    for_each_word(text, |word| {
        let start = within.start + word.start;
        if !text[word.start].is_ascii_digit()
            && words.last().is_none_or(|last: &Span| last.end <= start)
        {
            words.push(document.name_around(start..within.start + word.end));
        }
    });
    words
}
