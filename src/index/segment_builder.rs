//! A segment in the making: files are read into a table of words and a flat list of postings.

use std::io;

use bstr::ByteSlice;
use bytemuck::Zeroable;
use foldhash::HashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::format::{Coverage, FileRecord, MAX_LOOKUP_BYTES, MAX_WORD_BYTES, TextHashes};
use super::interner::{HashedTerm, Slot, TermInterner};
use super::stem_builder::StemBuilder;
use super::{ImportKey, Posting, StemPosting, for_each_path_word};
use crate::syntax::imports::for_each_import;
use crate::syntax::{Context, Document, DocumentReader, Language, Passage, passages};
use crate::text::for_each_word;
use crate::walk::{Entry, FileFlags, FileStat, Timestamp, Tree, depth};

/// How many words are looked up together: enough to keep memory busy, and few enough for the cache.
const BATCH_WORDS: usize = 128;
/// Above the largest generated headers. A file with more is a log or a dump, and its identifiers
/// would cost more memory than a scan costs time.
const MAX_DISTINCT_WORDS: usize = 300_000;

#[derive(Default)]
pub struct SegmentBuilder {
    pub files: Vec<FileRecord>,
    pub paths: Vec<u8>,
    pub stats: Vec<FileStat>,
    pub interner: TermInterner,
    pub postings: Vec<BufferedPosting>,
    pub imports: Vec<(ImportKey, u16)>,
    pub hashes: Vec<TextHashes>,
    pub stems: StemBuilder,
}

/// A word of the text, with where it stands in its passage if it is in one.
type BatchedWord<'a> = (HashedTerm<'a>, Posting, Option<u8>);

pub struct BufferedPosting {
    pub word: u32,
    pub file: u16,
    pub posting: Posting,
    /// Zero for a word of the path.
    pub count: u8,
}

impl SegmentBuilder {
    /// Files must come in order of path. One that takes the builder past `memory_limit` is left
    /// to be scanned, and so is one that can't be read, whose error is returned.
    pub fn add(&mut self, tree: &Tree, entry: &Entry, memory_limit: usize) -> Option<io::Error> {
        let language = Language::of_path(&entry.path);
        let stat = entry.stat.as_of(Timestamp::now());
        self.paths.extend_from_slice(&entry.path);
        let mut record = FileRecord {
            path_end: self.paths.len() as u32,
            words: 0,
            language: language.id(),
            flags: FileFlags::of_path(&entry.path),
            coverage: 0,
            depth: depth(&entry.path),
        };
        self.hashes.push(TextHashes::default());
        self.stems.start_file(&entry.path);
        let read = DocumentReader::open(&tree.absolute(&entry.path))
            .and_then(|reader| self.add_text(reader, &mut record, memory_limit));
        let coverage = *read.as_ref().unwrap_or(&Coverage::Unreadable);
        if !coverage.is_binary() {
            self.add_path(&entry.path);
        }
        record.coverage = coverage as u8;
        self.files.push(record);
        self.stats.push(stat);
        read.err()
    }

    /// Adds the words of the changed lines, and none of the path. Paths may come in any order.
    pub fn add_hunks(&mut self, path: &[u8], document: &Document) {
        self.paths.extend_from_slice(path);
        let first_posting = self.postings.len();
        self.hashes.push(TextHashes::default());
        self.stems.skip_file();
        let words = self.add_window(document, 0, &[], first_posting);
        let coverage = match self.has_too_many_words(first_posting) {
            true => Coverage::TooManyWords,
            false => Coverage::Whole,
        };
        self.files.push(FileRecord {
            path_end: self.paths.len() as u32,
            words,
            language: document.language.id(),
            flags: FileFlags::of_path(path) | FileFlags::of_header(&document.text),
            coverage: coverage as u8,
            depth: depth(path),
        });
        self.stats.push(FileStat::zeroed());
    }

    pub fn is_full(&self, memory_budget: usize) -> bool {
        self.files.len() > usize::from(u16::MAX) || self.memory() > memory_budget
    }

