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
pub use tally::Explanation;
pub use wording::Wording;

use std::ops::Range;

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
        let passages = self.corpus.passages(at)?;
        let mut explanation = Explanation::new(passage, self.points);
        self.weigh_evidence(at, passages, &mut explanation)?;
        self.weigh_file(&self.corpus.file(at), &mut explanation);
        self.weigh_shape(passages.record(passage), &mut explanation);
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

    fn weigh_evidence(
        &self,
        at: FileRef,
        passages: Passages,
        tallies: &mut impl Tallies,
    ) -> Result<(), Corruption> {
        let (segment, file) = (at.segment as usize, at.file as usize);
        let view = &self.corpus.segments[segment];
        for (term, postings) in self.evidence[segment].terms.iter().enumerate() {
            self.weigh_term(term, view, passages, file, postings.in_file(file), tallies);
        }
        self.weigh_names_and_mentions(segment, file..file + 1, tallies)
    }

    fn weigh_names_and_mentions(
        &self,
        segment: usize,
        files: Range<FileId>,
        tallies: &mut impl Tallies,
    ) -> Result<(), Corruption> {
        let view = &self.corpus.segments[segment];
        let evidence = &self.evidence[segment];
        let names = self.question.names.iter().zip(&self.names);
        for ((name, weight), all) in names.zip(&evidence.names) {
            let later = all[all.partition_point(|found| found.file < files.start)..].iter();
            for found in later.take_while(|found| found.file < files.end) {
                self.weigh_name(name, weight, view, found, tallies)?;
            }
        }
        let mut traced = Vec::new();
        let is_wanted = |file: FileId| files.contains(&file) && evidence.files.contains(file);
        for &(file, mention) in evidence
            .mentions
            .iter()
            .filter(|(file, _)| is_wanted(*file))
        {
            let passages = view.segment.passages(file)?;
            self.weigh_mention(file, mention, passages, &mut traced, tallies);
        }
        Ok(())
    }

    /// `own` are the term's occurrences in the file.
    #[inline(always)]
    fn weigh_term(
        &self,
        term: usize,
        view: &SegmentView,
        passages: Passages,
        file: FileId,
        mut own: &[Occurrence],
        tallies: &mut impl Tallies,
    ) {
        let mut in_path = 0.0;
        if let [path, rest @ ..] = own
            && path.passage == passages.first
        {
            own = rest;
            in_path = path.anywhere.value();
            tallies.passage(file, path.passage, path.anywhere.is_present());
            let name_parts = passages.record(path.passage).name_parts();
            self.weigh_in_path(term, path, name_parts, tallies.file(file));
        }
        let mut count = 0.0;
        let mut in_names = 0.0;
        for occurrence in own {
            count += occurrence.count.value();
            in_names += occurrence.name.value();
            let is_held = occurrence.anywhere.is_present();
            if let Some(tally) = tallies.passage(file, occurrence.passage, is_held) {
                let record = passages.record(occurrence.passage);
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
        name_parts: u8,
        tally: &mut impl Tally,
    ) {
        let parts = f32::from(name_parts.max(1));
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
        found: &NameInFile,
        tallies: &mut impl Tallies,
    ) -> Result<(), Corruption> {
        let length = self.length_of(view, found.file);
        let tally = tallies.file(found.file);
        tally.add(
            weight,
            Signal::IdentifierInFile,
            BM25.of(f32::from(found.count), length),
        );
        if found.is_defined {
            tally.add(weight, Signal::IdentifierDefined, 1.0);
            for passage in named(view.segment.passages(found.file)?, NameHash::of(&name.key)) {
                if let Some(tally) = tallies.passage(found.file, passage, true) {
                    tally.add(weight, Signal::IdentifierIsName, 1.0);
                }
            }
        }
        Ok(())
    }

    /// `traced` are the files that earlier frames have counted for.
    fn weigh_mention(
        &self,
        file: FileId,
        mention: Mention,
        passages: Passages,
        traced: &mut Vec<FileId>,
        tallies: &mut impl Tallies,
    ) {
        tallies.passage(file, passages.first, true);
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
        for passage in function.into_iter().flat_map(|name| named(passages, name)) {
            if let Some(tally) = tallies.passage(file, passage, true) {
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

fn named(passages: Passages, name: NameHash) -> impl Iterator<Item = PassageId> {
    let all = passages.in_text();
    all.filter_map(move |(passage, record)| (record.name == name).then_some(passage))
}
