//! Vim's motions to a bracket, a blank line and the ends of a line.

use bstr::ByteSlice;

use super::PreviewPane;
use super::position::cursor_at;
use crate::syntax::{Context, Document};
use crate::tui::keymap::{Direction, Landmark};

const BRACKETS: &[u8] = b"()[]{}";

impl PreviewPane {
    /// Says whether the landmark exists.
    pub fn go_to_landmark(&mut self, landmark: Landmark, rows: usize) -> bool {
        let Some(document) = self.document() else {
            return false;
        };
        let line = self.position.cursor.line;
        let span = document.span_of(line);
        let text = &document.text[span.clone()];
        let offset = match landmark {
            Landmark::OtherBracket => other_bracket(document, self.offset(), span.end),
            Landmark::BlankLine(direction) => Some(
                document
                    .span_of(blank_line(document, line, direction))
                    .start,
            ),
            Landmark::EndOfLine(Direction::Back) => Some(span.end - text.trim_ascii_start().len()),
            Landmark::EndOfLine(Direction::Forward) => Some(
                span.start
                    + text
                        .char_indices()
                        .next_back()
                        .map_or(0, |(start, ..)| start),
            ),
        };
        let Some(offset) = offset else {
            return false;
        };
        let is_on_mark = document
            .text
            .get(offset)
            .is_some_and(|byte| byte.is_ascii_punctuation() && *byte != b'_');
        self.go_to(cursor_at(document, offset), rows);
        self.landmark = is_on_mark.then_some(offset);
        true
    }
}

/// The partner of the first bracket from `here` to the end of its line. Brackets in comments and
/// strings pair only with their like.
fn other_bracket(document: &Document, here: usize, line_end: usize) -> Option<usize> {
    let text = &document.text;
    let is_code = |at: usize| document.markup().context_at(at) == Context::Code;
    let start = (here..line_end)
        .find(|&at| BRACKETS.contains(&text[at]) && (is_code(at) || !is_code(here)))?;
    let kind = BRACKETS.find_byte(text[start])?;
    let own = BRACKETS[kind];
    let other = BRACKETS[kind ^ 1];
    let mut depth = 0;
    let closes = |&at: &usize| {
        if is_code(at) == is_code(start) {
            depth += if text[at] == own { 1 } else { -1 };
        }
        depth == 0
    };
    match kind % 2 {
        0 => memchr::memchr2_iter(own, other, &text[start..])
            .map(|at| start + at)
            .find(closes),
        _ => memchr::memrchr2_iter(own, other, &text[..=start]).find(closes),
    }
}

/// The next one past some text, or else the file's end.
fn blank_line(document: &Document, from: usize, direction: Direction) -> usize {
    let lines = document.lines();
    let is_blank = |line: &usize| document.line(*line).trim_ascii().is_empty();
    match direction {
        Direction::Forward => (from..=*lines.end())
            .skip_while(is_blank)
            .find(is_blank)
            .unwrap_or(*lines.end()),
        Direction::Back => (*lines.start()..=from)
            .rev()
            .skip_while(is_blank)
            .find(is_blank)
            .unwrap_or(*lines.start()),
    }
}
