//! Where the signals of a question are added up: for all of a segment at once, or by name for one passage.

use fixedbitset::FixedBitSet;

use super::QuestionScorer;
use super::signals::{COUNT, NAMES, Points, Signal, Weight};
use crate::index::{Corruption, FileId, PassageId, Passages};
use crate::search::hit;
use crate::search::score::Score;

pub trait Tally {
    fn add(&mut self, weight: &Weight, signal: Signal, value: f32);
}

/// Has a tally for each file and passage of a segment. A file's counts for all its passages.
pub trait Tallies {
    fn file(&mut self, file: FileId) -> &mut impl Tally;

    /// `is_held` tells that the passage has some word of the question, and so is worth offering.
    fn passage(&mut self, passage: PassageId, is_held: bool) -> Option<&mut impl Tally>;
}

impl Tally for f32 {
    #[inline(always)]
    fn add(&mut self, weight: &Weight, signal: Signal, value: f32) {
        *self += weight.points[signal as usize] * value;
    }
}

/// The scores of one segment.
pub struct Totals<'a> {
    scorer: &'a QuestionScorer<'a>,
    segment: usize,
    pub(super) layout: Passages<'a>,
    pub(super) files: Vec<f32>,
    pub(super) passages: Vec<f32>,
    /// The passages that have some word of the question.
    pub(super) held: FixedBitSet,
}

impl Tallies for Totals<'_> {
    #[inline(always)]
    fn file(&mut self, file: FileId) -> &mut impl Tally {
        &mut self.files[file]
    }

    #[inline(always)]
    fn passage(&mut self, passage: PassageId, is_held: bool) -> Option<&mut impl Tally> {
        if is_held {
            self.held.insert(passage as usize);
        }
        Some(&mut self.passages[passage as usize])
    }
}

impl<'a> Totals<'a> {
    pub fn of(scorer: &'a QuestionScorer<'a>, segment: usize) -> Result<Totals<'a>, Corruption> {
        let view = &scorer.corpus.segments[segment];
        let layout = view.segment.passages()?;
        // Negative zeros are really written. A page that comes zeroed and is read first faults twice.
        let written = |count| vec![-0.0; count];
        let mut totals = Totals {
            files: written(view.files.len()),
            passages: written(layout.count()),
            held: FixedBitSet::with_capacity(layout.count()),
            scorer,
            segment,
            layout,
        };
        scorer.weigh_evidence(segment, layout, None, &mut totals);
        Ok(totals)
    }

    /// Visits those that have some word of the question, in order. A file that has one only in its
    /// path offers its first.
    pub fn for_each_passage(&self, mut visit: impl FnMut(FileId, PassageId, f32)) {
        let view = &self.scorer.corpus.segments[self.segment];
        let mut held = self
            .held
            .ones()
            .map(|passage| passage as PassageId)
            .peekable();
        for id in self.scorer.evidence[self.segment].files.ones() {
            let own = self.layout.of_file(id);
            while held.next_if(|&passage| passage < own.start).is_some() {}
            if held.peek().is_none_or(|&passage| passage >= own.end) {
                continue;
            }
            let file = view.file(id);
            let mut of_file = self.files[id];
            self.scorer.weigh_file(&file, &mut of_file);
            let mut offer = |passage: PassageId| {
                let mut score = of_file + self.passages[passage as usize];
                self.scorer
                    .weigh_shape(self.layout.record(passage), &mut score);
                visit(id, passage, score);
            };
            if held.next_if_eq(&own.start).is_some()
                && held.peek().is_none_or(|&next| next >= own.end)
            {
                offer(own.start + 1);
            }
            while let Some(passage) = held.next_if(|&passage| passage < own.end) {
                offer(passage);
            }
        }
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

    fn passage(&mut self, passage: PassageId, _: bool) -> Option<&mut impl Tally> {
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
