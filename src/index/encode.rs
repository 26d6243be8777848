//! Turns a draft into the bytes that [`super::format`] describes.

use bytemuck::{Zeroable, cast_slice};

use super::draft::{Draft, DraftPosting, Words};
use super::format::{
    BLOCK_WORDS, BlockRecord, Header, MAGIC, SIGNATURE_ROWS, Section, push_varint, signature_rows,
    version,
};
use super::pages::seal;
use crate::text::{Sketch, fold_into};

pub fn encode(mut draft: Draft, id: u64) -> Vec<u8> {
    draft.close();
    let keys = Keys::of(&draft.words);
    let order = keys.sorted(&draft.words);
    let postings = group_by_word(std::mem::take(&mut draft.postings), &order);

    let mut vocabulary = Vocabulary::sized_for(order.len());
    for of_word in postings.chunk_by(|a, b| a.word == b.word) {
        let word = of_word[0].word;
        vocabulary.push(draft.words.get(word), keys.get(word), of_word);
    }
    vocabulary.start_block();
    drop((order, postings));

    let sections: [&[u8]; Section::COUNT] = [
        cast_slice(&draft.files),
        &draft.paths,
        cast_slice(&draft.stamps),
        cast_slice(&vocabulary.blocks),
        &vocabulary.words,
        &vocabulary.postings,
        cast_slice(&vocabulary.sketches),
        cast_slice(&vocabulary.signatures),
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

/// The key of each word of a draft.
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

/// A counting sort, which keeps each word's files in order.
fn group_by_word(postings: Vec<DraftPosting>, order: &[u32]) -> Vec<DraftPosting> {
    let mut next = vec![0u32; order.len()];
    for posting in &postings {
        next[posting.word as usize] += 1;
    }
    let mut start = 0;
    for &word in order {
        start += std::mem::replace(&mut next[word as usize], start);
    }
    let mut grouped = vec![DraftPosting::default(); postings.len()];
    for posting in postings {
        let place = &mut next[posting.word as usize];
        grouped[*place as usize] = posting;
        *place += 1;
    }
    grouped
}

/// The sections that describe words, as they grow.
#[derive(Default)]
struct Vocabulary<'a> {
    blocks: Vec<BlockRecord>,
    words: Vec<u8>,
    postings: Vec<u8>,
    sketches: Vec<Sketch>,
    signatures: Vec<u64>,
    previous_word: &'a [u8],
    previous_key: &'a [u8],
}

impl<'a> Vocabulary<'a> {
    fn sized_for(words: usize) -> Self {
        let row_length = words.div_ceil(BLOCK_WORDS).div_ceil(u64::BITS as usize);
        Vocabulary {
            signatures: vec![0; SIGNATURE_ROWS * row_length],
            ..Vocabulary::default()
        }
    }

    fn start_block(&mut self) {
        self.blocks.push(BlockRecord {
            words_start: self.words.len() as u32,
            postings_start: self.postings.len() as u32,
            lengths: 0,
        });
        (self.previous_word, self.previous_key) = (b"", b"");
    }

    fn push(&mut self, word: &'a [u8], key: &'a [u8], postings: &[DraftPosting]) {
        if self.sketches.len().is_multiple_of(BLOCK_WORDS) {
            self.start_block();
        }
        let postings_bytes = self.push_postings(postings);
        let shared = shared_length(word, self.previous_word);
        self.words
            .extend_from_slice(&[shared as u8, (word.len() - shared) as u8]);
        self.words.extend_from_slice(&word[shared..]);
        push_varint(&mut self.words, postings_bytes);

        let block = self.blocks.len() - 1;
        let sketch = Sketch::of(key);
        self.sketches.push(sketch);
        if !key.first().is_some_and(u8::is_ascii_digit) {
            self.blocks[block].lengths |= 1 << sketch.length();
        }
        let row_length = self.signatures.len() / SIGNATURE_ROWS;
        let unseen = &key[shared_length(key, self.previous_key).saturating_sub(2)..];
        for row in signature_rows(unseen) {
            self.signatures[row * row_length + block / 64] |= 1 << (block % 64);
        }
        (self.previous_word, self.previous_key) = (word, key);
    }

    /// Returns how many bytes they took.
    fn push_postings(&mut self, postings: &[DraftPosting]) -> usize {
        let start = self.postings.len();
        let mut previous = 0;
        for posting in postings {
            push_varint(&mut self.postings, usize::from(posting.file - previous));
            self.postings.push(posting.mention.counted(posting.count).0);
            previous = posting.file;
        }
        self.postings.len() - start
    }
}

fn shared_length(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
