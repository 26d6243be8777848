//! The moves that can be retraced: to a definition or uses, a narrower query, an outline's entry.

use super::Update;
use crate::engine::Place;
use crate::query::{self, TokenKind, paste};
use crate::tui::keymap::Direction;
use crate::tui::state::{Focus, JumpEntry};

impl Update<'_> {
    /// Searches under `filter` for the chosen entry's name or else the cursor's word, nearest to
    /// its file first.
    pub(super) fn jump(&mut self, filter: &str) {
        let state = &*self.state;
        let chosen = state.insight_entries().get(state.insight.menu.selected);
        let word = match (state.focus, chosen) {
            (Focus::Outline, _) => match state.picker.selected() {
                Some(entry) => Some(entry.name.trim_start_matches('~')),
                None => return self.show_error("no definition matches"),
            },
            (Focus::Insight, Some(entry)) if !entry.name.is_empty() => Some(&*entry.name),
            _ => state.preview_pane.word_text(),
        };
        let Some((word, location)) = word.zip(state.preview_pane.location()) else {
            return self.show_error("there is no word under the preview's cursor");
        };
        let (text, near) = (query::filter_text(filter, word), location.place.clone());
        self.go_near(&text, near);
    }

    pub(super) fn go_near(&mut self, text: &str, near: Place) {
        self.remember();
        self.record_jump();
        self.state.prompt.set(text);
        self.state.prompt.near = Some(near);
        self.start_search();
    }

    pub(super) fn go_to_query(&mut self, text: &str) {
        self.record_jump();
        self.state.prompt.set(text);
        self.start_search();
    }

    /// Puts quotes around the query's text, or takes them off. Its filters stay as they are.
    pub(super) fn toggle_plain(&mut self) {
        let mut text = self.state.prompt.text().to_owned();
        let body = paste::body(&text);
        let own = &text[body.clone()];
        text.replace_range(
            body.clone(),
            &paste::unquoted(own).unwrap_or_else(|| paste::plain(own)),
        );
        self.focus(Focus::Query);
        self.go_to_query(&text);
    }

    /// Adds the selected count's filter to the query, after `sign`.
    pub(super) fn narrow(&mut self, sign: &str) {
        let (state, prompt) = (&*self.state, &self.state.prompt);
        let Some(facet) = state.facets().get(state.facet_menu.selected) else {
            return;
        };
        let (text, filter) = (prompt.text().trim_end(), format!("{sign}{}", facet.filter));
        let has_alternatives = prompt.query.tokens.iter().any(|token| {
            token.kind == TokenKind::Operator && text.get(token.span.clone()) == Some("OR")
        });
        let narrowed = if has_alternatives {
            format!("({text}) {filter}")
        } else if text.split(' ').any(|piece| piece == filter) {
            text.to_owned()
        } else {
            format!("{text} {filter}")
        };
        self.focus(Focus::Query);
        self.go_to_query(&narrowed);
    }

    pub(super) fn follow_jump_list(&mut self, direction: Direction) {
        let here = self.here();
        let state = &mut *self.state;
        let Some(entry) = state.jump_list.step(direction, here) else {
            return self.show_error("there is nowhere further to go");
        };
        state.prompt.set(&entry.query);
        state.prompt.near = entry.near;
        state.results = entry.results;
        state.focus = entry.focus;
        state.is_zoomed = entry.is_zoomed;
        state.counts = None;
        state.preview_pane.asked = None;
        state.preview_pane.resume = Some(entry.position);
        // The files may have changed since, and only a live search can give further results.
        self.restart_search(true);
    }

    /// Ends a peek at the place that it has come to.
    pub(super) fn stay_at_choice(&mut self) {
        let chosen = self.state.preview_pane.position;
        self.record_jump();
        self.state.preview_pane.position = chosen;
    }

    /// Records this place in the jump list.
    pub(super) fn record_jump(&mut self) {
        let here = self.here();
        self.state.focus = here.focus;
        self.state.jump_list.push(here);
    }

    fn here(&self) -> JumpEntry {
        let state = &*self.state;
        let (focus, position) = match state.focus {
            Focus::Outline | Focus::Insight => (Focus::Preview, state.origin.position),
            Focus::Narrow => (Focus::Query, state.preview_pane.position),
            focus => (
                focus,
                state
                    .preview_pane
                    .resume
                    .unwrap_or(state.preview_pane.position),
            ),
        };
        JumpEntry {
            query: state.prompt.text().into(),
            near: state.prompt.near.clone(),
            results: state.results.clone(),
            position,
            focus,
            is_zoomed: state.is_zoomed,
        }
    }
}
