//! Skips to the few words of a text that could hold a key, by two of its rarer characters.

use wide::u8x16;

use super::{Span, for_each_word, may_be_in_word};

const LANES: usize = 16;

/// What sets a lower-case letter apart from its capital. Digits have it too.
const CASE_BIT: u8 = 0x20;

/// The characters of keys, from the most to the least common in source code.
const BY_FREQUENCY: &[u8] = b"etirnsaocd0lfpum12gxhbv3846k5y7w9zqj";

/// Two characters that are neighbours in a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair([u8; 2]);

impl Pair {
    /// The rarest in any of these keys. `None` if they have no two ASCII characters in a row.
    pub fn rarest<'a>(keys: impl IntoIterator<Item = &'a [u8]>) -> Option<Pair> {
        let pairs = keys.into_iter().flat_map(|key| key.array_windows());
        let rated = pairs.filter_map(|[a, b]| Some((rarity(a)? + rarity(b)?, Pair([*a, *b]))));
        Some(rated.max_by_key(|(rarity, _)| *rarity)?.1)
    }

    /// Whether its characters are, on average, among the rarer half.
    pub fn is_rare(self) -> bool {
        self.0.iter().filter_map(rarity).sum::<usize>() >= BY_FREQUENCY.len()
    }

    /// False if the word's key does not have it.
    #[inline]
    pub fn may_be_in(self, word: &[u8]) -> bool {
        next_suspect(word, 0, &[self]).is_some()
    }
}

fn rarity(byte: &u8) -> Option<usize> {
    BY_FREQUENCY.iter().position(|known| known == byte)
}

/// Calls `visit`, in order, with each word whose key has one of the pairs, and with a few others.
pub fn for_each_word_with(text: &[u8], pairs: &[Pair], mut visit: impl FnMut(Span)) {
    let is_inside = |byte: &&u8| may_be_in_word(**byte);
    let mut from = 0;
    while let Some(at) = next_suspect(text, from, pairs) {
        let start = at - text[from..at].iter().rev().take_while(is_inside).count();
        let end = at + text[at..].iter().take_while(is_inside).count();
        let run = &text[start..end];
        if !run.is_ascii() {
            for_each_word(run, |word| visit(start + word.start..start + word.end));
        } else if !run.is_empty() {
            visit(start..end);
        }
        from = end.max(at + 1);
    }
}

/// Where a pair may start: in any case, split by underscores, or spelt outside ASCII.
#[inline]
fn next_suspect(text: &[u8], mut from: usize, pairs: &[Pair]) -> Option<usize> {
    let lanes = |at: usize| {
        let rest = text.get(at..).unwrap_or_default();
        u8x16::from_array(rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; LANES];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        }))
    };
    while from < text.len() {
        let firsts = lanes(from);
        let seconds = lanes(from + 1);
        let thirds = lanes(from + 2);
        let is_underscore = |bytes: u8x16| bytes.simd_eq(u8x16::splat(b'_'));
        let is_split = is_underscore(seconds);
        let is_split_widely = is_split & is_underscore(thirds);
        let folded = |bytes: u8x16| bytes | u8x16::splat(CASE_BIT);
        let nexts = folded(is_split & thirds | seconds & !is_split);
        // Only each lane's top bit counts, which bytes outside ASCII have already.
        let suspects = pairs.iter().fold(firsts, |all, Pair([first, second])| {
            let is = |bytes: u8x16, byte: &u8| bytes.simd_eq(u8x16::splat(*byte));
            all | is(folded(firsts), first) & (is(nexts, second) | is_split_widely)
        });
        match suspects.to_bitmask() {
            0 => from += LANES,
            found => return Some(from + found.trailing_zeros() as usize),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;

    use super::*;
    use crate::text::key;

    #[test]
    fn it_gives_whole_words_and_misses_none_with_the_pair() {
        let pieces = [
            "k",
            "K",
            "\u{212a}",
            "7",
            "_",
            "x",
            " ",
            "\u{17}",
            "—",
            "other words",
        ];
        let pair = Pair::rarest([&b"ek7"[..]]).unwrap();
        assert_eq!(pair, Pair(*b"k7"));
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let length = random.usize(..40);
            let text: String = (0..length).filter_map(|_| random.choice(pieces)).collect();
            let mut all = Vec::new();
            let mut sifted = Vec::new();
            for_each_word(text.as_bytes(), |word| all.push(word));
            for_each_word_with(text.as_bytes(), &[pair], |word| sifted.push(word));
            all.retain(|word| {
                sifted.contains(word) || key(text[word.clone()].as_bytes()).contains_str("k7")
            });
            assert_eq!(sifted, all, "{text:?}");
        }
    }
}
