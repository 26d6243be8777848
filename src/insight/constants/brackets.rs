//! A file's tokens with their brackets matched, so that a scan can step over a group.

use std::ops::{Index, Range};

use super::token::{Kind, Token};
use crate::text::Span;

/// Tokens by index. Any index outside them gives an empty symbol, which spares bounds checks.
pub struct Bracketed<'a> {
    tokens: Vec<Token<'a>>,
    /// For an opening bracket, the index of its closing one; for any other token, its own.
    ends: Vec<u32>,
    /// The innermost opening bracket around each token. For a closing one, that is its partner.
    parents: Vec<Option<u32>>,
}

const OUTSIDE: Token = Token {
    kind: Kind::Symbol,
    text: "",
    start: usize::MAX,
};

impl<'a> Bracketed<'a> {
    pub fn new(tokens: impl IntoIterator<Item = Token<'a>>) -> Bracketed<'a> {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let count = tokens.len() as u32;
        let mut ends: Vec<_> = (0..count).collect();
        let mut parents = Vec::with_capacity(tokens.len());
        let mut open = Vec::new();
        for (at, token) in (0..).zip(&tokens) {
            parents.push(open.last().copied());
            match token.text {
                "(" | "[" | "{" => {
                    ends[at as usize] = count;
                    open.push(at);
                }
                ")" | "]" | "}" => {
                    if let Some(opening) = open.pop() {
                        ends[opening as usize] = at;
                    }
                }
                _ => {}
            }
        }
        Bracketed {
            tokens,
            ends,
            parents,
        }
    }

    pub fn count(&self) -> usize {
        self.tokens.len()
    }

    pub fn slice(&self, range: Range<usize>) -> &[Token<'a>] {
        self.tokens.get(range).unwrap_or_default()
    }

    pub fn before(&self, at: usize, distance: usize) -> &Token<'a> {
        &self[at.wrapping_sub(distance)]
    }

    /// The last token of the group that opens here, or else this token.
    pub fn end_of(&self, at: usize) -> usize {
        self.ends.get(at).map_or(at, |&end| end as usize)
    }

    pub fn inside(&self, opening: usize) -> Range<usize> {
        opening + 1..self.end_of(opening)
    }

    pub fn parent(&self, at: usize) -> Option<usize> {
        Some((*self.parents.get(at)?)? as usize)
    }

    /// This token and the later ones within the same brackets, stepping over groups.
    pub fn onwards(&self, from: usize) -> impl Iterator<Item = usize> {
        let end = self.parent(from).map_or(self.count(), |at| self.end_of(at));
        std::iter::successors(Some(from), |&at| Some(self.end_of(at) + 1))
            .take_while(move |&at| at < end)
    }

    /// The earlier tokens within the same brackets, nearest first. A group counts as its opening.
    pub fn backwards(&self, from: usize) -> impl Iterator<Item = usize> {
        let step = |&at: &usize| {
            let previous = at.checked_sub(1)?;
            match self[previous].text {
                "(" | "[" | "{" => None,
                ")" | "]" | "}" => self.parent(previous),
                _ => Some(previous),
            }
        };
        std::iter::successors(step(&from), step)
    }

    /// The first of these symbols from here on, or else the end of the brackets around.
    pub fn find(&self, from: usize, symbols: &[&str]) -> usize {
        self.onwards(from)
            .find(|&at| symbols.contains(&self[at].text))
            .unwrap_or_else(|| self.parent(from).map_or(self.count(), |at| self.end_of(at)))
    }

    /// The stretches between separators, leaving out empty ones.
    pub fn split(&self, range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut start = range.start;
        for at in self.onwards(start).take_while(|&at| at < range.end) {
            if self[at].text == separator {
                parts.push(start..at);
                start = at + 1;
            }
        }
        parts.push(start..range.end);
        parts.retain(|part| !part.is_empty());
        parts
    }

    /// The names of `a::b::c` from its last. A qualifier that is not a name is an empty one.
    pub fn path_ending_at(&self, last: usize) -> Vec<String> {
        let qualifier = |&at: &usize| {
            (self[at].is_word() && self.before(at, 1).text == "::").then(|| at.wrapping_sub(2))
        };
        let name = |at: usize| {
            if self[at].is_word() {
                self[at].text
            } else {
                ""
            }
        };
        let mut path: Vec<_> = std::iter::successors(Some(last), qualifier)
            .map(|at| name(at).to_owned())
            .collect();
        path.reverse();
        path
    }

    /// The last token that starts at or before this offset.
    pub fn at_offset(&self, offset: usize) -> &Token<'a> {
        self.before(
            self.tokens.partition_point(|token| token.start <= offset),
            1,
        )
    }

    /// The words that start within this stretch of the text.
    pub fn words_in(&self, span: &Span) -> impl Iterator<Item = usize> {
        let index = |offset| self.tokens.partition_point(|token| token.start < offset);
        (index(span.start)..index(span.end)).filter(|&at| self[at].is_word())
    }
}

impl<'a> Index<usize> for Bracketed<'a> {
    type Output = Token<'a>;

    fn index(&self, at: usize) -> &Token<'a> {
        self.tokens.get(at).unwrap_or(&OUTSIDE)
    }
}
