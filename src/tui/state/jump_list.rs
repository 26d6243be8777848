//! Where the user has been, for going back and forward.

use std::mem;
use std::sync::Arc;

use super::{Author, Position, Results, State};
use crate::engine::{Location, Place};
use crate::tui::keymap::Direction;
use crate::tui::listing::Listing;
use crate::tui::modes::Standing;

/// Far more jumps than anyone retraces.
const MAX_ENTRIES: usize = 100;

/// Some 50 MB. Only a few lists of every use of a very common name come to that.
const MAX_ITEMS: usize = 60_000;

/// Enough to put the screen back as it was.
#[derive(Clone)]
pub struct JumpEntry {
    pub query: String,
    pub author: Author,
    pub near: Option<Place>,
    pub listing: Listing,
    pub results: Results,
    pub detour: Option<Location>,
    pub position: Position,
    pub standing: Standing,
    pub stop: Stop,
}

/// How the trail names an entry.
#[derive(Clone)]
pub struct Stop {
    /// The definition that was being read, or the query.
    pub label: String,
    pub line: Option<(Place, usize)>,
}

#[derive(Default)]
pub struct JumpList {
    back: Vec<JumpEntry>,
    forward: Vec<JumpEntry>,
}

impl JumpList {
    pub fn push(&mut self, here: JumpEntry) {
        self.forward.clear();
        self.back.push(here);
        while self.back.len() > MAX_ENTRIES || (self.back.len() > 1 && self.items() > MAX_ITEMS) {
            self.back.remove(0);
        }
    }

    /// Moves within one list share its items.
    fn items(&self) -> usize {
        let by_list = self
            .back
            .chunk_by(|a, b| Arc::ptr_eq(&a.results.items, &b.results.items));
        by_list.map(|entries| entries[0].results.items.len()).sum()
    }

    /// The oldest first.
    pub fn stops(&self, direction: Direction) -> Vec<&Stop> {
        match direction {
            Direction::Back => self.back.iter().map(|entry| &entry.stop).collect(),
            Direction::Forward => self.forward.iter().rev().map(|entry| &entry.stop).collect(),
        }
    }

    pub fn clear_forward(&mut self) {
        self.forward.clear();
    }

    pub fn has_entry(&self, direction: Direction) -> bool {
        match direction {
            Direction::Back => !self.back.is_empty(),
            Direction::Forward => !self.forward.is_empty(),
        }
    }

    pub fn step(&mut self, direction: Direction, here: JumpEntry) -> Option<JumpEntry> {
        let mut from = &mut self.back;
        let mut to = &mut self.forward;
        if direction == Direction::Forward {
            mem::swap(&mut from, &mut to);
        }
        let there = from.pop()?;
        to.push(here);
        Some(there)
    }
}

impl State {
    pub fn stop_at(&self, position: Position) -> Stop {
        let Some(place) = self.location_in_view().map(|location| location.place) else {
            let query = self.prompt.input.value().trim();
            return Stop {
                label: if query.is_empty() { "start" } else { query }.into(),
                line: None,
            };
        };
        let line = position.cursor.line;
        let outline = self.outlines.get(&place.absolute);
        let label = match outline.and_then(|outline| outline.enclosing(line).next()) {
            Some(entry) => entry.name.clone(),
            None => place
                .relative
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
        };
        Stop {
            label,
            line: Some((place, line)),
        }
    }
}
