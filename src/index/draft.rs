//! A segment in the making: files are read into a table of words and a flat list of postings.

use std::io;

use bstr::ByteSlice;

use super::format::{Coverage, FileRecord, MAX_LOOKUP_BYTES, MAX_WORD_BYTES};
use super::lexicon::{Lexicon, Slot, Sought};
use super::{Mention, for_each_path_word};
use crate::syntax::{Context, Language, lex};
use crate::text::{WindowReader, for_each_word};
use crate::walk::{Entry, Moment, Stamp, Traits, Tree};

/// How many words are looked up together: enough to keep memory busy, and few enough for the cache.
const BATCH_WORDS: usize = 128;

#[derive(Default)]
pub struct Draft {
    pub files: Vec<FileRecord>,
    pub paths: Vec<u8>,
    pub stamps: Vec<Stamp>,
    pub lexicon: Lexicon,
    pub postings: Vec<DraftPosting>,
}

pub struct DraftPosting {
    pub word: u32,
    pub file: u16,
    pub mention: Mention,
    /// Zero for a word of the path.
    pub count: u8,
}

impl Draft {
    /// Files must come in order of path. One that takes the draft past `memory_limit` is left
    /// to be scanned.
    pub fn add(&mut self, tree: &Tree, entry: &Entry, memory_limit: usize) {
        let language = Language::of_path(&entry.path);
        let stamp = entry.stamp.as_of(Moment::now());
        self.paths.extend_from_slice(&entry.path);
        let mut record = FileRecord {
            path_end: self.paths.len() as u32,
            words: 0,
            language: language.id(),
            traits: Traits::of_path(&entry.path),
            coverage: 0,
            depth: entry.path.find_iter("/").count().min(u8::MAX.into()) as u8,
        };
        let coverage = WindowReader::open(&tree.absolute(&entry.path))
            .and_then(|reader| self.add_text(reader, language, &mut record, memory_limit))
            .unwrap_or(Coverage::Unreadable);
        if coverage != Coverage::Binary {
            self.add_path(&entry.path);
        }
        record.coverage = coverage as u8;
        self.files.push(record);
        self.stamps.push(stamp);
    }

    pub fn is_full(&self, memory_budget: usize) -> bool {
        self.files.len() > usize::from(u16::MAX) || self.memory() > memory_budget
    }

    /// The peak that adding and then encoding will reach, give or take.
    fn memory(&self) -> usize {
        const BYTES_PER_WORD: usize = 3 * size_of::<Slot>();
        const BYTES_PER_POSTING: usize = 2 * size_of::<DraftPosting>();
        let words = &self.lexicon.words;
        words.count() * BYTES_PER_WORD
            + 2 * words.total_bytes()
            + self.postings.len() * BYTES_PER_POSTING
    }

    fn add_text(
        &mut self,
        mut reader: WindowReader,
        language: Language,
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
                record.traits = record.traits | Traits::of_header(&window.text);
            }
            let words = self.add_window(&window.text, language, first_posting);
            record.words = record.words.saturating_add(words);
        }
        Ok(match (reader.is_binary(), reader.met_nul()) {
            (true, _) => Coverage::Binary,
            (false, true) => Coverage::UpToNul,
            (false, false) => Coverage::Whole,
        })
    }

    /// Returns how many words the text has.
    fn add_window(&mut self, text: &[u8], language: Language, first_posting: usize) -> u32 {
        let markup = lex(language, text);
        let (mut regions, mut definitions) =
            (markup.regions.as_slice(), markup.definitions.as_slice());
        let (mut words, mut batch) = (0, Vec::with_capacity(BATCH_WORDS));
        for_each_word(text, |word| {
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
            let mention = Mention::of_text(
                region.map_or(Context::Code, |region| region.context),
                definition.map(|found| found.kind),
            );
            words += 1;
            if word.len() > MAX_WORD_BYTES {
                return self.mention_pieces(&text[word], mention, first_posting);
            }
            let sought = self.lexicon.prepare(&text[word.start..], word.len());
            batch.push((sought, mention));
            if batch.len() == BATCH_WORDS {
                self.mention_all(&batch, first_posting);
                batch.clear();
            }
        });
        self.mention_all(&batch, first_posting);
        words
    }

    #[cold]
    fn mention_pieces(&mut self, word: &[u8], mention: Mention, first_posting: usize) {
        // Both ends of a piece may give up three bytes to fall between characters.
        const STEP: usize = MAX_WORD_BYTES - MAX_LOOKUP_BYTES - 6;
        let word = word.to_str_lossy();
        let last = word.len() - MAX_WORD_BYTES;
        for start in (0..last).step_by(STEP).chain([last]) {
            let piece = &word
                [word.ceil_char_boundary(start)..word.floor_char_boundary(start + MAX_WORD_BYTES)];
            let sought = self.lexicon.prepare(piece.as_bytes(), piece.len());
            self.mention_all(&[(sought, mention)], first_posting);
        }
    }

    #[inline(never)]
    fn mention_all(&mut self, batch: &[(Sought, Mention)], first_posting: usize) {
        let file = self.files.len() as u16;
        self.lexicon.fetch(batch.iter().map(|(sought, _)| *sought));
        for (sought, mention) in batch {
            let slot = self.lexicon.find_or_add(sought);
            if slot.posting_end as usize > first_posting {
                let posting = &mut self.postings[slot.posting_end as usize - 1];
                posting.mention = posting.mention.and(*mention);
                posting.count = posting.count.saturating_add(1);
            } else {
                self.postings.push(DraftPosting {
                    word: slot.word,
                    file,
                    mention: *mention,
                    count: 1,
                });
                slot.posting_end = self.postings.len() as u32;
            }
        }
    }

    fn add_path(&mut self, path: &[u8]) {
        let file = self.files.len() as u16;
        for_each_path_word(path, |word, role| {
            let sought = self.lexicon.prepare(word, word.len().min(MAX_WORD_BYTES));
            self.postings.push(DraftPosting {
                word: self.lexicon.find_or_add(&sought).word,
                file,
                mention: Mention::of_path(role),
                count: 0,
            });
        });
    }
}
