//! Skips to the few words of a text that could hold a key, by two of its rarer characters and
//! then by those around them.

use wide::u8x16;

use super::{Span, for_each_word, may_be_in_word};

const LANES: usize = 16;

/// What sets a lower-case letter apart from its capital. Digits have it too.
const CASE_BIT: u8 = 0x20;

/// The characters of keys, from the most to the least common in source code.
const BY_FREQUENCY: &[u8] = b"etirnsaocd0lfpum12gxhbv3846k5y7w9zqj";

/// So many characters on either side of a pair are compared. More would seldom rule out another word.
const AROUND: usize = 6;

/// A stretch of a key, around two neighbours that are rare together.
#[derive(Clone, Debug)]
pub struct Needle {
    /// Each in every lane.
    pair: [u8x16; 2],
    rarity: usize,
    /// Nearest first.
    before: Vec<u8>,
    /// From the pair on.
    after: Vec<u8>,
}

impl Needle {
    /// The rarest in any of these keys. `None` if they have no two ASCII characters in a row.
    pub fn rarest<'a>(keys: impl IntoIterator<Item = &'a [u8]>) -> Option<Needle> {
        let rated = |key: &'a [u8]| {
            let pairs = key.array_windows().enumerate();
            pairs.filter_map(move |(at, [a, b])| Some((rarity(a)? + rarity(b)?, key, at)))
        };
        let (rarity, key, at) = keys
            .into_iter()
            .flat_map(rated)
            .max_by_key(|rated| rated.0)?;
        let ascii = |bytes: &mut dyn Iterator<Item = &u8>| {
            bytes.copied().take_while(u8::is_ascii).collect()
        };
        Some(Needle {
            pair: [key[at], key[at + 1]].map(u8x16::splat),
            rarity,
            before: ascii(&mut key[..at].iter().rev().take(AROUND)),
            after: ascii(&mut key[at..].iter().take(2 + AROUND)),
        })
    }

    /// Whether its pair's characters are, on average, among the rarer half.
    pub fn is_rare(&self) -> bool {
        self.rarity >= BY_FREQUENCY.len()
    }

    /// False if it is not in the key of the word that makes the first `length` bytes of the text. With
    /// more text after it, the word need not be copied to fill a vector.
    #[inline]
    pub fn may_be_in(&self, text: &[u8], length: usize) -> bool {
        next_suspect(text, 0..length, std::slice::from_ref(self)).is_some()
    }

    /// Whether the text may have it with its pair starting here.
    #[inline]
    fn may_be_at(&self, text: &[u8], at: usize) -> bool {
        may_spell(text[at..].iter(), &self.after)
            && may_spell(text[..at].iter().rev(), &self.before)
    }
}

/// Whether these bytes may start with a stretch of a key.
#[inline]
fn may_spell<'a>(bytes: impl Iterator<Item = &'a u8>, stretch: &[u8]) -> bool {
    let mut bytes = bytes.filter(|&&byte| byte != b'_');
    for wanted in stretch {
        match bytes.next() {
            Some(0x80..) => return true,
            Some(byte) if byte | CASE_BIT == *wanted => {}
            _ => return false,
        }
    }
    true
}

fn rarity(byte: &u8) -> Option<usize> {
    BY_FREQUENCY.iter().position(|known| known == byte)
}

