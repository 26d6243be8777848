//! What stays the same when an identifier changes style: its key and its parts.

use bstr::ByteSlice;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use super::Span;

/// A word without case, accents or underscores: `loopRotate` and `LOOP_ROTATE` share `looprotate`.
pub fn key(word: &[u8]) -> Vec<u8> {
    let mut key = Vec::with_capacity(word.len());
    fold_into(word, &mut key);
    key
}

/// Appends the [`key`] of `word`.
#[inline]
pub fn fold_into(word: &[u8], key: &mut Vec<u8>) {
    if word.is_ascii() {
        let mut end = key.len();
        key.resize(end + word.len(), 0);
        // Writing every byte and advancing past the kept ones avoids a branch per byte.
        for byte in word {
            key[end] = byte.to_ascii_lowercase();
            end += usize::from(*byte != b'_');
        }
        key.truncate(end);
    } else {
        for c in word.chars() {
            letters_of(c, |letter| {
                key.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes())
            });
        }
    }
}

/// What one character adds to a key, which is the same whether or not it is composed.
fn letters_of(c: char, mut add: impl FnMut(char)) {
    decompose_canonical(fold(c), |part| match fold(part) {
        // The marks of other scripts are vowels and the like, which make another word.
        '_' | '\u{300}'..='\u{36f}' => {}
        letter => add(letter),
    });
}

/// Whether two words are spelt alike, be their letters composed or not.
pub fn is_same_spelling(a: &[u8], b: &[u8]) -> bool {
    a == b || (!a.is_ascii() && !b.is_ascii() && a.chars().nfd().eq(b.chars().nfd()))
}

/// One character for all those that a case-insensitive regex takes as equal, such as `K`, `k`
/// and the Kelvin sign.
fn fold(c: char) -> char {
    fn only(mut chars: impl ExactSizeIterator<Item = char>) -> Option<char> {
        (chars.len() == 1).then(|| chars.next()).flatten()
    }
    match c {
        // Unicode folds these together without a case mapping between them.
        '\u{1fd3}' => '\u{390}',
        '\u{1fe3}' => '\u{3b0}',
        '\u{fb05}' => '\u{fb06}',
        _ => {
            let upper = only(c.to_uppercase()).unwrap_or(c);
            only(upper.to_lowercase()).unwrap_or(upper)
        }
    }
}

/// The parts of an identifier: `parseHTTPRequest_v2` has `parse`, `HTTP`, `Request`, `v` and `2`.
#[inline]
pub fn parts(word: &[u8]) -> impl Iterator<Item = Span> + '_ {
    let mut at = 0;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while word.get(at) == Some(&b'_') {
                at += 1;
            }
            let start = at;
            let (mut previous, length) = shape_at(word, at, Shape::Lower)?;
            at += length;
            while let Some((shape, length)) = shape_at(word, at, previous) {
                // Only a capital after a capital depends on what follows.
                let next = (shape == Shape::Upper && previous == shape)
                    .then(|| shape_at(word, at + length, shape));
                if shape.opens_part(previous, next.flatten().map(|(next, _)| next)) {
                    break;
                }
                previous = shape;
                at += length;
            }
            Some(start..at)
        },
    )
}

/// That of the character at an offset, and its length. An accent has the shape of the one before.
#[inline(always)]
fn shape_at(word: &[u8], at: usize, previous: Shape) -> Option<(Shape, usize)> {
    Some(match word.get(at)? {
        b'a'..=b'z' => (Shape::Lower, 1),
        b'A'..=b'Z' => (Shape::Upper, 1),
        byte @ ..0x80 => (Shape::of(char::from(*byte)), 1),
        _ => {
            let (_, length, c) = word[at..].char_indices().next()?;
            (
                if is_combining_mark(c) {
                    previous
                } else {
                    Shape::of(c)
                },
                length,
            )
        }
    })
}

