use super::{Colour, Language, Markup};
use crate::text::Span;

/// Finds the comments, strings and definitions of a text.
pub fn lex(_language: Language, _text: &[u8]) -> Markup {
    Markup::default()
}

/// The colours within `span`, in order and apart, as offsets into `text`.
pub fn colours(
    _language: Language,
    _text: &[u8],
    _markup: &Markup,
    _span: Span,
) -> Vec<(Span, Colour)> {
    Vec::new()
}
