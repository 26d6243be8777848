//! The smallest part of a query: `-name:value`, of which only the value is always there.

use super::FilterName;
use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Atom {
    pub span: Span,
    /// Whether it starts with a `-` that could be a negation.
    pub has_minus: bool,
    pub filter: Option<FilterName>,
    /// With its quotes or slashes.
    pub value: Span,
    pub delimiter: Delimiter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    None,
    Quotes,
    /// A phrase that is still being typed.
    OpenQuote,
    Slashes,
}

impl Atom {
    /// Reads from `start` to the end of a phrase or regex, or else to the next space.
    pub fn read(text: &str, start: usize) -> Atom {
        // `--force`, `->next` and `-1` are text.
        let has_minus = text[start..].strip_prefix('-').is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_alphabetic() || "_\"/".contains(c))
        });
        let name_start = start + usize::from(has_minus);
        let filter = FilterName::starting(&text[name_start..]).filter(|(_, length)| {
            // `file: handle`, `path::Path` and `file:///tmp` are text.
            let value = &text[name_start + length..];
            !value.starts_with(|c: char| c == ':' || c.is_whitespace()) && !value.starts_with("//")
        });
        let value_start = name_start + filter.map_or(0, |(_, length)| length);
        let rest = &text[value_start..];
        let (length, delimiter) = delimited(rest).unwrap_or((bare_length(rest), Delimiter::None));
        Atom {
            span: start..value_start + length,
            has_minus,
            filter: filter.map(|(name, _)| name),
            value: value_start..value_start + length,
            delimiter,
        }
    }

    /// Reads the first `length` bytes of the value as this filter's name.
    pub fn take_filter(&mut self, text: &str, filter: FilterName, length: usize) {
        self.filter = Some(filter);
        self.value.start += length;
        let value = &text[self.value.clone()];
        let whole = delimited(value).filter(|&(length, delimiter)| {
            length == value.len() && delimiter != Delimiter::Slashes
        });
        self.delimiter = whole.map_or(Delimiter::None, |(_, delimiter)| delimiter);
    }

    pub fn end_at(&mut self, end: usize) {
        self.span.end = end;
        self.value.end = end;
    }

    /// A stretch that is nothing but text.
    pub fn plain(span: Span) -> Atom {
        Atom {
            value: span.clone(),
            span,
            has_minus: false,
            filter: None,
            delimiter: Delimiter::None,
        }
    }

    /// The value without its delimiters. In a phrase, `\"` and `\\` stand for their second half.
    pub fn content(&self, text: &str) -> String {
        let value = &text[self.value.clone()];
        let inside = match self.delimiter {
            Delimiter::None => return value.into(),
            Delimiter::Slashes => return value[1..value.len() - 1].into(),
            Delimiter::Quotes => &value[1..value.len() - 1],
            Delimiter::OpenQuote => &value[1..],
        };
        let mut chars = inside.chars().peekable();
        std::iter::from_fn(|| {
            let c = chars.next()?;
            let escaped = chars.next_if(|next| c == '\\' && matches!(next, '"' | '\\'));
            Some(escaped.unwrap_or(c))
        })
        .collect()
    }
}

/// The phrase whose [`Atom::content`] is `text`.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The length of the phrase or regex that `text` starts with.
fn delimited(text: &str) -> Option<(usize, Delimiter)> {
    let ends_atom = |end: &usize| {
        let after = text[*end..].trim_start_matches(')');
        after.chars().next().is_none_or(char::is_whitespace)
    };
    match text.as_bytes() {
        [b'"', _, ..] => match ends_of_closers(text, b'"').next() {
            Some(end) => (end > 2 && ends_atom(&end)).then_some((end, Delimiter::Quotes)),
            None => Some((text.len(), Delimiter::OpenQuote)),
        },
        // Comments and divisions.
        [b'/', b'/' | b'*' | b' ', ..] => None,
        [b'/', ..] => Some((
            ends_of_closers(text, b'/').find(ends_atom)?,
            Delimiter::Slashes,
        )),
        _ => None,
    }
}

/// The offset just after each `closer` past the first byte that no backslash escapes.
fn ends_of_closers(text: &str, closer: u8) -> impl Iterator<Item = usize> {
    let mut is_escaped = false;
    let bytes = text.bytes().enumerate().skip(1);
    bytes.filter_map(move |(at, byte)| {
        let closes = byte == closer && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes.then_some(at + 1)
    })
}

/// Up to the next space, but for spaces within a string, as in `join(", ")`.
fn bare_length(text: &str) -> usize {
    let mut end = 0;
    while let Some(found) = text[end..].find(|c: char| c == '"' || c.is_whitespace()) {
        end += found;
        if !text[end..].starts_with('"') {
            return end;
        }
        end += ends_of_closers(&text[end..], b'"').next().unwrap_or(1);
    }
    text.len()
}
