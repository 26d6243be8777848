//! How the preview's text is laid out, and where the reader was in each file.

use std::iter;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use lru::LruCache;

use super::{ListItem, Position, State};
use crate::engine::Location;
use crate::syntax::Excerpt;
use crate::text::Span;
use crate::tui::cells::wrapped;
use crate::tui::generation::Generation;
use crate::tui::keymap::Direction;
use crate::tui::layout::inside;

const KEPT_PLACES: NonZeroUsize = NonZeroUsize::new(1000).unwrap();
/// How much more of a line is shown when it is wrapped: a few screens.
const WRAPPED_BYTES: usize = 7000;

pub struct Reader {
    pub wraps: bool,
    /// The number typed so far, for the next key.
    pub count: Option<usize>,
    pub places: LruCache<PathBuf, ReadPlace>,
}

pub struct ReadPlace {
    pub position: Position,
    /// The result that the file was opened for, by its search and its offset.
    pub result: (Generation, u64),
}

impl Default for Reader {
    fn default() -> Reader {
        Reader {
            wraps: false,
            count: None,
            places: LruCache::new(KEPT_PLACES),
        }
    }
}

impl State {
    /// What the preview is to show.
    pub fn previewed(&self) -> Option<&Location> {
        self.detour.as_ref().or(self.results.selected())
    }

    /// What the preview shows, at the line that its cursor has been moved to.
    pub fn location_in_view(&self) -> Option<Location> {
        let pane = &self.preview_pane;
        let location = if self.is_on_folder() {
            pane.location()
        } else {
            self.previewed()
        };
        let mut location = location.filter(|_| !self.is_start())?.clone();
        if pane.location() == Some(&location) && pane.preview().is_some() {
            location.line = pane.position.cursor.line;
        }
        Some(location)
    }

    pub fn shows_installed(&self) -> bool {
        self.detour.is_none()
            && self
                .results
                .selected_item()
                .and_then(ListItem::site)
                .is_some_and(|site| site.is_installed)
    }

    /// While a folder is selected, the last file stays in the preview.
    pub fn is_on_folder(&self) -> bool {
        self.detour.is_none()
            && self
                .results
                .selected_item()
                .is_some_and(ListItem::is_folder)
    }

    pub fn remember_place(&mut self) {
        let pane = &self.preview_pane;
        if let Some(job) = pane.request.job().filter(|_| !pane.is_loading()) {
            let location = &job.location;
            let place = ReadPlace {
                position: pane.position,
                result: (job.search, location.offset),
            };
            self.reader
                .places
                .put(location.place.absolute.clone(), place);
        }
    }

    /// Where the reader left a file. A result that was not the one being read opens at its match.
    pub fn remembered_place(&self, location: &Location) -> Option<Position> {
        let place = self.reader.places.peek(&location.place.absolute)?;
        let is_same_result = place.result == (self.search.generation, location.offset);
        let is_kept = is_same_result || self.results.listing.is_of_files();
        (is_kept && self.detour.is_none()).then_some(place.position)
    }

    /// The width of the preview's line numbers.
    pub fn line_digits(&self) -> usize {
        let preview = self.preview_pane.preview();
        let last = preview.map_or(1, |preview| {
            preview
                .numbers
                .iter()
                .flatten()
                .copied()
                .max()
                .unwrap_or(*preview.document.lines().end())
        });
        let last = last.max(
            self.comparison()
                .map_or(1, |comparison| *comparison.other.lines().end()),
        );
        (last.max(100).ilog10() + 1) as usize
    }

    /// The columns that the preview has for a line's text.
    pub fn code_columns(&self) -> usize {
        let width =
            usize::from(inside(self.layout().detail).width) >> u8::from(self.is_side_by_side());
        width.saturating_sub(self.blame_widths().iter().sum::<usize>() + self.line_digits() + 4)
    }

    /// As much of a line as wrapping or scrolling sideways could show.
    pub fn excerpt(&self, line: usize) -> Option<Excerpt> {
        let more = match self.reader.wraps {
            true => WRAPPED_BYTES,
            false => self.preview_pane.position.left * char::MAX.len_utf8(),
        };
        self.preview_pane.excerpt(line, more)
    }

    /// The stretches of an excerpt that each take a row.
    pub fn rows_of(&self, excerpt: &Excerpt, columns: usize) -> Vec<Span> {
        match self.reader.wraps {
            // One column at each end is kept for the sign of a cut.
            true => wrapped(&excerpt.text, columns.saturating_sub(2)),
            false => iter::once(0..excerpt.text.len()).collect(),
        }
    }

    /// How many lines fill `rows`, going that way from `line`; at least one.
    pub fn lines_filling(&self, rows: usize, line: usize, direction: Direction) -> usize {
        if !self.reader.wraps && self.comparison().is_none() {
            return rows;
        }
        let columns = self.code_columns();
        let mut used = 0;
        let last = self
            .preview_pane
            .document()
            .map(|document| *document.lines().end());
        let lines = (0..rows).map(|distance| line.saturating_add_signed(direction.steps(distance)));
        let fitting = lines.take_while(|&line| {
            used += self
                .excerpt(line)
                .map_or(1, |excerpt| self.rows_of(&excerpt, columns).len());
            used += self.other_rows_above(line);
            // What follows the last line has no other to bring it into view.
            used += last
                .filter(|last| *last == line)
                .map_or(0, |last| self.other_rows_above(last + 1));
            used <= rows
        });
        fitting.count().max(1)
    }

    /// Keeps the preview's cursor in the file and on screen.
    pub fn reveal_cursor(&mut self) {
        let rows = self.detail_rows();
        self.preview_pane.reveal(rows);
        if self.reader.wraps || self.comparison().is_some() {
            let Position { cursor, top, .. } = self.preview_pane.position;
            let fitting = self.lines_filling(rows, cursor.line, Direction::Back);
            self.preview_pane.position.top = top.max((cursor.line + 1).saturating_sub(fitting));
        }
    }
}
