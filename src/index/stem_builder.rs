//! The passages and stems of a segment in the making.

use std::hint::black_box;
use std::ops::Range;

use bytemuck::Zeroable;
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::interner::Words;
use super::stems::{StemPosting, StemRecord, push_postings};
use super::{PassageId, PassageRecord};
use crate::syntax::{DefinitionKind, Document, Passage};
use crate::text::{Piece, Span, for_each_piece, for_each_word, stem_of};
use crate::walk::module_name;

/// A buffered posting is a stem, above the places of a [`StemPosting`], above a count.
const COUNT_BITS: u32 = 4;
const MAX_COUNT: u32 = (1 << COUNT_BITS) - 1;
const STEM_SHIFT: u32 = COUNT_BITS + StemPosting::BITS;
const MAX_STEMS: usize = 1 << (u32::BITS - STEM_SHIFT);

const COPIED_STEMS: usize = 8;

type StemId = u32;

#[derive(Default)]
pub struct StemBuilder {
    pub first_passages: Vec<PassageId>,
    pub passages: Vec<PassageRecord>,
    /// For each passage, where its postings start.
    posting_starts: Vec<u32>,
    postings: Vec<u32>,
    /// The words of the latest passage so far.
    words: u32,
    /// For each of the segment's words, where its stems end in `word_stems`.
    word_ends: Vec<u32>,
    word_stems: Vec<StemId>,
    stemmer: Stemmer,
    /// Room for the stems of some words, each with its places.
    batch: Vec<(StemId, u8)>,
    /// Room for the pieces of new words: each one's word, its hash and its place in the word.
    pieces: Vec<(u32, u64, Span)>,
}

/// Numbers the stems. Parts repeat far more than words do, so each is stemmed once.
#[derive(Default)]
struct Stemmer {
    /// By a hash of the piece, which at this length is as good as its text and far quicker to compare.
    by_piece: HashMap<u64, Option<StemId>>,
    by_text: HashMap<Box<str>, StemId>,
    /// For each stem, one past its latest posting.
    latest: Vec<u32>,
}

pub struct EncodedStems {
    pub records: Vec<StemRecord>,
    pub text: Vec<u8>,
    pub postings: Vec<u8>,
}

impl StemBuilder {
    pub fn memory(&self) -> usize {
        const BYTES_PER_PIECE: usize = 100;
        let numbers = self.postings.len() + self.word_ends.len() + self.word_stems.len();
        (numbers + 3 * self.passages.len()) * size_of::<u32>()
            + self.stemmer.by_piece.len() * BYTES_PER_PIECE
    }

    /// For a file that has no passages, not even one for its path.
    pub fn skip_file(&mut self) {
        self.first_passages.push(self.passages.len() as PassageId);
    }

    pub fn start_file(&mut self, path: &[u8]) {
        self.skip_file();
        let (name, folders) = module_name(path);
        self.start(0, name, None);
        self.add_text(name, StemPosting::NAME);
        self.add_text(folders, 0);
    }

    pub fn start_passage(&mut self, document: &Document, passage: &Passage) {
        let definition = passage.definition.as_ref();
        let name = definition.map_or(&[][..], |found| &document.text[found.name.clone()]);
        // Past 4 GiB the words join the last passage.
        if let Ok(start) = u32::try_from(document.offset + passage.span.start as u64) {
            self.start(start, name, definition.map(|found| found.kind));
        }
        if let Some(record) = self.passages.last_mut().filter(|_| passage.is_test) {
            record.mark_as_test();
        }
        if let Some(owner) = &passage.owner {
            self.add_text(&document.text[owner.clone()], StemPosting::OWNER);
        }
    }

