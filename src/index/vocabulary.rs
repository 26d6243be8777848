//! Finding words in a segment. Prefixes, substrings, rewordings and near spellings are all
//! resolved here, in a small fraction of the text.

use std::ops::Range;

use super::format::{
    BLOCK_WORDS, BlockRecord, CHOICE_BITS, MAX_WORD_BYTES, Section, WordLengths, signature_rows,
    take_varint,
};
use super::pages::partition_point;
use super::recent_scans::{KeyPattern, Sieve};
use super::{Corruption, FileId, Posting, Segment};
use crate::text::{Cancel, Pair, Sketch, fold_into};

/// A way to narrow the vocabulary by key. It may let other words through, but leaves none out.
#[derive(Clone, Copy, Debug)]
pub enum TermQuery<'a> {
    Key(&'a [u8]),
    Prefix(&'a [u8]),
    /// Keys that hold each of these pieces.
    Containing(&'a [Vec<u8>]),
    /// Keys made of just these pieces.
    MadeOf(&'a [Vec<u8>]),
    Near {
        key: &'a [u8],
        edits: u32,
    },
}

/// The files that hold one word.
pub struct Postings<'a> {
    segment: &'a Segment,
    range: Range<usize>,
}

impl Postings<'_> {
    /// About how many files there are, without reading them.
    pub fn approximate_len(&self) -> usize {
        self.range.len() * 2 / 3
    }

    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(FileId, Posting)) -> Result<(), Corruption> {
        let mut bytes: &[u8] = self.segment.items(Section::Postings, self.range)?;
        let mut file = 0;
        let files = self.segment.files().len();
        while !bytes.is_empty() {
            let step = take_varint(&mut bytes).ok_or_else(|| self.segment.damage())?;
            let common = self.segment.common_postings.get(step % (1 << CHOICE_BITS));
            let &posting = common
                .or_else(|| bytes.split_off_first())
                .ok_or_else(|| self.segment.damage())?;
            file += step >> CHOICE_BITS;
            if file >= files {
                return Err(self.segment.damage());
            }
            visit(file, Posting(posting));
        }
        Ok(())
    }
}

type Visit<'a> = dyn FnMut(&[u8], Postings) -> Result<(), Corruption> + 'a;

impl Segment {
    /// Calls `visit` with each word that passes the query. Stops early if cancelled.
    pub fn scan(
        &self,
        query: TermQuery,
        cancel: &Cancel,
        visit: &mut Visit,
    ) -> Result<(), Corruption> {
        let mut scan = Scan {
            segment: self,
            cancel,
            visit,
            pairs: Vec::new(),
            sieve: None,
            word: [0; 2 * MAX_WORD_BYTES + COPY_BYTES],
        };
        let pattern = match query {
            TermQuery::Containing([piece]) => KeyPattern::containing(piece),
            TermQuery::Near { key, edits } => KeyPattern::Near {
                key: key.into(),
                edits,
            },
            _ => return scan.run(query),
        };
        let earlier = self.recent_scans.covering(&pattern);
        scan.sieve = Some(Sieve::new(pattern));
        match earlier {
            Some(earlier) => {
                (earlier.blocks.iter()).try_for_each(|&(block, words)| scan.decode(block, words))?
            }
            None => scan.run(query)?,
        }
        if let Some(sieve) = scan.sieve.filter(|_| !cancel.is_cancelled()) {
            self.recent_scans.keep(sieve);
        }
        Ok(())
    }

    pub(super) fn block_count(&self) -> usize {
        self.count::<BlockRecord>(Section::Blocks).saturating_sub(1)
    }
}

/// Whether looking up each order of the pieces beats signatures, which need a few trigrams.
fn has_few_orders_and_trigrams(pieces: &[Vec<u8>]) -> bool {
    let trigrams = pieces.iter().flat_map(|piece| signature_rows(piece));
    pieces.len() <= 2 || (pieces.len() <= 4 && trigrams.count() <= 2)
}

/// Copying a fixed length needs no call, and covers nearly every word's own bytes.
const COPY_BYTES: usize = 32;

struct Scan<'a, 'v> {
    segment: &'a Segment,
    cancel: &'a Cancel,
    visit: &'a mut Visit<'v>,
    /// What a word must have as well. Long words have most letters, so their sketches all pass.
    pairs: Vec<Pair>,
    sieve: Option<Sieve>,
    word: [u8; 2 * MAX_WORD_BYTES + COPY_BYTES],
}

