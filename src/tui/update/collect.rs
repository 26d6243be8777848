//! Marking results, and taking them elsewhere.

use super::Update;
use crate::engine::{Hit, Location};
use crate::query::MAX_QUERY_BYTES;
use crate::tui::event::Effect;
use crate::tui::history::push_newest;
use crate::tui::keymap::Direction;
use crate::tui::state::{Focus, Notice, counted};

impl Update<'_> {
    pub(super) fn mark(&mut self, direction: Direction) {
        let state = &mut *self.state;
        let Some(hit) = state.results.selected() else {
            return;
        };
        if state.is_marked(&hit.location) {
            state.marks.retain(|marked| marked.location != hit.location);
        } else {
            state.marks.push(hit.clone());
        }
        if state.focus == Focus::Query {
            self.select(direction.steps(1));
        }
    }

    pub(super) fn mark_all(&mut self) {
        let state = &mut *self.state;
        if state.marks.is_empty() {
            state.marks = state
                .results
                .items
                .iter()
                .map(|item| item.hit.clone())
                .collect();
        } else {
            state.marks.clear();
        }
    }

    /// Opens the editor, or ends with the chosen locations where a pipe is waiting for them.
    pub(super) fn open(&mut self) {
        let Some(location) = self.location_in_view() else {
            return;
        };
        if self.state.preferences.prints_choice {
            return self.quit(self.chosen_locations());
        }
        self.remember();
        self.effects.push(Effect::Edit(location));
    }

    pub(super) fn quit(&mut self, chosen: Vec<Location>) {
        self.remember();
        self.effects.push(Effect::Quit(chosen));
    }

    pub(super) fn copy_locations(&mut self) {
        let locations = self.chosen_locations();
        self.copy(
            locations.len(),
            "location",
            Effect::CopyLocations(locations),
        );
    }

    pub(super) fn copy_passages(&mut self) {
        let hits = self.chosen();
        self.copy(hits.len(), "passage", Effect::CopyPassages(hits));
    }

    pub(super) fn send_list(&mut self) {
        let hits = self.chosen();
        if !hits.is_empty() {
            self.remember();
            self.effects.push(Effect::EditList(hits));
        }
    }

    /// Adds the query to the history. This is for when it has proved useful, not for every key.
    pub(super) fn remember(&mut self) {
        let state = &mut *self.state;
        let text = state.prompt.text().trim();
        // The history is read whole at every start, so a huge paste stays out of it.
        let is_kept = !state.results.items.is_empty() && text.len() <= MAX_QUERY_BYTES;
        if is_kept && state.recent.last().is_none_or(|last| last != text) {
            push_newest(&mut state.recent, text);
            self.effects.push(Effect::Remember(text.into()));
        }
    }

    fn copy(&mut self, count: usize, noun: &str, effect: Effect) {
        if count == 0 {
            return self.show_error("there is nothing to copy");
        }
        self.remember();
        self.effects.push(effect);
        self.state.notice = Some(Notice::Done(format!("copied {}", counted(count, noun))));
    }

    /// The marked results, or else the selected one.
    fn chosen(&self) -> Vec<Hit> {
        let state = &*self.state;
        let selected = state.results.selected().filter(|_| state.marks.is_empty());
        state
            .marks
            .iter()
            .chain(selected)
            .map(|hit| Hit::clone(hit))
            .collect()
    }

    fn chosen_locations(&self) -> Vec<Location> {
        match self.state.marks.as_slice() {
            [] => self.location_in_view().into_iter().collect(),
            marks => marks.iter().map(|hit| hit.location.clone()).collect(),
        }
    }

    /// The selected result, at the line that the preview's cursor has been moved to.
    fn location_in_view(&self) -> Option<Location> {
        let preview_pane = &self.state.preview_pane;
        let mut location = self.state.results.selected()?.location.clone();
        if preview_pane.location() == Some(&location) && preview_pane.preview().is_some() {
            location.line = preview_pane.position.cursor.line;
        }
        Some(location)
    }
}
