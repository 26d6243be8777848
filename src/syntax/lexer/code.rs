//! A cursor that steps through a text and over its comments and strings.

use wide::u8x16;

use super::scan;
use crate::syntax::{Context, Region};
use crate::text::Span;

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

    #[inline(always)]
    pub fn at(&self) -> usize {
        self.at
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    /// How many spaces and tabs come next.
    #[inline(always)]
    pub fn indent(&self) -> usize {
        scan::indent(self.rest())
    }

    /// The comment or string that the cursor is in.
    #[inline(always)]
    pub fn region(&self) -> Option<&'a Region> {
        self.regions
            .first()
            .filter(|region| region.span.start <= self.at)
    }

    /// Moves forwards to `offset`, or to the end of the text.
    #[inline(always)]
    pub fn seek(&mut self, offset: usize) {
        self.at = offset.min(self.text.len());
        while let [passed, later @ ..] = self.regions
            && passed.span.end <= self.at
        {
            self.regions = later;
        }
    }

    #[inline(always)]
    pub fn advance(&mut self, bytes: usize) {
        self.seek(self.at + bytes);
    }

    /// Passes spaces and comments, but not the end of a line.
    #[inline(always)]
    pub fn skip_blanks(&mut self) {
        self.skip_comments_and(|byte| matches!(byte, b' ' | b'\t' | b'\r'));
    }

    #[inline(always)]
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
    #[inline(always)]
    pub fn pass_next<const N: usize>(&mut self, wanted: [u8; N]) -> Option<u8> {
        let wanted = wanted.map(u8x16::splat);
        loop {
            let Some(distance) = scan::find_any(self.rest(), &wanted) else {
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
    #[inline(always)]
    pub fn word(&mut self) -> Option<Span> {
        let word = self.at..self.at + scan::word_length(self.rest());
        self.seek(word.end);
        (!word.is_empty()).then_some(word)
    }
}
