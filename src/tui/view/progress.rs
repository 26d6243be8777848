//! The sign that a slow search is still going.

use ratatui::layout::Rect;

use super::canvas::Canvas;
use crate::text::counted;
use crate::tui::state::State;

const SPINNER: [char; 4] = ['◐', '◓', '◑', '◒'];

/// At the right end of a pane's title.
pub fn draw(canvas: &mut Canvas, state: &State, row: &mut Rect) {
    let spinner = SPINNER[state.search.ticks % SPINNER.len()];
    let text = match state.search.files_read {
        0 => format!(" {spinner} "),
        files => format!(" {} read {spinner} ", counted(files, "file")),
    };
    canvas.write_right(row, text, canvas.theme.accent);
}
