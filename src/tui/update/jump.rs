//! The moves that can be retraced: to a definition or uses, a narrower query, an outline's entry.

use super::Update;
use crate::engine::Place;
use crate::query::{self, TokenKind, paste};
use crate::tui::keymap::Direction;
use crate::tui::state::{Focus, Visit};

impl Update<'_> {
    /// Searches for the cursor's word under `filter`, nearest to its file first.
    pub(super) fn jump(&mut self, filter: &str) {
        let reader = &self.state.reader;
        let Some((word, location)) = reader.word_text().zip(reader.location()) else {
            return self.complain("there is no word under the preview's cursor");
        };
        let (text, near) = (query::filter_text(filter, word), location.place.clone());
        self.go_near(&text, near);
    }

    pub(super) fn go_near(&mut self, text: &str, near: Place) {
        self.remember();
        self.depart();
        self.state.prompt.set(text);
        self.state.prompt.near = Some(near);
        self.search_anew();
    }

    pub(super) fn go_to_query(&mut self, text: &str) {
        self.depart();
        self.state.prompt.set(text);
        self.search_anew();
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

    pub(super) fn travel(&mut self, direction: Direction) {
        let here = self.here();
        let state = &mut *self.state;
        let Some(visit) = state.trail.travel(direction, here) else {
            return self.complain("there is nowhere further to go");
        };
        state.prompt.set(&visit.query);
        state.prompt.near = visit.near;
        state.results = visit.results;
        state.focus = visit.focus;
        state.is_zoomed = visit.is_zoomed;
        state.counts = None;
        state.reader.asked = None;
        state.reader.resume = Some(visit.position);
        // The files may have changed since, and only a live search can give further results.
        self.restart_search(true);
    }

    /// Selects the outline's entry nearest above the cursor.
    pub(super) fn start_picking(&mut self) {
        let state = &mut *self.state;
        if state.picker.filter.value().is_empty() {
            let line = state.origin.position.cursor.line;
            let above = state
                .picker_entries()
                .iter()
                .rposition(|entry| entry.line <= line);
            state.picker.menu.selected = above.unwrap_or(0);
            state.picker.menu.top = above.unwrap_or(0).saturating_sub(state.shape().rows / 2);
        }
    }

    /// Moves in the outline; the preview follows.
    pub(super) fn pick(&mut self, steps: isize) {
        let state = &mut *self.state;
        let (entries, mut menu) = (state.picker_entries(), state.picker.menu);
        menu.step(steps, entries.len());
        if let Some(entry) = entries.get(menu.selected).copied().cloned() {
            state
                .reader
                .go_to_name(entry.line, &entry.name, state.detail_rows());
        }
        state.picker.menu = menu;
    }

    pub(super) fn finish_picking(&mut self) {
        self.pick(0);
        self.stay_at_choice();
    }

    /// Ends a peek at the place that it has come to.
    pub(super) fn stay_at_choice(&mut self) {
        let chosen = self.state.reader.position;
        self.depart();
        self.state.reader.position = chosen;
    }

    /// Records this place on the trail.
    fn depart(&mut self) {
        let here = self.here();
        self.state.focus = here.focus;
        self.state.trail.leave(here);
    }

    fn here(&self) -> Visit {
        let state = &*self.state;
        let (focus, position) = match state.focus {
            Focus::Outline | Focus::Insight => (Focus::Preview, state.origin.position),
            Focus::Narrow => (Focus::Query, state.reader.position),
            focus => (focus, state.reader.resume.unwrap_or(state.reader.position)),
        };
        Visit {
            query: state.prompt.text().into(),
            near: state.prompt.near.clone(),
            results: state.results.clone(),
            position,
            focus,
            is_zoomed: state.is_zoomed,
        }
    }
}
