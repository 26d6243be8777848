//! Cheap tests of whether two keys can be alike, and the exact one behind them.

use bstr::ByteSlice;
use bytemuck::{Pod, Zeroable};

const LETTER_BITS: u32 = 26;
const LETTERS: u32 = (1 << LETTER_BITS) - 1;

/// The bit of each byte of a word. Other characters share the bits of the rarest letters.
const BITS: [u32; 256] = {
    let mut bits = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        let letter = match (byte as u8).to_ascii_lowercase() {
            letter @ b'a'..=b'z' => letter,
            _ => b"jqzxkwy"[byte % 7],
        };
        bits[byte] = 1 << (letter - b'a');
        byte += 1;
    }
    bits[b'_' as usize] = 0;
    bits
};

/// Which letters a key has and how many characters, in 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Sketch(u32);

impl Sketch {
    /// Longer keys all count as this long.
    const MAX_LENGTH: u32 = u32::MAX >> LETTER_BITS;

    /// The sketch of a word's key. A key has the same sketch as its word.
    #[inline]
    pub fn of(word: &[u8]) -> Sketch {
        let mut letters = 0;
        let mut length = 0;
        let mut all = 0;
        for &byte in word {
            letters |= BITS[usize::from(byte)];
            length += u32::from(byte != b'_');
            all |= byte;
        }
        if !all.is_ascii() {
            (letters, length) = Sketch::measure_unicode(word);
        }
        Sketch(letters).with_length(length)
    }

    #[cold]
    fn measure_unicode(word: &[u8]) -> (u32, u32) {
        super::key(word)
            .chars()
            .fold((0, 0), |(letters, length), c| {
                let bit = if c.is_ascii() {
                    BITS[c as usize]
                } else {
                    1 << (c as u32 % LETTER_BITS)
                };
                (letters | bit, length + 1)
            })
    }

    pub fn length(self) -> u32 {
        self.0 >> LETTER_BITS
    }

    pub fn with_length(self, length: u32) -> Sketch {
        Sketch(length.min(Sketch::MAX_LENGTH) << LETTER_BITS | self.0 & LETTERS)
    }

    /// False if this key can't hold all the characters of `other`.
    #[inline]
    pub fn may_contain(self, other: Sketch) -> bool {
        (other.0 & !self.0 & LETTERS == 0) & (self.length() >= other.length())
    }

    /// False if the keys are more than `edits` (1 or 2) apart. Free of branches, so that a loop
    /// over many sketches uses vector instructions.
    #[inline]
    pub fn may_be_near(self, other: Sketch, edits: u32) -> bool {
        // An edit brings at most one new letter, and none if it is spent on a deletion.
        let within = |a: Sketch, b: Sketch| {
            let spare = edits as i32 - (b.length() as i32 - a.length() as i32).max(0);
            let new = a.0 & !b.0 & LETTERS;
            let past_one = new & new.wrapping_sub(1);
            let past_two = past_one & past_one.wrapping_sub(1);
            let count = i32::from(new != 0) + i32::from(past_one != 0) + i32::from(past_two != 0);
            count <= spare
        };
        within(self, other) & within(other, self)
    }
}

/// How many edits turn one key into the other, if at most `limit`. Swapping neighbours is one.
pub fn edits_between(a: &[u8], b: &[u8], limit: u32) -> Option<u32> {
    if a.is_ascii() && b.is_ascii() {
        return (0..=limit).find(|&edits| is_within(a, b, edits));
    }
    let a: Vec<char> = a.chars().collect();
    let b: Vec<char> = b.chars().collect();
    (0..=limit).find(|&edits| is_within(&a, &b, edits))
}

/// With so few edits allowed, trying each at the first difference beats filling a table.
fn is_within<T: PartialEq>(a: &[T], b: &[T], edits: u32) -> bool {
    if a.len().abs_diff(b.len()) > edits as usize {
        return false;
    }
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let a = &a[same..];
    let b = &b[same..];
    if a.is_empty() || b.is_empty() {
        return true;
    }
    let Some(left) = edits.checked_sub(1) else {
        return false;
    };
    is_within(&a[1..], &b[1..], left)
        || is_within(&a[1..], b, left)
        || is_within(a, &b[1..], left)
        || (a.get(1) == b.first() && b.get(1) == a.first() && is_within(&a[2..], &b[2..], left))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_agree_with_a_table_and_sketches_never_rule_out_a_near_key() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut key = || -> String {
            let length = random.usize(1..7);
            (0..length)
                .map(|_| random.choice(['a', 'b', 'c', 'd', '7', 'é']).unwrap())
                .collect()
        };
        for _ in 0..20_000 {
            let a = key();
            let b = key();
            let distance = strsim::osa_distance(&a, &b) as u32;
            let a = a.as_bytes();
            let b = b.as_bytes();
            assert_eq!(edits_between(a, b, 2), (distance <= 2).then_some(distance));
            for edits in distance.max(1)..=2 {
                assert!(Sketch::of(a).may_be_near(Sketch::of(b), edits));
            }
        }
    }
}
