//! The selection and scroll of a list.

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
}
