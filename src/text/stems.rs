//! The units in which a question meets the code: the stems of identifiers' parts.

use bstr::ByteSlice;

use super::{Span, english, key, parts};

/// A longer word is data.
const MAX_WORD_BYTES: usize = 64;

/// A word of more parts than this is seldom asked for as one, as `websocket` is for `WebSocket`.
const MAX_JOINED_PARTS: usize = 3;

/// A stretch of a word that has a stem of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Part,
    /// A part with the number after it, as in `sha256`.
    Numbered,
    /// Two parts with no underscore between them.
    Joined,
}

/// Calls `visit` with each piece of a word. A number has none, and neither has a lone letter.
#[inline]
pub fn for_each_piece(word: &[u8], mut visit: impl FnMut(Span, Piece)) {
    if word.len() > MAX_WORD_BYTES || word.first().is_none_or(u8::is_ascii_digit) {
        return;
    }
    let mut joined = [const { None }; MAX_JOINED_PARTS];
    let mut previous: Option<Span> = None;
    let mut count = 0;
    for part in parts(word) {
        count += 1;
        let touching = previous.take().filter(|before| before.end == part.start);
        if word[part.start].is_ascii_digit() {
            // A letter and a number amid a word are mostly hexadecimal.
            let letters = touching.filter(|before| before.len() > 1 || before.start == 0);
            if let Some(letters) = letters {
                visit(letters.start..part.end, Piece::Numbered);
            }
            continue;
        }
        if part.len() > 1 {
            visit(part.clone(), Piece::Part);
        }
        if let Some(pair) = joined.get_mut(count - 1) {
            *pair = touching.map(|before| before.start..part.end);
        }
        previous = Some(part);
    }
    if count <= MAX_JOINED_PARTS {
        joined
            .into_iter()
            .flatten()
            .for_each(|span| visit(span, Piece::Joined));
    }
}

/// What all the forms of a word share: `pars` for `Parser` and `parsing`. `None` for a stop word.
pub fn stem_of(piece: &[u8]) -> Option<String> {
    let key = key(piece);
    let word = key.to_str_lossy();
    (!english::is_stop_word(&word))
        .then(|| english::without_agent(&english::stem(&word)).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_has_the_stems_of_its_parts() {
        for (word, expected) in [
            ("get_deleted_images", "delet imag"),
            ("WebSocket", "web socket websocket"),
            ("sha256Parser", "sha sha256 pars"),
            ("i915", "i915"),
            ("0x1f", ""),
        ] {
            let mut stems = Vec::new();
            for_each_piece(word.as_bytes(), |span, _| {
                stems.extend(stem_of(word[span].as_bytes()))
            });
            assert_eq!(stems.join(" "), expected);
        }
    }
}
