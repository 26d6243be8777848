//! The marks in a format that stand for values. All styles are known in every language: a mark
//! that is really text still matches, as its own value.

use crate::text::is_ascii_word;

/// No placeholder is longer, even with an expression in it.
const MAX_BYTES: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Anything,
    Number,
}

/// The length of the placeholder that `text` starts with.
pub fn at(text: &[u8]) -> Option<(usize, ValueKind)> {
    let text = &text[..text.len().min(MAX_BYTES)];
    let length = match text {
        [b'%', ..] => return percent(text),
        [b'{', ..] => enclosed(text, b'{', b'}')?,
        [b'$' | b'#', b'{', ..] => 1 + enclosed(&text[1..], b'{', b'}')?,
        [b'$' | b'\\', b'(', ..] => 1 + enclosed(&text[1..], b'(', b')')?,
        [b'$', name @ ..] => match run(name, is_ascii_word) {
            0 => return None,
            length => 1 + length,
        },
        _ => return None,
    };
    Some((length, ValueKind::Anything))
}

/// `%-8.3lf`, Go's `%[1]v`, Python's `%(name)s`, Java's `%1$s` and the kernel's `%pOF`.
fn percent(text: &[u8]) -> Option<(usize, ValueKind)> {
    let mut at = 1;
    if text.get(at) == Some(&b'(') {
        at += enclosed(&text[at..], b'(', b')')?;
    }
    // A space is a flag too, but `100% done` is likelier.
    at += usize::from(text[at..].starts_with(b" x"));
    let flags = run(&text[at..], |byte| b"0123456789+-#.*$[]'".contains(&byte));
    at += flags;
    let sizes = run(&text[at..], |byte| b"hlLzjt".contains(&byte));
    if text
        .get(at + sizes)
        .is_some_and(|verb| b"diuxXoef".contains(verb))
    {
        at += sizes;
    }
    match text.get(at) {
        Some(b'd' | b'i' | b'u') => Some((at + 1, ValueKind::Number)),
        Some(b'p') => Some((
            at + run(&text[at..], |byte| byte.is_ascii_alphanumeric()),
            ValueKind::Anything,
        )),
        Some(verb) if verb.is_ascii_alphabetic() || *verb == b'@' => {
            Some((at + 1, ValueKind::Anything))
        }
        // The rest is in a macro, as in `"%08" PRIx64`.
        None => Some((at, ValueKind::Anything)),
        // A compiler's `%0`.
        Some(_) => match run(&text[1..], |byte| byte.is_ascii_digit()) {
            0 => None,
            digits => Some((1 + digits, ValueKind::Anything)),
        },
    }
}

fn enclosed(text: &[u8], open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    let end = text.iter().position(|&byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    })?;
    // Braces with room inside hold data or code.
    (!text[1].is_ascii_whitespace() && text[1] != b'\\').then_some(end + 1)
}

fn run(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| belongs(byte)).count()
}
