//! How events change the state. Nothing here does I/O: what is needed comes back as effects.

mod actions;
mod collect;
mod insight;
mod jump;
mod mouse;
mod outline;
mod requests;
mod servers;
mod type_ahead;

use super::event::{Effect, Event, Page, Progress};
use super::key::Key;
use super::keymap::{Action, Direction};
use super::layout::inside;
use super::state::{ChangeSource, Focus, Notice, State, insert};
use crate::engine::{Activity, IndexEvent};

pub fn update(state: &mut State, event: Event) -> Vec<Effect> {
    let mut update = Update {
        state,
        effects: Vec::new(),
    };
    update.receive(event);
    loop {
        update.keep_selections_in_view();
        update.request_what_is_missing();
        match update.release() {
            Some(key) => update.press(key),
            None => return update.effects,
        }
    }
}

/// One event's work: the state being changed, and the effects so far.
struct Update<'a> {
    state: &'a mut State,
    effects: Vec<Effect>,
}

impl Update<'_> {
    fn receive(&mut self, event: Event) {
        let state = &mut *self.state;
        if matches!(event, Event::Paste(_) | Event::Mouse(..)) {
            state.notice = None;
            state.type_ahead.keys.clear();
        }
        let search = state.search.generation;
        match event {
            Event::Key(key) => self.hold(key),
            // Terminals send a pasted line break as a carriage return.
            Event::Paste(text) => self.paste(&text.replace("\r\n", "\n").replace('\r', "\n")),
            Event::Mouse(gesture, at) => self.point(gesture, at),
            Event::Resize(size) => state.size = size,
            Event::Tick => {
                state.search.ticks += 1;
                state.type_ahead.ticks += 1;
            }
            Event::Perform(effect) => self.effects.push(effect),
            Event::Failed(reason) => self.show_error(reason),
            Event::Index(event, totals) => {
                state.index.totals = totals;
                self.follow_index(event);
            }
            Event::Found(generation, page) if generation == search => self.show_page(page),
            Event::Answered(generation, answer) if generation == state.servers.generation => {
                self.take_answer(answer);
            }
            Event::Counted(generation, counts) if generation == search => {
                // Counts that are merely being renewed do not start again from nothing.
                let is_counted = state.counts.as_ref().is_some_and(|old| old.is_complete);
                if counts.is_complete || !is_counted {
                    state.counts = Some(counts);
                }
            }
            Event::Completed(generation, completions) if generation == search => {
                state.prompt.offer(completions);
            }
            Event::Previewed(generation, preview)
                if generation == state.preview_pane.generation =>
            {
                state.preview_pane.show(preview, state.detail_rows());
            }
            Event::Outlined(generation, path, outline) => {
                let items = outline.entries().len();
                state.outlines.insert(generation, path, outline, items);
            }
            Event::OutlineFiltered(generation, filtered)
                if generation == state.picker.generation =>
            {
                self.show_filtered_outline(filtered)
            }
            Event::Marked(generation, marks) if generation == state.marks.generation => {
                self.take_marks(marks)
            }
            Event::Evaluated(generation, path, values) => {
                let items = values.len();
                state.values.insert(generation, path, values, items)
            }
            Event::Explained(generation, line_insight)
                if generation == state.insight.generation =>
            {
                self.show_insight(line_insight);
            }
            Event::Found(..)
            | Event::Answered(..)
            | Event::Counted(..)
            | Event::Completed(..)
            | Event::Previewed(..)
            | Event::OutlineFiltered(..)
            | Event::Marked(..)
            | Event::Explained(..) => {}
        }
    }

    fn press(&mut self, key: Key) {
        self.state.notice = None;
        let is_reading = self.state.focus == Focus::Preview && self.state.help.is_none();
        match (key.text(), self.state.preferences.keymap.action(key)) {
            (Some(c), _) if self.state.is_typing() => self.type_text(c.encode_utf8(&mut [0; 4])),
            // In the preview, these two are a pager's keys.
            (_, Some(Action::Edit(_))) if is_reading && key == Key::ctrl('u') => {
                self.scroll_half_page(Direction::Back)
            }
            (_, Some(Action::Edit(_))) if is_reading && key == Key::ctrl('d') => {
                self.scroll_half_page(Direction::Forward)
            }
            (_, Some(action)) => self.act(action),
            (_, None) => {}
        }
    }

    fn paste(&mut self, text: &str) {
        if self.state.focus == Focus::Outline || text.is_empty() {
            return self.type_text(text);
        }
        if self.state.focus != Focus::Query {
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

    /// Changes the outline's filter while that is open, and otherwise the query.
    fn edit(&mut self, change: impl FnOnce(&mut tui_input::Input)) {
        let state = &mut *self.state;
        state.help = None;
        let input = match state.focus {
            Focus::Outline => &mut state.picker.filter,
            _ => &mut state.prompt.input,
        };
        let before = input.value().to_owned();
        change(input);
        let has_changed = input.value() != before;
        let is_cleared = input.value().is_empty() && before.chars().count() > 1;
        if state.focus == Focus::Outline {
            return;
        }
        // One key must not lose the whole query, or the place that was being read.
        if has_changed && (is_cleared || state.focus != Focus::Query) {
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

    fn follow_index(&mut self, event: IndexEvent) {
        let state = &mut *self.state;
        match event {
            IndexEvent::Activity(activity) => {
                state.index.has_settled |=
                    matches!(activity, Activity::Watching | Activity::Polling(_));
                state.index.activity = activity;
            }
            IndexEvent::Changed => {
                state.search.is_outdated = true;
                state.outlines.outdate();
                state.values.outdate();
            }
            IndexEvent::Warning(warning) => self.show_error(warning),
        }
    }

    fn show_page(&mut self, page: Page) {
        let state = &mut *self.state;
        let (search, results) = (&mut state.search, &mut state.results);
        let is_partial = page.progress == Progress::Searching;
        search.files_read = page.files_read;
        // A search that is being redone shows nothing until it has caught up with the old one.
        let is_redone = search.is_awaited && search.keeps_place;
        if is_partial && (is_redone || page.hits.is_empty()) {
            return;
        }
        let has_moved = !search.is_awaited && results.menu.selected > 0;
        if search.keeps_place || has_moved {
            let before = results.selected().cloned();
            results.renew(page.hits);
            if let Some((before, after)) = before.zip(results.selected()) {
                state.preview_pane.hold(&before.location, &after.location);
            }
        } else {
            results.replace(page.hits);
        }
        results.diagnostics = page.diagnostics;
        results.pasted = page.pasted;
        if !search.keeps_place {
            results.took = Some(page.took);
            state.counts = None;
        }
        search.progress = page.progress;
        search.is_awaited = false;
        search.keeps_place |= !is_partial;
    }

    fn keep_selections_in_view(&mut self) {
        let state = &mut *self.state;
        let may_get_more = state.servers.are_awaited() || state.servers.has_new_answer;
        if state.results.items.is_empty() && state.has_first_page() && !may_get_more {
            state.focus = Focus::Query;
        }
        let (list_rows, detail_rows) = (inside(state.layout().list).height, state.detail_rows());
        state.results.reveal(state.list_layout());
        if state.focus != Focus::Narrow {
            state.preview_pane.reveal(detail_rows);
        }
        state
            .facet_menu
            .reveal(state.facets().len(), detail_rows, |_| 1);
        let (entries, rows) = (
            state.insight_entries().len(),
            inside(state.layout().insight).height,
        );
        state.insight.menu.reveal(entries, rows.into(), |_| 1);
        state.suggestion_menu.step(0, state.suggestions().len());
        if state.focus == Focus::Outline {
            let entries = state.picker.len();
            state.picker.menu.reveal(entries, list_rows.into(), |_| 1);
        }
    }

    fn show_error(&mut self, problem: impl Into<String>) {
        self.state.notice = Some(Notice::Problem(problem.into()));
    }
}
