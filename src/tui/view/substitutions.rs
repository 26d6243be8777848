//! The values of a pasted message, each in a row of its own below its placeholder.

use ratatui::layout::Rect;

use super::canvas::{Canvas, take_left};
use super::code::DrawnLine;
use crate::engine::{Preview, Substitution};
use crate::syntax::Excerpt;
use crate::tui::cells::{glyphs, width};

/// The substitutions whose placeholders start on this line.
pub fn of_line(preview: &Preview, line: usize) -> &[Substitution] {
    let substitutions = &preview.substitutions;
    let span = preview.document.span_of(line);
    let before =
        |at: usize| substitutions.partition_point(|substitution| substitution.span.start < at);
    &substitutions[before(span.start)..before(span.end)]
}

/// The last comes first, so that no value crosses the stroke that leads to another.
pub fn draw(
    canvas: &mut Canvas,
    preview: &Preview,
    excerpt: &Excerpt,
    drawn: DrawnLine,
    rows: &[Rect],
) {
    let theme = canvas.theme;
    let substitutions = of_line(preview, excerpt.line);
    let column_of = |substitution: &Substitution| {
        let offset = substitution.span.start.checked_sub(excerpt.start)?;
        let glyph = glyphs(&excerpt.text, 0).find(|glyph| glyph.offset >= offset)?;
        let column = glyph.column.checked_sub(drawn.column)?;
        (column + 1 < drawn.area.width.into()).then_some(column)
    };
    for ((index, substitution), row) in substitutions.iter().enumerate().rev().zip(rows) {
        let whole = Rect {
            y: row.y,
            ..drawn.area
        };
        let from = |column: usize| {
            let mut row = whole;
            take_left(&mut row, column);
            row
        };
        for column in substitutions[..index].iter().filter_map(column_of) {
            canvas.write(&mut from(column), "│", theme.faint);
        }
        let room = usize::from(whole.width);
        let value = width(&substitution.value);
        match column_of(substitution) {
            Some(column) if column + 2 + value <= room || column <= value => {
                let mut row = from(column);
                canvas.write(&mut row, "╰ ", theme.faint);
                canvas.write(&mut row, &substitution.value, theme.value);
            }
            Some(column) => {
                let mut row = from(column - value - 1);
                canvas.write(&mut row, &substitution.value, theme.value);
                canvas.write(&mut row, " ╯", theme.faint);
            }
            // Out of sight, the placeholder is named instead.
            None => {
                let name = &preview.document.text[substitution.span.clone()];
                let mut row = from(room.saturating_sub(width(name) + value + 4));
                canvas.write(&mut row, [name, b" = "].concat(), theme.faint);
                canvas.write(&mut row, &substitution.value, theme.value);
            }
        }
    }
}
