//! Marking results, and taking them elsewhere.

use std::sync::Arc;

use super::Update;
use crate::config::is_url;
use crate::engine::history::Version;
use crate::engine::{Activity, Location};
use crate::text::counted;
use crate::tui::event::{Effect, ExportTo};
use crate::tui::history::push_newest;
use crate::tui::jobs::{MarkAll, ReadQuotes};
use crate::tui::keymap::Direction;
use crate::tui::layout::Focus;
use crate::tui::listing::Listing;
use crate::tui::state::{Author, Marks, Notice, Quote};

impl Update<'_> {
    pub fn mark(&mut self, direction: Direction) {
        let state = &mut *self.state;
        let Some(item) = state.results.selected_item().filter(|_| !state.is_start()) else {
            return;
        };
        if !item.is_folder() {
            state.marks.toggle(item);
            state.marks.list = Some(state.prompt.query.clone());
            state.marks.are_sent = false;
        }
        if matches!(state.focus(), Focus::Query | Focus::List) {
            self.select(direction.steps(1));
        }
    }

    pub fn mark_all(&mut self) {
        let state = &mut *self.state;
        let query = &state.prompt.query;
        let are_own = state
            .marks
            .list
            .as_ref()
            .is_some_and(|list| Arc::ptr_eq(list, query));
        if are_own && (!state.marks.is_empty() || state.marks.is_loading()) {
            return self.clear_marks();
        }
        if state.marks.are_sent || query.is_empty() {
            self.clear_marks();
        }
        let state = &mut *self.state;
        state.marks.list = Some(state.prompt.query.clone());
        let results = &state.results;
        let listing = state.results.listing;
        if listing.is_sites() {
            state.marks.awaits_answer = true;
        } else if listing == Listing::Files {
            let has_more = results
                .total
                .is_some_and(|total| total.files > results.items.len());
            self.mark_listed(has_more.then(|| "more match than are listed so far".into()));
        } else if !state.prompt.is_empty() {
            let listed = if listing.is_of_matches() {
                results.items.clone()
            } else {
                Arc::default()
            };
            state.marks.omission =
                (!state.servers.have_sent_all()).then(|| "the servers may have more".into());
            state.marks.deferred = Some(MarkAll {
                query: state.prompt.query.clone(),
                listed,
            });
        }
    }

    fn clear_marks(&mut self) {
        self.stop::<MarkAll>();
        self.state.marks = Marks::default();
    }

    fn mark_listed(&mut self, omission: Option<String>) {
        self.state.marks.omission = omission;
        self.take_marks(Marks::of_items(&self.state.results.items));
    }

    pub fn request_marks(&mut self) {
        match &self.state.results.answer {
            _ if !self.state.marks.awaits_answer => {}
            Some(answer) if answer.is_partial => {}
            Some(answer) => self.mark_listed(answer.notes.first().cloned()),
            None => self.clear_marks(),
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
        if let Some(job) = job {
            self.start(job);
        }
    }

    pub fn take_marks(&mut self, found: Marks) {
        self.state.marks.extend(found);
        self.announce(format!(
            "marked {}",
            counted(self.state.marks.len(), "location")
        ));
    }

    /// Opens the editor, or ends with the chosen locations where a pipe is waiting for them.
    pub fn open(&mut self) {
        let Some(location) = self.state.location_in_view() else {
            return;
        };
        if self.state.preferences.prints_choice {
            return self.quit(self.chosen_locations());
        }
        if self.state.shows_installed() {
            return self.show_error("an installed dependency is read-only");
        }
        self.remember();
        self.effects.push(Effect::Edit(location));
    }

    pub fn quit(&mut self, chosen: Vec<Location>) {
        self.remember();
        let state = &*self.state;
        let is_working_file = state
            .preview_pane
            .preview()
            .is_some_and(|preview| matches!(preview.version, Version::Working));
        let place = state
            .location_in_view()
            .filter(|location| is_working_file && !is_url(&location.place.shown));
        self.effects.extend(
            place
                .or(state.last_place.clone())
                .map(Effect::RememberPlace),
        );
        self.effects.push(Effect::Quit(chosen));
    }

    pub fn copy_locations(&mut self) {
        let locations = self.chosen_locations();
        if self.announce_copy(locations.len(), "location") {
            self.effects.push(Effect::CopyLocations(locations));
        }
    }

    pub fn copy_passages(&mut self) {
        let quotes = self.chosen();
        if self.announce_copy(quotes.len(), "passage") {
            self.export(ExportTo::Clipboard, quotes);
        }
    }

    pub fn send_list(&mut self) {
        let quotes = self.chosen();
        if !quotes.is_empty() {
            self.remember();
            self.state.marks.are_sent = true;
            self.announce(format!(
                "sent {} to the editor",
                counted(quotes.len(), "location")
            ));
            self.export(ExportTo::Editor, quotes);
        }
    }

    fn export(&mut self, destination: ExportTo, quotes: Vec<Quote>) {
        if quotes
            .iter()
            .any(|quote| quote.lines().is_empty() || quote.is_old())
        {
            self.start(ReadQuotes {
                destination,
                quotes: Arc::new(quotes),
                query: self.state.prompt.query.clone(),
            });
        } else {
            self.effects.push(Effect::Export(destination, quotes));
        }
    }

    /// Says what was done with the marks, and whether any lines are missing from them.
    fn announce(&mut self, done: String) {
        self.state.notice = Some(Notice::with_caveat(
            done,
            self.state.marks.omission.as_deref(),
        ));
    }

    /// Adds the query to the history. This is for when it has proved useful, not for every key.
    pub fn remember(&mut self) {
        let state = &mut *self.state;
        let text = state.prompt.text().trim();
        let is_typed = state.prompt.author == Author::User && !state.is_pasted();
        let is_kept = is_typed && !state.results.items.is_empty() && !text.is_empty();
        if is_kept && state.recent.own.last().is_none_or(|last| last != text) {
            push_newest(&mut state.recent.own, text.into());
            self.effects.push(Effect::Remember(text.into()));
        }
    }

    /// Says whether there is anything to copy.
    fn announce_copy(&mut self, count: usize, noun: &str) -> bool {
        if count == 0 {
            self.show_error("there is nothing to copy");
            return false;
        }
        self.remember();
        self.state.marks.are_sent = true;
        // A terminal never says whether it has set its clipboard.
        self.announce(format!(
            "asked the terminal to copy {}",
            counted(count, noun)
        ));
        true
    }

    /// The marked results, or else the selected one.
    fn chosen(&self) -> Vec<Quote> {
        let state = &*self.state;
        match (&state.detour, state.results.selected_item()) {
            _ if !state.marks.is_empty() => state.marks.quotes().cloned().collect(),
            (Some(location), _) => vec![Quote::unread(location.clone())],
            (_, Some(item)) if !state.is_start() => item.quotes(),
            _ => Vec::new(),
        }
    }

    fn chosen_locations(&self) -> Vec<Location> {
        let marks = &self.state.marks;
        let marked = marks.quotes().map(|quote| quote.location.clone());
        marked
            .chain(self.state.location_in_view().filter(|_| marks.is_empty()))
            .collect()
    }
}
