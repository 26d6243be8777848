//! The moves that can be retraced: to a definition or uses, a narrower query, an outline's entry.

use std::sync::Arc;

use super::Update;
use crate::engine::Place;
use crate::query::{TokenKind, paste};
use crate::tui::keymap::Direction;
use crate::tui::state::{Author, Focus, JumpEntry, Listing, Position};

impl Update<'_> {
    pub(super) fn go_near(&mut self, text: &str, near: Place) {
        self.remember();
        self.record_jump();
        self.state.prompt.replace(text, Author::Jump);
        self.state.prompt.near = Some(near);
        self.state.list.listing = Listing::Passages;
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
        let state = &*self.state;
        if let Some(facet) = state.facets().get(state.facet_menu.selected) {
            let narrowed = self.narrowed(&format!("{sign}{}", facet.filter));
            self.focus(Focus::Query);
            self.go_to_query(&narrowed);
        }
    }

    /// The query with one more filter.
    pub(super) fn narrowed(&self, filter: &str) -> String {
        let prompt = &self.state.prompt;
        let text = prompt.text().trim_end();
        let has_alternatives = prompt.query.tokens.iter().any(|token| {
            token.kind == TokenKind::Operator && text.get(token.span.clone()) == Some("OR")
        });
        if has_alternatives {
            format!("({text}) {filter}")
        } else if text.split(' ').any(|piece| piece == filter) {
            text.to_owned()
        } else {
            format!("{text} {filter}")
        }
    }

    pub(super) fn follow_jump_list(&mut self, direction: Direction) {
        let here = self.here();
        match self.state.jump_list.step(direction, here) {
            Some(entry) => self.restore(entry),
            None => self.show_error("there is nowhere further to go"),
        }
    }

    pub(super) fn restore(&mut self, entry: JumpEntry) {
        let state = &mut *self.state;
        let is_same_list = Arc::ptr_eq(&entry.results.items, &state.results.items)
            && entry.query == state.prompt.text()
            && entry.listing == state.list.listing;
        (state.focus, state.list_focus) = (entry.focus, entry.list_focus);
        state.is_zoomed = entry.is_zoomed;
        state.navigation.awaited = None;
        state.git.detour = entry.detour;
        state.preview_pane.asked = None;
        state.preview_pane.resume = Some(entry.position);
        if is_same_list {
            state.results.menu = entry.results.menu;
            return;
        }
        state.prompt.replace(&entry.query, entry.author);
        state.prompt.near = entry.near;
        state.results = entry.results;
        state.list.listing = entry.listing;
        state.counts = None;
        state.match_counts.clear();
        // The files may have changed since, and only a live search can give further results.
        self.restart_search(true);
    }

    /// Ends a peek at the place that it has come to.
    pub(super) fn stay_at_choice(&mut self) {
        let chosen = self.state.preview_pane.position;
        self.record_jump();
        self.state.preview_pane.position = chosen;
    }

    /// Leaves a mark at the place that the preview's cursor has just left.
    pub(super) fn record_long_move(&mut self, position: Position) {
        if position.cursor.line != self.state.preview_pane.position.cursor.line {
            let entry = JumpEntry {
                position,
                ..self.here()
            };
            self.state.jump_list.push(entry);
        }
    }

    /// Records this place in the jump list.
    pub(super) fn record_jump(&mut self) {
        let here = self.here();
        self.state.focus = here.focus;
        self.state.jump_list.push(here);
    }

    pub(super) fn here(&self) -> JumpEntry {
        let state = &*self.state;
        let (focus, position) = match state.focus {
            pane if pane.is_peeking() => (Focus::Preview, state.origin.position),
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
            author: state.prompt.author,
            near: state.prompt.near.clone(),
            listing: state.list.listing,
            list_focus: state.list_focus,
            results: state.results.clone(),
            detour: state.git.detour.clone(),
            position,
            focus,
            is_zoomed: state.is_zoomed,
        }
    }
}
