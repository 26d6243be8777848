//! Text as words and single marks, so that white space makes no difference.

use bstr::ByteSlice;
use itertools::Itertools;

use crate::text::{Span, for_each_word, is_unspaced_letter};

/// Calls `visit` with each token, and whether it is a word. A backslash counts as white space,
/// since a log may add one before any quote.
pub fn for_each_token(text: &[u8], mut visit: impl FnMut(Span, bool)) {
    let marks = |gap: Span, visit: &mut dyn FnMut(Span, bool)| {
        let mut at = gap.start;
        while at < gap.end {
            let tail = text[at + 1..gap.end].iter();
            let end = at + 1 + tail.take_while(|&byte| byte & 0xc0 == 0x80).count();
            if !matches!(&text[at..end], [..=b' ' | b'\\'] | b"\xc2\xa0") {
                visit(at..end, false);
            }
            at = end;
        }
    };
    let mut end = 0;
    for_each_word(text, |word| {
        marks(end..word.start, &mut visit);
        end = word.end;
        visit(word, true);
    });
    marks(end..text.len(), &mut visit);
}

/// As [`for_each_token`], but each letter of a script without spaces is a word, since a value may
/// stand between any two.
pub fn for_each_printed_token(text: &[u8], mut visit: impl FnMut(Span, bool)) {
    for_each_token(text, |token, is_word| {
        let word = &text[token.clone()];
        if !is_word || !word.chars().next().is_some_and(is_unspaced_letter) {
            return visit(token, is_word);
        }
        for (start, end, _) in word.char_indices() {
            visit(token.start + start..token.start + end, true);
        }
    });
}

/// Spans in order, with those joined that have nothing but `blanks` between them.
pub fn joined(text: &[u8], spans: impl Iterator<Item = Span>, blanks: &[u8]) -> Vec<Span> {
    let join = |left: Span, right: Span| match text[left.end..right.start]
        .iter()
        .all(|byte| blanks.contains(byte))
    {
        true => Ok(left.start..right.end),
        false => Err((left, right)),
    };
    spans.coalesce(join).collect()
}