/// Calls `visit`, in order, with each word whose key has one of the needles, and with a few others.
pub fn for_each_word_with(text: &[u8], needles: &[Needle], mut visit: impl FnMut(Span)) {
    let is_inside = |byte: &&u8| may_be_in_word(**byte);
    let mut from = 0;
    while let Some(at) = next_suspect(text, from..text.len(), needles) {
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

/// Where a needle's pair may start: in any case, split by underscores, or spelt outside ASCII.
#[inline]
fn next_suspect(text: &[u8], within: Span, needles: &[Needle]) -> Option<usize> {
    let mut from = within.start;
    while from < within.end {
        let mut suspects = match text[from..].first_chunk() {
            Some(bytes) => suspects(bytes, needles),
            None => {
                let mut padded = [0; LANES + 2];
                padded[..text.len() - from].copy_from_slice(&text[from..]);
                suspects(&padded, needles)
            }
        };
        while suspects != 0 {
            let at = from + suspects.trailing_zeros() as usize;
            if !text[at].is_ascii() || needles.iter().any(|needle| needle.may_be_at(text, at)) {
                return Some(at).filter(|&at| at < within.end);
            }
            suspects &= suspects - 1;
        }
        from += LANES;
    }
    None
}

/// One bit for each of the first [`LANES`] bytes.
#[inline(always)]
fn suspects(bytes: &[u8; LANES + 2], needles: &[Needle]) -> u32 {
    let firsts = load(bytes);
    let seconds = load(&bytes[1..]);
    let thirds = load(&bytes[2..]);
    let is_underscore = |bytes: u8x16| bytes.simd_eq(u8x16::splat(b'_'));
    let is_split = is_underscore(seconds);
    let is_split_widely = is_split & is_underscore(thirds);
    let folded = |bytes: u8x16| bytes | u8x16::splat(CASE_BIT);
    let nexts = folded(is_split & thirds | seconds & !is_split);
    let all = needles
        .iter()
        .fold(u8x16::splat(0), |all, Needle { pair, .. }| {
            all | folded(firsts).simd_eq(pair[0]) & (nexts.simd_eq(pair[1]) | is_split_widely)
        });
    match firsts.to_bitmask() {
        0 => all.to_bitmask(),
        _ => (all | may_fold_to_ascii(firsts, seconds)).to_bitmask(),
    }
}

/// The lanes that may start an accented Latin letter, an accent, or a sign such as Kelvin's.
#[inline(always)]
fn may_fold_to_ascii(firsts: u8x16, seconds: u8x16) -> u8x16 {
    let is = |bytes: u8x16, byte| bytes.simd_eq(u8x16::splat(byte));
    let is_latin = firsts
        .max(u8x16::splat(0xc3))
        .min(u8x16::splat(0xcd))
        .simd_eq(firsts);
    is_latin | is(firsts, 0xe1) | is(firsts, 0xe2) & is(seconds, 0x84)
}

#[inline(always)]
fn load(bytes: &[u8]) -> u8x16 {
    bytemuck::pod_read_unaligned(&bytes[..LANES])
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;

    use super::*;
    use crate::text::{is_word_char, key};

    #[test]
    fn a_character_is_a_suspect_if_it_may_stand_in_an_ascii_key() {
        let is_suspect =
            |c: char| next_suspect(c.to_string().as_bytes(), 0..c.len_utf8(), &[]).is_some();
        for c in ('\u{80}'..='\u{2ffff}').filter(|&c| is_word_char(c)) {
            let key = key(c.to_string().as_bytes());
            let may_stand = key.is_empty() || key.iter().any(u8::is_ascii);
            assert!(!may_stand || is_suspect(c), "{c:?}");
        }
        assert!(!"ж設☺".chars().any(is_suspect));
    }

    #[test]
    fn it_gives_whole_words_and_misses_none_with_the_needle() {
        let pieces = [
            "k",
            "K",
            "\u{212a}",
            "7",
            "_",
            "x",
            "xk",
            "7X",
            " ",
            "\u{17}",
            "—",
            "other words",
        ];
        let needles = [Needle::rarest([&b"xk7x"[..]]).unwrap()];
        assert!(!needles[0].may_be_in(b"ak7x", 4) && !needles[0].may_be_in(b"xk7", 3));
        assert!(!needles[0].may_be_in(b"a xk7x", 1));
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let length = random.usize(..40);
            let text: String = (0..length).filter_map(|_| random.choice(pieces)).collect();
            let mut all = Vec::new();
            let mut sifted = Vec::new();
            for_each_word(text.as_bytes(), |word| all.push(word));
            for_each_word_with(text.as_bytes(), &needles, |word| sifted.push(word));
            all.retain(|word| {
                sifted.contains(word) || key(text[word.clone()].as_bytes()).contains_str("xk7x")
            });
            assert_eq!(sifted, all, "{text:?}");
        }
    }
}
