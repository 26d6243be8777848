//! An answer that is built a line at a time, within its budget.

use crate::text::visible;

pub struct Listing {
    lines: Vec<String>,
    /// The characters that are left.
    room: usize,
    /// Whether a line has not fitted. No later one is taken.
    is_cut: bool,
}

impl Listing {
    pub fn new(budget: usize) -> Listing {
        Listing {
            lines: Vec::new(),
            room: budget,
            is_cut: false,
        }
    }

    /// Whether the line fitted.
    pub fn push(&mut self, line: &str) -> bool {
        let line = visible(line.as_bytes());
        let room = self
            .room
            .checked_sub(length(&line))
            .filter(|_| !self.is_cut);
        self.is_cut = room.is_none();
        if let Some(room) = room {
            self.room = room;
            self.lines.push(line);
        }
        !self.is_cut
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// If it was cut, it ends in the notice for the number of lines that stay.
    pub fn finish(mut self, notice: impl Fn(usize) -> String) -> String {
        if self.is_cut {
            while self.room < length(&notice(self.lines.len()))
                && let Some(line) = self.lines.pop()
            {
                self.room += length(&line);
            }
            self.lines.push(notice(self.lines.len()));
        }
        self.lines.iter().flat_map(|line| [line, "\n"]).collect()
    }

    /// For rows that all count alike, of which there are `total`.
    pub fn of_rows(
        rows: impl IntoIterator<Item = String>,
        total: usize,
        budget: usize,
        notice: impl Fn(usize) -> String,
    ) -> String {
        let mut listing = Listing::new(budget);
        let shown = rows.into_iter().take_while(|row| listing.push(row)).count();
        listing.is_cut = shown < total;
        listing.finish(notice)
    }
}

/// With its newline.
fn length(line: &str) -> usize {
    line.chars().count() + 1
}
