//! A segment in the making: files are read into a table of words and a flat list of postings.

use std::hash::{BuildHasher, Hasher};
use std::io;

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::format::{Coverage, FileRecord, MAX_LOOKUP_BYTES, MAX_WORD_BYTES};
use super::{Mention, for_each_path_word};
use crate::syntax::{Context, Language, lex};
use crate::text::{WindowReader, for_each_word};
use crate::walk::{Entry, Moment, Stamp, Traits, Tree};

const HEAD_BYTES: usize = size_of::<u128>();

#[derive(Default)]
pub struct Draft {
    pub files: Vec<FileRecord>,
    pub paths: Vec<u8>,
    pub stamps: Vec<Stamp>,
    pub words: Words,
    pub postings: Vec<DraftPosting>,
    table: HashTable<Slot>,
    hasher: RandomState,
}

/// The distinct words, end to end, numbered in order of arrival.
#[derive(Default)]
pub struct Words {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct DraftPosting {
    pub word: u32,
    pub file: u16,
    pub mention: Mention,
    /// Zero for a word of the path.
    pub count: u8,
}

/// With the word's first bytes at hand, most lookups touch nothing but the slot.
struct Slot {
    head: u128,
    hash: u32,
    word: u32,
    length: u32,
    /// One past the word's latest posting for a text.
    posting_end: u32,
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

    /// Frees what only adding needs.
    pub fn close(&mut self) {
        self.table = HashTable::new();
    }

    /// The peak that adding and then encoding will reach, give or take.
    fn memory(&self) -> usize {
        const BYTES_PER_WORD: usize = 3 * size_of::<Slot>();
        const BYTES_PER_POSTING: usize = 2 * size_of::<DraftPosting>();
        self.words.count() * BYTES_PER_WORD
            + 2 * self.words.bytes.len()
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
        let mut words = 0;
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
            if word.len() <= MAX_WORD_BYTES {
                self.mention(&text[word.start..], word.len(), mention, first_posting);
            } else {
                self.mention_pieces(&text[word], mention, first_posting);
            }
        });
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
            self.mention(piece.as_bytes(), piece.len(), mention, first_posting);
        }
    }

    /// Notes the word made of the first `length` bytes of `rest`.
    #[inline]
    fn mention(&mut self, rest: &[u8], length: usize, mention: Mention, first_posting: usize) {
        let slot = find_or_add(&mut self.table, &mut self.words, &self.hasher, rest, length);
        if slot.posting_end as usize > first_posting {
            let posting = &mut self.postings[slot.posting_end as usize - 1];
            posting.mention = posting.mention.and(mention);
            posting.count = posting.count.saturating_add(1);
        } else {
            let file = self.files.len() as u16;
            self.postings.push(DraftPosting {
                word: slot.word,
                file,
                mention,
                count: 1,
            });
            slot.posting_end = self.postings.len() as u32;
        }
    }

    fn add_path(&mut self, path: &[u8]) {
        let file = self.files.len() as u16;
        for_each_path_word(path, |word, role| {
            let length = word.len().min(MAX_WORD_BYTES);
            let word =
                find_or_add(&mut self.table, &mut self.words, &self.hasher, word, length).word;
            self.postings.push(DraftPosting {
                word,
                file,
                mention: Mention::of_path(role),
                count: 0,
            });
        });
    }
}

impl Words {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, word: u32) -> &[u8] {
        let start = word
            .checked_sub(1)
            .map_or(0, |before| self.ends[before as usize]);
        &self.bytes[start as usize..self.ends[word as usize] as usize]
    }

    fn push(&mut self, word: &[u8]) -> u32 {
        self.bytes.extend_from_slice(word);
        self.ends.push(self.bytes.len() as u32);
        self.ends.len() as u32 - 1
    }
}

#[inline]
fn find_or_add<'a>(
    table: &'a mut HashTable<Slot>,
    words: &mut Words,
    hasher: &RandomState,
    rest: &[u8],
    length: usize,
) -> &'a mut Slot {
    let word = &rest[..length];
    let head = head_of(rest, length);
    let mut state = hasher.build_hasher();
    if length > HEAD_BYTES {
        state.write(word)
    } else {
        state.write_u128(head)
    }
    let hash = state.finish() as u32;
    // The table takes its buckets from the low bits and its tags from the high ones.
    let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
    let is_word = |slot: &Slot| {
        slot.head == head
            && slot.length as usize == length
            && (length <= HEAD_BYTES || words.get(slot.word) == word)
    };
    match table.find_entry(widen(hash), is_word) {
        Ok(found) => found.into_mut(),
        Err(absent) => {
            let slot = Slot {
                head,
                hash,
                word: words.push(word),
                length: length as u32,
                posting_end: 0,
            };
            absent
                .into_table()
                .insert_unique(widen(hash), slot, |slot| widen(slot.hash))
                .into_mut()
        }
    }
}

/// The first bytes of a word, padded with zeros. Reading past it and masking avoids a copy loop.
#[inline]
fn head_of(rest: &[u8], length: usize) -> u128 {
    let bytes = rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; HEAD_BYTES];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    });
    u128::from_le_bytes(bytes) & u128::MAX >> (8 * (HEAD_BYTES - length.clamp(1, HEAD_BYTES)))
}
