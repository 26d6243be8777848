//! The type that is named just before a method's own name.

use bstr::ByteSlice;

use crate::text::{Span, for_each_word};

/// Longer than any real receiver or list of template arguments.
const REACH: usize = 256;

/// The `Pass` of `Pass<T>::`, `Pass.` or `func (p *Pass[T]) `, at the end of `before`.
pub fn named_at_end(before: &[u8]) -> Option<Span> {
    let start = before.len().saturating_sub(REACH);
    let near = &before[start..];
    let near = near.strip_suffix(b"prototype.").unwrap_or(near);
    let up_to_owner = if let Some(qualifier) = near.trim_ascii_end().strip_suffix(b"::") {
        without_arguments(qualifier, b'<', b'>')?
    } else if let [qualifier @ .., b'.' | b':'] = near {
        qualifier
    } else {
        let receiver = near.trim_ascii_end().strip_suffix(b")")?;
        let keyword = near[..receiver.rfind_byte(b'(')?].trim_ascii_end();
        keyword.strip_suffix(b"func")?;
        without_arguments(receiver, b'[', b']')?
    };
    let mut last = None;
    for_each_word(up_to_owner, |word| last = Some(word));
    // These stand for whatever encloses the definition.
    let is_pronoun = |word: &Span| matches!(&near[word.clone()], b"self" | b"this");
    last.filter(|word| word.end == up_to_owner.len() && !is_pronoun(word))
        .map(|word| start + word.start..start + word.end)
}

fn without_arguments(text: &[u8], open: u8, close: u8) -> Option<&[u8]> {
    if text.last() != Some(&close) {
        return Some(text);
    }
    let mut depth = 0;
    let opening = text.iter().rposition(|&byte| {
        depth += i32::from(byte == close) - i32::from(byte == open);
        depth == 0
    })?;
    Some(&text[..opening])
}
