//! The command palette, which lies over the panes.

use ratatui::layout::Rect;
use ratatui::widgets::{Clear, Widget};

use super::canvas::{BOLD, Canvas, PLAIN, take_left, take_right};
use crate::tui::keymap::Action;
use crate::tui::state::{Palette, State, Target};

const NAME_WIDTH: usize = 18;

pub fn draw(canvas: &mut Canvas, state: &State, palette: &Palette, mut area: Rect) {
    let (theme, actions) = (canvas.theme, palette.actions());
    area.height = area.height.min(actions.len().max(1) as u16 + 2);
    area.rows().for_each(|row| canvas.clear(row));
    Clear.render(area, canvas.buffer);
    // A click beside the list closes it.
    canvas.drawn.targets.clear();
    canvas.target(canvas.buffer.area, Target::Action(Action::Cancel));
    let mut pane = canvas.bordered_pane(area, true);
    canvas.title(&mut pane.title, "Actions", BOLD);
    match palette.line() {
        Some(line) => canvas.diagnostic(pane.body, &format!("go to line {line}"), theme.accent),
        None if actions.is_empty() => {
            canvas.diagnostic(pane.body, "no action matches", theme.faint)
        }
        None => {}
    }
    let from_top = actions.iter().enumerate().skip(palette.menu.top);
    for ((index, binding), mut row) in from_top.zip(pane.body.rows()) {
        canvas.target(row, Target::PaletteEntry(index));
        let is_selected = index == palette.menu.selected;
        canvas.start_row(&mut row, is_selected);
        take_left(&mut row, 1);
        take_right(&mut row, 1);
        let keys = state.preferences.keymap.labels(binding.action);
        canvas.write_right(&mut row, format!(" {keys}"), theme.accent);
        let style = if is_selected { BOLD } else { PLAIN };
        if row.width > 40 {
            canvas.write(
                &mut take_left(&mut row, NAME_WIDTH),
                binding.name,
                theme.faint,
            );
        }
        canvas.write(&mut row, binding.meaning, style);
    }
    canvas.scrollbar(
        area,
        palette.menu.top,
        pane.body.height.into(),
        actions.len(),
    );
}
