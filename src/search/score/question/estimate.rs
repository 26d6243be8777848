//! Estimates each file's best score in one pass over the postings. It takes every passage to be of
//! the usual length and shape, so that a posting's points are one lookup in a table.

use std::cell::Cell;

use fixedbitset::FixedBitSet;

use super::tally::{Tallies, Tally};
use super::{Frequency, Occurrence, QuestionScorer};
use crate::corpus::{FileRef, SegmentView};
use crate::index::{Corruption, FileId, PassageId, Stem, StemPosting};
use crate::search::plan::stem::PRESENT;

const USUAL_NAME_PARTS: u8 = 3;
const POSTINGS: usize = 1 << StemPosting::BITS;

thread_local! {
    /// Room for the points of a segment's passages. Fresh pages would cost more than most questions' postings.
    static ROOM: Cell<Vec<f32>> = const { Cell::new(Vec::new()) };
}

/// A term's stems in one segment, each with its strength, the strongest first.
pub type Forms<'a> = Vec<(Stem<'a>, f32)>;

pub struct Estimator<'a> {
    scorer: &'a QuestionScorer<'a>,
    /// For each term and posting.
    points: Vec<[f32; POSTINGS]>,
}

pub struct Estimates {
    /// The files that have some word of the question, without their priors.
    pub files: Vec<(f32, FileRef)>,
    /// For each term.
    pub frequencies: Vec<Frequency>,
}

/// One segment's sums.
struct Sums {
    by_passage: Vec<f32>,
    by_file: Vec<FileSums>,
    /// The files that have some word of the question.
    held: FixedBitSet,
    /// The passages that an identifier or a frame names.
    named: Vec<(FileId, PassageId)>,
    /// Where the current term has been seen.
    passages: FixedBitSet,
    files: FixedBitSet,
}

#[derive(Clone, Copy, Default)]
struct FileSums {
    /// Its own points, and those of its best passage so far.
    points: f32,
    best: f32,
    term: TermSums,
}

#[derive(Clone, Copy, Default)]
struct TermSums {
    count: f32,
    in_names: f32,
    /// How many passages have the word itself.
    passages: u32,
}

impl Tallies for Sums {
    fn file(&mut self, file: FileId) -> &mut impl Tally {
        &mut self.by_file[file].points
    }

    fn passage(&mut self, file: FileId, passage: PassageId, _: bool) -> Option<&mut impl Tally> {
        self.named.push((file, passage));
        self.by_passage.get_mut(passage as usize)
    }
}

impl Sums {
    fn new(view: &SegmentView) -> Sums {
        let count = view.segment.passage_count();
        let mut by_passage = ROOM.take();
        by_passage.clear();
        by_passage.resize(count, 0.0);
        Sums {
            by_passage,
            by_file: vec![FileSums::default(); view.files.len()],
            held: view.no_files(),
            named: Vec::new(),
            passages: FixedBitSet::with_capacity(count),
            files: view.no_files(),
        }
    }
}

impl<'a> Estimator<'a> {
    pub fn new(scorer: &'a QuestionScorer<'a>) -> Estimator<'a> {
        let of_term = |term| {
            std::array::from_fn(|posting| {
                let occurrence =
                    Occurrence::new(0, StemPosting(posting as u8), Occurrence::strength(1.0));
                let mut points = 0.0;
                scorer.weigh_in_passage(term, &occurrence, 1.0, USUAL_NAME_PARTS, 0.0, &mut points);
                points
            })
        };
        let points = (0..scorer.question.terms.len()).map(of_term).collect();
        Estimator { scorer, points }
    }

    /// `terms` has the forms of each.
    pub fn of_segment(
        &self,
        segment: usize,
        terms: &[&[(Stem, f32)]],
    ) -> Result<Estimates, Corruption> {
        let view = &self.scorer.corpus.segments[segment];
        let mut sums = Sums::new(view);
        (self.scorer).weigh_names_and_mentions(segment, 0..view.files.len(), &mut sums)?;
        for &(file, passage) in &sums.named {
            let points = sums.by_passage.get(passage as usize).copied();
            sums.by_file[file].best = sums.by_file[file].best.max(points.unwrap_or(0.0));
            sums.held.insert(file);
        }
        let mut frequencies = vec![Frequency::default(); terms.len()];
        for (term, forms) in terms
            .iter()
            .enumerate()
            .filter(|(_, forms)| !forms.is_empty())
        {
            for (stem, strength) in *forms {
                self.add_form(view, term, stem, *strength, &mut sums)?;
            }
            frequencies[term] = self.end_term(view, term, &mut sums);
        }
        ROOM.set(sums.by_passage);
        let mut files = Vec::with_capacity(sums.held.count_ones(..));
        for file in sums.held.ones() {
            // A file's first passage is only its path.
            if view.segment.passage_ids(file)?.len() > 1 {
                let FileSums { points, best, .. } = sums.by_file[file];
                files.push((points + best, FileRef::new(segment, file)));
            }
        }
        Ok(Estimates { files, frequencies })
    }

    /// Only the strongest form in a passage counts.
    fn add_form(
        &self,
        view: &SegmentView,
        term: usize,
        stem: &Stem,
        strength: f32,
        sums: &mut Sums,
    ) -> Result<(), Corruption> {
        let points = &self.points[term];
        let passage_files = view.segment.passage_files()?;
        let is_present = strength >= PRESENT;
        let mut paths = Vec::new();
        let add = |passage: PassageId, posting: StemPosting| {
            if sums.passages.put(passage as usize) {
                return;
            }
            let (file, is_path) = passage_files.file_of(passage);
            sums.files.insert(file);
            let own = &mut sums.by_file[file];
            own.term.passages += u32::from(is_present);
            if is_path {
                return paths.push((file, passage, posting));
            }
            own.term.count += strength * f32::from(posting.count());
            own.term.in_names += strength * f32::from(posting.is_in(StemPosting::NAME));
            let total = &mut sums.by_passage[passage as usize];
            *total += strength * points[usize::from(posting.0) % POSTINGS];
            own.best = own.best.max(*total);
        };
        stem.for_each(|_| true, add)?;
        for (file, passage, posting) in paths {
            // Most are in a folder's name, which spares reading their files' records.
            let name_parts = match posting.is_in(StemPosting::NAME) {
                true => view.segment.passages(file)?.record(passage).name_parts(),
                false => USUAL_NAME_PARTS,
            };
            let path = Occurrence::new(passage, posting, Occurrence::strength(strength));
            (self.scorer).weigh_in_path(term, &path, name_parts, &mut sums.by_file[file].points);
        }
        Ok(())
    }

    /// Adds the term's points for each file as a whole, and empties its sums.
    fn end_term(&self, view: &SegmentView, term: usize, sums: &mut Sums) -> Frequency {
        let mut frequency = Frequency::default();
        let records = view.segment.files();
        let per_word = self.scorer.corpus.usual_words().recip();
        for file in sums.files.intersection(&view.files) {
            let own = &mut sums.by_file[file];
            let TermSums {
                count,
                in_names,
                passages,
            } = std::mem::take(&mut own.term);
            if passages > 0 {
                sums.held.insert(file);
            }
            frequency += Frequency {
                files: usize::from(passages > 0),
                passages: passages as usize,
                is_known: true,
            };
            let length = records[file].words as f32 * per_word;
            self.scorer
                .weigh_in_file(term, count, in_names, length, &mut own.points);
        }
        sums.files.clear();
        sums.passages.clear();
        frequency
    }
}
