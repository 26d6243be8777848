//! A line of a document, made ready to show.

use super::{Colour, Document, colours};
use crate::text::Span;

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
}
