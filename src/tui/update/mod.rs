//! How events change the state. Nothing here does I/O: what is needed comes back as effects.

mod actions;
mod collect;
mod focus;
mod git;
mod insight;
mod jump;
mod lists;
mod mouse;
mod navigate;
mod outline;
mod palette;
mod reading;
mod requests;
mod servers;
mod tree;
mod type_ahead;
mod typing;

use super::event::{Effect, Event};
use super::layout::inside;
use super::state::{Author, Find, Focus, Notice, State};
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
            Event::Start(query) => {
                self.paste(&query.replace("\r\n", "\n"));
                self.state.prompt.author = Author::User;
                self.state.prompt.reread(self.state.prompt.source);
            }
            Event::RefsMoved => {
                state.git.asked = None;
                state.search.is_outdated |= state.prompt.query.needs_git();
            }
            Event::Key(key) => self.hold(key),
            // Terminals send a pasted line break as a carriage return.
            Event::Paste(text) => self.paste(&text.replace("\r\n", "\n").replace('\r', "\n")),
            Event::Mouse(gesture, at) => self.point(gesture, at),
            Event::Resize(size) => state.size = size,
            Event::Tick => {
                state.search.ticks += 1;
                state.type_ahead.ticks += 1;
                state.navigation.ticks += 1;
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
            Event::Previewed(generation, mut preview)
                if generation == state.preview_pane.generation =>
            {
                preview.iter_mut().for_each(|it| self.mark_sites(it));
                let rows = self.state.detail_rows();
                self.state.preview_pane.show(preview, rows);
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
            Event::MatchesCounted(generation, path, count)
                if generation == state.match_counts.generation =>
            {
                state.match_counts.insert(generation, path, count, 1);
            }
            Event::Described(generation, entries)
                if generation == state.insight.signature_generation =>
            {
                (state.insight.signature, state.insight.is_describing) = (entries, false);
            }
            Event::Navigated(generation, list) if generation == state.navigation.generation => {
                self.take_sites(list);
            }
            Event::Unfolded(generation, list)
                if generation == state.navigation.unfolding_generation =>
            {
                self.take_callers(list);
            }
            Event::Git(event) => self.follow_git(event),
            Event::Found(..)
            | Event::MatchesCounted(..)
            | Event::Described(..)
            | Event::Navigated(..)
            | Event::Unfolded(..)
            | Event::Answered(..)
            | Event::Counted(..)
            | Event::Completed(..)
            | Event::Previewed(..)
            | Event::OutlineFiltered(..)
            | Event::Marked(..)
            | Event::Explained(..) => {}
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
                state.index.changes.advance();
                state.outlines.outdate();
                state.values.outdate();
                state.match_counts.outdate();
            }
            IndexEvent::Warning(warning) => self.show_error(warning),
        }
    }

    fn keep_selections_in_view(&mut self) {
        let state = &mut *self.state;
        let may_get_more = state.servers.are_awaited() || state.servers.has_new_answer;
        if state.results.items.is_empty() && state.has_first_page() && !may_get_more {
            state.focus = Focus::Query;
        }
        let (list_rows, detail_rows) = (inside(state.layout().list).height, state.detail_rows());
        state.results.reveal(state.list_layout());
        match state.focus {
            Focus::Query | Focus::List => {
                state.list_focus = state.focus;
                state.preview_pane.find = Find::default();
            }
            Focus::Preview => state.remember_place(),
            _ => {}
        }
        state.preview_pane.refresh_find();
        if state.focus != Focus::Narrow {
            state.reveal_cursor();
        }
        let rows = inside(state.layout().palette()).height.into();
        if let Some(palette) = &mut state.palette {
            palette.menu.reveal(palette.actions().len(), rows, |_| 1);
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
