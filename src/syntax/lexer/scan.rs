//! The lexer's inner loops, sixteen bytes at a time. What they look for is seldom more than a few
//! dozen bytes away, where a call into `memchr` costs more than the search.

use wide::u8x16;

use crate::text::is_word_char;

const LANES: usize = 16;

/// The offset of the first byte that is one of `wanted`, none of which is zero.
#[inline(always)]
pub fn find_any(text: &[u8], wanted: &[u8x16]) -> Option<usize> {
    find(text, |bytes| {
        let hits = wanted.iter().map(|byte| bytes.simd_eq(*byte));
        hits.fold(u8x16::splat(0), |a, b| a | b).to_bitmask()
    })
}

/// The length of the word that `text` starts with.
#[inline(always)]
pub fn word_length(text: &[u8]) -> usize {
    let length = ascii_word_length(text);
    match text.get(length) {
        Some(0x80..) => unicode_word_length(text),
        _ => length,
    }
}

/// How many spaces and tabs `text` starts with.
#[inline(always)]
pub fn indent(text: &[u8]) -> usize {
    let is = |bytes: u8x16, byte| bytes.simd_eq(u8x16::splat(byte));
    let others = |bytes| !(is(bytes, b' ') | is(bytes, b'\t')).to_bitmask();
    find(text, others).unwrap_or(text.len())
}

/// For a byte or two, a call of `memcmp` would cost more than the comparison.
#[inline]
pub fn starts_with(text: &[u8], prefix: &[u8]) -> bool {
    text.len() >= prefix.len() && prefix.iter().zip(text).all(|(a, b)| a == b)
}

#[inline(always)]
fn ascii_word_length(text: &[u8]) -> usize {
    let others = |bytes: u8x16| {
        let within = |bytes: u8x16, first: u8, last: u8| {
            let offset = bytes - u8x16::splat(first);
            offset.min(u8x16::splat(last - first)).simd_eq(offset)
        };
        let letters = within(bytes | u8x16::splat(0x20), b'a', b'z');
        !(letters | within(bytes, b'0', b'9') | within(bytes, b'_', b'_')).to_bitmask()
    };
    find(text, others).unwrap_or(text.len())
}

#[cold]
fn unicode_word_length(text: &[u8]) -> usize {
    let mut chars = bstr::ByteSlice::char_indices(text);
    let other = chars.find(|(_, _, c)| !is_word_char(*c));
    other.map_or(text.len(), |(start, ..)| start)
}

/// The first byte whose bit `hits` sets. The text counts as followed by zeros.
#[inline(always)]
fn find(text: &[u8], hits: impl Fn(u8x16) -> u32) -> Option<usize> {
    let mut base = 0;
    while base < text.len() {
        let hits = hits(load(&text[base..])) as u16;
        if hits != 0 {
            return Some(base + hits.trailing_zeros() as usize);
        }
        base += LANES;
    }
    None
}

#[inline(always)]
fn load(text: &[u8]) -> u8x16 {
    u8x16::from_array(text.first_chunk().copied().unwrap_or_else(|| padded(text)))
}

#[cold]
fn padded(text: &[u8]) -> [u8; LANES] {
    let mut lanes = [0; LANES];
    lanes[..text.len()].copy_from_slice(text);
    lanes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loops_agree_with_plain_ones() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let runs = (0..random.usize(..12)).map(|_| {
                let piece = ["a", "Z_9", " ", "\t", "\n", "é", "·", "{"][random.usize(..8)];
                piece.repeat(random.usize(..20))
            });
            let text: String = runs.collect();
            let bytes = text.as_bytes();
            let prefix = |holds: fn(char) -> bool| text.find(|c| !holds(c)).unwrap_or(text.len());
            assert_eq!(word_length(bytes), prefix(is_word_char));
            assert_eq!(indent(bytes), prefix(|c| c == ' ' || c == '\t'));
            assert_eq!(
                find_any(bytes, &[b'{', b'\n'].map(u8x16::splat)),
                text.find(['{', '\n'])
            );
        }
    }
}
