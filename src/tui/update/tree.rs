//! Walking the trees of folders and of callers.

use std::sync::Arc;

use super::Update;
use crate::query;
use crate::tui::event::{Effect, Job};
use crate::tui::keymap::Direction;
use crate::tui::state::{Focus, Fold, Item, Listing, Row, SiteList};

impl Update<'_> {
    /// Forward unfolds a row, enters it or reads it. Back folds it or goes to its parent.
    pub(super) fn step_in_tree(&mut self, direction: Direction) {
        let results = &mut self.state.results;
        let Some(item) = results.selected_item() else {
            return;
        };
        match (direction, item.fold) {
            (Direction::Forward, Fold::Closed) | (Direction::Back, Fold::Open | Fold::Opening) => {
                self.toggle_fold();
            }
            (Direction::Forward, Fold::Open) => self.select(1),
            (Direction::Forward, Fold::Opening) => {}
            (Direction::Forward, _) => self.focus(Focus::Preview),
            (Direction::Back, _) => {
                let selected = results.menu.selected;
                let parent = results.ancestors(selected).next().unwrap_or(selected);
                self.select(parent as isize - selected as isize);
            }
        }
    }

    pub(super) fn toggle_fold(&mut self) {
        let (results, unfolded) = (&mut self.state.results, &mut self.state.list.unfolded);
        let (index, Some(item)) = (results.menu.selected, results.selected_item()) else {
            return;
        };
        match (item.is_folder(), item.fold) {
            _ if results.listing == Listing::Passages => results.toggle_copies(),
            (true, fold) => {
                match fold {
                    Fold::Open => unfolded.remove(&item.place().absolute),
                    _ => unfolded.insert(item.place().absolute.clone()),
                };
                self.restart_search(true);
            }
            (_, Fold::Closed) => {
                results.set_children(index, Fold::Opening, []);
                self.state.navigation.start_waiting();
            }
            (_, Fold::Open | Fold::Opening) => results.set_children(index, Fold::Closed, []),
            (_, Fold::Leaf | Fold::Recursive) => {}
        }
    }

    /// Keeps the worker on the first row that is waiting for its callers.
    pub(super) fn request_callers(&mut self) {
        let (results, navigation) = (&self.state.results, &mut self.state.navigation);
        let is_callers = results.listing.is_tree() && self.state.list.listing.is_sites();
        let mut rows = results.items.iter().take_while(|_| is_callers);
        let wanted = rows.find(|item| item.fold == Fold::Opening);
        if wanted.map(|it| Arc::as_ptr(&it.hit)) != navigation.unfolding.as_ref().map(Arc::as_ptr) {
            navigation.unfolding = wanted.map(|item| item.hit.clone());
            let function = wanted.and_then(|item| item.site()?.function.clone());
            let job = Job::Unfold(navigation.unfolding_generation.advance(), function);
            self.effects.push(Effect::Work(job));
        }
    }

    pub(super) fn take_callers(&mut self, found: Result<SiteList, String>) {
        let results = &mut self.state.results;
        let Some(index) = results.items.iter().position(|it| it.fold == Fold::Opening) else {
            return;
        };
        let list = match found {
            Ok(list) => list,
            Err(problem) => {
                results.set_children(index, Fold::Closed, []);
                return self.show_error(problem);
            }
        };
        let function = |item: &Item| item.site()?.function.clone();
        let path = [index].into_iter().chain(results.ancestors(index));
        let path = Vec::from_iter(path.filter_map(|index| function(&results.items[index])));
        let children = list.items.iter().map(|item| match function(item) {
            Some(own) if path.contains(&own) => Item {
                fold: Fold::Recursive,
                ..item.clone()
            },
            _ => item.clone(),
        });
        let fold = if list.items.is_empty() {
            Fold::Leaf
        } else {
            Fold::Open
        };
        results.set_children(index, fold, children);
        if !list.notes.is_empty() {
            self.show_error(list.notes.join("; "));
        }
    }

    pub(super) fn request_match_counts(&mut self) {
        let state = &mut *self.state;
        let visible = state
            .results
            .visible(state.list_layout())
            .map(|(_, item)| item);
        let is_match =
            |it: &&Item| matches!(it.row, Row::Entry { matching: 1.., .. }) && !it.is_folder();
        let mut places = Vec::from_iter(visible.filter(is_match).map(Item::place));
        let paths = Vec::from_iter(places.iter().map(|place| &place.absolute));
        if let Some(missing) = state.match_counts.ask(&paths) {
            places.retain(|place| missing.contains(&place.absolute));
            let (places, query) = (
                places.into_iter().cloned().collect(),
                state.prompt.query.clone(),
            );
            let job = Job::CountMatches(state.match_counts.generation, places, query);
            self.effects.push(Effect::Work(job));
        }
    }

    /// Searches in the selected folder or file alone, or with the sign `-` everywhere else.
    pub(super) fn narrow_to_row(&mut self, sign: &str) {
        let Some(item) = self.state.results.selected_item() else {
            return;
        };
        let place = item.place();
        let Some(path) = place.relative.to_str() else {
            return self.show_error("a query can't hold this name, which is not UTF-8");
        };
        let root = match self.state.has_one_repo() {
            true => String::new(),
            false => format!("{}/", place.repo),
        };
        let end = if item.is_folder() { '/' } else { '$' };
        let filter = match path {
            "" => query::filter_text("repo", &format!("^{}$", place.repo)),
            _ => query::filter_text("file", &format!("^{root}{path}{end}")),
        };
        // With nothing to search for yet, the words are to be typed next.
        let space = if self.state.prompt.is_empty() {
            " "
        } else {
            ""
        };
        let text = self.narrowed(&format!("{sign}{filter}")) + space;
        self.record_jump();
        self.state.prompt.set(text.trim_start());
        self.show_passages();
    }
}
