//! A word is a run of what a regex calls `\w`: Unicode letters, digits, marks and `_`. It also ends
//! where a script that is written without spaces meets another, as around `flush` in `调用flush方法`.

use bstr::ByteSlice;
use wide::u8x16;

use super::Span;

const LANES: usize = 16;
const STRIDE: usize = u64::BITS as usize;

pub fn is_word_char(c: char) -> bool {
    regex_syntax::is_word_character(c)
}

pub fn is_ascii_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether a byte may be part of a word, without decoding its character.
pub fn may_be_in_word(byte: u8) -> bool {
    is_ascii_word(byte) || !byte.is_ascii()
}

/// Whether this is a letter of a script that is written without spaces.
pub fn is_unspaced_letter(c: char) -> bool {
    is_unspaced(c) && is_word_char(c)
}

/// Whether two neighbouring characters are of one word.
pub fn continues_word(before: char, after: char) -> bool {
    is_word_char(before) && is_word_char(after) && is_unspaced(before) == is_unspaced(after)
}

/// Thai, Lao, Hangul (whose particles are joined to names), kana and Han.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1100}'..='\u{11ff}' | '\u{3005}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7ff}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Calls `visit` with each word of `text`, in order. Bytes that are not UTF-8 separate words.
#[inline]
pub fn for_each_word(text: &[u8], mut visit: impl FnMut(Span)) {
    let mut open = None;
    // Runs that start before this offset may hold bytes outside ASCII.
    let mut ascii_from = 0;
    let mut close = |run: Span, ascii_from: usize| {
        if run.start >= ascii_from {
            visit(run);
        } else {
            split_unicode(text, run, &mut visit);
        }
    };
    for (index, chunk) in text.chunks(STRIDE).enumerate() {
        let base = index * STRIDE;
        let (inside, non_ascii) = classify(chunk);
        if non_ascii {
            ascii_from = base + STRIDE;
        }
        let mut edges = inside ^ (inside << 1 | u64::from(open.is_some()));
        while edges != 0 {
            let at = base + edges.trailing_zeros() as usize;
            edges &= edges - 1;
            match open.take() {
                Some(start) => close(start..at, ascii_from),
                None => open = Some(at),
            }
        }
    }
    if let Some(start) = open {
        close(start..text.len(), ascii_from);
    }
}

/// The word that covers `offset`.
pub fn word_at(text: &[u8], offset: usize) -> Option<Span> {
    let is_outside = |byte: &u8| !may_be_in_word(*byte);
    let (before, after) = text.split_at_checked(offset)?;
    let start = before.iter().rposition(is_outside).map_or(0, |at| at + 1);
    let end = offset + after.iter().position(is_outside).unwrap_or(after.len());
    let mut found = None;
    for_each_word(&text[start..end], |word| {
        if word.contains(&(offset - start)) {
            found = Some(start + word.start..start + word.end);
        }
    });
    found
}

/// One bit for each byte that may belong to a word, and whether any byte is outside ASCII.
#[inline]
fn classify(chunk: &[u8]) -> (u64, bool) {
    let block: [u8; STRIDE] = chunk.try_into().unwrap_or_else(|_| {
        let mut padded = [0; STRIDE];
        padded[..chunk.len()].copy_from_slice(chunk);
        padded
    });
    let mut inside = 0;
    let mut high = 0;
    for (index, lanes) in block.as_chunks::<LANES>().0.iter().enumerate() {
        let bytes = u8x16::from_array(*lanes);
        let within = |bytes: u8x16, first: u8, last: u8| {
            let offset = bytes - u8x16::splat(first);
            offset.min(u8x16::splat(last - first)).simd_eq(offset)
        };
        let word = within(bytes | u8x16::splat(0x20), b'a', b'z')
            | within(bytes, b'0', b'9')
            | bytes.simd_eq(u8x16::splat(b'_'))
            | bytes;
        inside |= u64::from(word.to_bitmask()) << (index * LANES);
        high |= bytes.to_bitmask();
    }
    (inside, high != 0)
}

#[cold]
fn split_unicode(text: &[u8], run: Span, visit: &mut dyn FnMut(Span)) {
    let mut start = run.start;
    let mut before = ' ';
    for (from, to, c) in text[run.clone()].char_indices() {
        if !continues_word(before, c) {
            if start < run.start + from {
                visit(start..run.start + from);
            }
            start = run.start + if is_word_char(c) { from } else { to };
        }
        before = c;
    }
    if start < run.end {
        visit(start..run.end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &[u8]) -> Vec<Span> {
        let mut found = Vec::new();
        for_each_word(text, |word| found.push(word));
        found
    }

    #[test]
    fn punctuation_outside_ascii_separates_words() {
        assert_eq!(
            words("runtime·memclr(SB)".as_bytes()),
            [0..7, 9..15, 16..18]
        );
        assert_eq!(words(b"caf\xe9 x"), [0..3, 5..6]);
    }

    #[test]
    fn words_are_what_a_regex_calls_words() {
        let pieces: [&[u8]; 12] = [
            b"a",
            b"Zz_09",
            b" ",
            b"@[`{/:",
            b"\n",
            b"\xe9",
            b"\xe2\x80",
            b"longer_identifier",
            "é".as_bytes(),
            "設定".as_bytes(),
            "—".as_bytes(),
            "e\u{301}".as_bytes(),
        ];
        let word = regex::bytes::Regex::new(r"\p{Han}+|[\w--\p{Han}]+").unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let text: Vec<u8> = (0..random.usize(..80))
                .flat_map(|_| pieces[random.usize(..pieces.len())].iter().copied())
                .collect();
            let expected: Vec<Span> = word.find_iter(&text).map(|found| found.range()).collect();
            assert_eq!(words(&text), expected, "{:?}", text.as_bstr());
            let at = random.usize(..text.len() + 2);
            let covering = expected.into_iter().find(|word| word.contains(&at));
            assert_eq!(word_at(&text, at), covering);
        }
    }
}
