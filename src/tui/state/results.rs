//! The list of results.

use std::sync::Arc;
use std::time::Duration;

use super::Menu;
use crate::engine::{AbsentFrame, Diagnostic, Hit, Location, Pasted};
use crate::tui::layout::ListLayout;

#[derive(Clone, Default)]
pub struct Results {
    pub items: Vec<Item>,
    pub menu: Menu,
    pub diagnostics: Vec<Diagnostic>,
    /// Frames have no copies to unfold, so the positions of absent ones are those of `items`.
    pub pasted: Pasted,
    /// How long the first page took; `None` where nothing has been searched for.
    pub took: Option<Duration>,
}

#[derive(Clone)]
pub struct Item {
    /// An unfolded copy has no lines.
    pub hit: Arc<Hit>,
    pub is_copy: bool,
}

impl Results {
    pub fn selected(&self) -> Option<&Arc<Hit>> {
        self.items.get(self.menu.selected).map(|item| &item.hit)
    }

    /// The hits as the search gave them, without unfolded copies.
    pub fn hits(&self) -> impl Iterator<Item = &Arc<Hit>> {
        let originals = self.items.iter().filter(|item| !item.is_copy);
        originals.map(|item| &item.hit)
    }

    pub fn is_unfolded(&self, index: usize) -> bool {
        self.items.get(index + 1).is_some_and(|next| next.is_copy)
    }

    /// The frames that are not in the roots, above an item and below it. Only the last has any below.
    pub fn absent_around(&self, index: usize) -> [&[AbsentFrame]; 2] {
        let before = |position| {
            self.pasted
                .absent
                .partition_point(|frame| frame.position < position)
        };
        let end = if index + 1 == self.items.len() {
            index + 2
        } else {
            index + 1
        };
        let middle = before(index + 1);
        [
            &self.pasted.absent[before(index)..middle],
            &self.pasted.absent[middle..before(end)],
        ]
    }

    fn height(&self, index: usize, shape: ListLayout) -> usize {
        let absent = self
            .absent_around(index)
            .map(|frames| shape.absent_rows(frames.len()));
        shape.height(&self.items[index].hit) + absent.iter().sum::<usize>()
    }

    /// The items with at least one row on screen, by index.
    pub fn visible(&self, shape: ListLayout) -> impl Iterator<Item = (usize, &Item)> {
        let mut used = 0;
        let from_top = self.items.iter().enumerate().skip(self.menu.top);
        from_top.take_while(move |&(index, _)| {
            let starts_on_screen = used < shape.rows;
            used += self.height(index, shape);
            starts_on_screen
        })
    }

    pub fn reveal(&mut self, shape: ListLayout) {
        let (mut menu, height_of) = (self.menu, |index| self.height(index, shape));
        menu.reveal(self.items.len(), shape.rows + shape.gap, height_of);
        self.menu = menu;
    }

    /// Starts again from the top with these hits.
    pub fn replace(&mut self, hits: Vec<Hit>) {
        let item = |hit| Item {
            hit: Arc::new(hit),
            is_copy: false,
        };
        self.items = hits.into_iter().map(item).collect();
        self.menu = Menu::default();
    }

    /// Takes newer hits for the same query. The selected passage stays selected, at the same
    /// height on screen, even if it has moved in its file or in the list.
    pub fn renew(&mut self, hits: Vec<Hit>) {
        let old = std::mem::take(self);
        self.took = old.took;
        self.replace(hits);
        for index in (0..old.items.len()).filter(|&index| old.is_unfolded(index)) {
            let item = &old.items[index];
            if let Some(found) = self.nearest(&item.hit.location).filter(|_| !item.is_copy) {
                self.unfold(found);
            }
        }
        let found = old.selected().and_then(|hit| self.nearest(&hit.location));
        self.menu.selected = found.unwrap_or(old.menu.selected);
        self.menu.step(0, self.items.len());
        let above = old.menu.selected.saturating_sub(old.menu.top);
        // A list that was at its top stays there, so that a new best result is seen.
        if old.menu.top > 0 {
            self.menu.top = self.menu.selected.saturating_sub(above);
        }
    }

    /// Unfolds the selected result's copies, or folds those that the selection is among.
    pub fn toggle_copies(&mut self) {
        let mut up_to_selected = self.items.iter().take(self.menu.selected + 1);
        let Some(original) = up_to_selected.rposition(|item| !item.is_copy) else {
            return;
        };
        if self.is_unfolded(original) {
            let copies = self.items[original].hit.copies.len();
            self.items.drain(original + 1..=original + copies);
            self.menu.selected = original;
        } else {
            self.unfold(original);
        }
    }

    fn unfold(&mut self, index: usize) {
        if self.is_unfolded(index) {
            return;
        }
        let original = self.items[index].hit.clone();
        let copies = copies(&original).map(|hit| Item { hit, is_copy: true });
        self.items.splice(index + 1..index + 1, copies);
    }

    fn nearest(&self, wanted: &Location) -> Option<usize> {
        let locations = self.items.iter().map(|item| &item.hit.location).enumerate();
        locations
            .filter(|(_, found)| found.place == wanted.place)
            .min_by_key(|(_, found)| {
                (
                    found.line.abs_diff(wanted.line),
                    found.offset.abs_diff(wanted.offset),
                )
            })
            .map(|(index, _)| index)
    }
}

/// A hit's folded copies as hits of their own, with no lines.
pub(super) fn copies(original: &Hit) -> impl Iterator<Item = Arc<Hit>> {
    let blank = Hit {
        lines: Vec::new(),
        note: None,
        signals: Vec::new(),
        copies: Vec::new(),
        ..original.clone()
    };
    let copy = move |location: &Location| Hit {
        location: location.clone(),
        ..blank.clone()
    };
    original.copies.iter().map(copy).map(Arc::new)
}
