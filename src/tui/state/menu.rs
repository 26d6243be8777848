//! The selection and scroll of a list.

use crate::tui::keymap::{Action, Motion};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Menu {
    pub selected: usize,
    /// The first entry on screen.
    pub top: usize,
}

impl Menu {
    pub fn step(&mut self, steps: isize, length: usize) {
        let last = length.saturating_sub(1);
        self.selected = self.selected.saturating_add_signed(steps).min(last);
    }

    /// Scrolls no further than it takes to show all of the selected entry.
    pub fn reveal(&mut self, length: usize, rows: usize, height_of: impl Fn(usize) -> usize) {
        self.step(0, length);
        let mut used = 0;
        let fitting = (0..length.min(self.selected + 1))
            .rev()
            .take_while(|&entry| {
                used += height_of(entry);
                used <= rows
            });
        let highest = fitting.last().unwrap_or(self.selected);
        self.top = self.top.clamp(highest, self.selected);
    }

    /// For entries of one row each.
    pub fn reveal_row(&mut self, length: usize, rows: usize) {
        self.reveal(length, rows, |_| 1);
    }

    /// Says whether the action is one that moves in a list that shows `page` entries.
    pub fn follow(&mut self, action: Action, length: usize, page: usize) -> bool {
        let steps = match action {
            Action::Move(Motion::Sideways(_)) => return false,
            Action::Move(motion) => steps(motion, page),
            Action::Select(direction) => direction.steps(1),
            _ => return false,
        };
        self.step(steps, length);
        true
    }
}

/// How far a motion goes in a list that shows `page` entries.
pub fn steps(motion: Motion, page: usize) -> isize {
    match motion {
        Motion::Row(direction) => direction.steps(1),
        Motion::Page(direction) => direction.steps(page.saturating_sub(1).max(1)),
        Motion::End(direction) => direction.steps(usize::MAX),
        Motion::Sideways(_) => 0,
    }
}