    /// Adds some of the segment's words to the latest passage, each with its places.
    pub fn add_words(&mut self, words: &Words, batch: &[(u32, u8)]) {
        self.words += batch.len() as u32;
        if self.word_ends.len() < words.count() {
            self.learn(words);
        }
        let Some(&first_posting) = self.posting_starts.last() else {
            return;
        };
        let touched = batch
            .iter()
            .filter_map(|&(word, _)| self.word_stems.get(self.stems_of(word as usize).start));
        black_box(touched.fold(0, |all, stem| all ^ stem));
        // Most words have a few stems, in no order that a processor could foresee. So a fixed
        // number are copied, and the end moves by as many as there were.
        let mut end = 0;
        self.word_stems.extend([0; COPIED_STEMS]);
        for &(word, places) in batch {
            let stems = self.stems_of(word as usize);
            let copied = stems.len().max(COPIED_STEMS);
            if self.batch.len() < end + copied {
                self.batch.resize(end + copied, (0, 0));
            }
            let source = &self.word_stems[stems.start..];
            match source
                .first_chunk::<COPIED_STEMS>()
                .filter(|_| copied == COPIED_STEMS)
            {
                Some(few) => self.batch[end..end + COPIED_STEMS]
                    .copy_from_slice(&few.map(|stem| (stem, places))),
                None => (self.batch[end..].iter_mut().zip(&source[..copied]))
                    .for_each(|(slot, &stem)| *slot = (stem, places)),
            }
            end += stems.len();
        }
        self.word_stems
            .truncate(self.word_stems.len() - COPIED_STEMS);
        add_stems(
            &mut self.postings,
            first_posting,
            &mut self.stemmer.latest,
            &self.batch[..end],
            1,
        );
    }

    /// Leaves the passages, and frees the rest.
    pub fn encode(&mut self) -> EncodedStems {
        self.end_passage();
        self.skip_file();
        let stemmer = std::mem::take(&mut self.stemmer);
        (self.word_ends, self.word_stems) = Default::default();
        let mut order: Vec<_> = stemmer.by_text.into_iter().collect();
        order.sort_unstable();
        let (grouped, ends) = self.group_by_stem(&order);
        let mut encoded = EncodedStems {
            records: vec![StemRecord::zeroed()],
            text: Vec::new(),
            postings: Vec::new(),
        };
        let mut start = 0;
        for (text, stem) in order {
            let end = ends[stem as usize] as usize;
            if start < end {
                encoded.text.extend(text.as_bytes());
                push_postings(&mut encoded.postings, &grouped[start..end]);
                encoded.records.push(StemRecord {
                    text_end: encoded.text.len() as u32,
                    postings_end: encoded.postings.len() as u32,
                });
            }
            start = end;
        }
        encoded
    }

    /// A counting sort, which keeps each stem's passages in order. Also gives where each stem's end.
    fn group_by_stem(&mut self, order: &[(Box<str>, StemId)]) -> (Vec<u32>, Vec<u32>) {
        let postings = std::mem::take(&mut self.postings);
        let mut next = vec![0u32; order.len()];
        for posting in &postings {
            next[(posting >> STEM_SHIFT) as usize] += 1;
        }
        let mut start = 0;
        for (_, stem) in order {
            start += std::mem::replace(&mut next[*stem as usize], start);
        }
        let mut grouped = vec![0; postings.len()];
        self.posting_starts.push(postings.len() as u32);
        for (passage, [start, end]) in (0u32..).zip(self.posting_starts.array_windows()) {
            for posting in &postings[*start as usize..*end as usize] {
                let places = (posting >> COUNT_BITS) as u8 % (1 << StemPosting::BITS);
                let own = StemPosting::new(places, posting & MAX_COUNT);
                let place = &mut next[(posting >> STEM_SHIFT) as usize];
                grouped[*place as usize] = passage << StemPosting::BITS | u32::from(own.0);
                *place += 1;
            }
        }
        (grouped, next)
    }

    fn start(&mut self, offset: u32, name: &[u8], kind: Option<DefinitionKind>) {
        self.end_passage();
        let mut parts = 0;
        self.stemmer
            .for_each_stem(name, |_, piece| parts += usize::from(piece == Piece::Part));
        self.passages
            .push(PassageRecord::new(offset, name, parts, kind));
        self.posting_starts.push(self.postings.len() as u32);
    }

