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
mod reading;
mod requests;
mod review;
mod servers;
mod tree;
mod type_ahead;
mod typing;

use super::event::{Effect, Event};
use super::generation::Generation;
use super::layout::Focus;
use super::state::{Author, Notice, State};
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
        let settlers: Vec<_> = update.state.modes.iter().map(|mode| mode.settle).collect();
        settlers.into_iter().for_each(|settle| settle(&mut update));
        match update.release() {
            Some(key) => update.press(key),
            None => return update.effects,
        }
    }
}

/// One event's work: the state being changed, and the effects so far.
pub struct Update<'a> {
    pub state: &'a mut State,
    pub effects: Vec<Effect>,
}

impl Update<'_> {
    pub fn show_error(&mut self, problem: impl Into<String>) {
        self.state.notice = Some(Notice::Problem(problem.into()));
    }

    fn receive(&mut self, event: Event) {
        let state = &mut *self.state;
        if matches!(event, Event::Paste(_) | Event::Mouse(..)) {
            state.notice = None;
            state.type_ahead.keys.clear();
        }
        match event {
            Event::Start(query, place) => {
                self.paste(&query.replace("\r\n", "\n"));
                self.state.prompt.author = Author::User;
                self.state.prompt.reread(self.state.prompt.source);
                if let Some((location, column)) = place {
                    self.read_at(location);
                    self.state.preview_pane.wanted_column = Some(column);
                }
            }
            Event::RefsMoved => {
                state.git.annotations.forget();
                if let Some(review) = &mut state.review {
                    review.loading.forget();
                }
                state.search.is_outdated |= state.prompt.query.needs_git();
            }
            Event::CommitsRead(progress) => {
                state.git.indexing = Some(progress).filter(|progress| !progress.has_ended);
                let is_news = progress.is_news || progress.has_ended;
                state.search.is_outdated |= is_news && state.prompt.query.searches_history();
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
            Event::Reply(deliver) => deliver(self),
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
                state.index.changes = Generation::new();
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
        let is_blank = state.previewed().is_none() && state.has_first_page() && !may_get_more;
        if is_blank && !state.modes.has_passing() {
            state.modes.stand_at(Default::default());
        }
        state.results.reveal(state.list_layout());
        if state.modes.standing().reading.is_none() && state.modes.origin().is_none() {
            state.preview_pane.find = Default::default();
        }
        if state.is_reading() {
            state.remember_place();
        }
        state.preview_pane.refresh_find();
        if state.focus() != Focus::Cover {
            state.reveal_cursor();
        }
        state.suggestion_menu.step(0, state.suggestions().len());
        self.reveal_review();
    }
}
