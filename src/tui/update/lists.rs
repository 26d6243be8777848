//! Switching what the list shows, and taking in its rows.

use std::path::Path;

use super::Update;
use crate::tui::jobs::{Page, Progress};
use crate::tui::layout::Focus;
use crate::tui::listing::Listing;
use crate::tui::state::{ListItem, Menu};

impl Update<'_> {
    /// Goes to the list of lines, files or folders, or from there back to what it replaced.
    pub fn toggle_listing(&mut self, listing: Listing) {
        let is_in_list = matches!(self.state.focus(), Focus::Query | Focus::List);
        match self.state.list.listing {
            shown if shown == listing && is_in_list => return self.leave_listing(),
            shown if shown == listing && listing != Listing::Files => {
                return self.focus_list();
            }
            _ => {}
        }
        let here = self.here();
        let was_typing = self.state.focus() == Focus::Query;
        let state = &mut *self.state;
        let is_overview = state.results.listing == Listing::Overview && state.detour.is_none();
        if state.list.listing == Listing::Passages || state.list.listing.is_sites() {
            state.list.replaced = Some(here);
        }
        let open = state.preview_pane.location().filter(|_| !is_overview);
        state.list.wanted = open.map(|location| location.place.absolute.clone());
        state.remember_place();
        self.record_jump();
        self.focus_query();
        let state = &mut *self.state;
        // A query for code is no file name, nor the other way round, so the text is cleared.
        let is_other_text = match listing {
            Listing::Files => !was_typing || state.list.listing.is_sites(),
            _ => state.list.listing == Listing::Files && listing == Listing::Folders,
        };
        if is_other_text {
            state.prompt.set("");
        }
        state.list.listing = listing;
        if listing == Listing::Folders {
            let above = state
                .list
                .wanted
                .iter()
                .flat_map(|wanted| wanted.ancestors().skip(1));
            state.list.unfolded.extend(above.map(Path::to_owned));
        }
        if listing == Listing::Folders || (state.wanted_listing() == Listing::Lines && !was_typing)
        {
            self.focus_list();
        }
        self.start_search();
    }

    pub fn leave_listing(&mut self) {
        let list = &mut self.state.list;
        let prompt = &self.state.prompt;
        let is_unchanged = |query: &str| query == prompt.text() || prompt.is_empty();
        match list
            .replaced
            .take()
            .filter(|replaced| is_unchanged(&replaced.query))
        {
            Some(entry) => self.restore(entry),
            None => self.show_passages(),
        }
    }

    pub fn show_passages(&mut self) {
        self.focus_query();
        self.state.list.listing = Listing::Passages;
        self.start_search();
    }

    pub fn show_page(&mut self, page: Page) {
        let state = &mut *self.state;
        let listing = state.wanted_listing();
        let rows = state.list_layout().rows;
        let is_start = listing == Listing::Overview
            && (state.focus() == Focus::Query || state.detour.is_some());
        let search = &mut state.search;
        let results = &mut state.results;
        let is_partial = page.progress == Progress::Searching;
        search.files_read = page.files_read;
        // A search that is being redone shows nothing until it has caught up with the old one.
        let is_redone = search.is_awaited && search.keeps_place;
        if is_partial && (is_redone || page.items.is_empty()) {
            return;
        }
        let has_moved = !search.is_awaited && results.menu.selected > 0;
        let is_same_tree = listing == Listing::Folders && results.listing == listing;
        if listing == Listing::Lines && !search.is_awaited {
            results.items = page.items;
        } else if !is_start && (search.keeps_place || has_moved || is_same_tree) {
            let before = results.selected().cloned();
            results.renew(page.items);
            if let Some((before, after)) = before
                .zip(results.selected())
                .filter(|_| state.detour.is_none())
            {
                state.preview_pane.hold(&before, after);
            }
        } else {
            results.items = page.items;
            results.menu = Menu::default();
        }
        let wanted = state
            .list
            .wanted
            .take()
            .filter(|_| listing == Listing::Folders);
        let is_wanted = |item: &ListItem| Some(&item.place().absolute) == wanted.as_ref();
        if is_start {
            results.menu.selected = introduction(&results.items).unwrap_or(0);
        } else if wanted.is_some()
            && let Some(selected) = results.items.iter().position(is_wanted)
        {
            let top = selected.saturating_sub(rows / 2);
            results.menu = Menu { selected, top };
        }
        results.listing = listing;
        results.answer = None;
        results.total = page.total;
        results.diagnostics = page.diagnostics;
        results.read_as = page.read_as;
        if !search.keeps_place {
            results.is_searched = listing != Listing::Overview;
            search.counts.answer = None;
        }
        search.progress = page.progress;
        search.is_awaited = false;
        search.keeps_place |= !is_partial;
    }
}

/// The README nearest the top, or failing that the first file.
fn introduction(items: &[ListItem]) -> Option<usize> {
    let files = items
        .iter()
        .enumerate()
        .filter(|(_, item)| !item.is_folder());
    let best = files.min_by_key(|(_, item)| {
        let stem = item.place().relative.file_stem().unwrap_or_default();
        (!stem.eq_ignore_ascii_case("readme"), item.depth)
    });
    best.map(|(index, _)| index)
}
