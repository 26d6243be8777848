//! Stretches of code, as the entries of an explanation show them.

use bstr::ByteSlice;

use crate::syntax::{Context, Document};
use crate::text::{Span, visible};

/// Room for nearly any condition that people write, while a minified line stays short.
const LONGEST_QUOTE: usize = 400;

/// Code as one printable line, without its comments.
pub fn quote(document: &Document, span: Span) -> String {
    let read = span.start..span.end.min(span.start + 16 * LONGEST_QUOTE);
    let is_comment = |offset| document.markup().context_at(offset) == Context::Comment;
    let code: Vec<u8> = read
        .clone()
        .map(|offset| {
            if is_comment(offset) {
                b' '
            } else {
                document.text[offset]
            }
        })
        .collect();
    let mut joined = Vec::new();
    for line in code.lines() {
        let line = line.trim_ascii().trim_end_with(|c| c == '\\').trim_ascii();
        let is_snug = joined.last().is_none_or(|last| b"([".contains(last))
            || line.first().is_none_or(|first| b")].".contains(first));
        joined.extend((!is_snug).then_some(b' '));
        joined.extend(line);
    }
    let pieces: Vec<_> = joined
        .split_str("\t")
        .filter(|piece| !piece.is_empty())
        .collect();
    let mut text = visible(&pieces.join(&b' '));
    if text.len() > LONGEST_QUOTE || read != span {
        text.truncate(text.floor_char_boundary(LONGEST_QUOTE));
        text.push('…');
    }
    text
}
