//! The one linear score of a question or a report. A passage gets its own signals and its file's.
//! Most are a share of the question, times their points.

mod estimate;
mod evidence;
mod signals;
mod standing;
mod tally;
mod wording;

pub use estimate::{Estimator, Forms};
pub use evidence::{Evidence, Frequency, Mention, NameInFile, Occurrence, TermPostings};
pub use standing::Order;
pub use tally::{Explanation, Totals};
pub use wording::Wording;

use self::signals::{Points, Signal, Weight};
use self::tally::{Tallies, Tally};
use super::bm25::{Bm25, rarity};
use crate::corpus::{Corpus, FileRef, SegmentView};
use crate::index::{Corruption, FileId, NameHash, PassageId, PassageRecord, Passages};
use crate::query::{Mentions, Question, QuestionName};
use crate::walk::FileFlags;

const BM25: Bm25 = Bm25 {
    saturation: 1.3,
    length_share: 0.45,
};
const USUAL_PASSAGE_WORDS: f32 = 150.0;

/// About how many passages a file has.
const PASSAGES_A_FILE: usize = 16;

/// A word in a passage's heading counts as so many more occurrences.
const HEADING_COUNT: f32 = 1.5;

/// The work is done in long functions rather than in their wrappers, up to this length.
const MAX_CREDITED_WORDS: f32 = 1000.0;

/// How many mentions in a report's body give a word half of what any number would.
const HALF_EMPHASIS: f32 = 1.5;

/// Added to the total that shares are taken of, so that a body of two words, or one common
/// identifier, does not count for all that its part can.
const SLACK: f32 = 4.0;

/// So many frames are the end of a trace.
const LAST_FRAMES: usize = 2;

pub struct QuestionScorer<'a> {
    corpus: &'a Corpus,
    question: &'a Question,
    /// For each segment.
    evidence: &'a [Evidence],
    /// The kinds of file that it asks for, which lose nothing.
    requested: FileFlags,
    points: Points,
    whole: Weight,
    /// For each term, by how few files have it and by how few passages do.
    in_files: Vec<Weight>,
    in_passages: Vec<Weight>,
    /// For each term, not shared with the others: for how much of a name is asked for.
    evenly: Vec<Weight>,
    names: Vec<Weight>,
    /// For each stored length of a passage: BM25's part for it, and its logarithm.
    lengths: Vec<(f32, f32)>,
}

