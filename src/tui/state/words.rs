//! The word under the preview's cursor, and moving from word to word.

use std::slice;

use bstr::ByteSlice;

use super::State;
use super::position::{Cursor, cursor_at};
use super::preview::{CONTEXT_BYTES, PreviewPane};
use crate::engine::navigation::Subject;
use crate::syntax::{Colour, Context, Document};
use crate::text::{Span, for_each_word, word_at};
use crate::tui::cells::width;
use crate::tui::keymap::Direction;

/// How often a name may occur inside other words of a line before the search for it ends.
const MAX_NAME_TRIES: usize = 10_000;

impl PreviewPane {
    /// Puts the cursor at the start of its word.
    pub fn go_to_word(&mut self) {
        if let Some((document, word)) = self.document().zip(self.word()) {
            self.position.cursor = cursor_at(document, word.start);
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
        self.position.left = 0;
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
            let cursor = cursor_at(document, word.start);
            let left = self.position.left;
            let before =
                &document.line(cursor.line)[..cursor.byte.min(left * char::MAX.len_utf8())];
            self.position.left = left.min(width(before));
            self.position.cursor = cursor;
        }
    }

    /// The identifier under the cursor, else the next on its line, else the last.
    pub fn word(&self) -> Option<Span> {
        let document = self.document()?;
        let line = document.span_of(self.position.cursor.line);
        let here = self.offset();
        let around =
            line.start.max(here.saturating_sub(CONTEXT_BYTES))..line.end.min(here + CONTEXT_BYTES);
        let words = identifiers(document, around);
        let after = words.iter().find(|word| word.end > here);
        after.or(words.last()).cloned()
    }

    /// The cursor's word if it is a name in code: not a keyword, prose or part of a diff.
    pub fn name(&self) -> Option<Span> {
        let preview = self.preview()?;
        let document = &preview.document;
        let word = self.word()?;
        let markup = document.markup();
        let language = markup.language_at(word.start).unwrap_or(document.language);
        let excerpt = document.excerpt(
            self.position.cursor.line,
            slice::from_ref(&word),
            CONTEXT_BYTES,
        );
        let is_keyword = |(span, colour): &(Span, Colour)| {
            *colour == Colour::Keyword
                && excerpt.matches.iter().any(|own| span.contains(&own.start))
        };
        let is_name = markup.context_at(word.start) == Context::Code
            && !preview.version.is_commit_view()
            && !language.is_prose_or_data()
            && !excerpt.colours.iter().any(is_keyword);
        is_name.then_some(word)
    }

    pub fn word_text(&self) -> Option<&str> {
        str::from_utf8(&self.document()?.text[self.word()?]).ok()
    }

    /// The place of the cursor's word, or of the cursor on a line with none.
    pub fn subject(&self) -> Option<Subject> {
        self.subject_at(self.word().map_or(self.offset(), |word| word.start))
    }

    /// For an offset on the cursor's line.
    pub fn subject_at(&self, at: usize) -> Option<Subject> {
        let document = self.document()?;
        let line = self.position.cursor.line;
        let before = &document.text[document.span_of(line).start..at];
        Some(Subject::At {
            path: self.location()?.place.absolute.clone(),
            line,
            column: 1 + if before.is_ascii() {
                before.len()
            } else {
                before.chars().count()
            },
        })
    }
}

impl State {
    /// The name under the cursor if a parenthesis follows it, or else that of the definition around it.
    pub fn function_at_cursor(&self) -> String {
        let pane = &self.preview_pane;
        let is_called = pane
            .document()
            .zip(pane.word())
            .is_some_and(|(document, word)| document.text.get(word.end) == Some(&b'('));
        let named = pane.word_text().filter(|_| is_called);
        named.map_or_else(|| self.stop_at(pane.position).label, String::from)
    }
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
