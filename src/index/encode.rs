//! Turns a builder into the bytes that [`super::format`] describes.

use std::hint::black_box;

use bytemuck::{Zeroable, cast_slice};

use super::Posting;
use super::format::{
    BLOCK_WORDS, BlockRecord, CHOICE_BITS, COMMON_POSTINGS, Header, MAGIC, Section, WordLengths,
    has_sketch, push_varint, version,
};
use super::interner::Words;
use super::pages::seal;
use super::segment_builder::{BufferedPosting, SegmentBuilder};
use super::trigrams::TrigramBuilder;
use crate::text::{Sketch, fold_into};

/// A file, and what it says of a word.
type FilePosting = (u16, Posting);

pub fn encode(mut builder: SegmentBuilder, id: u64) -> Vec<u8> {
    let words = builder.interner.into_words();
    let stems = builder.stems.encode();
    let order = Keys::of(&words).sorted(&words);
    let (postings, ends) = group_by_word(builder.postings, &order);

    let mut vocabulary = Vocabulary {
        common: commonest(&postings),
        ..Vocabulary::default()
    };
    let mut trigrams = TrigramBuilder::new(order.len().div_ceil(BLOCK_WORDS));
    let mut start = 0;
    for block in order.chunks(BLOCK_WORDS) {
        // The words lie all over memory. Gathering them first lets the waits overlap.
        let mut gathered = [(&[][..], &[][..]); BLOCK_WORDS];
        for (entry, &word) in gathered.iter_mut().zip(block) {
            let end = ends[word as usize] as usize;
            *entry = (words.get(word), &postings[start..end]);
            start = end;
        }
        vocabulary.push_block(&gathered[..block.len()], &mut trigrams);
    }
    vocabulary.start_block();
    vocabulary.sketches.extend([Sketch::zeroed(); BLOCK_WORDS]);
    drop((words, order, postings, ends));
    let trigrams = trigrams.encode();

    builder.imports.sort_unstable();
    builder.imports.dedup();
    let (import_keys, import_files): (Vec<_>, Vec<_>) = builder.imports.into_iter().unzip();
    let sections: [&[u8]; Section::COUNT] = [
        cast_slice(&builder.files),
        &builder.paths,
        cast_slice(&builder.stats),
        cast_slice(&vocabulary.blocks),
        &vocabulary.words,
        &vocabulary.postings,
        &vocabulary.common,
        cast_slice(&vocabulary.sketches),
        cast_slice(&trigrams.offsets),
        &trigrams.rows,
        cast_slice(&import_keys),
        cast_slice(&import_files),
        cast_slice(&builder.hashes),
        cast_slice(&builder.stems.first_passages),
        cast_slice(&builder.stems.passages),
        cast_slice(&stems.records),
        &stems.text,
        &stems.postings,
    ];
    seal(join(sections, id))
}