    /// The peak that adding and then encoding will reach, give or take.
    fn memory(&self) -> usize {
        const BYTES_PER_WORD: usize = 3 * size_of::<Slot>();
        const BYTES_PER_POSTING: usize = 2 * size_of::<BufferedPosting>();
        let words = &self.interner.words;
        words.count() * BYTES_PER_WORD
            + 2 * words.total_bytes()
            + (self.postings.len() + self.imports.len()) * BYTES_PER_POSTING
            + self.stems.memory()
    }

    fn add_text(
        &mut self,
        mut reader: DocumentReader,
        record: &mut FileRecord,
        memory_limit: usize,
    ) -> io::Result<Coverage> {
        let first_posting = self.postings.len();
        for window in reader.by_ref() {
            let window = window?;
            if self.memory() > memory_limit {
                return Ok(Coverage::TooManyWords);
            }
            if window.offset == 0 {
                record.language = window.language.id();
                record.flags = record.flags | FileFlags::of_header(&window.text);
            }
            self.add_imports(&window);
            let passages = passages(&window);
            let licence = licence_before(&passages, &window);
            if let Some(hashes) = self.hashes.last_mut() {
                hashes.whole = xxh3_64_with_seed(&window.text, hashes.whole);
                if !licence.is_empty() {
                    hashes.licence = xxh3_64(licence);
                }
            }
            let words = self.add_window(&window, licence.len(), &passages, first_posting);
            record.words = record.words.saturating_add(words);
            if self.has_too_many_words(first_posting) {
                return Ok(Coverage::TooManyWords);
            }
        }
        Ok(
            match (reader.windows.is_binary(), reader.windows.met_nul()) {
                _ if reader.differs_from_raw() => Coverage::NotRaw,
                (true, _) if reader.windows.may_yield_early_lines() => Coverage::BinaryAfterLines,
                (true, _) => Coverage::Binary,
                (false, true) => Coverage::UpToNul,
                (false, false) => Coverage::Whole,
            },
        )
    }

    fn has_too_many_words(&self, first_posting: usize) -> bool {
        self.postings.len() - first_posting > MAX_DISTINCT_WORDS
    }

    fn add_imports(&mut self, document: &Document) {
        let mut all = HashSet::default();
        for_each_import(document, |module, name| {
            all.insert((module, name));
        });
        let file = self.files.len() as u16;
        self.imports.extend(
            all.into_iter()
                .map(|(module, name)| (ImportKey::of(module, name), file)),
        );
    }

    /// Returns how many words the text has.
    fn add_window(
        &mut self,
        window: &Document,
        licence_end: usize,
        passages: &[Passage],
        first_posting: usize,
    ) -> u32 {
        let text = &window.text[..];
        let markup = window.markup();
        let mut regions = markup.regions.as_slice();
        let mut definitions = markup.definitions.as_slice();
        let mut words = 0;
        let mut batch = Vec::with_capacity(BATCH_WORDS);
        let mut later = passages.iter().peekable();
        let mut passage = None;
        for_each_word(text, |word| {
            if word.end <= window.own.start
                || word.start >= window.own.end
                || window.is_context(word.start)
            {
                return;
            }
            while let Some(next) = later.next_if(|next| next.span.start <= word.start) {
                self.add_occurrences(&batch, first_posting);
                batch.clear();
                self.stems.start_passage(window, next);
                passage = Some(next);
            }
            while regions
                .first()
                .is_some_and(|region| region.span.end <= word.start)
            {
                regions = &regions[1..];
            }
            while definitions
                .first()
                .is_some_and(|found| found.name.end <= word.start)
            {
                definitions = &definitions[1..];
            }
            let region = regions
                .first()
                .filter(|region| region.span.start <= word.start);
            let definition = definitions
                .first()
                .filter(|found| found.name.start <= word.start);
            let posting = match word.start < licence_end {
                true => Posting::IN_LICENCE,
                false => Posting::of_text(
                    region.map_or(Context::Code, |region| region.context),
                    definition.map(|found| found.kind),
                ),
            };
            words += 1;
            if word.len() > MAX_WORD_BYTES {
                return self.add_long_word(&text[word], posting, first_posting);
            }
            let term = self.interner.prepare(&text[word.start..], word.len());
            let places = passage.map(|passage| places(passage, word.start, region.is_some()));
            batch.push((term, posting, places));
            if batch.len() == BATCH_WORDS {
                self.add_occurrences(&batch, first_posting);
                batch.clear();
            }
        });
        self.add_occurrences(&batch, first_posting);
        for (name, definition) in window.implied_names() {
            if window.is_context(definition.name.start) {
                continue;
            }
            let term = self
                .interner
                .prepare(name.as_bytes(), name.len().min(MAX_WORD_BYTES));
            let posting = Posting::of_text(Context::Code, Some(definition.kind));
            self.add_occurrences(&[(term, posting, None)], first_posting);
        }
        words
    }

