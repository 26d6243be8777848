//! The keys of a review, which work alike in its list and while reading.

use std::mem;

use itertools::Itertools;

use super::Update;
use crate::engine::Location;
use crate::tui::jobs::{FindImpacts, LoadReview, NarrowReview, SetSeen};
use crate::tui::keymap::{Direction, ReviewAction};
use crate::tui::panes::ReviewPane;
use crate::tui::state::Cursor;

impl Update<'_> {
    pub fn act_on_review(&mut self, action: ReviewAction) {
        match action {
            ReviewAction::Open if self.state.modes.has::<ReviewPane>() => self.end_review(),
            ReviewAction::Open => ReviewPane::open(self),
            ReviewAction::StepChange(direction) => self.step_change(direction),
            _ if self.state.review.is_none() => self.show_error("no change is under review"),
            ReviewAction::StepFile(direction) => self.step_file(direction),
            ReviewAction::Tick => self.tick(),
        }
    }

    pub fn end_review(&mut self) {
        self.stop::<LoadReview>();
        self.stop::<FindImpacts>();
        self.state.review = None;
        self.state.detour = None;
        self.state.preview_pane.request.forget();
        self.focus_query();
    }

    pub fn step_review(&mut self, steps: isize) {
        if let Some(review) = &mut self.state.review {
            review.step(steps);
            review.followed = None;
            self.follow_review();
        }
    }

    /// Sends the preview to the selected row, unless it was sent there already.
    pub fn follow_review(&mut self) {
        let Some(review) = &mut self.state.review else {
            return;
        };
        let digest = review.selected().map(|change| change.digest);
        if mem::replace(&mut review.followed, digest) != digest {
            self.state.detour = review.location();
            self.state.preview_pane.resume = None;
            self.state.preview_pane.request.forget();
            self.request_preview();
        }
    }

    /// Says whether the file has another version to go to.
    pub fn switch_side(&mut self) -> bool {
        let line = self.state.preview_pane.position.cursor.line;
        let other = self
            .state
            .previewed()
            .and_then(|location| self.state.compared(location)?.other);
        let location = other
            .zip(self.state.comparison())
            .map(|(other, comparison)| {
                // From just below what was removed, the reader means that.
                let above = self.state.other_lines_above(line).next();
                Location::of_line(other, above.unwrap_or(comparison.counterpart(line)))
            });
        location.map(|location| self.read_at(location)).is_some()
    }

    pub fn request_review(&mut self) {
        let changes = self.state.index.changes;
        let has_settled = self.state.index.has_settled;
        let screen = self.state.side_rows();
        let Some(state) = &self.state.review else {
            return;
        };
        // Waiting for the last one means that a stream of edits cannot starve the list.
        if !state.loading.is_pending()
            && state.loading.job().is_none_or(|job| job.changes != changes)
        {
            let is_first = state.review.is_none();
            return self.start(LoadReview { changes, is_first });
        }
        let Some(review) = state.review.clone() else {
            return;
        };
        let generation = state.generation;
        let text = state.input.value();
        let narrowed = state
            .narrowing
            .job()
            .filter(|job| job.generation == generation);
        if narrowed.map_or("", |job| &job.text) != text {
            return self.start(NarrowReview {
                review,
                generation,
                text: text.into(),
            });
        }
        let rows = [state.menu.selected]
            .into_iter()
            .chain(state.menu.top..state.menu.top + screen);
        let positions = rows.filter_map(|row| Some(state.change(row)?.0));
        let changes: Vec<_> = positions
            .unique()
            .filter(|position| !state.impacts.contains_key(position))
            .collect();
        let is_asked = |job: &FindImpacts| {
            job.generation == generation
                && changes.iter().all(|change| job.changes.contains(change))
        };
        if has_settled
            && !state.loading.is_pending()
            && !changes.is_empty()
            && !state.finding.job().is_some_and(is_asked)
        {
            self.start(FindImpacts {
                review,
                generation,
                changes,
            });
        }
    }

    /// In a review it goes on into the next file. Anywhere else it steps among the marks in the gutter, or a commit's hunks.
    fn step_change(&mut self, direction: Direction) {
        let state = &mut *self.state;
        let Some(document) = state
            .preview_pane
            .preview()
            .map(|preview| preview.document.clone())
        else {
            return self.step_file(direction);
        };
        let starts: Vec<_> = match state.comparison() {
            Some(comparison) => comparison
                .blocks
                .iter()
                .map(|block| block.own.start)
                .collect(),
            None if state.shows_commit() => document
                .lines()
                .filter(|line| document.line(*line).starts_with(b"@@"))
                .collect(),
            None => state
                .file_history()
                .iter()
                .flat_map(|file| &file.changes)
                .map(|change| change.lines().start)
                .collect(),
        };
        let mut starts = starts
            .into_iter()
            .map(|line| line.min(*document.lines().end()));
        let here = state.preview_pane.position.cursor.line;
        let next = match direction {
            Direction::Forward => starts.find(|line| *line > here),
            Direction::Back => starts.rfind(|line| *line < here),
        };
        let Some(line) = next else {
            return self.step_file(direction);
        };
        let rows = state.detail_rows();
        state.preview_pane.go_to(Cursor { line, byte: 0 }, rows);
        state.preview_pane.position.top = line.saturating_sub(rows / 4);
        self.select_row_at(line);
    }

    /// Lets the list follow the reader.
    fn select_row_at(&mut self, line: usize) {
        let shown = self
            .state
            .previewed()
            .map(|location| location.place.clone());
        let Some(state) = &mut self.state.review else {
            return;
        };
        let holds_line = |row: &usize| {
            let change = state.change(*row).zip(state.review.as_ref());
            change.is_some_and(|((_, change), review)| {
                review.place_of(change) == shown.as_ref() && change.lines.contains(&line)
            })
        };
        if let Some(row) = (0..state.rows.len()).rfind(holds_line) {
            state.menu.selected = row;
            state.followed = state.selected().map(|change| change.digest);
        }
    }

    fn step_file(&mut self, direction: Direction) {
        let review = self.state.review.as_mut();
        match review.is_some_and(|review| review.step_file(direction)) {
            true => self.step_review(0),
            false => self.show_error("there is no further change"),
        }
    }

    fn tick(&mut self) {
        let Some(state) = &mut self.state.review else {
            return;
        };
        let Some((change, review)) = state.selected().zip(state.review.as_ref()) else {
            return;
        };
        let job = SetSeen {
            file: review.files[change.file].place.absolute.clone(),
            digest: change.digest,
            is_seen: !state.is_seen(change),
        };
        state.ticks.insert(job.digest, job.is_seen);
        self.start(job);
        self.step_review(1);
    }
}
