//! The list of results.

use std::iter::successors;
use std::sync::Arc;

use super::{Answered, Fold, ListItem, Menu, Row, Total};
use crate::engine::navigation::Kinship;
use crate::engine::{AbsentFrame, Diagnostic, Hit, Location, ReadAs};
use crate::tui::layout::ListLayout;
use crate::tui::listing::{Listing, Relation};

/// In a shorter pane, files are named in a column, which leaves every row for a match.
const HEADINGS_FROM_ROWS: usize = 24;

#[derive(Clone, Default)]
pub struct Results {
    pub listing: Listing,
    /// Shared with the worker and the jump list.
    pub items: Arc<Vec<ListItem>>,
    pub total: Option<Total>,
    pub answer: Option<Answered>,
    pub menu: Menu,
    pub diagnostics: Vec<Diagnostic>,
    /// Frames have no copies to unfold, so the positions of absent ones are those of `items`.
    pub read_as: ReadAs,
    /// False while there has been no query.
    pub is_searched: bool,
}

#[derive(Clone, Copy)]
pub enum Divider {
    Guesses,
    Tests,
    Kin(Kinship),
}

impl Results {
    pub fn selected_item(&self) -> Option<&ListItem> {
        self.items.get(self.menu.selected)
    }

    pub fn selected(&self) -> Option<&Location> {
        self.selected_item().map(ListItem::location)
    }

    /// The first item that waits for its children.
    pub fn opening(&self) -> Option<usize> {
        self.items
            .iter()
            .position(|item| item.fold == Fold::Opening)
    }

