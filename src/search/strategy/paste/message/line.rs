//! A pasted message, cut into tokens for matching.

use std::ops::{Range, RangeInclusive};

use foldhash::HashMap;
use memchr::memmem::Finder;

use crate::query::paste::is_plain_word;
use crate::search::retrieve::rare_terms::{MAX_TERMS, RareTerms, Term, TermSet};
use crate::search::strategy::paste::tokens::for_each_printed_token;
use crate::text::{Span, is_unspaced_letter};

/// What follows in a longer message is data rather than wording.
const MAX_TOKENS: usize = 400;

/// In a script without spaces, the stretches of so many letters may be a format's fixed text.
const SUBSTRING_LETTERS: RangeInclusive<usize> = 2..=40;

/// Of a longer message in such a script, only the stretches that start this early are looked up.
const MAX_SUBSTRING_STARTS: usize = 64;

/// For a word within a path, quotes or the like.
const TRUST_IN_A_VALUE: f32 = 0.4;

/// Loggers put these before a message.
const LEVELS: [&str; 9] = [
    "debug", "err", "error", "fatal", "info", "panic", "trace", "warn", "warning",
];

pub struct MessageLine<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// The tokens of each spelling.
    pub places: HashMap<&'a [u8], Vec<usize>>,
    pub terms: Vec<Term<'a>>,
}

pub struct Token {
    pub span: Span,
    pub is_word: bool,
    /// A word of a sentence, as opposed to a piece of a name or a path.
    pub is_prose: bool,
    pub is_level: bool,
    /// One letter of a script without spaces.
    pub is_letter: bool,
    /// Empty for a mark or a number.
    pub term: TermSet,
    /// What it is worth to find it in a format.
    pub points: f32,
}

/// Two neighbouring words of a message.
pub struct Phrase<'a>(Finder<'a>);

impl Phrase<'_> {
    /// Its last word must end there too. What comes before its first may be an escape, such as `\n`.
    pub fn is_in(&self, text: &[u8]) -> bool {
        let needle = self.0.needle();
        let is_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
        let runs_on = |at: usize| is_word(needle.last()) && is_word(text.get(at + needle.len()));
        self.0.find_iter(text).any(|at| !runs_on(at))
    }
}

impl<'a> MessageLine<'a> {
    pub fn new(text: &'a str) -> MessageLine<'a> {
        let mut line = MessageLine {
            text,
            tokens: Vec::new(),
            places: HashMap::default(),
            terms: Vec::new(),
        };
        for_each_printed_token(text.as_bytes(), |span, is_word| {
            if line.tokens.len() < MAX_TOKENS {
                line.push(span, is_word);
            }
        });
        line
    }

    fn push(&mut self, span: Span, is_word: bool) {
        let text = self.text;
        let word = &self.text[span.clone()];
        let before = text[..span.start].rsplit(' ').next().unwrap_or_default();
        let after = text[span.end..].split(' ').next().unwrap_or_default();
        let chunk = &text[span.start - before.len()..span.end + after.len()];
        let is_value = chunk.contains('/') || (chunk.starts_with('"') && chunk.ends_with('"'));
        let mut term = 0;
        let is_letter = is_word && word.starts_with(is_unspaced_letter);
        if is_word && !is_letter && !word.starts_with(|c: char| c.is_ascii_digit()) {
            let trust = if is_value { TRUST_IN_A_VALUE } else { 1.0 };
            let word = word.as_bytes();
            let known = self.terms.iter().position(|term| term.word == word);
            let index = known.unwrap_or(self.terms.len());
            if index < MAX_TERMS {
                self.terms
                    .extend(known.is_none().then_some(Term { word, trust }));
                self.terms[index].trust = trust.max(self.terms[index].trust);
                term = 1 << index;
            }
        }
        let places = self.places.entry(word.as_bytes()).or_default();
        places.push(self.tokens.len());
        self.tokens.push(Token {
            span,
            is_word,
            is_letter,
            is_prose: is_letter || is_word && is_plain_word(chunk.trim_matches(['(', ')'])),
            is_level: LEVELS.iter().any(|level| level.eq_ignore_ascii_case(word)),
            term,
            points: usual_points(word.as_bytes(), is_word),
        });
    }

    /// Makes terms of the stretches of letters that `is_known` accepts, the longest first. The index
    /// has a format's text from one value to the next as one word, and nothing here shows where that is.
    pub fn add_substrings<E>(
        &mut self,
        mut is_known: impl FnMut(&[u8]) -> Result<bool, E>,
    ) -> Result<(), E> {
        let letters = (0..self.tokens.len()).filter(|&at| self.tokens[at].is_letter);
        let starts: Vec<_> = letters.take(MAX_SUBSTRING_STARTS).collect();
        for length in SUBSTRING_LETTERS.rev() {
            for &first in &starts {
                let Some(tokens) = self.tokens.get_mut(first..first + length) else {
                    break;
                };
                let word = &self.text[tokens[0].span.start..tokens[length - 1].span.end];
                if self.terms.len() < MAX_TERMS
                    && word.chars().all(is_unspaced_letter)
                    && is_known(word.as_bytes())?
                {
                    tokens
                        .iter_mut()
                        .for_each(|token| token.term |= 1 << self.terms.len());
                    self.terms.push(Term {
                        word: word.as_bytes(),
                        trust: 1.0,
                    });
                }
            }
        }
        Ok(())
    }

    /// Makes the rarer words count for more.
    pub fn weigh(&mut self, terms: &RareTerms) {
        for token in self.tokens.iter_mut().filter(|token| !token.is_letter) {
            token.points += 0.4 * terms.weight(token.term);
        }
    }

    pub fn bytes(&self, token: usize) -> &'a [u8] {
        &self.text.as_bytes()[self.tokens[token].span.clone()]
    }

    /// This token and the next.
    pub fn phrase(&self, first: usize) -> Phrase<'a> {
        let span = self.tokens[first].span.start..self.tokens[first + 1].span.end;
        Phrase(Finder::new(&self.text[span]))
    }

    pub fn prose_in(&self, tokens: Range<usize>) -> usize {
        tokens.filter(|&token| self.tokens[token].is_prose).count()
    }

    /// Whether a sentence runs on from one token to the next.
    pub fn runs_on(&self, left: usize) -> bool {
        let pair = self.tokens.get(left..left + 2);
        pair.is_some_and(|pair| pair.iter().all(|token| token.is_word))
    }

    /// The tokens from the nearest colon before `token` up to it.
    pub fn clause_before(&self, token: usize) -> Range<usize> {
        let colon = (0..token).rfind(|&at| self.ends_clause(at));
        colon.map_or(0, |colon| colon + 1)..token
    }

    /// The tokens from `token` up to the next colon.
    pub fn clause_from(&self, token: usize) -> Range<usize> {
        let colon = (token..self.tokens.len()).find(|&at| self.ends_clause(at));
        token..colon.unwrap_or(self.tokens.len())
    }

    fn ends_clause(&self, token: usize) -> bool {
        let rest = &self.text[self.tokens[token].span.start..];
        rest.starts_with(": ") || rest.starts_with('：')
    }
}

/// What a token is worth before its rarity is known.
pub fn usual_points(token: &[u8], is_word: bool) -> f32 {
    if is_word {
        2.0 + 0.5 * token.len().min(12) as f32
    } else {
        1.0
    }
}
