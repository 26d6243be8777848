//! Finds where pasted text came from. The index's rarest words choose a few files to read, so the
//! answer is the best places rather than all of them.

mod clues;
mod code;
mod frames;
mod message;
mod tokens;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use frames::AbsentFrame;
pub use message::Filling;

use super::corpus::{Corpus, FileRef};
use super::file::File;
use super::fold::{Fingerprint, Folds};
use super::passage::{Cutter, MAX_PASSAGE_LINES};
use super::rank::Tally;
use super::{Documents, Hit, Location, MatchKind, Place, Signal};
use crate::index::{Damage, Standing};
use crate::query::paste::{Paste, Reading};
use crate::query::{Expr, Filter};
use crate::syntax::Document;
use crate::text::{Cancel, Span};
use crate::walk::Traits;

/// Above any result of the query language, since those may follow.
const PASTED: f32 = 2000.0;

const MAX_LINE_BYTES: usize = 240;

/// What a file's kind takes off a match, as a share of it. A test often holds a whole message, values
/// and all, and must still lose to the format that printed it.
const TRAIT_SHARES: [(&str, Traits, f32); 3] = [
    ("test", Traits::TEST, -0.35),
    ("vendored", Traits::VENDORED, -0.03),
    ("generated", Traits::GENERATED, -0.05),
];
const PROSE_SHARE: f32 = -0.35;

/// Only settles ties.
const PER_FOLDER: f32 = -0.01;

#[derive(Default)]
pub struct Answer {
    pub hits: Vec<Hit>,
    pub absent: Vec<AbsentFrame>,
    /// How the text was understood, in a few words.
    pub reading: String,
    /// Whether the text is not also to be searched for as a query.
    pub is_final: bool,
    /// Those of the hits and their copies.
    pub(super) files: Vec<FileRef>,
}

/// What a reader of one file should see of a paste.
#[derive(Default)]
pub struct Marks {
    pub matches: Vec<Span>,
    pub fillings: Vec<Filling>,
}

pub struct Seeker<'a> {
    pub paste: &'a Paste,
    pub corpus: &'a Corpus,
    pub documents: &'a Documents,
    pub cancel: &'a Cancel,
}

/// A match that is yet to be made a hit.
struct Spot {
    file: FileRef,
    document: Arc<Document>,
    /// The first line is the best.
    lines: RangeInclusive<usize>,
    /// Where the match starts in the document.
    offset: usize,
    /// In order and apart.
    marks: Vec<Span>,
    kind: MatchKind,
    note: Option<String>,
    signals: Vec<Signal>,
}

