//! Filtering the outline, and picking from it.

use std::sync::Arc;

use super::Update;
use crate::tui::event::{Effect, Job};
use crate::tui::state::{FilteredOutline, Focus, Menu};

impl Update<'_> {
    pub(super) fn request_filtered_outline(&mut self) {
        let state = &mut *self.state;
        let Some(outline) = state.outline().filter(|_| state.focus == Focus::Outline) else {
            return;
        };
        let filter = state.picker.filter.value().trim();
        let asked = state.picker.asked.as_ref();
        if asked.is_some_and(|asked| Arc::ptr_eq(&asked.0, outline) && asked.1 == filter) {
            return;
        }
        let (outline, filter) = (outline.clone(), filter.to_owned());
        let picker = &mut state.picker;
        picker.asked = Some((outline.clone(), filter.clone()));
        picker.is_loading = true;
        let job = Job::FilterOutline(picker.generation.advance(), outline, filter);
        self.effects.push(Effect::Work(job));
    }

    pub(super) fn show_filtered_outline(&mut self, filtered: FilteredOutline) {
        let state = &mut *self.state;
        let (rows, picker) = (state.list_layout().rows, &mut state.picker);
        picker.is_loading = false;
        if state.focus != Focus::Outline {
            return;
        }
        let is_new = picker
            .shown
            .as_ref()
            .is_none_or(|old| old.filter != filtered.filter);
        let is_whole = filtered.filter.is_empty();
        // The whole outline opens on the entry nearest above the cursor, and leaves the cursor be.
        let line = state.origin.position.cursor.line;
        let above = filtered
            .outline
            .entries()
            .partition_point(|entry| entry.line <= line);
        picker.shown = Some(filtered);
        if is_new && is_whole {
            let selected = above.saturating_sub(1);
            let top = selected.saturating_sub(rows / 2);
            picker.menu = Menu { selected, top };
            state.preview_pane.position = state.origin.position;
        } else if is_new {
            picker.menu = Menu::default();
            self.pick(0);
        }
    }

    /// Moves in the outline; the preview follows.
    pub(super) fn pick(&mut self, steps: isize) {
        let state = &mut *self.state;
        let rows = state.detail_rows();
        state.picker.menu.step(steps, state.picker.len());
        match state.picker.selected() {
            Some(entry) => state.preview_pane.go_to_name(entry.line, &entry.name, rows),
            None => state.preview_pane.position = state.origin.position,
        }
    }

    pub(super) fn finish_picking(&mut self) {
        if self.state.picker.selected().is_none() {
            return self.show_error("no definition matches");
        }
        self.pick(0);
        self.stay_at_choice();
    }
}
