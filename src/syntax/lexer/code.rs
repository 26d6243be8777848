//! A cursor that steps through a text and over its comments and strings.

use crate::syntax::{Context, Region};
use crate::text::{Span, is_word_char};

/// Cheap to copy, which is how its users look ahead.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub text: &'a [u8],
    at: usize,
    /// The regions that end after `at`.
    regions: &'a [Region],
}

impl<'a> Code<'a> {
    pub fn new(text: &'a [u8], regions: &'a [Region]) -> Code<'a> {
        Code {
            text,
            at: 0,
            regions,
        }
    }

    /// The same place in a text that stops at `end`.
    pub fn until(self, end: usize) -> Code<'a> {
        let text = &self.text[..end.clamp(self.at, self.text.len())];
        Code { text, ..self }
    }

    #[inline]
    pub fn at(&self) -> usize {
        self.at
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    /// How many spaces and tabs come next.
    #[inline]
    pub fn indent(&self) -> usize {
        let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
        self.rest().iter().take_while(is_blank).count()
    }

    /// The comment or string that the cursor is in.
    #[inline]
    pub fn region(&self) -> Option<&'a Region> {
        self.regions
            .first()
            .filter(|region| region.span.start <= self.at)
    }

    /// Moves forwards to `offset`, or to the end of the text.
    #[inline]
    pub fn seek(&mut self, offset: usize) {
        self.at = offset.min(self.text.len());
        while let [passed, later @ ..] = self.regions
            && passed.span.end <= self.at
        {
            self.regions = later;
        }
    }

    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.seek(self.at + bytes);
    }

    /// Passes spaces and comments, but not the end of a line.
    #[inline]
    pub fn skip_blanks(&mut self) {
        self.skip_comments_and(|byte| matches!(byte, b' ' | b'\t' | b'\r'));
    }

    #[inline]
    pub fn skip_comments_and(&mut self, is_blank: impl Fn(u8) -> bool) {
        loop {
            self.advance(
                self.rest()
                    .iter()
                    .take_while(|&&byte| is_blank(byte))
                    .count(),
            );
            match self.region() {
                Some(region) if region.context == Context::Comment && self.peek().is_some() => {
                    self.seek(region.span.end);
                }
                _ => return,
            }
        }
    }

    /// Passes the next of these bytes that is code, and returns it.
    #[inline]
    pub fn pass_next(&mut self, [a, b, c]: [u8; 3]) -> Option<u8> {
        loop {
            let Some(distance) = memchr::memchr3(a, b, c, self.rest()) else {
                self.seek(self.text.len());
                return None;
            };
            self.advance(distance);
            match self.region() {
                Some(region) => self.seek(region.span.end),
                None => {
                    let found = self.peek();
                    self.advance(1);
                    return found;
                }
            }
        }
    }

    /// Passes the word that starts here.
    #[inline]
    pub fn word(&mut self) -> Option<Span> {
        let word = self.at..self.at + word_length(self.rest());
        self.seek(word.end);
        (!word.is_empty()).then_some(word)
    }
}

/// The length of the word that `text` starts with.
#[inline]
pub fn word_length(text: &[u8]) -> usize {
    let mut length = 0;
    loop {
        let rest = text[length..].iter();
        length += rest.take_while(|&&byte| is_ascii_word(byte)).count();
        if text.get(length).is_none_or(u8::is_ascii) {
            return length;
        }
        match bstr::decode_utf8(&text[length..]) {
            (Some(c), size) if is_word_char(c) => length += size,
            _ => return length,
        }
    }
}

#[inline]
pub fn is_ascii_word(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < 128u8 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