impl Seeker<'_> {
    /// The answer to the first reading that has one. Meaningless once cancelled.
    pub fn answer(&self) -> Result<Answer, Damage> {
        let mut outside = Answer::default();
        for reading in &self.paste.readings {
            let answer = match reading {
                Reading::Frames(frames) => self.find_frames(frames)?,
                Reading::Code(pieces) => self.find_code(pieces)?,
                Reading::Messages(messages) => self.find_messages(messages)?,
            };
            if !answer.hits.is_empty() {
                let is_final = answer.is_final || self.paste.is_certain;
                return Ok(Answer { is_final, ..answer });
            }
            if outside.reading.is_empty() && self.paste.is_certain {
                outside = answer;
            }
        }
        outside.is_final = !outside.absent.is_empty();
        Ok(outside)
    }

    /// Whether a `file:` keeps nothing at all, which shows it to be part of the message.
    pub fn has_false_filter(&self) -> bool {
        self.paste.filters.iter().any(|filter| {
            matches!(filter, Expr::Filter(Filter::File(_)))
                && !self.files().any(|at| passes(&self.corpus.file(at), filter))
        })
    }

    fn files(&self) -> impl Iterator<Item = FileRef> {
        (0..).zip(&self.corpus.shelves).flat_map(|(shelf, own)| {
            let files = own.files.ones();
            files.map(move |file| FileRef {
                shelf,
                file: file as u32,
            })
        })
    }

    fn admits(&self, at: FileRef) -> bool {
        let mut filters = self.paste.filters.iter();
        filters.all(|filter| passes(&self.corpus.file(at), filter))
    }

    /// Nothing for a file that can't be read.
    fn open(&self, at: FileRef) -> impl Iterator<Item = Arc<Document>> {
        let file = self.corpus.file(at);
        let windows = (!self.cancel.is_cancelled())
            .then(|| self.documents.open(&file.absolute(), file.language).ok());
        let windows = windows.flatten().into_iter().flatten();
        windows.take_while(|_| !self.cancel.is_cancelled())
    }

    /// Adds the signals of the file as a whole to those of a match in it.
    fn weigh_file(&self, at: FileRef, signals: &mut Vec<Signal>) {
        let (file, points) = (self.corpus.file(at), total(signals));
        for (name, traits, share) in TRAIT_SHARES {
            if file.traits.has(traits) {
                signals.add(name, share * points);
            }
        }
        if file.language.is_prose_or_data() {
            signals.add("prose or data", PROSE_SHARE * points);
        }
        signals.add("depth", PER_FOLDER * f32::from(file.depth));
    }

    /// The better first, and ties by place.
    fn compare(&self, a: &Spot, b: &Spot) -> std::cmp::Ordering {
        let by_score = total(&b.signals).total_cmp(&total(&a.signals));
        let by_file = by_score.then_with(|| self.corpus.order(a.file, b.file));
        by_file.then(a.lines.start().cmp(b.lines.start()))
    }

    /// The spots become hits in this very order. Frames are never folded: each has its turn.
    fn answer_with(&self, spots: Vec<Spot>, reading: String) -> Answer {
        let (mut hits, mut folds) = (Vec::<Hit>::new(), Folds::default());
        let files = spots.iter().map(|spot| spot.file).collect();
        for spot in spots {
            let mut hit = self.hit(spot);
            if let Some(last) = hits.last().filter(|last| last.score < hit.score) {
                hit.signals
                    .add("order in the paste", last.score - hit.score);
                hit.score = last.score;
            }
            if hit.kind == MatchKind::Location {
                hits.push(hit);
            } else {
                let fingerprint = Fingerprint::of(&hit);
                folds.add(hit, fingerprint, &mut hits);
            }
        }
        Answer {
            hits,
            reading,
            files,
            ..Answer::default()
        }
    }

    fn hit(&self, mut spot: Spot) -> Hit {
        let (file, document) = (self.corpus.file(spot.file), &spot.document);
        let (line, last) = spot.lines.into_inner();
        let defines = document.markup().definition_at(spot.offset);
        let defines = defines.map(|found| found.kind);
        let lines = if last > line && spot.kind != MatchKind::Message {
            line..=last.min(line + MAX_PASSAGE_LINES - 1)
        } else {
            let standing = defines.map_or(Standing::Use, Standing::Defined);
            Cutter::new(document, file.path).around(line, standing, std::iter::once(last))
        };
        spot.signals.add("pasted", PASTED);
        let excerpt = |line| document.excerpt(line, &spot.marks, MAX_LINE_BYTES);
        Hit {
            location: Location {
                place: file.place(),
                line,
                offset: document.offset + spot.offset as u64,
                start_line: *lines.start(),
                end_line: *lines.end(),
            },
            language: document.language,
            lines: lines.map(excerpt).collect(),
            kind: spot.kind,
            defines,
            note: spot.note,
            score: total(&spot.signals),
            signals: spot.signals,
            copies: Vec::new(),
        }
    }
}

/// What there is of the paste at `offset`, where one of its hits lies.
pub fn marks(paste: &Paste, place: &Place, document: &Document, offset: usize) -> Option<Marks> {
    paste.readings.iter().find_map(|reading| match reading {
        Reading::Frames(frames) => frames::marks(frames, place, document, offset),
        Reading::Code(pieces) => code::marks(pieces, document, offset),
        Reading::Messages(messages) => message::marks(messages, document, offset),
    })
}

fn passes(file: &File, filter: &Expr) -> bool {
    match filter {
        Expr::Filter(filter) => file.passes(filter),
        Expr::Not(inner) => !passes(file, inner),
        Expr::Term(_) | Expr::And(_) | Expr::Or(_) => true,
    }
}

fn total(signals: &[Signal]) -> f32 {
    signals.iter().map(|signal| signal.points).sum()
}
