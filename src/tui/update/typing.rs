//! Keys and pastes, and the text that they change.

use tui_input::Input;

use super::Update;
use crate::tui::key::Key;
use crate::tui::keymap::Action;
use crate::tui::layout::Focus;
use crate::tui::state::{ChangeSource, insert};

impl Update<'_> {
    pub fn press(&mut self, key: Key) {
        let state = &mut *self.state;
        state.notice = None;
        let count = state.reader.count.take();
        match (key.text(), state.action(key)) {
            (_, Some(Action::Move(motion))) if state.is_reading() => {
                self.move_in_preview(motion, count)
            }
            (_, Some(Action::Cancel)) if count.is_some() => {}
            (_, Some(action)) => self.act(action),
            (Some(c), None) if state.is_typing() => self.type_text(c.encode_utf8(&mut [0; 4])),
            (Some(c), None) if state.is_reading() => {
                let tens = count.unwrap_or(0).saturating_mul(10);
                state.reader.count = c
                    .to_digit(10)
                    .map(|digit| tens.saturating_add(digit as usize));
            }
            (_, None) => {}
        }
    }

    pub fn paste(&mut self, text: &str) {
        let state = &*self.state;
        if state.modes.top().pane.field().is_some() || text.is_empty() {
            return self.type_text(text.trim_end_matches('\n'));
        }
        if state.focus() != Focus::Query || state.list.listing.is_sites() {
            self.record_jump();
        }
        // The line break that ends a copied line is no part of what was meant.
        if let Err(reason) = self.state.prompt.paste(text.trim_end_matches('\n')) {
            return self.show_error(reason);
        }
        self.state.modes.stand_at(Default::default());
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
    pub fn edit(&mut self, change: impl FnOnce(&mut Input)) {
        let state = &mut *self.state;
        let field = state.modes.input();
        let is_query = field.is_none();
        let input = field.unwrap_or(&mut state.prompt.input);
        let before = input.value().to_owned();
        change(input);
        let has_changed = input.value() != before;
        let is_cleared = input.value().is_empty() && before.chars().count() > 1;
        if !is_query {
            if has_changed {
                (state.modes.top().edited)(self);
            }
            return;
        }
        if !has_changed {
            return self.focus_query();
        }
        // One key must not lose the whole query, or the place that was being read.
        if is_cleared || state.focus() != Focus::Query || state.list.listing.is_sites() {
            self.record_jump();
        }
        let state = &mut *self.state;
        state.modes.stand_at(Default::default());
        state.prompt.reread(ChangeSource::Typed);
        state.jump_list.clear_forward();
        self.start_search();
    }
}
