//! Estimates each file's best score in one pass over the postings. It takes every passage to be of
//! the usual length and shape, so that a posting's points are one lookup in a table.

use fixedbitset::FixedBitSet;

use super::{Frequency, Occurrence, QuestionScorer, Totals};
use crate::corpus::{FileRef, SegmentView};
use crate::index::{Corruption, PassageId, Stem, StemPosting};
use crate::search::plan::stem::PRESENT;

const USUAL_NAME_PARTS: u8 = 3;
const POSTINGS: usize = 1 << StemPosting::BITS;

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
struct Sums<'a> {
    totals: Totals<'a>,
    /// Where the current term has been seen.
    passages: FixedBitSet,
    files: FixedBitSet,
    by_file: Vec<FileSums>,
}

#[derive(Clone, Copy, Default)]
struct FileSums {
    /// The points of its best passage so far.
    best: f32,
    is_held: bool,
    term: TermSums,
}

#[derive(Clone, Copy, Default)]
struct TermSums {
    count: f32,
    in_names: f32,
    /// How many passages have the word itself.
    passages: u32,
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
        let files_by_passage = view.segment.files_by_passage()?;
        let totals = Totals::of(self.scorer, segment)?;
        let mut sums = Sums {
            passages: FixedBitSet::with_capacity(totals.layout.count()),
            files: view.no_files(),
            by_file: vec![FileSums::default(); view.files.len()],
            totals,
        };
        for passage in sums.totals.held.ones() {
            let own = &mut sums.by_file[usize::from(files_by_passage[passage])];
            own.best = own.best.max(sums.totals.passages[passage]);
            own.is_held = true;
        }
        let mut frequencies = vec![Frequency::default(); terms.len()];
        for (term, forms) in terms
            .iter()
            .enumerate()
            .filter(|(_, forms)| !forms.is_empty())
        {
            for (stem, strength) in *forms {
                self.add_form(term, stem, *strength, files_by_passage, &mut sums)?;
            }
            frequencies[term] = self.end_term(view, term, &mut sums);
        }
        // A file's first passage is only its path.
        let is_offered = |&file: &usize| {
            sums.by_file[file].is_held && sums.totals.layout.of_file(file).len() > 1
        };
        let estimate = |file: usize| {
            (
                sums.totals.files[file] + sums.by_file[file].best,
                FileRef::new(segment, file),
            )
        };
        let files = view.files.ones().filter(is_offered).map(estimate).collect();
        Ok(Estimates { files, frequencies })
    }

    /// Only the strongest form in a passage counts.
    fn add_form(
        &self,
        term: usize,
        stem: &Stem,
        strength: f32,
        files_by_passage: &[u16],
        sums: &mut Sums,
    ) -> Result<(), Corruption> {
        let points = &self.points[term];
        let layout = sums.totals.layout;
        let is_present = strength >= PRESENT;
        let add = |passage: PassageId, posting: StemPosting| {
            if sums.passages.put(passage as usize) {
                return;
            }
            let file = usize::from(files_by_passage[passage as usize]);
            sums.files.insert(file);
            let own = &mut sums.by_file[file];
            own.term.passages += u32::from(is_present);
            if passage == layout.of_file(file).start {
                let path = Occurrence::new(passage, posting, Occurrence::strength(strength));
                return self.scorer.weigh_in_path(
                    term,
                    &path,
                    layout,
                    &mut sums.totals.files[file],
                );
            }
            own.term.count += strength * f32::from(posting.count());
            own.term.in_names += strength * f32::from(posting.is_in(StemPosting::NAME));
            let total = &mut sums.totals.passages[passage as usize];
            *total += strength * points[usize::from(posting.0) % POSTINGS];
            own.best = own.best.max(*total);
        };
        stem.for_each(|_| true, add)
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
            own.is_held |= passages > 0;
            frequency += Frequency {
                files: usize::from(passages > 0),
                passages: passages as usize,
                is_known: true,
            };
            let length = records[file].words as f32 * per_word;
            self.scorer
                .weigh_in_file(term, count, in_names, length, &mut sums.totals.files[file]);
        }
        sums.files.clear();
        sums.passages.clear();
        frequency
    }
}
