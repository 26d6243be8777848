//! What to ask the workers for. After every event, the state is compared with what has been asked,
//! so no action has to remember which jobs it makes necessary.

use std::sync::Arc;

use super::Update;
use crate::tui::event::{Effect, Job, Progress, SearchJob};
use crate::tui::state::{Focus, Item, Listing, Menu, Results};

impl Update<'_> {
    /// Searches for a query that has just changed. The old results stay until the new ones come.
    pub(super) fn start_search(&mut self) {
        self.state.facet_menu = Menu::default();
        self.state.suggestion_menu = Menu::default();
        self.state.preview_pane.resume = None;
        self.state.navigation.awaited = None;
        self.state.git.detour = None;
        self.state.git.question.advance();
        self.state.git.is_asking = false;
        self.state.match_counts.clear();
        if self.state.list.listing.is_sites() {
            self.state.list.listing = Listing::Passages;
        }
        self.restart_search(false);
    }

    pub(super) fn restart_search(&mut self, keeps_place: bool) {
        self.effects.push(Effect::Work(Job::CancelAll));
        let state = &mut *self.state;
        state.outlines.asked.clear();
        state.values.asked.clear();
        state.match_counts.asked.clear();
        state.insight.asked = None;
        state.insight.described = None;
        state.git.asked = None;
        let listing = state.wanted_listing();
        state.servers.has_new_answer = false;
        let search = &mut state.search;
        search.generation.advance();
        search.keeps_place = keeps_place;
        search.is_outdated = false;
        search.files_read = 0;
        search.has_follow_ups = false;
        search.is_awaited = !listing.is_sites();
        if listing.is_sites() {
            search.progress = Progress::Exhausted;
            if let Some(hit) = state.results.selected().filter(|_| keeps_place) {
                state.preview_pane.hold(&hit.location, &hit.location);
            }
            return;
        }
        if listing == Listing::Overview && state.results.listing != listing {
            state.results = Results {
                listing,
                ..Results::default()
            };
            state.counts = None;
        }
        let seen = state.results.menu.selected + state.list_layout().rows;
        let count = state.results.hits().take(seen).count();
        // A little further than before, in case the selected result has been pushed down.
        self.search_for(if keeps_place { count + count / 2 } else { 1 });
    }

    fn search_for(&mut self, count: usize) {
        let state = &mut *self.state;
        state.search.progress = Progress::Searching;
        state.search.ticks = 0;
        self.effects.push(Effect::Work(Job::Search(SearchJob {
            generation: state.search.generation,
            query: state.prompt.query.clone(),
            near: state.prompt.near.clone(),
            count: count.max(1),
            listing: state.wanted_listing(),
            unfolded: state.list.unfolded.clone(),
            shape: state.list_layout_of(state.wanted_listing()),
        })));
    }

    pub(super) fn request_what_is_missing(&mut self) {
        self.request_answers();
        self.request_sites();
        self.request_callers();
        self.request_preview();
        self.request_filtered_outline();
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
            let is_untouched = state.results.menu.selected == 0 && state.focus == Focus::Query;
            let is_growing = !state.index.has_settled || state.servers.has_new_answer;
            return self.restart_search(!(is_growing && is_untouched));
        }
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

    fn request_preview(&mut self) {
        let state = &mut *self.state;
        let location = state.previewed().cloned();
        let remembered = location.as_ref().and_then(|it| state.remembered_place(it));
        let preview_pane = &mut state.preview_pane;
        // While a folder is selected, the last file stays.
        if state.results.selected_item().is_some_and(Item::is_folder) {
            preview_pane.is_loading &= preview_pane.asked.is_some();
            preview_pane.resume.take_if(|_| !preview_pane.is_loading);
            return;
        }
        let Some(location) = &location else {
            return preview_pane.close();
        };
        let search = state.search.generation;
        let is_current = preview_pane
            .asked
            .as_ref()
            .is_some_and(|(asked, generation)| {
                asked == location && (*generation == search || state.search.is_awaited)
            });
        let next_window = preview_pane
            .next_window
            .take()
            .or(preview_pane.past_highlights())
            .filter(|_| is_current && !preview_pane.is_loading);
        if is_current && next_window.is_none() {
            preview_pane.resume.take_if(|_| !preview_pane.is_loading);
            return;
        }
        if next_window.is_some() {
            preview_pane.resume = Some(preview_pane.position);
        }
        preview_pane.resume = preview_pane.resume.or(remembered);
        let resumed = preview_pane.resume.map(|position| position.window);
        let offset = next_window.or(resumed).unwrap_or(location.offset);
        preview_pane.asked = Some((location.clone(), search));
        preview_pane.is_loading = true;
        self.effects.push(Effect::Work(Job::Preview(
            preview_pane.generation.advance(),
            location.place.clone(),
            offset,
            // The letters of a file's name are not worth marking in its text.
            match state.results.listing {
                Listing::Files => Arc::default(),
                _ => state.prompt.query.clone(),
            },
        )));
    }

    fn request_follow_ups(&mut self) {
        let (search, prompt) = (&mut self.state.search, &self.state.prompt);
        if search.has_follow_ups || prompt.is_empty() {
            return;
        }
        search.has_follow_ups = true;
        if prompt.wants_completions() {
            let caret = prompt.caret();
            let job = Job::Complete(search.generation, prompt.text().into(), caret);
            self.effects.push(Effect::Work(job));
        }
        if !self.state.results.listing.is_of_matches() {
            return;
        }
        let read_as = self.state.results.read_as.clone();
        let job = Job::Count(search.generation, prompt.query.clone(), read_as);
        self.effects.push(Effect::Work(job));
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
            .asked
            .iter()
            .map(|(location, _)| &location.place);
        let places = previewed.chain(visible.map(|(_, item)| item.place()));
        let paths: Vec<_> = places.map(|place| &place.absolute).collect();
        if let Some(paths) = state.outlines.ask(&paths) {
            let job = Job::Outline(state.outlines.generation, paths);
            self.effects.push(Effect::Work(job));
        }
        if let Some(paths) = state.values.ask(&paths) {
            let job = Job::Evaluate(state.values.generation, paths);
            self.effects.push(Effect::Work(job));
        }
    }

    /// Once the user moves, stays a page ahead. Each step is half as long again as the list, which
    /// keeps the total work of a long scroll linear.
    fn request_more_results(&mut self) {
        let (results, shape) = (&self.state.results, self.state.list_layout());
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
        let missing = shape.shortfall(results.items.iter().skip(from).map(|item| &*item.hit));
        if missing > 0 {
            let count = results.hits().count();
            self.search_for(count + missing.max(count / 2));
        }
    }
}
