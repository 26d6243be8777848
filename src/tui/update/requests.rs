//! What to ask the workers for. After every event, the state is compared with what has been asked,
//! so no action has to remember which jobs it makes necessary.

use std::sync::Arc;

use super::Update;
use crate::tui::event::Effect;
use crate::tui::generation::Generation;
use crate::tui::jobs::{AskGit, Complete, Count, Outlines, Progress, ReadPreview, Search, Values};
use crate::tui::layout::Focus;
use crate::tui::listing::Listing;
use crate::tui::panes::ReviewPane;
use crate::tui::state::{ListItem, Menu, Results};

impl Update<'_> {
    /// Searches for a query that has just changed. The old results stay until the new ones come.
    pub fn start_search(&mut self) {
        self.state.suggestion_menu = Menu::default();
        self.state.preview_pane.resume = None;
        self.state.navigation.awaited = None;
        self.state.detour = None;
        self.stop::<AskGit>();
        self.state.match_counts = Default::default();
        if self.state.list.listing.is_sites() {
            self.state.list.listing = Listing::Passages;
        }
        self.restart_search(false);
        if self.state.prompt.text() == ReviewPane::QUERY
            && self.state.list.listing == Listing::Passages
        {
            ReviewPane::open(self);
        }
    }

    pub fn restart_search(&mut self, keeps_place: bool) {
        self.effects.push(Effect::CancelQuery);
        let state = &mut *self.state;
        state.search.request.forget();
        state.search.counts.forget();
        state.search.completions.forget();
        state.outlines.request.forget();
        state.values.request.forget();
        state.match_counts.request.forget();
        state.insight.line.forget();
        state.insight.signature.forget();
        state.git.annotations.forget();

        let listing = state.wanted_listing();
        state.servers.has_new_answer = false;
        let search = &mut state.search;
        search.generation = Generation::new();
        search.keeps_place = keeps_place;
        search.is_outdated = false;
        search.files_read = 0;

        search.is_awaited = !listing.is_sites();
        if listing.is_sites() {
            search.progress = Progress::Exhausted;
            if let Some(location) = state
                .results
                .selected()
                .filter(|_| keeps_place && state.detour.is_none())
            {
                state.preview_pane.hold(location, location);
            }
            return;
        }
        if listing == Listing::Overview && state.results.listing != listing {
            state.results = Results {
                listing,
                ..Results::default()
            };
            state.search.counts.answer = None;
        }
        let seen = state.results.menu.selected + state.list_layout().rows;
        let count = state.results.items.len().min(seen);
        // A little further than before, in case the selected result has been pushed down.
        self.search_for(if keeps_place { count + count / 2 } else { 1 });
    }

    fn search_for(&mut self, count: usize) {
        let state = &mut *self.state;
        state.search.progress = Progress::Searching;
        state.search.ticks = 0;
        let job = Search {
            generation: state.search.generation,
            query: state.prompt.query.clone(),
            near: state.prompt.near.clone(),
            count: count.max(1),
            listing: state.wanted_listing(),
            unfolded: state.list.unfolded.clone(),
            shape: state.list_layout_of(state.wanted_listing()),
        };
        self.start(job);
    }

    pub fn request_what_is_missing(&mut self) {
        self.request_answers();
        self.request_sites();
        self.request_branch();
        self.request_review();
        self.request_preview();
        self.request_marks();
        // Everything else waits for the first page, so that nothing competes with it.
        if !self.state.has_first_page() {
            // What a slow search has found so far is being read meanwhile.
            if self.state.search.is_slow() && !self.state.search.is_awaited {
                self.request_explanation();
                self.request_outlines_and_values();
            }
            return;
        }
        // Waiting for the page also means that a stream of changes cannot starve the search.
        if self.state.search.is_outdated {
            let state = &*self.state;
            // While files are still coming in, better results should be allowed to take the top.
            let is_untouched = state.results.menu.selected == 0 && state.focus() == Focus::Query;
            let is_growing = !state.index.has_settled || state.servers.has_new_answer;
            return self.restart_search(!(is_growing && is_untouched));
        }
        self.request_map();
        self.request_notes();
        if self.state.is_start() {
            return;
        }
        self.request_follow_ups();
        self.request_match_counts();
        self.request_explanation();
        self.request_outlines_and_values();
        self.request_signature();
        self.request_annotations();
        self.request_more_results();
    }

    pub fn request_preview(&mut self) {
        let state = &mut *self.state;
        let location = state.previewed().cloned();
        let remembered = location
            .as_ref()
            .and_then(|location| state.remembered_place(location));
        let is_on_folder = state.is_on_folder();
        let pane = &mut state.preview_pane;
        let Some(location) = location else {
            *pane = Default::default();
            return;
        };
        let search = state.search.generation;
        let is_current = pane.request.job().is_some_and(|job| {
            job.location == location && (job.search == search || state.search.is_awaited)
        });
        let is_loading = pane.is_loading();
        let next_window = pane
            .next_window
            .take()
            .or(pane.past_highlights())
            .filter(|_| is_current && !is_loading);
        if is_on_folder || (is_current && next_window.is_none()) {
            pane.resume.take_if(|_| !is_loading);
            return;
        }
        // A detour is no result that could move, so the reader stays put when its file is read again.
        let is_read_again = state.detour.is_some()
            && pane.request.job().is_some()
            && pane.location() == Some(&location);
        if next_window.is_some() || is_read_again {
            pane.resume = Some(pane.position);
        }
        pane.resume = pane.resume.or(remembered);
        let resumed = pane.resume.map(|position| position.window);
        let job = ReadPreview {
            compared: state.compared(&location),
            offset: next_window.or(resumed).unwrap_or(location.offset),
            location,
            search,
            // The letters of a file's name are not worth marking in its text.
            query: match state.results.listing {
                Listing::Files => Arc::default(),
                _ => state.prompt.query.clone(),
            },
        };
        self.start(job);
    }

    fn request_follow_ups(&mut self) {
        let prompt = &self.state.prompt;
        if prompt.wants_completions() && self.state.search.completions.job().is_none() {
            self.start(Complete {
                text: prompt.text().into(),
                caret: prompt.caret(),
            });
        }
        let state = &*self.state;
        if !state.prompt.is_empty()
            && state.results.listing.is_of_matches()
            && state.search.counts.job().is_none()
        {
            self.start(Count {
                query: state.prompt.query.clone(),
                read_as: state.results.read_as.clone(),
            });
        }
    }

    fn request_outlines_and_values(&mut self) {
        let state = &mut *self.state;
        let has_passages = state.results.listing == Listing::Passages;
        let visible = state
            .results
            .visible(state.list_layout())
            .take_while(|_| has_passages);
        let previewed = state
            .preview_pane
            .request
            .job()
            .map(|job| &job.location.place);
        let places: Vec<_> = previewed
            .into_iter()
            .chain(visible.map(|(_, item)| item.place()))
            .cloned()
            .collect();
        self.ask_of_each(Outlines, &places);
        self.ask_of_each(Values, &places);
    }

    /// Once the user moves, stays a page ahead. Each step is half as long again as the list, which
    /// keeps the total work of a long scroll linear.
    fn request_more_results(&mut self) {
        let results = &self.state.results;
        let shape = self.state.list_layout();
        if self.state.search.progress != Progress::Paused {
            return;
        }
        if results.listing == Listing::Files {
            if results.menu.selected + shape.rows > results.items.len() {
                self.search_for(2 * results.items.len());
            }
            return;
        }
        let from = match results.menu.selected {
            0 => 0,
            selected => selected + 1,
        };
        let missing = shape.shortfall(
            results
                .items
                .iter()
                .skip(from)
                .filter_map(ListItem::hit)
                .map(|hit| &**hit),
        );
        if missing > 0 {
            let count = results.hits().count();
            self.search_for(count + missing.max(count / 2));
        }
    }
}