/// Whether one of the word's [`parts`] starts or ends at this offset.
#[inline]
pub fn is_part_edge(word: &[u8], at: usize) -> bool {
    if let Some(&[previous, this, next]) = word.get(at.wrapping_sub(1)..at + 2)
        && (previous | this | next).is_ascii()
    {
        let shape = |byte: u8| Shape::of(byte.into());
        return shape(this).opens_part(shape(previous), Some(shape(next)));
    }
    let mut ahead = word[at..].chars().map(Shape::of);
    match (word[..at].chars().next_back().map(Shape::of), ahead.next()) {
        (Some(previous), Some(shape)) => shape.opens_part(previous, ahead.next()),
        _ => true,
    }
}

/// The stretch of a word that gave this stretch of its [`key`].
#[inline]
pub fn unfold(word: &[u8], in_key: Span) -> Span {
    if word.is_ascii() {
        let mut kept = (0..word.len()).filter(|&at| word[at] != b'_');
        let start = kept.nth(in_key.start).unwrap_or(0);
        let last = kept.take(in_key.len().saturating_sub(1)).last();
        return start..last.unwrap_or(start) + 1;
    }
    let mut span = 0..word.len();
    let mut folded = 0;
    for (start, end, c) in word.char_indices() {
        let before = folded;
        letters_of(c, |letter| folded += letter.len_utf8());
        // An accent stays with its letter.
        if before >= in_key.end && !is_combining_mark(c) {
            span.end = start;
            break;
        }
        if before <= in_key.start && folded > before {
            span = start..end;
        }
        span.end = end;
    }
    span
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Upper,
    Lower,
    Digit,
    Underscore,
    /// A script without case or spaces, in which any character may start a term.
    Ideograph,
}

impl Shape {
    #[inline]
    fn of(c: char) -> Shape {
        match c {
            '_' => Shape::Underscore,
            '0'..='9' => Shape::Digit,
            '\u{3040}'..='\u{9fff}' => Shape::Ideograph,
            _ if c.is_uppercase() => Shape::Upper,
            _ => Shape::Lower,
        }
    }

    fn opens_part(self, previous: Shape, next: Option<Shape>) -> bool {
        match (previous, self) {
            (Shape::Upper, Shape::Upper) => next == Some(Shape::Lower),
            (Shape::Upper, Shape::Lower) => false,
            _ => previous != self || self == Shape::Ideograph,
        }
    }
}

#[cfg(test)]
mod tests {
    use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

    use super::*;
    use crate::text::is_word_char;

    #[test]
    fn parts_split_at_case_digits_and_underscores() {
        for (word, expected) in [
            ("parseHTTPRequest_v2", "parse HTTP Request v 2"),
            ("__init__", "init"),
            ("ALOOP", "ALOOP"),
            ("ÉcoleNormale", "École Normale"),
            ("設定値", "設 定 値"),
            ("_", ""),
        ] {
            let found: Vec<_> = parts(word.as_bytes()).map(|part| &word[part]).collect();
            assert_eq!(found.join(" "), expected);
        }
    }

    #[test]
    fn styles_share_a_key() {
        for word in ["loopRotate", "LOOP_ROTATE", "_loop_rotate_"] {
            assert_eq!(key(word.as_bytes()), b"looprotate");
        }
    }

    #[test]
    fn accents_make_no_difference_to_a_key_and_stay_with_their_letters() {
        for word in ["Grün_Ton", "Gru\u{308}n_Ton", "grunTon"] {
            assert_eq!(key(word.as_bytes()), b"grunton");
        }
        assert_eq!(
            key("한글".as_bytes()),
            key("한글".nfd().collect::<String>().as_bytes())
        );
        let word = "de\u{301}ja\u{300}_vu";
        assert_eq!(&word[unfold(word.as_bytes(), 1..4)], "e\u{301}ja\u{300}");
    }

    /// The index would miss matches of `grep -i` if this failed for any character.
    #[test]
    fn word_characters_that_a_regex_takes_as_equal_share_a_key() {
        for c in ('\0'..'\u{20000}').filter(|&c| is_word_char(c)) {
            let mut class = ClassUnicode::new([ClassUnicodeRange::new(c, c)]);
            class.case_fold_simple();
            for other in class.iter().flat_map(|range| range.start()..=range.end()) {
                let key_of = |c: char| key(c.to_string().as_bytes());
                assert_eq!(key_of(c), key_of(other), "{c:?} and {other:?}");
            }
        }
    }
}
