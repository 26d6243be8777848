//! Where the signals of a question are added up: for all of a file at once, or by name for one passage.

use super::QuestionScorer;
use super::signals::{COUNT, NAMES, Points, Signal, Weight};
use crate::corpus::FileRef;
use crate::index::{Corruption, FileId, PassageId};
use crate::search::hit;
use crate::search::score::Score;

pub trait Tally {
    fn add(&mut self, weight: &Weight, signal: Signal, value: f32);
}

/// Has a tally for files and their passages. A file's counts for all its passages.
pub trait Tallies {
    fn file(&mut self, file: FileId) -> &mut impl Tally;

    /// `is_held` tells that the passage has some word of the question, and so is worth offering.
    fn passage(
        &mut self,
        file: FileId,
        passage: PassageId,
        is_held: bool,
    ) -> Option<&mut impl Tally>;
}

impl Tally for f32 {
    #[inline(always)]
    fn add(&mut self, weight: &Weight, signal: Signal, value: f32) {
        *self += weight.points[signal as usize] * value;
    }
}

/// The scores of one file.
#[derive(Default)]
struct Totals {
    first: PassageId,
    file: f32,
    /// For each passage: its points, and whether it has some word of the question.
    passages: Vec<(f32, bool)>,
}

impl Tallies for Totals {
    #[inline(always)]
    fn file(&mut self, _: FileId) -> &mut impl Tally {
        &mut self.file
    }

    #[inline(always)]
    fn passage(&mut self, _: FileId, passage: PassageId, is_held: bool) -> Option<&mut impl Tally> {
        let (points, has_word) = &mut self.passages[(passage - self.first) as usize];
        *has_word |= is_held;
        Some(points)
    }
}

impl QuestionScorer<'_> {
    /// Visits the passages of a segment's chosen files that have some word of the question, in order,
    /// each with its score. A file that has one only in its path offers its first.
    pub fn for_each_passage(
        &self,
        segment: usize,
        mut visit: impl FnMut(FileRef, PassageId, f32),
    ) -> Result<(), Corruption> {
        let mut totals = Totals::default();
        for at in self.evidence[segment]
            .files
            .ones()
            .map(|id| FileRef::new(segment, id))
        {
            let passages = self.corpus.passages(at)?;
            totals.first = passages.first;
            totals.file = 0.0;
            totals.passages.clear();
            totals.passages.resize(passages.records.len(), (0.0, false));
            self.weigh_evidence(at, passages, &mut totals)?;
            self.weigh_file(&self.corpus.file(at), &mut totals.file);
            let Some(((_, is_in_path), in_text)) = totals.passages.split_first() else {
                continue;
            };
            let is_only_in_path = *is_in_path && in_text.iter().all(|(_, is_held)| !is_held);
            for ((passage, record), &(points, is_held)) in passages.in_text().zip(in_text) {
                if is_held || (is_only_in_path && passage == passages.first + 1) {
                    let mut score = totals.file + points;
                    self.weigh_shape(record, &mut score);
                    visit(at, passage, score);
                }
            }
        }
        Ok(())
    }
}

/// The signals of one passage and its file.
pub struct Explanation {
    passage: PassageId,
    points: Points,
    values: [[f32; 2]; COUNT],
}

impl Tally for Explanation {
    fn add(&mut self, weight: &Weight, signal: Signal, value: f32) {
        for (sum, share) in self.values[signal as usize].iter_mut().zip(weight.shares) {
            *sum += share * value;
        }
    }
}

impl Tallies for Explanation {
    fn file(&mut self, _: FileId) -> &mut impl Tally {
        self
    }

    fn passage(&mut self, _: FileId, passage: PassageId, _: bool) -> Option<&mut impl Tally> {
        (passage == self.passage).then_some(self)
    }
}

impl Explanation {
    pub(super) fn new(passage: PassageId, points: Points) -> Explanation {
        Explanation {
            passage,
            points,
            values: [[0.0; 2]; COUNT],
        }
    }

    pub fn signals(&self) -> Vec<hit::Signal> {
        let mut signals = Vec::new();
        let values = self
            .values
            .as_flattened()
            .iter()
            .zip(self.points.as_flattened());
        for (name, (value, points)) in NAMES.as_flattened().iter().zip(values) {
            Score::add(&mut signals, name, value * points);
        }
        signals
    }
}