    /// The items above one in a tree, the nearest first.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        let parent = |&child: &usize| {
            let depth = self.items[child].depth.checked_sub(1)?;
            self.items[..child]
                .iter()
                .rposition(|item| item.depth == depth)
        };
        successors(parent(&index), parent)
    }

    /// Replaces all that is below an item. The selection stays on its own item, if that stays.
    pub fn set_children(
        &mut self,
        index: usize,
        fold: Fold,
        children: impl IntoIterator<Item = ListItem>,
    ) {
        let items = Arc::make_mut(&mut self.items);
        let depth = items[index].depth + 1;
        let length = items.len();
        let below = items[index + 1..]
            .iter()
            .take_while(|item| item.depth >= depth);
        let end = index + 1 + below.count();
        items[index].fold = fold;
        items.splice(
            index + 1..end,
            children
                .into_iter()
                .map(|child| ListItem { depth, ..child }),
        );
        self.menu.selected = match self.menu.selected {
            selected if selected >= end => selected + items.len() - length,
            selected => selected.min(index),
        };
    }

    /// Counts an answer's own sites, without those unfolded below them.
    pub fn certain_and_guessed(&self) -> (usize, usize) {
        let own = || {
            self.items
                .iter()
                .filter(|item| item.depth == 0)
                .flat_map(ListItem::uses)
                .filter(|found| found.site.kinship.is_none())
        };
        let guessed = own().filter(|found| !found.site.is_certain).count();
        (own().count() - guessed, guessed)
    }

    /// Works out an answer's rows again. A row that was chosen stays selected, if it stays.
    pub fn arrange(&mut self) {
        let Some(answer) = &self.answer else {
            return;
        };
        let items = answer.rows(&answer.uses);
        let selected = self.selected().filter(|_| self.menu.selected > 0);
        self.menu.selected = items
            .iter()
            .position(|item| Some(item.location()) == selected)
            .unwrap_or(0);
        self.items = Arc::new(items);
    }

    /// What stands above this item, if it starts a part of an answer.
    pub fn divider(&self, index: usize) -> Option<Divider> {
        let part = |index: usize| {
            self.items[index]
                .site()
                .map_or((false, false), |site| (site.is_test, !site.is_certain))
        };
        let (was_test, was_guess) = index.checked_sub(1).map(part).unwrap_or_default();
        let kinship = |index: usize| self.items[index].site()?.kinship;
        if let Some(own) = kinship(index) {
            return (index.checked_sub(1).and_then(kinship) != Some(own))
                .then_some(Divider::Kin(own));
        }
        match part(index) {
            _ if self.listing.is_tree() || self.listing == Listing::Sites(Relation::Definition) => {
                None
            }
            (true, _) if !was_test => Some(Divider::Tests),
            (_, true) if !was_guess => Some(Divider::Guesses),
            _ => None,
        }
    }

    /// How many rows a short list of an answer takes, without headings.
    pub fn rows(&self) -> usize {
        let first = 0..self.items.len().min(HEADINGS_FROM_ROWS);
        first
            .map(|index| 1 + usize::from(self.divider(index).is_some()))
            .sum()
    }

    pub fn starts_file(&self, index: usize) -> bool {
        index == 0
            || self.divider(index).is_some()
            || self.items[index - 1].place() != self.items[index].place()
    }

    pub fn has_headings(&self, shape: ListLayout) -> bool {
        let is_of_lines = self.listing == Listing::Lines || self.listing.is_sites();
        is_of_lines && !self.listing.is_tree() && shape.rows >= HEADINGS_FROM_ROWS
    }

    /// The hits as the search gave them, without unfolded copies.
    pub fn hits(&self) -> impl Iterator<Item = &Arc<Hit>> {
        self.items.iter().filter_map(ListItem::hit)
    }

    pub fn is_question(&self) -> bool {
        matches!(self.read_as, ReadAs::Question(_))
    }

    pub fn is_unfolded(&self, index: usize) -> bool {
        self.items[index].fold == Fold::Open
    }

    /// The frames that are not in the roots, above an item and below it. Only the last has any below.
    pub fn absent_around(&self, index: usize) -> [&[AbsentFrame]; 2] {
        let before = |position| {
            self.read_as
                .absent()
                .partition_point(|frame| frame.position < position)
        };
        let end = if index + 1 == self.items.len() {
            index + 2
        } else {
            index + 1
        };
        let middle = before(index + 1);
        [
            &self.read_as.absent()[before(index)..middle],
            &self.read_as.absent()[middle..before(end)],
        ]
    }

    fn height(&self, index: usize, shape: ListLayout) -> usize {
        if self.listing != Listing::Passages {
            let has_heading = self.has_headings(shape) && self.starts_file(index);
            return 1 + usize::from(has_heading) + usize::from(self.divider(index).is_some());
        }
        let absent = self
            .absent_around(index)
            .map(|frames| shape.absent_rows(frames.len()));
        self.items[index]
            .hit()
            .map_or(1 + shape.gap, |hit| shape.height(hit))
            + absent.iter().sum::<usize>()
    }

    /// The items with at least one row on screen, by index.
    pub fn visible(&self, shape: ListLayout) -> impl Iterator<Item = (usize, &ListItem)> {
        let mut used = 0;
        let from_top = self.items.iter().enumerate().skip(self.menu.top);
        from_top.take_while(move |&(index, _)| {
            let starts_on_screen = used < shape.rows;
            used += self.height(index, shape);
            starts_on_screen
        })
    }

    pub fn reveal(&mut self, shape: ListLayout) {
        let mut menu = self.menu;
        let height_of = |index| self.height(index, shape);
        let rows = match self.listing {
            Listing::Passages => shape.rows + shape.gap,
            // The first item on screen has a heading, even in the middle of its file.
            _ => shape.rows - usize::from(self.has_headings(shape)),
        };
        menu.reveal(self.items.len(), rows, height_of);
        self.menu = menu;
    }

    /// Takes newer hits for the same query. The selected passage stays selected, at the same
    /// height on screen, even if it has moved in its file or in the list.
    pub fn renew(&mut self, items: Arc<Vec<ListItem>>) {
        let old = std::mem::take(self);
        self.is_searched = old.is_searched;
        self.items = items;
        let unfolded = old.items.iter().filter(|item| item.fold == Fold::Open);
        for item in unfolded.filter(|item| matches!(item.row, Row::Passage(_))) {
            if let Some(found) = self.nearest(item.location()) {
                self.unfold(found);
            }
        }
        let found = old.selected().and_then(|location| self.nearest(location));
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
        let selected = self.menu.selected;
        let original = self.ancestors(selected).next().unwrap_or(selected);
        match self.is_unfolded(original) {
            true => self.set_children(original, Fold::Closed, []),
            false => self.unfold(original),
        }
    }

    fn unfold(&mut self, index: usize) {
        let Some(original) = self.items[index]
            .hit()
            .filter(|hit| !hit.copies.is_empty())
            .cloned()
        else {
            return;
        };
        let copy = |location: &Location| ListItem::new(Row::Copy(Arc::new(location.clone())));
        self.set_children(index, Fold::Open, original.copies.iter().map(copy));
    }

    fn nearest(&self, wanted: &Location) -> Option<usize> {
        let locations = self.items.iter().map(ListItem::location).enumerate();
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
