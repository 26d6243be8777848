//! Finding words in a segment. Prefixes, substrings, rewordings and near spellings are all
//! resolved here, in a small fraction of the text.

use std::ops::Range;

use bstr::ByteSlice;
use fixedbitset::FixedBitSet;

use super::format::{
    BLOCK_WORDS, BlockRecord, CHOICE_BITS, MAX_SKETCHED_LENGTH, MAX_WORD_BYTES, Section,
    WordLengths, take_varint,
};
use super::pages::partition_point;
use super::{Corruption, FileId, Posting, Segment};
use crate::text::{Cancel, Needle, Sketch, fold_into};

/// A way to narrow the vocabulary by key. It may let other words through, but leaves none out.
#[derive(Clone, Copy, Debug)]
pub enum TermQuery<'a> {
    Key(&'a [u8]),
    Prefix(&'a [u8]),
    /// Keys that hold each of these pieces.
    Containing(&'a [Vec<u8>]),
    /// Keys made of just these pieces.
    MadeOf(&'a [Vec<u8>]),
    /// Keys within so many edits, numbers aside.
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
            word: [0; 2 * MAX_WORD_BYTES + COPY_BYTES],
        };
        scan.run(query)
    }

    /// How many words a scan for the keys that hold this one would decode.
    pub fn words_to_scan(&self, key: &[u8]) -> Result<usize, Corruption> {
        Ok(self.blocks_with(&[key.into()])?.count_ones(..) * BLOCK_WORDS)
    }

    pub(super) fn block_count(&self) -> usize {
        self.count::<BlockRecord>(Section::Blocks).saturating_sub(1)
    }
}

/// So many blocks take about as long to decode as to narrow down.
const FEW_BLOCKS: usize = 3;

/// Copying a fixed length needs no call, and covers nearly every word's own bytes.
const COPY_BYTES: usize = 32;

/// So many sketches are tested at once.
const LANES: usize = 16;

/// It is given a buffer, and the length of the word that starts it.
type WordTest<'a> = dyn Fn(&[u8], usize) -> bool + 'a;

struct Scan<'a, 'v> {
    segment: &'a Segment,
    cancel: &'a Cancel,
    visit: &'a mut Visit<'v>,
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
                let blocks = segment.blocks_with(pieces)?;
                let needles = pieces
                    .iter()
                    .filter_map(|piece| Needle::rarest([&piece[..]]));
                let needles: Vec<_> = needles.collect();
                // Pieces may overlap, so their length says nothing.
                let letters = Sketch::of(&pieces.concat()).with_length(0);
                self.each_of(&blocks, &|buffer, length| match needles[..] {
                    [] => Sketch::of(&buffer[..length]).may_contain(letters),
                    _ => needles
                        .iter()
                        .all(|needle| needle.may_be_in(buffer, length)),
                })
            }
            TermQuery::MadeOf(pieces) => {
                let mut blocks = FixedBitSet::with_capacity(segment.block_count());
                let mut unused: Vec<_> = pieces.iter().map(Vec::as_slice).collect();
                unused.sort_unstable();
                self.each_order(&[], &unused, 0..blocks.len(), &mut blocks)?;
                let wanted = Sketch::of(&pieces.concat());
                let shortest = wanted.length() as usize;
                self.each_of(&blocks, &|buffer, length| {
                    length >= shortest && Sketch::of(&buffer[..length]) == wanted
                })
            }
            TermQuery::Near { key, edits } => self.near(key, edits),
        }
    }

    fn near(&mut self, key: &[u8], edits: u32) -> Result<(), Corruption> {
        let segment = self.segment;
        let wanted = Sketch::of(key);
        let initial = &key[..key.char_indices().next().map_or(0, |(_, end, _)| end)];
        let with_initial = self.blocks_from(0..segment.block_count(), initial, |found| {
            found.starts_with(initial)
        })?;
        let blocks = segment.blocks_near(key, edits, with_initial)?;
        let is_near = |sketch: Sketch| sketch.may_be_near(wanted, edits);
        if wanted.length() + edits > MAX_SKETCHED_LENGTH {
            let shortest = (wanted.length() - edits) as usize;
            return self.each_of(&blocks, &|buffer, length| {
                length >= shortest && is_near(Sketch::of(&buffer[..length]))
            });
        }
        self.sketched(&blocks, is_near)
    }

    /// Visits the words of these blocks that pass.
    fn each_of(&mut self, blocks: &FixedBitSet, passes: &WordTest) -> Result<(), Corruption> {
        let cancel = self.cancel;
        let mut blocks = blocks.ones().take_while(|_| !cancel.is_cancelled());
        blocks.try_for_each(|block| self.decode(block, u32::MAX, passes))
    }

    /// Visits the run of keys from `start` on that `belongs` accepts.
    fn sorted_range(
        &mut self,
        start: &[u8],
        belongs: impl Fn(&[u8]) -> bool,
    ) -> Result<(), Corruption> {
        let cancel = self.cancel;
        for block in self
            .blocks_from(0..self.segment.block_count(), start, belongs)?
            .take_while(|_| !cancel.is_cancelled())
        {
            self.decode(block, u32::MAX, &|_, _| true)?;
        }
        Ok(())
    }

    /// Those of the blocks `within` that hold the run of keys from `start` on that `belongs` accepts,
    /// which must all start with it.
    fn blocks_from(
        &self,
        within: Range<usize>,
        start: &[u8],
        belongs: impl Fn(&[u8]) -> bool,
    ) -> Result<Range<usize>, Corruption> {
        let count = within.end;
        let mut key = Vec::new();
        let mut first_key_is = |index, is_wanted: &dyn Fn(&[u8]) -> bool| {
            let BlockRecord { head, .. } =
                &self.segment.items(Section::Blocks, index..index + 1)?[0];
            if !start.starts_with(head) {
                let length = head.iter().position(|&byte| byte == 0);
                return Ok(is_wanted(&head[..length.unwrap_or(head.len())]));
            }
            let (mut words, _) = block(self.segment, index)?;
            let encoded = take_word(&mut words).ok_or_else(|| self.segment.damage())?;
            key.clear();
            fold_into(&encoded.rest[..encoded.own_bytes], &mut key);
            Ok(is_wanted(&key))
        };
        let first = partition_point(within.clone(), |index| {
            first_key_is(index, &|key| key < start)
        })?;
        // Most runs end within the block in which they start.
        let end = match first < count && first_key_is(first, &belongs)? {
            true => partition_point(first..count, |index| first_key_is(index, &belongs))?,
            false => first,
        };
        Ok(first.saturating_sub(1).max(within.start)..end)
    }

    /// Marks the blocks that may have a key of `start` and then the sorted pieces, in any order. Those
    /// `within` hold all the keys with that start, so most orders end after a piece or two.
    fn each_order(
        &self,
        start: &[u8],
        pieces: &[&[u8]],
        within: Range<usize>,
        marked: &mut FixedBitSet,
    ) -> Result<(), Corruption> {
        if pieces.is_empty() || within.len() <= FEW_BLOCKS {
            marked.insert_range(within);
            return Ok(());
        }
        for next in (0..pieces.len()).filter(|&next| next == 0 || pieces[next] != pieces[next - 1])
        {
            let mut others = pieces.to_vec();
            let start = [start, others.remove(next)].concat();
            let belongs =
                |key: &[u8]| key == start || (!others.is_empty() && key.starts_with(&start));
            let within = self.blocks_from(within.clone(), &start, belongs)?;
            self.each_order(&start, &others, within, marked)?;
        }
        Ok(())
    }

    /// Visits the words of these blocks that have a stored sketch, and one that passes.
    fn sketched(
        &mut self,
        blocks: &FixedBitSet,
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
        blocks: &FixedBitSet,
        passes: impl Fn(Sketch) -> bool,
    ) -> Result<(), Corruption> {
        let segment = self.segment;
        for block in blocks.ones().take_while(|_| !self.cancel.is_cancelled()) {
            let BlockRecord {
                sketches_start,
                sketched,
                ..
            } = segment.items(Section::Blocks, block..block + 1)?[0];
            let start = sketches_start as usize;
            let mut found = 0;
            for lane in (0..sketched.count_ones() as usize).step_by(LANES) {
                let sketches =
                    segment.items(Section::Sketches, start + lane..start + lane + LANES)?;
                found |= passing(sketches, &passes) << lane;
            }
            let wanted = chosen_bits(sketched, found);
            if wanted != 0 {
                self.decode(block, wanted, &|_, _| true)?;
            }
        }
        Ok(())
    }

    /// Visits the words of a block whose bits are set in `wanted`, if they pass.
    fn decode(
        &mut self,
        index: usize,
        mut wanted: u32,
        passes: &WordTest,
    ) -> Result<(), Corruption> {
        let segment = self.segment;
        let (mut words, mut postings_start) = block(segment, index)?;
        while wanted != 0 && !words.is_empty() {
            let encoded = take_word(&mut words).ok_or_else(|| segment.damage())?;
            let target = &mut self.word[encoded.shared_bytes..];
            match encoded.rest.first_chunk::<COPY_BYTES>() {
                Some(bytes) if encoded.own_bytes <= COPY_BYTES => {
                    target[..COPY_BYTES].copy_from_slice(bytes)
                }
                _ => copy_exactly(&encoded.rest[..encoded.own_bytes], target),
            }
            let range = postings_start..postings_start + encoded.postings_bytes;
            postings_start = range.end;
            let length = encoded.shared_bytes + encoded.own_bytes;
            if wanted & 1 != 0 && passes(&self.word, length) {
                (self.visit)(&self.word[..length], Postings { segment, range })?;
            }
            wanted >>= 1;
        }
        Ok(())
    }
}