    fn end_passage(&mut self) {
        if let Some(last) = self.passages.last_mut() {
            last.set_words(std::mem::take(&mut self.words));
        }
    }

    /// For what is not the passage's own text, and so does not count as occurring in it.
    fn add_text(&mut self, text: &[u8], places: u8) {
        self.batch.clear();
        self.stemmer
            .for_each_stem(text, |stem, _| self.batch.push((stem, places)));
        let first_posting = self.posting_starts.last().copied().unwrap_or(0);
        add_stems(
            &mut self.postings,
            first_posting,
            &mut self.stemmer.latest,
            &self.batch,
            0,
        );
    }

    #[inline(always)]
    fn stems_of(&self, word: usize) -> Range<usize> {
        let start = word
            .checked_sub(1)
            .map_or(0, |before| self.word_ends[before]);
        start as usize..self.word_ends[word] as usize
    }

    /// Finds the stems of the words that are new.
    #[inline(never)]
    fn learn(&mut self, words: &Words) {
        let new = self.word_ends.len() as u32..words.count() as u32;
        self.pieces.clear();
        for word in new.clone() {
            let text = words.get(word);
            for_each_piece(text, |span, _| {
                self.pieces.push((word, xxh3_64(&text[span.clone()]), span))
            });
        }
        // Touches every piece's entry first, so that their cache misses overlap.
        let known = self
            .pieces
            .iter()
            .filter(|(_, hash, _)| self.stemmer.by_piece.contains_key(hash));
        black_box(known.count());
        let mut pieces = self.pieces.drain(..).peekable();
        for word in new {
            while let Some((_, hash, span)) = pieces.next_if(|(owner, ..)| *owner == word) {
                self.word_stems
                    .extend(self.stemmer.stem(&words.get(word)[span], hash));
            }
            self.word_ends.push(self.word_stems.len() as u32);
        }
    }
}

/// To the passage whose postings start at `first_posting`. `latest` is one past each stem's latest.
/// Whether a stem is new to the passage is a toss-up, so nothing branches on it.
#[inline(always)]
fn add_stems(
    postings: &mut Vec<u32>,
    first_posting: u32,
    latest: &mut [u32],
    stems: &[(StemId, u8)],
    count: u32,
) {
    let mut end = postings.len() as u32;
    postings.resize(postings.len() + stems.len(), 0);
    for &(stem, places) in stems {
        let latest = &mut latest[stem as usize];
        let is_new = *latest <= first_posting;
        end += u32::from(is_new);
        *latest = std::hint::select_unpredictable(is_new, end, *latest);
        let posting = &mut postings[*latest as usize - 1];
        let more = count * u32::from(*posting & MAX_COUNT < MAX_COUNT);
        *posting = (*posting | stem << STEM_SHIFT | u32::from(places) << COUNT_BITS) + more;
    }
    postings.truncate(end as usize);
}

impl Stemmer {
    fn for_each_stem(&mut self, text: &[u8], mut visit: impl FnMut(StemId, Piece)) {
        for_each_word(text, |word| {
            let word = &text[word];
            for_each_piece(word, |span, piece| {
                self.stem(&word[span.clone()], xxh3_64(&word[span]))
                    .into_iter()
                    .for_each(|stem| visit(stem, piece));
            });
        });
    }

    #[inline]
    fn stem(&mut self, piece: &[u8], hash: u64) -> Option<StemId> {
        match self.by_piece.get(&hash) {
            Some(known) => *known,
            None => self.add(piece, hash),
        }
    }

    #[cold]
    fn add(&mut self, piece: &[u8], hash: u64) -> Option<StemId> {
        let text = stem_of(piece).filter(|_| self.by_text.len() < MAX_STEMS);
        let next = self.by_text.len() as StemId;
        let stem = text.map(|text| *self.by_text.entry(text.into()).or_insert(next));
        self.latest.resize(self.by_text.len(), 0);
        self.by_piece.insert(hash, stem);
        stem
    }
}
