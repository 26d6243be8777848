//! The code in a template, as statements of its host language.

use super::Document;
use super::lexer::FormMatch;
use crate::text::Span;

/// A part of the text that a parser is given for a template.
#[derive(Clone)]
pub enum Piece {
    Written(Span),
    Added(&'static str),
}

/// A template's code, as the texts that are each to be parsed alone.
pub fn fragments(document: &Document) -> Vec<Vec<Piece>> {
    let Some(template) = &document.language.table().template else {
        return Vec::new();
    };
    let embedded = document.markup().embedded.iter();
    let elements = embedded.filter(|(_, language)| Some(*language) != document.language.host());
    let elements: Vec<_> = elements.map(|(span, _)| span.clone()).collect();
    let pieces = |found: FormMatch<'static>| {
        let mut parts = found.form.statement.split('$');
        let mut pieces = vec![Piece::Added(parts.next()?)];
        for part in parts {
            let (digit, rest) = part.split_at_checked(1)?;
            let group = found.groups.get(digit.parse::<usize>().ok()? - 1)?;
            pieces.extend([Piece::Written(group.clone()), Piece::Added(rest)]);
        }
        (pieces.len() > 1).then_some(pieces)
    };
    let all = template
        .find(&document.text, &elements)
        .into_iter()
        .filter_map(pieces);
    match template.is_joined {
        true => vec![all.flatten().collect()],
        false => all.collect(),
    }
}