fn join(sections: [&[u8]; Section::COUNT], id: u64) -> Vec<u8> {
    let mut header = Header {
        magic: MAGIC,
        version: version(),
        id,
        ..Header::zeroed()
    };
    let length: usize = sections.iter().map(|section| section.len()).sum();
    // The slack is for the header, the padding and the checksums.
    let mut body = Vec::with_capacity(length + length / 512 + 1024);
    body.resize(size_of::<Header>(), 0);
    for (place, section) in header.sections.iter_mut().zip(sections) {
        body.resize(body.len().next_multiple_of(8), 0);
        *place = [body.len() as u64, section.len() as u64];
        body.extend_from_slice(section);
    }
    body[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
    body
}

/// The key of each word of a builder.
struct Keys {
    bytes: Vec<u8>,
    starts: Vec<u32>,
}

impl Keys {
    fn of(words: &Words) -> Keys {
        let mut keys = Keys {
            bytes: Vec::new(),
            starts: vec![0],
        };
        for word in 0..words.count() as u32 {
            fold_into(words.get(word), &mut keys.bytes);
            keys.starts.push(keys.bytes.len() as u32);
        }
        keys
    }

    fn get(&self, word: u32) -> &[u8] {
        &self.bytes[self.starts[word as usize] as usize..self.starts[word as usize + 1] as usize]
    }

    /// The words in order of key, then of spelling.
    fn sorted(&self, words: &Words) -> Vec<u32> {
        let mut order: Vec<(u64, u32)> = (0..words.count() as u32).map(|word| (0, word)).collect();
        self.sort_from(0, &mut order, words);
        order.into_iter().map(|(_, word)| word).collect()
    }

    /// Sorts eight bytes at a time, since comparing numbers in place is far cheaper than
    /// comparing strings scattered through memory.
    fn sort_from(&self, depth: usize, order: &mut [(u64, u32)], words: &Words) {
        for (digits, word) in order.iter_mut() {
            let rest = self.get(*word).get(depth..).unwrap_or_default();
            let mut bytes = [0; 8];
            let length = rest.len().min(bytes.len());
            bytes[..length].copy_from_slice(&rest[..length]);
            *digits = u64::from_be_bytes(bytes);
        }
        order.sort_unstable_by_key(|&(digits, _)| digits);
        for tied in order
            .chunk_by_mut(|a, b| a.0 == b.0)
            .filter(|tied| tied.len() > 1)
        {
            let keys_have_ended = tied[0].0 & 0xff == 0;
            if keys_have_ended {
                tied.sort_unstable_by_key(|&(_, word)| words.get(word));
            } else {
                self.sort_from(depth + 8, tied, words);
            }
        }
    }
}

/// A counting sort, which keeps each word's files in order. Also returns where each word's postings end.
fn group_by_word(postings: Vec<BufferedPosting>, order: &[u32]) -> (Vec<FilePosting>, Vec<u32>) {
    let mut next = vec![0u32; order.len()];
    for entry in &postings {
        next[entry.word as usize] += 1;
    }
    let mut start = 0;
    for &word in order {
        start += std::mem::replace(&mut next[word as usize], start);
    }
    let mut grouped = vec![FilePosting::default(); postings.len()];
    for entry in postings {
        let place = &mut next[entry.word as usize];
        grouped[*place as usize] = (entry.file, entry.posting.counted(entry.count));
        *place += 1;
    }
    (grouped, next)
}

fn commonest(postings: &[FilePosting]) -> [u8; COMMON_POSTINGS] {
    let mut counts = [0_usize; 256];
    for (_, posting) in postings {
        counts[usize::from(posting.0)] += 1;
    }
    [(); COMMON_POSTINGS].map(|()| {
        let best = (0..=u8::MAX)
            .max_by_key(|&posting| counts[usize::from(posting)])
            .unwrap_or(0);
        counts[usize::from(best)] = 0;
        best
    })
}

/// The sections that describe words, as they grow.
#[derive(Default)]
struct Vocabulary {
    blocks: Vec<BlockRecord>,
    words: Vec<u8>,
    postings: Vec<u8>,
    common: [u8; COMMON_POSTINGS],
    sketches: Vec<Sketch>,
    /// The keys of the current block, end to end.
    keys: Vec<u8>,
}

impl Vocabulary {
    fn start_block(&mut self) {
        self.blocks.push(BlockRecord {
            head: [0; _],
            words_start: self.words.len() as u32,
            postings_start: self.postings.len() as u32,
            sketches_start: self.sketches.len() as u32,
            sketched: 0,
        });
    }

    fn push_block(&mut self, entries: &[(&[u8], &[FilePosting])], trigrams: &mut TrigramBuilder) {
        let block = self.blocks.len();
        self.start_block();
        // Touches every word first, so that their cache misses overlap.
        let edges = entries
            .iter()
            .map(|(word, _)| word[0] ^ word[word.len() - 1]);
        black_box(edges.fold(0, |all, byte| all ^ byte));

        let mut previous_word = &[][..];
        let mut previous_key = 0..0;
        self.keys.clear();
        for (position, &(word, postings)) in entries.iter().enumerate() {
            let shared = shared_length(word, previous_word);
            let lengths = WordLengths {
                shared: shared as u8,
                own: (word.len() - shared) as u8,
                postings: self.push_postings(postings),
            };
            lengths.push(&mut self.words);
            self.words.extend_from_slice(&word[shared..]);

            fold_into(word, &mut self.keys);
            let key = &self.keys[previous_key.end..];
            if position == 0 {
                let head = self.blocks[block].head.iter_mut();
                head.zip(key).for_each(|(stored, &byte)| *stored = byte);
            }
            let sketch = Sketch::of(key);
            if has_sketch(key, sketch) {
                self.sketches.push(sketch);
                self.blocks[block].sketched |= 1 << position;
            }
            trigrams.add(key, shared_length(key, &self.keys[previous_key.clone()]));
            previous_word = word;
            previous_key = previous_key.end..self.keys.len();
        }
        trigrams.end_block();
    }

    /// Returns how many bytes they took.
    fn push_postings(&mut self, postings: &[FilePosting]) -> usize {
        let start = self.postings.len();
        let mut previous = 0;
        for &(file, posting) in postings {
            let choice = self.common.iter().position(|&common| common == posting.0);
            let step = usize::from(file - previous) << CHOICE_BITS;
            push_varint(&mut self.postings, step | choice.unwrap_or(COMMON_POSTINGS));
            if choice.is_none() {
                self.postings.push(posting.0);
            }
            previous = file;
        }
        self.postings.len() - start
    }
}

fn shared_length(a: &[u8], b: &[u8]) -> usize {
    let eights = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let whole = 8 * eights.take_while(|(a, b)| a == b).count();
    let rest = a[whole..].iter().zip(&b[whole..]);
    whole + rest.take_while(|(a, b)| a == b).count()
}
