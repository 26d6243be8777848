//! The list that finds an action by a word. It lies over the panes.

use tui_input::Input;

use crate::sort::MergeSort;
use crate::tui::keymap::{Action, Binding, Direction, Motion, SECTIONS};
use crate::tui::layout::{Focus, Layout, inside};
use crate::tui::modes::{Field, Hint, Pane};
use crate::tui::state::{ClickTarget, Menu, State};
use crate::tui::update::Update;
use crate::tui::view::{BOLD, Canvas, PLAIN, take_left, take_right};

const NAME_WIDTH: usize = 18;

#[derive(Default)]
pub struct Palette {
    input: Input,
    menu: Menu,
}

impl Palette {
    /// The line to go to, where a number has been typed.
    fn line(&self) -> Option<usize> {
        self.input.value().trim().parse().ok()
    }

    /// The actions that hold every word in their name, meaning or heading, the closest first.
    fn actions(&self) -> Vec<&'static Binding> {
        let typed = self.input.value().to_lowercase();
        let mut ranked = Vec::new();
        for (heading, bindings) in SECTIONS.iter().filter(|_| self.line().is_none()) {
            for binding in *bindings {
                let texts = [binding.name, binding.meaning, heading].map(str::to_lowercase);
                let words = typed.split_whitespace();
                let distance: Option<usize> = words.map(|word| distance(word, &texts)).sum();
                ranked.extend(
                    distance.map(|distance| (binding.name != typed.trim(), distance, binding)),
                );
            }
        }
        ranked.merge_sort_by_key(|&(differs, distance, _)| (differs, distance));
        ranked.into_iter().map(|(.., binding)| binding).collect()
    }
}

/// The start of a word beats its middle, and an earlier text a later one.
fn distance(word: &str, texts: &[String]) -> Option<usize> {
    let has_start = |text: &String| text.split([' ', '-']).any(|own| own.starts_with(word));
    let inside = || Some(texts.len() + texts.iter().position(|text| text.contains(word))?);
    texts.iter().position(has_start).or_else(inside)
}

impl Pane for Palette {
    fn focus(&self) -> Option<Focus> {
        None
    }

    fn act(update: &mut Update, action: Action) -> bool {
        let rows = inside(update.state.layout().palette()).height.into();
        let Some(palette) = update.state.modes.get_mut::<Palette>() else {
            return false;
        };
        let actions = palette.actions();
        match action {
            Action::Move(motion @ (Motion::Sideways(_) | Motion::End(_))) => {
                update.move_caret(motion)
            }
            Action::Edit(request) => update.edit_by(request),
            Action::Mark(direction) => palette.menu.step(direction.steps(1), actions.len()),
            Action::Cancel | Action::Palette => update.close(),
            Action::Accept if let Some(line) = palette.line() => {
                update.close();
                update.go_to_line(line);
            }
            Action::Accept => {
                if let Some(binding) = actions.get(palette.menu.selected) {
                    update.close();
                    update.act(binding.action);
                }
            }
            _ => return palette.menu.follow(action, actions.len(), rows),
        }
        true
    }

    fn settle(update: &mut Update) {
        let rows = inside(update.state.layout().palette()).height.into();
        if let Some(palette) = update.state.modes.get_mut::<Palette>() {
            palette.menu.reveal_row(palette.actions().len(), rows);
        }
    }

    fn choose(update: &mut Update, row: usize, _: bool) {
        if let Some(palette) = update.state.modes.get_mut::<Palette>() {
            palette.menu.selected = row;
        }
        update.act(Action::Accept);
    }

    fn edited(update: &mut Update) {
        if let Some(palette) = update.state.modes.get_mut::<Palette>() {
            palette.menu = Menu::default();
        }
    }

    fn hints(&self, _: &State) -> Vec<Hint> {
        vec![
            (Action::Accept, "do it"),
            (Action::Move(Motion::Row(Direction::Forward)), "next"),
            (Action::Cancel, "close"),
        ]
    }

    fn field(&self) -> Option<Field<'_>> {
        Some(Field {
            label: "action",
            input: &self.input,
            placeholder: "a word, or a line number",
        })
    }

    fn input(&mut self) -> Option<&mut Input> {
        Some(&mut self.input)
    }

    fn draw(&self, canvas: &mut Canvas, state: &State, layout: &Layout) {
        let theme = canvas.theme;
        let actions = self.actions();
        let mut pane = canvas.overlay(layout.palette(), actions.len());
        canvas.title(&mut pane.title, "Actions", BOLD);
        match self.line() {
            Some(line) => canvas.message(pane.body, &format!("go to line {line}"), theme.accent),
            None if actions.is_empty() => {
                canvas.message(pane.body, "no action matches", theme.faint)
            }
            None => {}
        }
        let from_top = actions.iter().enumerate().skip(self.menu.top);
        for ((index, binding), mut row) in from_top.zip(pane.body.rows()) {
            canvas.target(row, ClickTarget::Row(index));
            let is_selected = index == self.menu.selected;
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
            pane.area,
            self.menu.top,
            pane.body.height.into(),
            actions.len(),
        );
    }
}
