//! One line of source, with its colours and matches.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{Canvas, PLAIN};
use crate::syntax::Excerpt;
use crate::text::Span;
use crate::tui::cells::{glyphs, width};

/// Where a line went.
#[derive(Clone, Copy)]
pub struct DrawnLine {
    /// Where its visible part starts.
    pub offset: usize,
    pub column: usize,
    /// The cells from there on.
    pub area: Rect,
    /// Those of them that it left blank.
    pub rest: Rect,
    /// How many of them it takes to show the cursor, or else the first match.
    pub focus_end: usize,
}

/// What a line is shifted sideways to show.
pub enum Anchor {
    /// Nothing, so that it keeps its indentation.
    Start,
    FirstMatch,
    /// A span of the excerpt, and its style.
    Cursor(Span, Style),
}

/// Draws a line without its first `indent` columns, or more if it takes that to show the anchor.
pub fn draw(
    canvas: &mut Canvas,
    mut row: Rect,
    excerpt: &Excerpt,
    indent: usize,
    anchor: Anchor,
) -> DrawnLine {
    let theme = canvas.theme;
    let matched = canvas.matched;
    let focus = match &anchor {
        Anchor::Cursor(span, _) => Some(span),
        _ => excerpt.matches.first(),
    };
    let may_shift = excerpt.clipped_before || !matches!(anchor, Anchor::Start);
    let skipped = focus.filter(|_| may_shift).map_or(indent, |focus| {
        shift(excerpt, focus, indent, row.width.into())
    });
    if skipped > indent || excerpt.clipped_before {
        canvas.write(&mut row, "…", theme.faint);
    }
    // Trailing spaces should not make a line look clipped, unless they are what matched.
    let last_match = excerpt.matches.last().map_or(0, |found| found.end);
    let end = excerpt
        .text
        .iter()
        .rposition(|byte| *byte != b' ' && *byte != b'\t');
    let end = end.map_or(0, |at| at + 1).max(last_match);
    let mut shown = glyphs(&excerpt.text[..end], 0)
        .skip_while(|glyph| glyph.column < skipped)
        .peekable();
    let first = shown.peek().map(|glyph| (glyph.offset, glyph.column));
    let (offset, column) = first.unwrap_or((excerpt.text.len(), skipped));
    let area = row;
    let focus_end = focus.map_or(0, |focus| {
        let before = glyphs(&excerpt.text, 0).take_while(|glyph| glyph.offset < focus.end);
        before.last().map_or(0, |glyph| glyph.column + glyph.width)
    });
    // The style at an offset, and the offset at which it next changes.
    let style_at = |at| {
        let colour = excerpt.colours.partition_point(|(span, _)| span.end <= at);
        let colour = excerpt.colours.get(colour);
        let found = excerpt
            .matches
            .get(excerpt.matches.partition_point(|span| span.end <= at));
        let cursor = match &anchor {
            Anchor::Cursor(span, style) => Some((span, *style)),
            _ => None,
        };
        let layers = [
            colour.map(|(span, colour)| (span, theme.syntax(*colour))),
            found.map(|span| (span, matched)),
            cursor,
        ];
        let mut run = (PLAIN, usize::MAX);
        for (span, style) in layers
            .into_iter()
            .flatten()
            .filter(|(span, _)| at < span.end)
        {
            run = match span.start <= at {
                true => (run.0.patch(style), run.1.min(span.end)),
                false => (run.0, run.1.min(span.start)),
            };
        }
        run
    };
    let mut style = PLAIN;
    let mut style_end = 0;
    canvas.write_glyphs(&mut row, shown, |at| {
        if at >= style_end {
            (style, style_end) = style_at(at);
        }
        style
    });
    if excerpt.clipped_after {
        canvas.write(&mut row, "…", theme.faint);
    }
    DrawnLine {
        offset,
        column,
        area,
        rest: row,
        focus_end: focus_end.saturating_sub(column),
    }
}

/// The columns to leave out so that `focus` is seen in a row `room` wide.
fn shift(excerpt: &Excerpt, focus: &Span, indent: usize, room: usize) -> usize {
    let mut glyphs = glyphs(&excerpt.text, 0).skip_while(|glyph| glyph.offset < focus.start);
    let Some(first) = glyphs.next() else {
        return indent;
    };
    let last = glyphs.take_while(|glyph| glyph.offset < focus.end).last();
    let last = last.as_ref().unwrap_or(&first);
    let end = last.column + last.width;
    if end + usize::from(excerpt.clipped_before) < indent + room {
        return indent;
    }
    // A little of what follows the focus helps to read it.
    let line_end = width(excerpt.text.trim_ascii_end());
    ((end + room / 4).min(line_end.max(end)) + 2)
        .saturating_sub(room)
        .min(first.column)
        .max(indent)
}

/// A stretch of an excerpt as one of its own.
pub fn part_of(excerpt: &Excerpt, part: &Span) -> Excerpt {
    let local = |span: &Span| {
        let [start, end] = [span.start, span.end].map(|at| at.clamp(part.start, part.end));
        (start < end).then(|| start - part.start..end - part.start)
    };
    let colours = excerpt.colours.iter();
    Excerpt {
        line: excerpt.line,
        text: excerpt.text[part.clone()].to_vec(),
        start: excerpt.start + part.start,
        colours: (colours.filter_map(|(span, colour)| Some((local(span)?, *colour)))).collect(),
        matches: excerpt.matches.iter().filter_map(local).collect(),
        clipped_before: excerpt.clipped_before || part.start > 0,
        clipped_after: excerpt.clipped_after || part.end < excerpt.text.len(),
    }
}

/// The columns of white space that a line starts with; `None` for a blank line.
pub fn indentation(excerpt: &Excerpt) -> Option<usize> {
    let mut glyphs = glyphs(&excerpt.text, 0);
    let first = glyphs.find(|glyph| !matches!(excerpt.text[glyph.offset], b' ' | b'\t'))?;
    Some(first.column)
}

pub fn digits(number: usize) -> usize {
    number.max(1).ilog10() as usize + 1
}
