//! Where the user has been, for going back and forward.

use std::mem;

use super::reader::Position;
use super::{Focus, Results};
use crate::engine::Place;
use crate::tui::keymap::Direction;

/// Far more jumps than anyone retraces.
const MAX_VISITS: usize = 100;

/// Enough to put the screen back as it was.
pub struct Visit {
    pub query: String,
    pub near: Option<Place>,
    pub results: Results,
    pub position: Position,
    pub focus: Focus,
    pub is_zoomed: bool,
}

#[derive(Default)]
pub struct Trail {
    behind: Vec<Visit>,
    ahead: Vec<Visit>,
}

impl Trail {
    pub fn leave(&mut self, here: Visit) {
        self.ahead.clear();
        if self.behind.len() == MAX_VISITS {
            self.behind.remove(0);
        }
        self.behind.push(here);
    }

    pub fn forget_ahead(&mut self) {
        self.ahead.clear();
    }

    pub fn leads(&self, direction: Direction) -> bool {
        match direction {
            Direction::Back => !self.behind.is_empty(),
            Direction::Forward => !self.ahead.is_empty(),
        }
    }

    pub fn travel(&mut self, direction: Direction, here: Visit) -> Option<Visit> {
        let (mut from, mut to) = (&mut self.behind, &mut self.ahead);
        if direction == Direction::Forward {
            mem::swap(&mut from, &mut to);
        }
        let there = from.pop()?;
        to.push(here);
        Some(there)
    }
}
