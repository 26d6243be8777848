//! Where the lines of a file's other version go in the preview.

use std::ops::Range;

use super::State;
use crate::engine::history::Comparison;
use crate::tui::layout::inside;

/// Each half then has room for 70 columns of code.
const SIDE_BY_SIDE_WIDTH: u16 = 156;

impl State {
    pub fn comparison(&self) -> Option<&Comparison> {
        self.preview_pane.preview()?.comparison.as_deref()
    }

    pub fn is_side_by_side(&self) -> bool {
        self.comparison()
            .is_some_and(|comparison| !comparison.other.text.is_empty())
            && inside(self.layout().detail).width >= SIDE_BY_SIDE_WIDTH
    }

    /// The other version's lines that take rows of their own just above a line. What was removed precedes what was added.
    pub fn other_lines_above(&self, line: usize) -> Range<usize> {
        let Some((comparison, block)) = self
            .comparison()
            .and_then(|comparison| Some((comparison, comparison.block_from(line)?)))
        else {
            return 0..0;
        };
        let is_side_by_side = self.is_side_by_side();
        let position = if comparison.is_old || is_side_by_side {
            block.own.end
        } else {
            block.own.start
        };
        let beside = if is_side_by_side { block.own.len() } else { 0 };
        if position == line {
            block.other.start + beside..block.other.end
        } else {
            0..0
        }
    }

    /// The cursor can't enter those lines, so they must leave it room.
    pub fn other_rows_above(&self, line: usize) -> usize {
        match self.other_lines_above(line).len() {
            0 => 0,
            count => count.min((self.detail_rows() * 2 / 3).max(2)),
        }
    }
}
