//! Cuts a query into atoms and the parentheses that group them. Other parentheses are text.

use super::MAX_LEXEMES;
use super::atom::{Atom, Delimiter};
use crate::text::Span;

#[derive(Clone, Debug)]
pub enum Lexeme {
    /// `(` or `-(`.
    Open(Span),
    Close(Span),
    Atom(Atom),
}

/// `None` if there are too many.
pub fn split(text: &str) -> Option<Vec<Lexeme>> {
    let mut lexemes = Vec::new();
    let mut at = 0;
    while let Some(gap) = text[at..].find(|c: char| !c.is_whitespace()) {
        at = read_chunk(text, at + gap, &mut lexemes);
        if lexemes.len() > MAX_LEXEMES {
            return None;
        }
    }
    Some(unpaired_to_text(text, lexemes))
}

impl Lexeme {
    pub fn span(&self) -> Span {
        match self {
            Lexeme::Open(span) | Lexeme::Close(span) => span.clone(),
            Lexeme::Atom(atom) => atom.span.clone(),
        }
    }
}

/// Reads an atom with the parentheses at its ends, and returns where it stops.
fn read_chunk(text: &str, start: usize, lexemes: &mut Vec<Lexeme>) -> usize {
    let mut opens: Vec<Span> = Vec::new();
    let mut at = start;
    while let Some(open) = ["(", "-("]
        .iter()
        .find(|&open| text[at..].starts_with(open))
    {
        opens.push(at..at + open.len());
        at += open.len();
    }
    let mut atom = Atom::read(text, at);
    let end = text.len() - text[atom.span.end..].trim_start_matches(')').len();
    if atom.delimiter == Delimiter::None {
        let body = text[at..end].trim_end_matches(')');
        let closers = end - at - body.len();
        let (mut own_opens, mut own_closers) = unbalanced(body);
        if body.is_empty() && !opens.is_empty() && closers > 0 {
            (own_opens, own_closers) = (1, 1);
        }
        let body_end = at + body.len() + own_closers.min(closers);
        match opens.drain(opens.len().saturating_sub(own_opens)..).next() {
            Some(first) => atom = Atom::plain(first.start..body_end),
            None => atom.end_at(body_end),
        }
    }
    lexemes.extend(opens.into_iter().map(Lexeme::Open));
    let closers = (atom.span.end..end).map(|at| Lexeme::Close(at..at + 1));
    lexemes.extend((!atom.span.is_empty()).then_some(Lexeme::Atom(atom)));
    lexemes.extend(closers);
    end
}

/// How many parentheses the text needs before it and after it to be balanced.
fn unbalanced(text: &str) -> (usize, usize) {
    text.bytes()
        .fold((0, 0), |(before, after), byte| match byte {
            b'(' => (before, after + 1),
            b')' if after > 0 => (before, after - 1),
            b')' => (before + 1, after),
            _ => (before, after),
        })
}

fn unpaired_to_text(text: &str, lexemes: Vec<Lexeme>) -> Vec<Lexeme> {
    let mut is_text = vec![false; lexemes.len()];
    let mut open = Vec::new();
    for (index, lexeme) in lexemes.iter().enumerate() {
        match lexeme {
            Lexeme::Open(_) => open.push(index),
            Lexeme::Close(_) => match open.pop() {
                Some(before) if before + 1 == index => is_text[before..=index].fill(true),
                Some(_) => {}
                None => is_text[index] = true,
            },
            Lexeme::Atom(_) => {}
        }
    }
    // `(a OR b` is a group that is still being typed.
    let last_or = lexemes
        .iter()
        .rposition(|lexeme| &text[lexeme.span()] == "OR");
    for index in open {
        is_text[index] = last_or.is_none_or(|or| or < index);
    }

    let mut joined: Vec<Lexeme> = Vec::new();
    for (lexeme, is_text) in lexemes.into_iter().zip(is_text) {
        let span = lexeme.span();
        let lexeme = if is_text {
            Lexeme::Atom(Atom::plain(span.clone()))
        } else {
            lexeme
        };
        match (joined.last_mut(), &lexeme) {
            (Some(Lexeme::Atom(before)), Lexeme::Atom(after))
                if before.span.end == span.start
                    && [before.delimiter, after.delimiter] == [Delimiter::None; 2]
                    && after.filter.is_none() =>
            {
                before.end_at(span.end);
            }
            _ => joined.push(lexeme),
        }
    }
    joined
}
