//! The change under review. It outlasts its pane, so that the preview goes on showing diffs while one reads.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use tui_input::Input;

use super::{Menu, State};
use crate::engine::Location;
use crate::engine::history::{Change, ChangedFile, Fold, Impact, Review};
use crate::tui::generation::Generation;
use crate::tui::jobs::{FindImpacts, LoadReview, NarrowReview, SetSeen};
use crate::tui::keymap::Direction;
use crate::tui::request::Request;

#[derive(Default)]
pub struct ReviewState {
    pub review: Option<Arc<Review>>,
    /// Renewed with the review.
    pub generation: Generation,
    pub failure: Option<String>,
    pub input: Input,
    /// For each change, whether it passes the query in `input`. Empty while all do.
    pub passes: Vec<bool>,
    pub shows_folded: bool,
    pub rows: Vec<ReviewRow>,
    pub menu: Menu,
    /// The ticks that were set or cleared since the review was made, by digest.
    pub ticks: HashMap<u64, bool>,
    /// By the change's position.
    pub impacts: HashMap<usize, Option<Impact>>,
    /// The row that the preview was last sent to, by its digest.
    pub followed: Option<u64>,
    pub loading: Request<LoadReview>,
    pub narrowing: Request<NarrowReview>,
    pub finding: Request<FindImpacts>,
    pub ticking: Request<SetSeen>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReviewRow {
    File(usize),
    Change(usize),
    /// How many changes it stands for.
    Folded(usize),
}

impl ReviewState {
    pub fn change(&self, row: usize) -> Option<(usize, &Change)> {
        match self.rows.get(row)? {
            ReviewRow::Change(position) => {
                Some((*position, &self.review.as_ref()?.changes[*position]))
            }
            ReviewRow::File(_) | ReviewRow::Folded(_) => None,
        }
    }

    pub fn selected(&self) -> Option<&Change> {
        Some(self.change(self.menu.selected)?.1)
    }

    pub fn is_seen(&self, change: &Change) -> bool {
        self.ticks
            .get(&change.digest)
            .copied()
            .unwrap_or(change.is_seen)
    }

    /// `None` for a row with no text to show.
    pub fn location(&self) -> Option<Location> {
        let change = self.selected()?;
        let place = self.review.as_ref()?.place_of(change)?;
        let mut location = Location::of_line(place.clone(), change.first_changed);
        location.start_line = *change.lines.start();
        Some(location)
    }

    /// The file that has this path on either side, and whether that is the earlier one.
    pub fn file_at(&self, path: &Path) -> Option<(&ChangedFile, bool)> {
        self.review.as_ref()?.files.iter().find_map(|file| {
            let side = [&file.new, &file.old]
                .iter()
                .position(|side| side.as_ref().is_some_and(|place| place.absolute == path))?;
            Some((file, side == 1))
        })
    }

    /// Takes a newer review, and stays on the same definition.
    pub fn replace(&mut self, review: Arc<Review>) {
        let identity = |review: &Review, change: &Change| {
            (
                review.files[change.file].place.absolute.clone(),
                change.label().to_owned(),
            )
        };
        // The draft's first row may not be the review's.
        let is_at_start =
            self.menu.selected <= 1 && self.loading.job().is_some_and(|job| job.is_first);
        let old = self
            .review
            .as_deref()
            .zip(self.selected())
            .filter(|_| !is_at_start)
            .map(|(old, change)| (identity(old, change), change.digest));
        self.review = Some(review.clone());
        self.generation = Generation::new();
        self.failure = None;
        self.passes.clear();
        self.impacts.clear();
        self.lay_out();
        let Some((old, digest)) = old else { return };
        let find = |is_same: &dyn Fn(&Change) -> bool| {
            (0..self.rows.len())
                .find(|row| self.change(*row).is_some_and(|(_, change)| is_same(change)))
        };
        if let Some(row) = find(&|change| change.digest == digest)
            .or_else(|| find(&|change| identity(&review, change) == old))
        {
            self.menu.selected = row;
            self.followed = self
                .selected()
                .map(|change| change.digest)
                .filter(|_| self.followed.is_some());
        }
    }

    pub fn lay_out(&mut self) {
        self.rows.clear();
        let changes = self
            .review
            .iter()
            .flat_map(|review| review.changes.iter().enumerate());
        let changes = changes.filter(|(position, change)| {
            self.passes.get(*position) != Some(&false) && change.fold != Some(Fold::Margin)
        });
        let (folded, open): (Vec<_>, Vec<_>) =
            changes.partition(|(_, change)| change.fold.is_some());
        let add = |rows: &mut Vec<ReviewRow>, changes: &[(usize, &Change)]| {
            for of_file in changes.chunk_by(|(_, one), (_, next)| one.file == next.file) {
                rows.push(ReviewRow::File(of_file[0].1.file));
                rows.extend(
                    of_file
                        .iter()
                        .map(|(position, _)| ReviewRow::Change(*position)),
                );
            }
        };
        add(&mut self.rows, &open);
        if !folded.is_empty() {
            self.rows.push(ReviewRow::Folded(folded.len()));
        }
        if self.shows_folded {
            add(&mut self.rows, &folded);
        }
        self.step(0);
    }

    /// A file's own row is a heading, and is passed over.
    pub fn step(&mut self, steps: isize) {
        self.menu.step(steps, self.rows.len());
        if matches!(self.rows.get(self.menu.selected), Some(ReviewRow::File(_))) {
            let goes_up = steps < 0 && self.menu.selected > 0;
            self.menu
                .step(if goes_up { -1 } else { 1 }, self.rows.len());
        }
    }

    /// To the first row of the next or the previous file. Says whether there is one.
    pub fn step_file(&mut self, direction: Direction) -> bool {
        let headings =
            (0..self.rows.len()).filter(|row| matches!(self.rows[*row], ReviewRow::File(_)));
        let (before, after): (Vec<_>, Vec<_>) = headings.partition(|row| *row < self.menu.selected);
        let heading = match direction {
            Direction::Forward => after.first(),
            Direction::Back => before.iter().nth_back(1),
        };
        heading
            .inspect(|heading| self.menu.selected = **heading + 1)
            .is_some()
    }
}

impl State {
    /// Whether the reader came from the review's list, and has not jumped out of its files.
    pub fn reads_review(&self) -> bool {
        let in_review = |detour: &Location| {
            self.review
                .as_ref()
                .and_then(|review| review.file_at(&detour.place.absolute))
                .is_some()
        };
        self.detour.as_ref().is_some_and(in_review)
    }
}
