//! Keys and pastes, and the text that they change.

use super::Update;
use crate::tui::key::Key;
use crate::tui::keymap::Action;
use crate::tui::state::{ChangeSource, Focus, Menu, insert};

impl Update<'_> {
    pub(super) fn press(&mut self, key: Key) {
        let state = &mut *self.state;
        state.notice = None;
        let count = state.reading.count.take();
        match (key.text(), state.action(key)) {
            (_, Some(Action::Move(motion))) if state.is_reading() => {
                self.move_in_preview(motion, count)
            }
            (_, Some(Action::Cancel)) if count.is_some() => {}
            (_, Some(action)) => self.act(action),
            (Some(c), None) if state.is_typing() => self.type_text(c.encode_utf8(&mut [0; 4])),
            (Some(c), None) if state.is_reading() => {
                let tens = count.unwrap_or(0).saturating_mul(10);
                state.reading.count = c
                    .to_digit(10)
                    .map(|digit| tens.saturating_add(digit as usize));
            }
            (_, None) => {}
        }
    }

    pub(super) fn paste(&mut self, text: &str) {
        let state = &*self.state;
        if matches!(state.focus, Focus::Outline | Focus::Find)
            || state.palette.is_some()
            || text.is_empty()
        {
            return self.type_text(text.trim_end_matches('\n'));
        }
        if state.focus != Focus::Query || state.list.listing.is_sites() {
            self.record_jump();
        }
        // The line break that ends a copied line is no part of what was meant.
        if let Err(reason) = self.state.prompt.paste(text.trim_end_matches('\n')) {
            return self.show_error(reason);
        }
        self.state.help = None;
        self.state.focus = Focus::Query;
        self.start_search();
    }

    fn type_text(&mut self, text: &str) {
        let mut outcome = Ok(());
        self.edit(|input| outcome = insert(input, text));
        if let Err(reason) = outcome {
            self.show_error(reason);
        }
    }

    /// Changes whichever text the input line holds.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut tui_input::Input)) {
        let state = &mut *self.state;
        state.help = None;
        let input = match (&mut state.palette, state.focus) {
            (Some(palette), _) => &mut palette.input,
            (_, Focus::Outline) => &mut state.picker.filter,
            (_, Focus::Find) => &mut state.preview_pane.find.input,
            _ => &mut state.prompt.input,
        };
        let before = input.value().to_owned();
        change(input);
        let has_changed = input.value() != before;
        let is_cleared = input.value().is_empty() && before.chars().count() > 1;
        match (&mut state.palette, state.focus) {
            (Some(palette), _) if has_changed => return palette.menu = Menu::default(),
            (None, Focus::Find) if has_changed => return self.follow_find(),
            (Some(_), _) | (_, Focus::Outline | Focus::Find) => return,
            _ => {}
        }
        // One key must not lose the whole query, or the place that was being read.
        if has_changed
            && (is_cleared || state.focus != Focus::Query || state.list.listing.is_sites())
        {
            self.record_jump();
        }
        if self.state.focus == Focus::Insight {
            self.focus(Focus::Query);
        }
        let state = &mut *self.state;
        state.focus = Focus::Query;
        if has_changed {
            state.prompt.reread(ChangeSource::Typed);
            state.jump_list.clear_forward();
            self.start_search();
        } else {
            state.prompt.dismiss_completions();
        }
    }
}
