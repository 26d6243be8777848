//! The question before marks are lost by leaving.

use crate::text::counted;
use crate::tui::keymap::Action;
use crate::tui::layout::{Focus, Layout};
use crate::tui::modes::{Hint, Pane};
use crate::tui::state::State;
use crate::tui::update::Update;
use crate::tui::view::{BOLD, Canvas, PLAIN};

pub struct ConfirmQuit;

impl Pane for ConfirmQuit {
    fn focus(&self) -> Option<Focus> {
        None
    }

    fn act(update: &mut Update, action: Action) -> bool {
        match action {
            Action::Accept => update.quit(Vec::new()),
            Action::Cancel => update.close(),
            _ => return false,
        }
        true
    }

    fn hints(&self, _: &State) -> Vec<Hint> {
        vec![
            (Action::Accept, "quit"),
            (Action::Cancel, "stay"),
            (Action::Quickfix, "to the editor"),
            (Action::CopyLocations, "copy places"),
        ]
    }

    fn draw(&self, canvas: &mut Canvas, state: &State, layout: &Layout) {
        let mut pane = canvas.overlay(layout.palette(), 1);
        canvas.title(&mut pane.title, "Quit?", BOLD);
        canvas.message(
            pane.body,
            &format!("{} will be lost.", counted(state.marks.len(), "mark")),
            PLAIN,
        );
    }
}