impl Scan<'_, '_> {
    fn run(&mut self, query: TermQuery) -> Result<(), Corruption> {
        let segment = self.segment;
        match query {
            TermQuery::Key(key) => self.sorted_range(key, |found| found == key),
            TermQuery::Prefix(prefix) => {
                self.sorted_range(prefix, |found| found.starts_with(prefix))
            }
            TermQuery::Containing(pieces) => {
                let pairs = pieces.iter().map(|piece| Pair::rarest([&piece[..]]));
                self.pairs = pairs.flatten().collect();
                // Pieces may overlap, so each is tested alone.
                let longest = pieces.iter().map(|piece| Sketch::of(piece).length()).max();
                let wanted = Sketch::of(&pieces.concat()).with_length(longest.unwrap_or(0));
                self.sketched(segment.blocks_with(pieces)?, |sketch| {
                    sketch.may_contain(wanted)
                })
            }
            TermQuery::MadeOf(pieces) if has_few_orders_and_trigrams(pieces) => {
                self.each_order(&[], &pieces.iter().map(Vec::as_slice).collect::<Vec<_>>())
            }
            TermQuery::MadeOf(pieces) => {
                let wanted = Sketch::of(&pieces.concat());
                self.sketched(segment.blocks_with(pieces)?, |sketch| sketch == wanted)
            }
            TermQuery::Near { key, edits } => self.near(key, edits),
        }
    }

    fn near(&mut self, key: &[u8], edits: u32) -> Result<(), Corruption> {
        let segment = self.segment;
        let wanted = Sketch::of(key);
        let longest = Sketch::MAX_LENGTH.min(wanted.length() + edits);
        let lengths = (wanted.length().saturating_sub(edits)..=longest)
            .fold(0, |all, length| all | 1 << length);
        let records: &[BlockRecord] = segment.whole(Section::Blocks)?;
        let initial = &key[..key.len().min(1)];
        let with_initial = self.blocks_from(initial, |found| found.starts_with(initial))?;
        let blocks = segment.blocks_near(key, edits, with_initial)?;
        let blocks = blocks.filter(|&block| records[block].lengths & lengths != 0);
        self.sketched(blocks, |sketch| sketch.may_be_near(wanted, edits))
    }

    /// Visits the run of keys from `start` on that `belongs` accepts.
    fn sorted_range(
        &mut self,
        start: &[u8],
        belongs: impl Fn(&[u8]) -> bool,
    ) -> Result<(), Corruption> {
        let cancel = self.cancel;
        for block in self
            .blocks_from(start, belongs)?
            .take_while(|_| !cancel.is_cancelled())
        {
            self.decode(block, u32::MAX)?;
        }
        Ok(())
    }

    /// The blocks that hold the run of keys from `start` on that `belongs` accepts.
    fn blocks_from(
        &self,
        start: &[u8],
        belongs: impl Fn(&[u8]) -> bool,
    ) -> Result<Range<usize>, Corruption> {
        let count = self.segment.block_count();
        let mut key = Vec::new();
        let mut first_key_is = |index, is_wanted: &dyn Fn(&[u8]) -> bool| {
            let (mut words, _) = block(self.segment, index)?;
            let encoded = take_word(&mut words).ok_or_else(|| self.segment.damage())?;
            key.clear();
            fold_into(&encoded.rest[..encoded.own_bytes], &mut key);
            Ok(is_wanted(&key))
        };
        let first = partition_point(0..count, |index| first_key_is(index, &|key| key < start))?;
        // Most runs end within the block in which they start.
        let end = match first < count && first_key_is(first, &belongs)? {
            true => partition_point(first..count, |index| first_key_is(index, &belongs))?,
            false => first,
        };
        Ok(first.saturating_sub(1)..end)
    }

    /// Visits the keys that are `start` and then the pieces, in any order.
    fn each_order(&mut self, start: &[u8], pieces: &[&[u8]]) -> Result<(), Corruption> {
        if pieces.is_empty() {
            return self.sorted_range(start, |found| found == start);
        }
        (0..pieces.len()).try_for_each(|next| {
            let mut others = pieces.to_vec();
            self.each_order(&[start, others.swap_remove(next)].concat(), &others)
        })
    }

