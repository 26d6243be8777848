//! Chooses the lines around a match that read on their own: a comment with its declaration, a case
//! arm, a run of table rows. It goes by comments and indentation, so it works in any language.

use std::ops::RangeInclusive;

use bstr::ByteSlice;

use crate::index::OccurrenceKind;
use crate::syntax::{
    Context, DefinitionKind, Document, header_start, heading_start, is_annotation, licence_end,
};
use crate::text::is_word_char;
use crate::walk::file_name;

pub const MAX_PASSAGE_LINES: usize = 40;

/// A longer comment is shown in part.
const MAX_COMMENT_LINES: usize = 20;

/// The same for the comment above a definition, which is then shown from the start of a paragraph.
const MAX_DOC_LINES: usize = 30;

/// A block up to this long is shown whole; of a longer one, only the opening.
const MAX_BLOCK_LINES: usize = 12;
const OPENING_LINES: usize = 4;

/// How many statements or rows to show on each side.
const NEIGHBOURS: usize = 3;

pub struct SnippetBounds<'a> {
    document: &'a Document,
    first: usize,
    last: usize,
    /// Where the licence at the top of the file ends.
    licence_end: usize,
    is_licence_file: bool,
}

impl<'a> SnippetBounds<'a> {
    pub fn new(document: &'a Document, path: &[u8]) -> SnippetBounds<'a> {
        let name = file_name(path);
        let is_named = |prefix: &&str| name.starts_with(prefix.as_bytes());
        SnippetBounds {
            document,
            first: *document.lines().start(),
            last: *document.lines().end(),
            licence_end: licence_end(document),
            is_licence_file: ["LICEN", "COPYING", "NOTICE", "PATENTS"]
                .iter()
                .any(is_named),
        }
    }

    pub fn is_licence(&self, offset: usize) -> bool {
        offset < self.licence_end || self.is_licence_file
    }

    /// The first lines after any licence.
    pub fn beginning(&self) -> RangeInclusive<usize> {
        let after_licence =
            self.document.line_of(self.licence_end) + usize::from(self.licence_end > 0);
        let start = (after_licence..=self.last).find(|&line| !self.is_blank(line));
        let start = start.unwrap_or(self.first);
        self.trimmed(start, self.last.min(start + 2 * NEIGHBOURS), start)
    }

    /// The passage for a match on `line`, widened to take in the `others` if there is room.
    pub fn around(
        &self,
        line: usize,
        occurrence: OccurrenceKind,
        others: impl Iterator<Item = usize>,
    ) -> RangeInclusive<usize> {
        let (mut start, mut end) = match occurrence.definition() {
            _ if self.is_comment(line) => self.comment(line),
            Some(kind) => self.definition(line, kind),
            None => self.statement(line),
        };
        // A licence is not about what follows it.
        if self.document.span_of(line).start < self.licence_end {
            end = end.min(self.document.line_of(self.licence_end - 1));
        }
        for other in others {
            start = start.min(other);
            end = end.max(other);
        }
        start = start.max(line.saturating_sub(MAX_DOC_LINES + OPENING_LINES));
        self.trimmed(start, end.min(start + MAX_PASSAGE_LINES - 1), line)
    }

    fn comment(&self, line: usize) -> (usize, usize) {
        let is_comment = |line| self.is_comment(line);
        let top = self.up(line, MAX_COMMENT_LINES, is_comment);
        let bottom = self.down(line, MAX_COMMENT_LINES, is_comment);
        if bottom - top >= MAX_COMMENT_LINES {
            let is_prose =
                |line| self.is_comment(line) && self.text(line).chars().any(is_word_char);
            return (
                self.up(line, 2 * NEIGHBOURS, is_prose),
                self.down(line, 2 * NEIGHBOURS, is_prose),
            );
        }
        let subject = self.down(bottom, OPENING_LINES, |line| is_annotation(self.text(line))) + 1;
        if subject > self.last || self.is_blank(subject) {
            return (top, bottom);
        }
        (top, self.block_end(subject, OPENING_LINES))
    }

    fn definition(&self, line: usize, kind: DefinitionKind) -> (usize, usize) {
        let line_start = self.document.span_of(line).start;
        let [header, top] = [header_start, heading_start]
            .map(|find| self.document.line_of(find(self.document, line_start, kind)));
        let mut start = top.max(header.saturating_sub(MAX_DOC_LINES));
        if start > top {
            let ends_paragraph = |&line: &usize| !self.text(line).chars().any(is_word_char);
            start = (start..header - 1)
                .find(ends_paragraph)
                .map_or(start, |gap| gap + 1);
        }
        let end = self.block_end(line, MAX_BLOCK_LINES);
        if end > line || (start < header && kind >= DefinitionKind::Function) {
            return (start, end);
        }
        // One line of a list makes sense only among the others.
        let (above, below) = self.statement(line);
        (start.min(above), below)
    }

    fn statement(&self, line: usize) -> (usize, usize) {
        let indent = self.indent(line);
        let is_inner = |line| !self.is_blank(line) && self.indent(line) >= indent;
        let opener = self.up(line, 2 * NEIGHBOURS, is_inner).saturating_sub(1);
        let label = [line, opener]
            .into_iter()
            .find(|&line| line >= self.first && self.is_case_label(line));
        if let Some(label) = label {
            let start = self.up(label, NEIGHBOURS, |line| {
                self.is_comment(line) || self.is_case_label(line)
            });
            let last_label = self.down(label, NEIGHBOURS, |line| self.is_case_label(line));
            return (start, self.block_end(last_label, MAX_BLOCK_LINES).max(line));
        }

        let is_row =
            |line| !self.is_blank(line) && self.indent(line) == indent && !self.closes(line);
        let mut start = self.up(line, NEIGHBOURS, is_row);
        start = self.up(start, NEIGHBOURS, |above| {
            self.is_comment(start) && self.is_comment(above)
        });
        let has_opener =
            start > self.first && !self.is_blank(start - 1) && self.indent(start - 1) < indent;
        let mut end = self.block_end(line, MAX_BLOCK_LINES / 2);
        if end == line {
            let is_plain =
                |line| is_row(line) && !self.is_comment(line) && self.block_end(line, 0) == line;
            end = self.down(line, NEIGHBOURS, is_plain);
        }
        let has_closer =
            has_opener && end < self.last && self.closes(end + 1) && !self.opens(end + 1);
        (
            start - usize::from(has_opener),
            end + usize::from(has_closer),
        )
    }

    /// The last line of what `line` opens, or of its opening if it has over `limit` lines.
    fn block_end(&self, line: usize, limit: usize) -> usize {
        let indent = self.indent(line);
        let is_inside = |below| {
            let carries_on = self.text(below).starts_with(b"{") && self.opens(below)
                || self.closes(below) && self.opens(below);
            self.is_blank(below)
                || self.is_directive(below)
                || self.indent(below) > indent
                || (self.indent(below) == indent && carries_on)
        };
        let inside = self.down(line, limit + 1, is_inside);
        let end = (line..=inside)
            .rfind(|&line| !self.is_blank(line) && !self.is_directive(line))
            .unwrap_or(line);
        let is_closed =
            inside < self.last && self.indent(inside + 1) == indent && self.closes(inside + 1);
        match end - line {
            0 => line,
            length if length > limit => self.last.min(line + OPENING_LINES),
            _ if is_closed => inside + 1,
            _ => end,
        }
    }

    fn trimmed(&self, start: usize, end: usize, keep: usize) -> RangeInclusive<usize> {
        let has_text = |line: &usize| !self.is_blank(*line);
        (start..keep).find(has_text).unwrap_or(keep)..=(keep..=end).rfind(has_text).unwrap_or(keep)
    }

    /// The furthest line within `limit` such that all from `line` to it pass.
    fn up(&self, line: usize, limit: usize, passes: impl Fn(usize) -> bool) -> usize {
        let above = (self.first..line).rev().take(limit);
        above
            .take_while(|&line| passes(line))
            .last()
            .unwrap_or(line)
    }

    fn down(&self, line: usize, limit: usize, passes: impl Fn(usize) -> bool) -> usize {
        let below = (line + 1..=self.last).take(limit);
        below
            .take_while(|&line| passes(line))
            .last()
            .unwrap_or(line)
    }

    fn text(&self, line: usize) -> &[u8] {
        self.document.line(line).trim_ascii()
    }

    fn is_blank(&self, line: usize) -> bool {
        self.text(line).is_empty()
    }

    fn indent(&self, line: usize) -> usize {
        let spaces = self
            .document
            .line(line)
            .iter()
            .take_while(|byte| matches!(byte, b' ' | b'\t'));
        spaces.map(|&byte| if byte == b'\t' { 8 } else { 1 }).sum()
    }

    fn is_comment(&self, line: usize) -> bool {
        let span = self.document.span_of(line);
        let text = self.document.line(line);
        let ends = [
            span.end - text.trim_ascii_start().len(),
            (span.start + text.trim_ascii_end().len()).saturating_sub(1),
        ];
        let is_comment = |at| self.document.markup().context_at(at) == Context::Comment;
        if self.is_blank(line) {
            is_comment(span.start)
        } else {
            ends.into_iter().all(is_comment)
        }
    }

    /// These stand at the margin whatever block they are in.
    fn is_directive(&self, line: usize) -> bool {
        ["#if", "#else", "#elif", "#endif"]
            .iter()
            .any(|start| self.document.line(line).starts_with_str(start))
    }

    fn is_case_label(&self, line: usize) -> bool {
        let text = self.text(line);
        text.starts_with(b"case ") || text.starts_with(b"default:") || text.ends_with(b"=> {")
    }

    fn opens(&self, line: usize) -> bool {
        self.text(line)
            .last()
            .is_some_and(|byte| b"{(:".contains(byte))
    }

    fn closes(&self, line: usize) -> bool {
        matches!(
            self.text(line),
            [b'}' | b')' | b']', ..] | b"end" | b"fi" | b"done"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Language;

    /// The match is the `HERE`, and the lines that start with `>` are its passage.
    #[track_caller]
    fn check(path: &str, marked: &str) {
        let text: String = marked
            .lines()
            .map(|line| format!("{}\n", line.get(1..).unwrap_or_default()))
            .collect();
        let at = text.find("HERE").unwrap();
        let document = Document::of_text(Language::of_path(path.as_bytes()), text);
        let markup = document.markup();
        let occurrence = OccurrenceKind::of(
            markup.context_at(at),
            markup.definition_at(at).map(|found| found.kind),
        );
        let lines = SnippetBounds::new(&document, b"").around(
            document.line_of(at),
            occurrence,
            std::iter::empty(),
        );
        let expected = (1..)
            .zip(marked.lines())
            .filter(|(_, line)| line.starts_with('>'));
        let expected: Vec<_> = expected.map(|(number, _)| number).collect();
        assert_eq!(lines.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_definition_comes_with_its_comment_and_a_short_body() {
        check(
            "a.go",
            " var a = 1\n \n>// One.\n>// Two.\n>func HERE() {\n>\tgo()\n>}\n \n var b = 2",
        );
        check(
            "a.c",
            " int a;\n>/* One. */\n>static int\n>HERE(void)\n>{\n>\treturn 1;\n>}\n int b;",
        );
        check(
            "a.py",
            " a = 1\n>@cached\n>def HERE():\n>    pass\n \n b = 2",
        );
    }

    #[test]
    fn a_long_comment_is_cut_between_paragraphs() {
        let cut = " // Early.\n".repeat(30);
        let kept = ">// Late.\n".repeat(5);
        check("a.go", &format!("{cut} //\n{kept}>type HERE int"));
    }

    #[test]
    fn a_directive_does_not_end_a_block() {
        check(
            "a.h",
            ">struct HERE {\n>#ifdef A\n>\tint a;\n>#endif\n>};\n #ifdef B\n int b;",
        );
    }

    #[test]
    fn a_comment_comes_with_its_declaration() {
        check(
            "a.go",
            " var a = 1\n \n>// One HERE.\n>// Two.\n>type T int\n \n var b = 2",
        );
    }

    #[test]
    fn a_case_arm_is_shown_whole() {
        check(
            "a.go",
            " \tcase 1:\n \t\ta()\n>\tcase 2:\n>\t\tb()\n>\t\tHERE()\n>\t\tc()\n \tcase 3:",
        );
    }

    #[test]
    fn a_table_row_comes_with_its_neighbours() {
        let rows = |mark: char| format!("{mark}\t{{1, 2}},\n").repeat(3);
        check(
            "a.go",
            &[
                rows(' '),
                rows('>'),
                ">\t{HERE},\n".into(),
                rows('>'),
                rows(' '),
            ]
            .concat(),
        );
    }

    #[test]
    fn a_file_begins_after_its_licence() {
        let text = "// Copyright 2001.\n// All rights reserved.\n\n// Package a.\npackage a\n";
        let document = Document::of_text(Language::of_path(b"a.go"), text);
        assert_eq!(SnippetBounds::new(&document, b"a.go").beginning(), 4..=5);
    }
}
