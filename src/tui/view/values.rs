//! Constants' values, in a column beside their lines. They are laid over lines that are already
//! drawn, so that their late arrival moves nothing.

use bstr::ByteSlice;

use super::canvas::{Canvas, PLAIN, take_left};
use super::code::DrawnLine;
use crate::engine::Place;
use crate::engine::insight::Annotation;
use crate::syntax::Excerpt;
use crate::tui::cells::width;
use crate::tui::state::State;

/// The column moves in steps this wide, so that it mostly holds still while the lines scroll.
const COLUMN_STEP: usize = 8;
/// `  = `, before the value.
const LEAD: usize = 4;

pub struct ValueColumn<'a> {
    known: &'a [Annotation],
    lines: Vec<(DrawnLine, &'a str)>,
}

impl<'a> ValueColumn<'a> {
    pub fn of(state: &'a State, place: &Place) -> ValueColumn<'a> {
        ValueColumn {
            known: state.values.get(&place.absolute).map_or(&[], Vec::as_slice),
            lines: Vec::new(),
        }
    }

    pub fn add(&mut self, excerpt: &Excerpt, drawn: DrawnLine) {
        let found = self
            .known
            .binary_search_by_key(&excerpt.line, |annotation| annotation.line);
        if let Ok(index) = found
            && excerpt.text.contains_str(&*self.known[index].name)
        {
            self.lines.push((drawn, &self.known[index].text));
        }
    }

    pub fn draw(self, canvas: &mut Canvas) {
        let theme = canvas.theme;
        let length = |line: &DrawnLine| usize::from(line.rest.x - line.area.x);
        let longest = self.lines.iter().map(|(line, _)| length(line)).max();
        let widest = self.lines.iter().map(|(_, text)| width(text)).max();
        for (line, text) in &self.lines {
            let room = usize::from(line.area.width);
            // The code matters more than its value, and a match or the cursor most of all.
            let furthest = room - (widest.unwrap_or(0) + LEAD + 1).min(room / 3);
            let column = longest.unwrap_or(0).next_multiple_of(COLUMN_STEP);
            let column = column.min(furthest).max(line.focus_end);
            let mut row = line.area;
            take_left(&mut row, column);
            if usize::from(row.width) <= LEAD || (*text == "?" && length(line) > column) {
                continue;
            }
            canvas.clear(row);
            canvas.write(
                &mut row,
                if length(line) > column { "…" } else { " " },
                theme.faint,
            );
            canvas.write(&mut row, " ", PLAIN);
            canvas.write(&mut row, "= ", theme.faint);
            let style = if *text == "?" {
                theme.faint
            } else {
                theme.value
            };
            canvas.write(&mut row, text, style);
        }
    }
}