    #[cold]
    fn add_long_word(&mut self, word: &[u8], posting: Posting, first_posting: usize) {
        // Both ends of a piece may give up three bytes to fall between characters.
        const STEP: usize = MAX_WORD_BYTES - MAX_LOOKUP_BYTES - 6;
        let word = word.to_str_lossy();
        let last = word.len() - MAX_WORD_BYTES;
        for start in (0..last).step_by(STEP).chain([last]) {
            let piece = &word
                [word.ceil_char_boundary(start)..word.floor_char_boundary(start + MAX_WORD_BYTES)];
            let term = self.interner.prepare(piece.as_bytes(), piece.len());
            self.add_occurrences(&[(term, posting, None)], first_posting);
        }
    }

    #[inline(never)]
    fn add_occurrences(&mut self, batch: &[BatchedWord], first_posting: usize) {
        if self.has_too_many_words(first_posting) {
            return;
        }
        let file = self.files.len() as u16;
        self.interner.fetch(batch.iter().map(|(term, ..)| *term));
        let mut in_passage = [(0, 0); BATCH_WORDS];
        let mut count = 0;
        for (term, posting, places) in batch {
            let slot = self.interner.find_or_add(term);
            if slot.posting_end as usize > first_posting {
                let entry = &mut self.postings[slot.posting_end as usize - 1];
                entry.posting = entry.posting.and(*posting);
                entry.count = entry.count.saturating_add(1);
            } else {
                self.postings.push(BufferedPosting {
                    word: slot.word,
                    file,
                    posting: *posting,
                    count: 1,
                });
                slot.posting_end = self.postings.len() as u32;
            }
            if let Some(places) = places {
                in_passage[count] = (slot.word, *places);
                count += 1;
            }
        }
        if count > 0 {
            self.stems
                .add_words(&self.interner.words, &in_passage[..count]);
        }
    }

    fn add_path(&mut self, path: &[u8]) {
        let file = self.files.len() as u16;
        for_each_path_word(path, |word, role| {
            let term = self.interner.prepare(word, word.len().min(MAX_WORD_BYTES));
            self.postings.push(BufferedPosting {
                word: self.interner.find_or_add(&term).word,
                file,
                posting: Posting::of_path(role),
                count: 0,
            });
        });
    }
}

/// Passages leave out nothing but the licence at a file's top.
fn licence_before<'a>(passages: &[Passage], window: &'a Document) -> &'a [u8] {
    let end = match passages.first() {
        _ if window.offset > 0 => 0,
        Some(first) => first.span.start,
        None => window.own.end,
    };
    window.text[..end].trim_ascii_end()
}

/// Where the word at this offset stands, as a [`StemPosting`] tells it.
#[inline(always)]
fn places(passage: &Passage, offset: usize, is_text: bool) -> u8 {
    if offset >= passage.heading_end {
        return StemPosting::TEXT * u8::from(is_text);
    }
    let is_name = (passage.definition.as_ref()).is_some_and(|found| found.name.contains(&offset));
    StemPosting::HEADING | (StemPosting::NAME * u8::from(is_name))
}
