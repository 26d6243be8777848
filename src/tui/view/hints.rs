//! The keys that the status line offers.

use ratatui::layout::Rect;

use super::canvas::{Canvas, PLAIN, take_left};
use crate::tui::cells::width;
use crate::tui::keymap::Action;
use crate::tui::state::{ClickTarget, State};

/// More are a list to read, and not a hint.
const MAX_HINTS: usize = 9;

/// From this width up, the palette has its hint too.
const WIDE_FROM: u16 = 100;

/// As many hints as fit: the next useful step first, and then the help.
pub fn draw(canvas: &mut Canvas, state: &State, mut row: Rect) {
    let keyed = |(action, label): (Action, &'static str)| {
        // Esc and F1 are better known than `q` and `?`.
        let is_typing = state.is_typing() || matches!(action, Action::Cancel | Action::Help);
        let key = state.preferences.keymap.hint(action, is_typing)?;
        let columns = width(&key) + width(label) + 3;
        Some((action, key, label, columns))
    };
    let own = match state.navigation.is_slow() {
        true => vec![(Action::Cancel, "stop")],
        false => state.modes.top().pane.hints(state),
    };
    let mut own = own.into_iter().filter_map(keyed).take(MAX_HINTS);
    let last = [(Action::Palette, "more"), (Action::Help, "help")]
        .into_iter()
        .skip(usize::from(row.width < WIDE_FROM));
    let last = last
        .filter(|_| !state.modes.has_overlay())
        .filter_map(keyed);
    let mut room = usize::from(row.width);
    let mut fits = |hint: &(_, _, _, usize)| {
        room.checked_sub(hint.3)
            .inspect(|rest| room = *rest)
            .is_some()
    };
    let first = own.next().filter(&mut fits);
    let last: Vec<_> = last.filter(&mut fits).collect();
    for (action, key, label, columns) in first.into_iter().chain(own.take_while(fits)).chain(last) {
        let mut cell = take_left(&mut row, columns);
        canvas.target(cell, ClickTarget::Action(action));
        canvas.write(&mut cell, key, canvas.theme.accent.bold());
        canvas.write(&mut cell, format!(" {label}"), PLAIN);
    }
}
