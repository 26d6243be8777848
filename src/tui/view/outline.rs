//! The outline pane: the previewed file's definitions.

use ratatui::layout::Rect;

use super::canvas::{BOLD, Canvas, PLAIN, take_left};
use crate::syntax::{Colour, DefinitionKind};
use crate::text::counted;
use crate::tui::state::{State, Target};

pub fn draw(canvas: &mut Canvas, state: &State, area: Rect) {
    let theme = canvas.theme;
    let mut pane = canvas.pane(area, true);
    let (picker, menu) = (&state.picker, state.picker.menu);
    canvas.title(&mut pane.title, "Outline", BOLD);
    let Some(shown) = &picker.shown else {
        return canvas.diagnostic(pane.body, "reading…", theme.faint);
    };
    canvas.write(
        &mut pane.title,
        format!("· {} ", counted(picker.len(), "definition")),
        theme.faint,
    );
    let is_nested = shown.filter.is_empty();
    if picker.len() == 0 && !is_nested {
        canvas.diagnostic(pane.body, "no definition matches", theme.faint);
    }
    let entries = (menu.top..).map_while(|index| Some((index, picker.entry(index)?)));
    for ((index, entry), mut row) in entries.zip(pane.body.rows()) {
        canvas.target(row, Target::OutlineEntry(index));
        let is_selected = index == menu.selected;
        canvas.start_row(&mut row, is_selected);
        canvas.write_right(&mut row, format!(" {:>5} ", entry.line), theme.faint);
        if row.width > 30 {
            canvas.write_right(&mut row, format!(" {}", entry.kind.name()), theme.faint);
        }
        take_left(
            &mut row,
            1 + if is_nested { 2 * entry.depth.min(6) } else { 0 },
        );
        if let Some(owner) = &entry.owner {
            canvas.write(&mut row, owner, theme.faint);
            canvas.write(&mut row, " › ", theme.faint);
        }
        let style = match entry.kind {
            DefinitionKind::Function | DefinitionKind::Declaration => {
                theme.syntax(Colour::Function)
            }
            DefinitionKind::Type => theme.syntax(Colour::Type),
            DefinitionKind::Constant | DefinitionKind::Macro => theme.syntax(Colour::Constant),
            DefinitionKind::Variable | DefinitionKind::Member => PLAIN,
        };
        canvas.write(
            &mut row,
            &entry.name,
            if is_selected { style.bold() } else { style },
        );
    }
    canvas.scrollbar(area, menu.top, pane.body.height.into(), picker.len());
}
