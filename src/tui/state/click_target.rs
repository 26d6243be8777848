//! What a click on a part of the screen means.

use super::Cursor;
use crate::tui::keymap::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClickTarget {
    Action(Action),
    Result(usize),
    Suggestion(usize),
    /// A row of the pane that has the focus.
    Row(usize),
    Finding(usize),
    /// A stop of the trail, so many steps from here.
    Stop(isize),
    /// A line of the preview, shown from this byte of the line, which stands at this column.
    Code {
        start: Cursor,
        column: usize,
    },
}
