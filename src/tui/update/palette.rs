//! Choosing from the command palette.

use super::Update;
use super::actions::steps;
use crate::tui::keymap::{Action, Motion};
use crate::tui::layout::inside;

impl Update<'_> {
    /// Says whether the palette took the action. Any other closes the palette and goes ahead.
    pub(super) fn act_in_palette(&mut self, action: Action) -> bool {
        let rows = inside(self.state.layout().palette()).height.into();
        let Some(palette) = &mut self.state.palette else {
            return false;
        };
        let length = palette.actions().len();
        match action {
            Action::Select(direction) | Action::Mark(direction) => {
                palette.menu.step(direction.steps(1), length);
            }
            Action::Move(motion @ (Motion::Row(_) | Motion::Page(_))) => {
                palette.menu.step(steps(motion, rows), length);
            }
            Action::Move(motion) => self.move_caret(motion),
            Action::Edit(request) => self.edit_by(request),
            Action::Accept => self.run_choice(),
            _ => {
                self.state.palette = None;
                return matches!(action, Action::Cancel | Action::Palette);
            }
        }
        true
    }

    pub(super) fn run_choice(&mut self) {
        let Some(palette) = self.state.palette.take() else {
            return;
        };
        match (palette.line(), palette.actions().get(palette.menu.selected)) {
            (Some(line), _) => self.go_to_line(line),
            (_, Some(binding)) => self.act(binding.action),
            (None, None) => self.state.palette = Some(palette),
        }
    }
}
