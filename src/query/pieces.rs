//! Cuts a query into atoms and the parentheses that group them. Other parentheses are text.

use super::MAX_PIECES;
use super::atom::{Atom, Delimiter};
use crate::text::Span;

#[derive(Clone, Debug)]
pub enum Piece {
    /// `(` or `-(`.
    Open(Span),
    Close(Span),
    Atom(Atom),
}

/// `None` if there are too many.
pub fn split(text: &str) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    let mut at = 0;
    while let Some(gap) = text[at..].find(|c: char| !c.is_whitespace()) {
        at = read_chunk(text, at + gap, &mut pieces);
        if pieces.len() > MAX_PIECES {
            return None;
        }
    }
    Some(unpaired_to_text(text, pieces))
}

impl Piece {
    pub fn span(&self) -> Span {
        match self {
            Piece::Open(span) | Piece::Close(span) => span.clone(),
            Piece::Atom(atom) => atom.span.clone(),
        }
    }
}

/// Reads an atom with the parentheses at its ends, and returns where it stops.
fn read_chunk(text: &str, start: usize, pieces: &mut Vec<Piece>) -> usize {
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
            None => (atom.span.end, atom.value.end) = (body_end, body_end),
        }
    }
    pieces.extend(opens.into_iter().map(Piece::Open));
    let closers = (atom.span.end..end).map(|at| Piece::Close(at..at + 1));
    pieces.extend((!atom.span.is_empty()).then_some(Piece::Atom(atom)));
    pieces.extend(closers);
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

fn unpaired_to_text(text: &str, pieces: Vec<Piece>) -> Vec<Piece> {
    let mut is_text = vec![false; pieces.len()];
    let mut open = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Open(_) => open.push(index),
            Piece::Close(_) => match open.pop() {
                Some(before) if before + 1 == index => is_text[before..=index].fill(true),
                Some(_) => {}
                None => is_text[index] = true,
            },
            Piece::Atom(_) => {}
        }
    }
    // `(a OR b` is a group that is still being typed.
    let last_or = pieces.iter().rposition(|piece| &text[piece.span()] == "OR");
    for index in open {
        is_text[index] = last_or.is_none_or(|or| or < index);
    }

    let mut joined: Vec<Piece> = Vec::new();
    for (piece, is_text) in pieces.into_iter().zip(is_text) {
        let span = piece.span();
        let piece = if is_text {
            Piece::Atom(Atom::plain(span.clone()))
        } else {
            piece
        };
        match (joined.last_mut(), &piece) {
            (Some(Piece::Atom(before)), Piece::Atom(after))
                if before.span.end == span.start
                    && [before.delimiter, after.delimiter] == [Delimiter::None; 2]
                    && after.filter.is_none() =>
            {
                (before.span.end, before.value.end) = (span.end, span.end);
            }
            _ => joined.push(piece),
        }
    }
    joined
}