/// Apart, or the compiler would make one call of it and of the copy of a fixed length.
#[inline(never)]
fn copy_exactly(bytes: &[u8], target: &mut [u8]) {
    target[..bytes.len()].copy_from_slice(bytes);
}

/// One bit for each of [`LANES`] sketches that passes. A known count lets the compiler test all at once.
#[inline(always)]
fn passing(sketches: &[Sketch], passes: &impl Fn(Sketch) -> bool) -> u32 {
    let sketches = &sketches[..LANES];
    (0..LANES).fold(0, |bits, lane| {
        bits | u32::from(passes(sketches[lane])) << lane
    })
}

/// Keeps the nth set bit of `bits` if bit n of `choice` is set.
#[inline(always)]
fn chosen_bits(mut bits: u32, mut choice: u32) -> u32 {
    let mut chosen = 0;
    while choice != 0 && bits != 0 {
        let lowest = bits & bits.wrapping_neg();
        chosen |= lowest * (choice & 1);
        bits ^= lowest;
        choice >>= 1;
    }
    chosen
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::index::encode::encode;
    use crate::index::segment_builder::SegmentBuilder;
    use crate::syntax::{Document, Language};

    /// A key, which is seldom all ASCII if it is long.
    fn random_word(random: &mut fastrand::Rng) -> String {
        let alphabet: Vec<_> = "abcdefghijklmnopqrstuvwxyz0369ßжю".chars().collect();
        let first = if random.u8(..10) == 0 {
            'ж'
        } else {
            random.lowercase()
        };
        let rest = (0..random.usize(..20)).map(|_| alphabet[random.usize(..alphabet.len())]);
        [first].into_iter().chain(rest).collect()
    }

    fn with_a_slip(word: &str, random: &mut fastrand::Rng) -> String {
        let mut letters: Vec<_> = word.chars().collect();
        // Half of them are at the start, which is looked up in another way.
        let at = random.usize(..letters.len() - 1) * usize::from(random.bool());
        match random.u8(..4) {
            0 => letters.swap(at, at + 1),
            1 => letters[at] = random.lowercase(),
            2 => letters.insert(at, random.lowercase()),
            _ => _ = letters.remove(at),
        }
        letters.into_iter().collect()
    }

    #[test]
    fn a_scan_misses_no_word_and_lets_few_others_through() {
        let mut random = fastrand::Rng::with_seed(6);
        for count in [1, 40, 20_000] {
            let words: BTreeSet<_> = (0..count).map(|_| random_word(&mut random)).collect();
            let text: String = words.iter().map(|word| format!("{word}\n")).collect();
            let mut builder = SegmentBuilder::default();
            builder.add_hunks(b"a", &Document::of_text(Language::PLAIN, text));
            let segment = Segment::of_bytes(&encode(builder, 1)).unwrap();
            let scan = |query: TermQuery| {
                let mut found = BTreeSet::new();
                let outcome = segment.scan(query, &Cancel::default(), &mut |word, _| {
                    found.insert(String::from_utf8(word.into()).unwrap());
                    Ok(())
                });
                outcome.map(|()| found).unwrap()
            };
            for word in random.choose_multiple(&words, 300) {
                let length = word.chars().count();
                let chars = word.chars().skip(random.usize(..length));
                let piece: String = chars.take(random.usize(1..8)).collect();
                let found = scan(TermQuery::Containing(&[piece.clone().into()]));
                assert!(found.contains(word), "{piece} in {word}");
                assert!(piece.chars().count() < 4 || found.len() < 1000, "{piece}");
                let chars: Vec<_> = word.chars().collect();
                let pieces = chars.chunks(random.usize(1..6));
                let mut pieces: Vec<_> = pieces
                    .map(|piece| String::from_iter(piece).into())
                    .collect();
                random.shuffle(&mut pieces);
                assert!(scan(TermQuery::MadeOf(&pieces)).contains(word), "{word}");
                let mut typed = word.clone();
                for edits in (1..=2).filter(|_| length >= 4) {
                    typed = with_a_slip(&typed, &mut random);
                    let key = typed.as_bytes();
                    let is_near = strsim::osa_distance(word, &typed) <= edits as usize;
                    let found = scan(TermQuery::Near { key, edits });
                    assert!(!is_near || found.contains(word), "{typed} for {word}");
                }
            }
        }
    }
}
