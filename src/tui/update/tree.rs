//! Walking the trees of folders and of callers.

use std::sync::Arc;

use super::Update;
use crate::query;
use crate::text::counted;
use crate::tui::jobs::{MatchCounts, Unfold};
use crate::tui::keymap::Direction;
use crate::tui::listing::Listing;
use crate::tui::state::{Fold, ListItem, Row, SiteList};

impl Update<'_> {
    /// Forward unfolds a row, enters it or reads it. Back folds it or goes to its parent.
    pub fn step_in_tree(&mut self, direction: Direction) {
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
            (Direction::Forward, _) => self.focus_preview(),
            (Direction::Back, _) => {
                let selected = results.menu.selected;
                let parent = results.ancestors(selected).next().unwrap_or(selected);
                self.select(parent as isize - selected as isize);
            }
        }
    }

    pub fn toggle_fold(&mut self) {
        let results = &mut self.state.results;
        let unfolded = &mut self.state.list.unfolded;
        let index = results.menu.selected;
        let Some(item) = results.selected_item() else {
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

    /// Keeps the worker on the first row that is waiting for its children.
    pub fn request_branch(&mut self) {
        let state = &*self.state;
        let mut rows = state
            .results
            .items
            .iter()
            .take_while(|_| state.results.listing.is_tree());
        let wanted = rows
            .find(|item| item.fold == Fold::Opening)
            .and_then(|item| item.uses().next());
        let is_running = |row| {
            state
                .navigation
                .unfolding
                .job()
                .is_some_and(|job| Arc::ptr_eq(&job.row, row))
        };
        match (state.list.listing, wanted) {
            (Listing::Sites(_), Some(row)) if is_running(row) => {}
            (Listing::Sites(relation), Some(row)) => self.start(Unfold {
                relation,
                row: row.clone(),
            }),
            _ => self.stop::<Unfold>(),
        }
    }

    pub fn take_branch(&mut self, found: Result<SiteList, String>) {
        let results = &mut self.state.results;
        let Some(index) = results.opening() else {
            return;
        };
        let list = match found {
            Ok(list) => list,
            Err(problem) => {
                results.set_children(index, Fold::Closed, []);
                return self.show_error(problem);
            }
        };
        let function = |item: &ListItem| item.site()?.function.clone();
        let path = [index].into_iter().chain(results.ancestors(index));
        let path: Vec<_> = path
            .filter_map(|index| function(&results.items[index]))
            .collect();
        let rows = results
            .answer
            .as_ref()
            .map(|answer| answer.rows(&list.uses))
            .unwrap_or_default();
        let is_all_filtered = rows.is_empty() && !list.uses.is_empty();
        let fold = if rows.is_empty() {
            Fold::Leaf
        } else {
            Fold::Open
        };
        let children = rows.into_iter().map(|item| match function(&item) {
            Some(own) if path.contains(&own) => ListItem {
                fold: Fold::Recursive,
                ..item
            },
            _ => item,
        });

        results.set_children(index, fold, children);
        if is_all_filtered {
            self.show_error(format!(
                "the filter leaves out {}",
                counted(list.uses.len(), "row")
            ));
        } else if !list.notes.is_empty() {
            self.show_error(list.notes.join("; "));
        }
    }

    pub fn request_match_counts(&mut self) {
        let state = &*self.state;
        if !state.results.listing.is_folders() {
            return;
        }
        let visible = state
            .results
            .visible(state.list_layout())
            .map(|(_, item)| item);
        let is_match = |item: &&ListItem| matches!(&item.row, Row::File(file) if file.matching > 0);
        let places: Vec<_> = visible
            .filter(is_match)
            .map(ListItem::place)
            .cloned()
            .collect();
        self.ask_of_each(MatchCounts(state.prompt.query.clone()), &places);
    }

    /// Searches in the selected folder or file alone, or with the sign `-` everywhere else.
    pub fn narrow_to_row(&mut self, sign: &str) {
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
