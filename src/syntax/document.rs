//! A file's text with its lines and markup, ready to be searched and shown.

use std::io;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::OnceLock;

use super::{Colour, Language, Markup, colours, lex};
use crate::text::{Lines, Span, Window, read_whole};

/// A whole file, or one window of a very large one. Lines are the file's own, counted from 1.
#[derive(Debug)]
pub struct Document {
    pub language: Language,
    pub text: Vec<u8>,
    /// Where `text` starts in the file.
    pub offset: u64,
    first_line: usize,
    // Lazy, since most files that a search opens are dismissed on their text alone.
    rows: OnceLock<Lines>,
    markup: OnceLock<Markup>,
}

/// One line, or the part of a long one that is worth showing. Spans are offsets into `text`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    pub line: usize,
    /// As in the file: it may hold control characters and bytes that are not UTF-8.
    pub text: Vec<u8>,
    /// Where `text` starts in the document.
    pub start: usize,
    pub colours: Vec<(Span, Colour)>,
    pub matches: Vec<Span>,
    pub clipped_before: bool,
    pub clipped_after: bool,
}

impl Excerpt {
    /// The text, with `…` wherever it was clipped.
    pub fn with_ellipses(&self) -> Vec<u8> {
        let mark = |is_clipped| if is_clipped { "…" } else { "" }.as_bytes();
        [
            mark(self.clipped_before),
            &self.text,
            mark(self.clipped_after),
        ]
        .concat()
    }
}

impl Document {
    pub fn of_window(language: Language, window: Window) -> Document {
        Document {
            language,
            text: window.text,
            offset: window.offset,
            first_line: window.first_line,
            rows: OnceLock::new(),
            markup: OnceLock::new(),
        }
    }

    pub fn of_text(language: Language, text: impl Into<Vec<u8>>) -> Document {
        Document::of_window(
            language,
            Window {
                text: text.into(),
                first_line: 1,
                offset: 0,
            },
        )
    }

    /// Reads a whole file; one too large for a single window, or with old Mac line ends, is an error.
    pub fn read(path: &Path) -> io::Result<Document> {
        let language = Language::of_path(path.as_os_str().as_encoded_bytes());
        let text = read_whole(path)?;
        if text.contains(&b'\r') && !text.contains(&b'\n') {
            let advice = "its lines end in a bare CR; save it with LF or CRLF";
            return Err(io::Error::other(advice));
        }
        Ok(Document::of_text(language, text))
    }

    pub fn markup(&self) -> &Markup {
        self.markup.get_or_init(|| lex(self.language, &self.text))
    }

    pub fn lines(&self) -> RangeInclusive<usize> {
        self.first_line..=self.first_line + self.rows().count() - 1
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.first_line + self.rows().row_of(offset)
    }

    /// The line without its ending. Empty for a line outside the document.
    pub fn span_of(&self, line: usize) -> Span {
        let row = line.checked_sub(self.first_line).unwrap_or(usize::MAX);
        self.rows().span(&self.text, row)
    }

    pub fn line(&self, line: usize) -> &[u8] {
        &self.text[self.span_of(line)]
    }

    /// A line with its colours and its share of `matches` (in order and apart), clipped to about
    /// `max_bytes` around the first of them.
    pub fn excerpt(&self, line: usize, matches: &[Span], max_bytes: usize) -> Excerpt {
        let whole = self.span_of(line);
        let matches = &matches[matches.partition_point(|found| found.end <= whole.start)..];
        let focus = matches.first().filter(|found| found.start < whole.end);
        let shown = self.clip(
            whole.clone(),
            focus.map_or(0, |found| found.start),
            max_bytes,
        );
        let local = |span: &Span| {
            let bound = |at: usize| at.clamp(shown.start, shown.end) - shown.start;
            bound(span.start)..bound(span.end)
        };
        Excerpt {
            line,
            text: self.text[shown.clone()].to_vec(),
            start: shown.start,
            colours: colours(self.language, &self.text, self.markup(), shown.clone())
                .iter()
                .map(|(span, colour)| (local(span), *colour))
                .collect(),
            matches: matches
                .iter()
                .take_while(|found| found.start < shown.end)
                .map(local)
                .filter(|span| !span.is_empty())
                .collect(),
            clipped_before: shown.start > whole.start,
            clipped_after: shown.end < whole.end,
        }
    }

    fn clip(&self, whole: Span, focus: usize, max_bytes: usize) -> Span {
        if whole.len() <= max_bytes {
            return whole;
        }
        // The start of a line explains it best, so it stays unless the focus would be squeezed.
        let start = if focus < whole.start + max_bytes * 2 / 3 {
            whole.start
        } else {
            (focus - max_bytes / 3).min(whole.end - max_bytes)
        };
        let boundary = |at: usize| {
            let starts_char =
                |at: &usize| self.text.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
            (at..whole.end).take(4).find(starts_char).unwrap_or(at)
        };
        boundary(start)..boundary(start + max_bytes)
    }

    fn rows(&self) -> &Lines {
        self.rows.get_or_init(|| Lines::of(&self.text))
    }
}
