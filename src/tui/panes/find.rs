//! The input line, while it holds the text to find in the preview.

use tui_input::Input;

use crate::text::Span;
use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::layout::Focus;
use crate::tui::modes::{Field, Hint, Pane};
use crate::tui::state::{Find, Position, State};
use crate::tui::update::Update;

pub struct Finder {
    input: Input,
    origin: Position,
}

impl Finder {
    pub fn open(update: &mut Update) {
        update.focus_preview();
        let state = &mut *update.state;
        state.preview_pane.find = Find::default();
        if state.is_reading() {
            state.modes.push(Finder {
                input: Input::default(),
                origin: state.preview_pane.position,
            });
        }
    }
}

impl Pane for Finder {
    fn focus(&self) -> Option<Focus> {
        Some(Focus::Preview)
    }

    fn act(update: &mut Update, action: Action) -> bool {
        let rows = update.state.detail_rows();
        let pane = &mut update.state.preview_pane;
        match action {
            Action::Move(Motion::Row(direction) | Motion::Page(direction))
            | Action::Select(direction) => pane.step_match(direction, rows),
            Action::Cancel => {
                pane.find = Find::default();
                update.close();
            }
            Action::Accept => {
                if pane.find.matches().is_some_and(<[_]>::is_empty) {
                    let problem = format!("`{}` is not in the preview", pane.find.text);
                    update.show_error(problem);
                }
                if let Some(origin) = update.state.modes.pop().and_then(|mode| mode.pane.origin()) {
                    update.record_long_move(origin);
                }
            }
            _ => return false,
        }
        true
    }

    /// The cursor goes to the first match from where it was.
    fn edited(update: &mut Update) {
        let rows = update.state.detail_rows();
        let Some(finder) = update.state.modes.get::<Finder>() else {
            return;
        };
        let pane = &mut update.state.preview_pane;
        pane.position = finder.origin;
        pane.find.text = finder.input.value().into();
        pane.refresh_find();
        let is_elsewhere = |found: &[_]| {
            found
                .binary_search_by_key(&pane.offset(), |span: &Span| span.start)
                .is_err()
        };
        if pane.find.matches().is_some_and(is_elsewhere) {
            pane.step_match(Direction::Forward, rows);
        }
    }

    fn hints(&self, _: &State) -> Vec<Hint> {
        vec![
            (Action::Accept, "stay here"),
            (Action::Move(Motion::Row(Direction::Forward)), "next"),
            (Action::Cancel, "cancel"),
        ]
    }

    fn field(&self) -> Option<Field<'_>> {
        Some(Field {
            label: "find",
            input: &self.input,
            placeholder: "text in this file",
        })
    }

    fn input(&mut self) -> Option<&mut Input> {
        Some(&mut self.input)
    }

    fn origin(&self) -> Option<Position> {
        Some(self.origin)
    }
}
