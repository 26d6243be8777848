//! How a language spells a name: `valid?`, `btn-primary`, `#tally`, `[Order Lines]`.

use bstr::ByteSlice;
use serde::Deserialize;

use super::code::Code;
use super::scan::word_length;
use crate::text::Span;

/// Longer than any real name in quotes, even that of a test.
const MAX_QUOTED_BYTES: usize = 256;

/// The `[names]` section of a table.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spelling {
    /// Punctuation that counts as a letter.
    letters: String,
    /// Punctuation that may stand at the start of a name, inside it, and at its end.
    prefixes: String,
    joiners: String,
    suffixes: String,
    /// Pairs of marks between which anything is a name.
    quotes: Vec<String>,
    /// Words and operators that are never a name.
    reserved: Vec<String>,
}

impl Spelling {
    /// Passes the name that starts here. Its span leaves out any quotes.
    #[inline]
    pub fn pass(&self, code: &mut Code) -> Option<Span> {
        let start = code.at();
        let rest = code.rest();
        match self.length(rest) {
            0 => self.pass_quoted(code),
            length => {
                code.advance(length);
                Some(start..start + length)
            }
        }
    }

    /// The length of the run of letters and digits that `text` starts with.
    #[inline]
    pub fn word_length(&self, text: &[u8]) -> usize {
        let mut length = word_length(text);
        while text
            .get(length)
            .is_some_and(|byte| self.letters.bytes().any(|letter| letter == *byte))
        {
            length += 1 + word_length(&text[length + 1..]);
        }
        length
    }

    pub fn is_reserved(&self, name: &[u8]) -> bool {
        self.reserved.iter().any(|word| word.as_bytes() == name)
    }

    /// The whole name that a word of the text is part of.
    pub fn around(&self, text: &[u8], word: Span) -> Span {
        let is_inside = |byte: &&u8| {
            word_length(&[**byte]) > 0
                || !byte.is_ascii()
                || self.letters.as_bytes().contains(byte)
                || self.joiners.as_bytes().contains(byte)
                || self.prefixes.as_bytes().contains(byte)
        };
        let before = text[..word.start].iter().rev().take(MAX_QUOTED_BYTES);
        let mut start = word.start - before.take_while(is_inside).count();
        while start <= word.start {
            let end = start + self.length(&text[start..]);
            if end >= word.end {
                return start..end;
            }
            start = end.max(start + 1);
        }
        word
    }

    #[inline]
    fn length(&self, text: &[u8]) -> usize {
        let marks = |from: usize, marks: &str| {
            let is_mark = |byte: &&u8| marks.bytes().any(|mark| mark == **byte);
            from + text[from..].iter().take(4).take_while(is_mark).count()
        };
        let word_from = |from: usize| match self.word_length(&text[from..]) {
            0 => None,
            length => Some(from + length),
        };
        let Some(mut end) = word_from(marks(0, &self.prefixes)) else {
            return 0;
        };
        while !self.joiners.is_empty()
            && let Some(further) = word_from(marks(end, &self.joiners))
        {
            end = further;
        }
        // Before anything else the mark is an operator, as in `a!=b`.
        let suffixed = marks(end, &self.suffixes);
        match text.get(suffixed) {
            Some(next) if !b" \t\r\n(),;:.]}".contains(next) => end,
            _ => suffixed,
        }
    }

    fn pass_quoted(&self, code: &mut Code) -> Option<Span> {
        let (first, inside) = code.rest().split_first()?;
        let mut pairs = self.quotes.iter().map(String::as_bytes);
        let close = pairs.find(|pair| pair[0] == *first)?[1];
        let length = inside[..inside.len().min(MAX_QUOTED_BYTES)].find_byteset([close, b'\n'])?;
        let name = code.at() + 1..code.at() + 1 + length;
        (inside[length] == close).then(|| {
            code.advance(length + 2);
            name
        })
    }
}