impl<'a> QuestionScorer<'a> {
    pub fn new(
        corpus: &'a Corpus,
        question: &'a Question,
        evidence: &'a [Evidence],
        frequencies: &[Frequency],
        requested: FileFlags,
    ) -> QuestionScorer<'a> {
        let points = &signals::points(question.is_report(), corpus.file_count);
        let by_term = |count: fn(&Frequency) -> usize, all: usize| {
            let rated = question
                .terms
                .iter()
                .zip(frequencies)
                .map(|(term, frequency)| {
                    let rarity = f32::from(frequency.is_known) * rarity(count(frequency), all);
                    (term.mentions, rarity)
                });
            weights(rated.collect(), 0.0, points)
        };
        let rated_names = question.names.iter().enumerate().map(|(name, asked)| {
            let files: usize = evidence
                .iter()
                .map(|segment| segment.names[name].len())
                .sum();
            (
                asked.mentions,
                f32::from(files > 0) * rarity(files, corpus.file_count),
            )
        });
        let lengths = (0..=u8::MAX).map(PassageRecord::words);
        QuestionScorer {
            whole: Weight::new([1.0, 0.0], points),
            in_files: by_term(|frequency| frequency.files, corpus.file_count),
            in_passages: by_term(
                |frequency| frequency.passages,
                PASSAGES_A_FILE * corpus.file_count,
            ),
            evenly: question
                .terms
                .iter()
                .map(|term| Weight::new(emphasis(term.mentions), points))
                .collect(),
            names: weights(rated_names.collect(), SLACK, points),
            lengths: lengths
                .map(|words| {
                    (
                        words / USUAL_PASSAGE_WORDS,
                        words.min(MAX_CREDITED_WORDS).ln(),
                    )
                })
                .collect(),
            corpus,
            question,
            evidence,
            requested,
            points: *points,
        }
    }

    /// All of a passage's signals but those of its wording.
    pub fn explain(
        &self,
        at: FileRef,
        passage: PassageId,
        importers: usize,
        order: Order,
    ) -> Result<Explanation, Corruption> {
        let layout = self.corpus.segments[at.segment as usize]
            .segment
            .passages()?;
        let mut explanation = Explanation::new(passage, self.points);
        self.weigh_evidence(
            at.segment as usize,
            layout,
            Some(at.file as usize),
            &mut explanation,
        );
        self.weigh_file(&self.corpus.file(at), &mut explanation);
        self.weigh_shape(layout.record(passage), &mut explanation);
        self.weigh_standing(at, importers, &mut explanation);
        self.weigh_order(order, &mut explanation);
        Ok(explanation)
    }

    pub fn has_files_in(&self, segment: usize) -> bool {
        !self.evidence[segment].files.is_clear()
    }

    /// Whether a file or its path has a term.
    pub fn holds(&self, at: FileRef, term: usize) -> bool {
        let own = self.evidence[at.segment as usize].terms[term].in_file(at.file as usize);
        own.iter()
            .any(|occurrence| occurrence.anywhere.is_present())
    }

    /// A term's share of the question, from 0 to 1.
    pub fn share(&self, term: usize) -> f32 {
        let [title, body] = self.in_passages[term].shares;
        if self.question.is_report() {
            (title + body) / 2.0
        } else {
            title
        }
    }

    /// For `only` one file, or for all of a segment.
    fn weigh_evidence(
        &self,
        segment: usize,
        layout: Passages,
        only: Option<FileId>,
        tallies: &mut impl Tallies,
    ) {
        let view = &self.corpus.segments[segment];
        let evidence = &self.evidence[segment];
        let is_wanted =
            |file: FileId| only.map_or(evidence.files.contains(file), |only| only == file);
        for (term, postings) in evidence.terms.iter().enumerate() {
            match only {
                Some(file) => {
                    self.weigh_term(term, view, layout, file, postings.in_file(file), tallies)
                }
                None => postings.by_file().for_each(|(file, own)| {
                    self.weigh_term(term, view, layout, file, own, tallies)
                }),
            }
        }
        for ((name, weight), files) in self
            .question
            .names
            .iter()
            .zip(&self.names)
            .zip(&evidence.names)
        {
            for found in files.iter().filter(|found| is_wanted(found.file)) {
                self.weigh_name(name, weight, view, layout, found, tallies);
            }
        }
        let mut traced = Vec::new();
        for &(file, mention) in evidence
            .mentions
            .iter()
            .filter(|(file, _)| is_wanted(*file))
        {
            self.weigh_mention(file, mention, layout, &mut traced, tallies);
        }
    }

    /// `own` are the term's occurrences in the file.
    #[inline(always)]
    fn weigh_term(
        &self,
        term: usize,
        view: &SegmentView,
        layout: Passages,
        file: FileId,
        mut own: &[Occurrence],
        tallies: &mut impl Tallies,
    ) {
        let mut in_path = 0.0;
        if let [path, rest @ ..] = own
            && path.passage == layout.of_file(file).start
        {
            own = rest;
            in_path = path.anywhere.value();
            tallies.passage(path.passage, path.anywhere.is_present());
            self.weigh_in_path(term, path, layout, tallies.file(file));
        }
        let mut count = 0.0;
        let mut in_names = 0.0;
        for occurrence in own {
            count += occurrence.count.value();
            in_names += occurrence.name.value();
            let is_held = occurrence.anywhere.is_present();
            if let Some(tally) = tallies.passage(occurrence.passage, is_held) {
                let record = layout.record(occurrence.passage);
                let length = self.lengths[usize::from(record.length)].0;
                self.weigh_in_passage(
                    term,
                    occurrence,
                    length,
                    record.name_parts(),
                    in_path,
                    tally,
                );
            }
        }
        self.weigh_in_file(
            term,
            count,
            in_names,
            self.length_of(view, file),
            tallies.file(file),
        );
    }

    fn weigh_in_path(
        &self,
        term: usize,
        path: &Occurrence,
        layout: Passages,
        tally: &mut impl Tally,
    ) {
        let parts = f32::from(layout.record(path.passage).name_parts().max(1));
        tally.add(
            &self.evenly[term],
            Signal::FileNameShare,
            path.name.value() / parts,
        );
        tally.add(&self.in_passages[term], Signal::Path, path.anywhere.value());
    }

    /// `length` is the passage's, as a share of the usual.
    #[inline(always)]
    fn weigh_in_passage(
        &self,
        term: usize,
        occurrence: &Occurrence,
        length: f32,
        name_parts: u8,
        in_path: f32,
        tally: &mut impl Tally,
    ) {
        let weight = &self.in_passages[term];
        let name = occurrence.name.value();
        let heading = occurrence.heading.value();
        let times = occurrence.count.value() + HEADING_COUNT * heading;
        let beyond_path = 1.0 - in_path;
        tally.add(weight, Signal::Words, BM25.of(times, length));
        tally.add(
            weight,
            Signal::Anywhere,
            occurrence.anywhere.value() * beyond_path,
        );
        tally.add(weight, Signal::Heading, heading * beyond_path);
        tally.add(weight, Signal::Text, occurrence.text.value());
        tally.add(weight, Signal::Owner, occurrence.owner.value());
        if name > 0.0 {
            tally.add(weight, Signal::Name, name);
            tally.add(weight, Signal::NewInName, name * beyond_path);
            tally.add(
                &self.evenly[term],
                Signal::NameShare,
                name / f32::from(name_parts.max(1)),
            );
        }
    }

    #[inline(always)]
    fn weigh_in_file(
        &self,
        term: usize,
        count: f32,
        in_names: f32,
        length: f32,
        tally: &mut impl Tally,
    ) {
        let weight = &self.in_files[term];
        tally.add(weight, Signal::FileWords, BM25.of(count, length));
        tally.add(weight, Signal::InNames, in_names / (in_names + 1.0));
    }

    /// As a share of the usual.
    fn length_of(&self, view: &SegmentView, file: FileId) -> f32 {
        view.segment.files()[file].words as f32 / self.corpus.usual_words()
    }

    fn weigh_name(
        &self,
        name: &QuestionName,
        weight: &Weight,
        view: &SegmentView,
        layout: Passages,
        found: &NameInFile,
        tallies: &mut impl Tallies,
    ) {
        let length = self.length_of(view, found.file);
        let tally = tallies.file(found.file);
        tally.add(
            weight,
            Signal::IdentifierInFile,
            BM25.of(f32::from(found.count), length),
        );
        if found.is_defined {
            tally.add(weight, Signal::IdentifierDefined, 1.0);
            for passage in named(layout, found.file, NameHash::of(&name.key)) {
                if let Some(tally) = tallies.passage(passage, true) {
                    tally.add(weight, Signal::IdentifierIsName, 1.0);
                }
            }
        }
    }

    /// `traced` are the files that earlier frames have counted for.
    fn weigh_mention(
        &self,
        file: FileId,
        mention: Mention,
        layout: Passages,
        traced: &mut Vec<FileId>,
        tallies: &mut impl Tallies,
    ) {
        tallies.passage(layout.of_file(file).start, true);
        let (strength, depth, function) = match mention {
            Mention::Path { strength } => {
                return tallies
                    .file(file)
                    .add(&self.whole, Signal::PathNamed, strength);
            }
            Mention::Frame {
                strength,
                depth,
                function,
            } => (strength, depth, function),
        };
        let at_end = strength * f32::from(depth < LAST_FRAMES);
        if !traced.contains(&file) {
            traced.push(file);

            tallies
                .file(file)
                .add(&self.whole, Signal::LastFrameFile, at_end);
        }
        for passage in function
            .into_iter()
            .flat_map(|name| named(layout, file, name))
        {
            if let Some(tally) = tallies.passage(passage, true) {
                tally.add(&self.whole, Signal::FrameFunction, strength);
            }
        }
    }
}

/// Shares the title and the body among their words. Each word comes with its rarity.
fn weights(rated: Vec<(Mentions, f32)>, slack: f32, points: &Points) -> Vec<Weight> {
    let worth =
        |(mentions, rarity): &(Mentions, f32)| emphasis(*mentions).map(|part| rarity * part);
    let total = |part: usize| rated.iter().map(|word| worth(word)[part]).sum::<f32>();
    let totals = [(total(0) + slack).max(f32::MIN_POSITIVE), total(1) + SLACK];
    let weight = |word| Weight::new([0, 1].map(|part| worth(word)[part] / totals[part]), points);
    rated.iter().map(weight).collect()
}

/// From 0 to 1, in the title and in the body. Repeats saturate.
fn emphasis(mentions: Mentions) -> [f32; 2] {
    [
        mentions.title.min(1.0),
        mentions.body / (mentions.body + HALF_EMPHASIS),
    ]
}

fn named(layout: Passages, file: FileId, name: NameHash) -> impl Iterator<Item = PassageId> {
    layout
        .of_file(file)
        .skip(1)
        .filter(move |&passage| layout.record(passage).name == name)
}
