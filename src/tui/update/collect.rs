//! Marking results, and taking them elsewhere.

use std::sync::Arc;

use super::Update;
use crate::engine::{Activity, Hit, Location};
use crate::text::counted;
use crate::tui::event::{Destination, Effect, Job};
use crate::tui::history::push_newest;
use crate::tui::keymap::Direction;
use crate::tui::state::{Author, Focus, Listing, Marks, Notice};

impl Update<'_> {
    pub(super) fn mark(&mut self, direction: Direction) {
        let state = &mut *self.state;
        let Some(item) = state.results.selected_item().filter(|_| !state.is_start()) else {
            return;
        };
        if !item.is_folder() {
            state.marks.toggle(&item.hit);
            state.marks.list = Some(state.prompt.query.clone());
            state.marks.are_sent = false;
        }
        if matches!(state.focus, Focus::Query | Focus::List) {
            self.select(direction.steps(1));
        }
    }

    pub(super) fn mark_all(&mut self) {
        let state = &mut *self.state;
        let query = &state.prompt.query;
        let are_own = (state.marks.list.as_ref()).is_some_and(|list| Arc::ptr_eq(list, query));
        if are_own && (!state.marks.is_empty() || state.marks.is_loading) {
            return state.marks.clear();
        }
        if state.marks.are_sent || query.is_empty() {
            state.marks.clear();
        }
        state.marks.list = Some(query.clone());
        let (results, listing) = (&state.results, state.results.listing);
        if listing.is_sites() {
            (state.marks.is_loading, state.marks.awaits_answer) = (true, true);
        } else if listing == Listing::Files {
            let has_more = results
                .total
                .is_some_and(|it| it.files > results.items.len());
            self.mark_listed(has_more.then(|| "more match than are listed so far".into()));
        } else if !state.prompt.is_empty() {
            let listed = results.hits().filter(|_| listing.is_of_matches());
            let (marks, listed) = (&mut state.marks, listed.cloned().collect());
            marks.is_loading = true;
            marks.omission =
                (!state.servers.have_sent_all()).then(|| "the servers may have more".into());
            marks.deferred = Some(Job::MarkAll(
                marks.generation,
                state.prompt.query.clone(),
                listed,
            ));
        }
    }

    fn mark_listed(&mut self, omission: Option<String>) {
        let listed = Vec::from_iter(self.state.results.hits().cloned());
        self.state.marks.omission = omission;
        self.take_marks(Marks::of_all(Vec::new(), &listed));
    }

    pub(super) fn request_marks(&mut self) {
        match &self.state.results.answer {
            _ if !self.state.marks.awaits_answer => {}
            Some(answer) if answer.is_partial => {}
            Some(answer) => self.mark_listed(answer.notes.first().cloned()),
            None => self.state.marks.clear(),
        }
        let index = &self.state.index;
        let is_busy = matches!(
            index.activity,
            Activity::Checking | Activity::Indexing { .. }
        );
        let job = self
            .state
            .marks
            .deferred
            .take_if(|_| index.has_settled || !is_busy);
        self.effects.extend(job.map(Effect::Work));
    }

    pub(super) fn take_marks(&mut self, found: Marks) {
        self.state.marks.extend(found);
        self.announce(format!(
            "marked {}",
            counted(self.state.marks.len(), "location")
        ));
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
        self.copy(
            hits.len(),
            "passage",
            self.export(Destination::Clipboard, hits),
        );
    }

    pub(super) fn send_list(&mut self) {
        let hits = self.chosen();
        if !hits.is_empty() {
            self.remember();
            self.state.marks.are_sent = true;
            self.announce(format!(
                "sent {} to the editor",
                counted(hits.len(), "location")
            ));
            self.effects.push(self.export(Destination::Editor, hits));
        }
    }

    fn export(&self, destination: Destination, hits: Vec<Arc<Hit>>) -> Effect {
        if hits
            .iter()
            .any(|hit| hit.lines.is_empty() || hit.hunk.is_some())
        {
            let query = self.state.prompt.query.clone();
            Effect::Work(Job::ReadPassages(destination, hits, query))
        } else {
            Effect::Export(destination, hits)
        }
    }

    /// Says what was done with the marks, and whether any lines are missing from them.
    fn announce(&mut self, done: String) {
        self.state.notice = Some(match &self.state.marks.omission {
            Some(omission) => Notice::Problem(format!("{done}; {omission}")),
            None => Notice::Done(done),
        });
    }

    /// Adds the query to the history. This is for when it has proved useful, not for every key.
    pub(super) fn remember(&mut self) {
        let state = &mut *self.state;
        let text = state.prompt.text().trim();
        let is_typed = state.prompt.author == Author::User && !state.is_pasted();
        let is_kept = is_typed && !state.results.items.is_empty() && !text.is_empty();
        if is_kept && state.recent.own.last().is_none_or(|last| last != text) {
            push_newest(&mut state.recent.own, text.into());
            self.effects.push(Effect::Remember(text.into()));
        }
    }

    fn copy(&mut self, count: usize, noun: &str, effect: Effect) {
        if count == 0 {
            return self.show_error("there is nothing to copy");
        }
        self.remember();
        self.state.marks.are_sent = true;
        self.effects.push(effect);
        // A terminal never says whether it has set its clipboard.
        self.announce(format!(
            "asked the terminal to copy {}",
            counted(count, noun)
        ));
    }

    /// The marked results, or else the selected one.
    fn chosen(&self) -> Vec<Arc<Hit>> {
        let state = &*self.state;
        let selected = state
            .results
            .selected_item()
            .filter(|item| !item.is_folder());
        let selected = selected.filter(|_| state.marks.is_empty() && !state.is_start());
        let selected = selected.map(|item| &item.hit);
        state.marks.hits().chain(selected).cloned().collect()
    }

    fn chosen_locations(&self) -> Vec<Location> {
        let marks = &self.state.marks;
        let marked = marks.hits().map(|hit| hit.location.clone());
        marked
            .chain(self.location_in_view().filter(|_| marks.is_empty()))
            .collect()
    }

    /// The selected result, at the line that the preview's cursor has been moved to.
    pub(super) fn location_in_view(&self) -> Option<Location> {
        let preview_pane = &self.state.preview_pane;
        let mut location = match self
            .state
            .results
            .selected_item()
            .filter(|_| !self.state.is_start())?
        {
            item if item.is_folder() => preview_pane.location()?.clone(),
            _ => self.state.previewed()?.clone(),
        };
        if preview_pane.location() == Some(&location) && preview_pane.preview().is_some() {
            location.line = preview_pane.position.cursor.line;
        }
        Some(location)
    }
}
