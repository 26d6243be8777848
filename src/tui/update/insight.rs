//! Keeping the Insight pane on the cursor's line, and following its entries.

use std::path::Path;
use std::sync::Arc;

use super::Update;
use crate::engine::Place;
use crate::query;
use crate::tui::event::{Effect, Job};
use crate::tui::state::{EntryKind, Focus, LineInsight, Menu, Relation};

impl Update<'_> {
    pub(super) fn request_explanation(&mut self) {
        let state = &mut *self.state;
        let (preview_pane, insight) = (&state.preview_pane, &mut state.insight);
        let Some((location, preview)) = preview_pane.location().zip(preview_pane.preview()) else {
            return;
        };
        // While its entries are looked through, the pane stays on the line that they are about.
        let line = match state.focus {
            Focus::Insight => state.origin.position.cursor.line,
            _ => preview_pane.position.cursor.line,
        };
        // A held key would otherwise cancel the parse of a large file over and over.
        let is_covered = insight.asked.as_ref().is_some_and(|(document, asked)| {
            Arc::ptr_eq(document, &preview.document) && (*asked == line || insight.is_loading)
        });
        if is_covered || preview_pane.is_loading {
            return;
        }
        insight.asked = Some((preview.document.clone(), line));
        insight.is_loading = true;
        self.effects.push(Effect::Work(Job::Explain(
            insight.generation.advance(),
            location.place.clone(),
            preview.document.clone(),
            line,
        )));
    }

    pub(super) fn request_signature(&mut self) {
        let state = &mut *self.state;
        let (pane, insight) = (&state.preview_pane, &mut state.insight);
        let is_still = !pane.is_loading && state.focus != Focus::Insight;
        let Some(document) = pane.preview().filter(|_| is_still).map(|it| &it.document) else {
            return;
        };
        let in_document = (insight.described.as_ref()).filter(|it| Arc::ptr_eq(&it.0, document));
        let word = pane
            .name()
            .filter(|_| !state.results.listing.is_of_files() || state.focus == Focus::Preview);
        if in_document.is_none() || word.is_none() {
            insight.signature.clear();
        }
        let Some(word) = word else {
            insight.described = None;
            insight.signature_generation.advance();
            return;
        };
        if in_document.is_some_and(|(_, start)| *start == word.start || insight.is_describing) {
            return;
        }
        (insight.described, insight.is_describing) = (Some((document.clone(), word.start)), true);
        let generation = insight.signature_generation.advance();
        let job = pane
            .subject()
            .map(|subject| Job::Describe(generation, subject));
        self.effects.extend(job.map(Effect::Work));
    }

    pub(super) fn show_insight(&mut self, line_insight: LineInsight) {
        let insight = &mut self.state.insight;
        let is_same_line =
            |old: &LineInsight| old.place == line_insight.place && old.line == line_insight.line;
        if !insight.shown.as_ref().is_some_and(is_same_line) {
            insight.menu = Menu::default();
        }
        insight.shown = Some(line_insight);
        insight.is_loading = false;
    }

    /// Moves among the entries; the preview follows those in its file.
    pub(super) fn step_entries(&mut self, steps: isize) {
        let state = &mut *self.state;
        let (entries, mut menu) = (state.insight_entries(), state.insight.menu);
        menu.step(steps, entries.len());
        let entry = entries.get(menu.selected).filter(|e| e.file.is_none());
        match entry.and_then(|entry| Some((entry.line?, entry.name.clone()))) {
            Some((line, name)) => state
                .preview_pane
                .go_to_name(line, &name, state.detail_rows()),
            None => state.preview_pane.position = state.origin.position,
        }
        state.insight.menu = menu;
    }

    pub(super) fn follow_entry(&mut self) {
        self.step_entries(0);
        let state = &*self.state;
        let Some(line_insight) = state.line_insight() else {
            return;
        };
        let entry = state
            .insight_entries()
            .get(state.insight.menu.selected)
            .copied();
        let Some(entry) = entry.filter(|entry| entry.line.is_some()) else {
            return self.show_error("this leads to no line");
        };
        match &entry.file {
            None => self.stay_at_choice(),
            Some(_) if entry.kind != EntryKind::Constant => self.ask(Relation::Definition),
            Some(file) => {
                let near = beside(&line_insight.place, file);
                self.go_near(&query::filter_text("def", &entry.name), near);
            }
        }
    }
}

/// `file` as a place in the same repository as `known`, or `known` itself if it lies outside.
fn beside(known: &Place, file: &Path) -> Place {
    let depth = known.relative.components().count();
    let place = || {
        let relative = file
            .strip_prefix(known.absolute.ancestors().nth(depth)?)
            .ok()?;
        Some(Place {
            relative: relative.into(),
            shown: known.shown.ancestors().nth(depth)?.join(relative),
            absolute: file.into(),
            ..known.clone()
        })
    };
    place().unwrap_or_else(|| known.clone())
}
