//! The moves that can be retraced: to a definition or uses, a narrower query, an outline's entry.

use std::sync::Arc;

use super::Update;
use crate::engine::{Location, Place};
use crate::query::{TokenKind, paste};
use crate::tui::keymap::Direction;
use crate::tui::layout::Focus;
use crate::tui::listing::Listing;
use crate::tui::modes::Standing;
use crate::tui::panes::ReadingPane;
use crate::tui::state::{Author, JumpEntry, Position};

impl Update<'_> {
    pub fn go_near(&mut self, text: &str, near: Place) {
        self.remember();
        self.record_jump();
        self.state.prompt.replace(text, Author::Jump);
        self.state.prompt.near = Some(near);
        self.state.list.listing = Listing::Passages;
        self.start_search();
    }

    pub fn go_to_query(&mut self, text: &str) {
        self.record_jump();
        self.state.prompt.set(text);
        self.start_search();
    }

    /// Puts quotes around the query's text, or takes them off. Its filters stay as they are.
    pub fn toggle_plain(&mut self) {
        let mut text = self.state.prompt.text().to_owned();
        let body = paste::body(&text);
        let own = &text[body.clone()];
        text.replace_range(
            body.clone(),
            &paste::unquoted(own).unwrap_or_else(|| paste::plain(own)),
        );
        self.focus_query();
        self.go_to_query(&text);
    }

    /// Shows a place that is no row of the list, so that going back leaves it again.
    pub fn take_detour(&mut self, location: Location) {
        self.record_jump();
        self.state.notice = None;
        self.read_at(location);
    }

    pub fn read_at(&mut self, location: Location) {
        self.state.detour = Some(location);
        self.focus_preview();
        self.state.preview_pane.resume = None;
        self.state.preview_pane.request.forget();
    }

    /// The query with one more filter.
    pub fn narrowed(&self, filter: &str) -> String {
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

    pub fn follow_jump_list(&mut self, direction: Direction) {
        let here = self.here();
        match self.state.jump_list.step(direction, here) {
            Some(entry) => self.restore(entry),
            None => self.show_error("there is nowhere further to go"),
        }
    }

    pub fn restore(&mut self, entry: JumpEntry) {
        let state = &mut *self.state;
        let is_same_list = Arc::ptr_eq(&entry.results.items, &state.results.items)
            && entry.query == state.prompt.text()
            && entry.listing == state.list.listing;
        state.modes.stand_at(entry.standing);
        state.navigation.awaited = None;
        state.detour = entry.detour;
        state.preview_pane.request.forget();
        state.preview_pane.resume = Some(entry.position);
        if is_same_list {
            state.results.menu = entry.results.menu;
            return;
        }
        state.prompt.replace(&entry.query, entry.author);
        state.prompt.near = entry.near;
        state.results = entry.results;
        state.list.listing = entry.listing;
        state.search.counts.answer = None;
        state.match_counts = Default::default();
        // The files may have changed since, and only a live search can give further results.
        self.restart_search(true);
    }

    /// Ends a peek at the place that it has come to.
    pub fn stay_at_choice(&mut self) {
        self.record_jump();
    }

    /// Records in the jump list the place that the preview's cursor has just left.
    pub fn record_long_move(&mut self, position: Position) {
        if position.cursor.line != self.state.preview_pane.position.cursor.line {
            let entry = JumpEntry {
                position,
                stop: self.state.stop_at(position),
                ..self.here()
            };
            self.state.jump_list.push(entry);
        }
    }

    /// Records this place in the jump list.
    pub fn record_jump(&mut self) {
        let here = self.here();
        self.state.modes.stand_at(here.standing);
        self.state.jump_list.push(here);
    }

    pub fn here(&self) -> JumpEntry {
        let state = &*self.state;
        let pane = &state.preview_pane;
        let origin = state.modes.origin();
        let mut standing = state.modes.standing();
        if origin.is_some() {
            standing.reading.get_or_insert(ReadingPane::default());
        } else if state.focus() == Focus::Cover {
            standing = Standing::default();
        }
        let position = origin.or(pane.resume).unwrap_or(pane.position);
        JumpEntry {
            query: state.prompt.text().into(),
            author: state.prompt.author,
            near: state.prompt.near.clone(),
            listing: state.list.listing,
            results: state.results.clone(),
            detour: state.detour.clone(),
            stop: self.state.stop_at(position),
            position,
            standing,
        }
    }
}