    /// Visits the words of these blocks whose sketches pass.
    fn sketched(
        &mut self,
        blocks: impl Iterator<Item = usize>,
        passes: impl Fn(Sketch) -> bool,
    ) -> Result<(), Corruption> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: the processor has just said that it has AVX2.
            return unsafe {
                with_avx2(
                    #[inline(always)]
                    || self.sift(blocks, passes),
                )
            };
        }
        self.sift(blocks, passes)
    }

    /// Inlined, so that it is compiled for each caller's vector instructions.
    #[inline(always)]
    fn sift(
        &mut self,
        blocks: impl Iterator<Item = usize>,
        passes: impl Fn(Sketch) -> bool,
    ) -> Result<(), Corruption> {
        let words = self.segment.count::<Sketch>(Section::Sketches);
        for block in blocks.take_while(|_| !self.cancel.is_cancelled()) {
            let first = block * BLOCK_WORDS;
            let sketches: &[Sketch] = self
                .segment
                .items(Section::Sketches, first..words.min(first + BLOCK_WORDS))?;
            let wanted = passing(sketches, &passes);
            if wanted != 0 {
                self.decode(block, wanted)?;
            }
        }
        Ok(())
    }

    /// Visits the words of a block whose bits are set in `wanted`.
    fn decode(&mut self, index: usize, mut wanted: u32) -> Result<(), Corruption> {
        let segment = self.segment;
        let (mut words, mut postings_start) = block(segment, index)?;
        let mut position = 0;
        while wanted != 0 && !words.is_empty() {
            let encoded = take_word(&mut words).ok_or_else(|| segment.damage())?;
            let target = &mut self.word[encoded.shared_bytes..];
            match encoded.rest.first_chunk::<COPY_BYTES>() {
                Some(bytes) if encoded.own_bytes <= COPY_BYTES => {
                    target[..COPY_BYTES].copy_from_slice(bytes)
                }
                _ => {
                    target[..encoded.own_bytes].copy_from_slice(&encoded.rest[..encoded.own_bytes])
                }
            }
            let range = postings_start..postings_start + encoded.postings_bytes;
            postings_start = range.end;
            if wanted & 1 != 0 {
                let word = &self.word[..encoded.shared_bytes + encoded.own_bytes];
                if self.pairs.iter().all(|pair| pair.may_be_in(word))
                    && (self.sieve.as_mut()).is_none_or(|sieve| sieve.passes(word, index, position))
                {
                    (self.visit)(word, Postings { segment, range })?;
                }
            }
            wanted >>= 1;
            position += 1;
        }
        Ok(())
    }
}

/// One bit for each sketch of a block that passes.
#[inline(always)]
fn passing(sketches: &[Sketch], passes: &impl Fn(Sketch) -> bool) -> u32 {
    let mut bits = 0;
    let mut test = |index: usize, sketch: Sketch| bits |= u32::from(passes(sketch)) << index;
    match <&[Sketch; BLOCK_WORDS]>::try_from(sketches) {
        // A known length lets the compiler test several at once.
        Ok(full) => (0..BLOCK_WORDS).for_each(|index| test(index, full[index])),
        Err(_) => (0..sketches.len()).for_each(|index| test(index, sketches[index])),
    }
    bits
}

/// A block's encoded words, and where their postings start.
#[inline]
fn block(segment: &Segment, index: usize) -> Result<(&[u8], usize), Corruption> {
    let records: &[BlockRecord] = segment.items(Section::Blocks, index..index + 2)?;
    let words = records[0].words_start as usize..records[1].words_start as usize;
    Ok((
        segment.items(Section::Words, words)?,
        records[0].postings_start as usize,
    ))
}

struct EncodedWord<'a> {
    shared_bytes: usize,
    own_bytes: usize,
    /// The word's own bytes, and whatever follows them in the block.
    rest: &'a [u8],
    postings_bytes: usize,
}

#[inline]
fn take_word<'a>(words: &mut &'a [u8]) -> Option<EncodedWord<'a>> {
    let lengths = WordLengths::take(words)?;
    let rest = *words;
    *words = rest.get(usize::from(lengths.own)..)?;
    Some(EncodedWord {
        shared_bytes: lengths.shared.into(),
        own_bytes: lengths.own.into(),
        rest,
        postings_bytes: lengths.postings,
    })
}
