//! How far a comment or a string of each form runs, given the text after its opening.

use bstr::ByteSlice;
use serde::Deserialize;
use wide::u8x16;

use super::scan::{find_any, starts_with, word_length};
use crate::text::is_ascii_word;

/// How far a closing bracket is looked for. Without one, the opening bracket is text.
const MAX_BRACKETED_BYTES: usize = 2048;

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum DelimiterForm {
    /// To the end of the line.
    Line,
    /// With backslash escapes, and at most to the end of the line.
    Quoted,
    /// With backslash escapes, over any number of lines.
    Multiline,
    /// Likewise, and the quotes within a `$(…)` close nothing.
    Substituting,
    /// Without escapes, over any number of lines.
    Raw,
    Nested,
    /// One character or escape. Anything else, such as a lifetime, is code.
    Character,
    /// `r#"…"#`
    Hashed,
    /// `R"tag(…)tag"`
    Tagged,
    /// `<<TAG`, to the line that starts with the tag.
    Heredoc,
    /// As `Quoted`, and nothing closes it within `[…]`.
    Regex,
    /// Without escapes, and a doubled quote closes nothing.
    Doubled,
    /// Likewise, and a backtick escapes.
    Backticked,
    /// `%w[…]`, `~r/…/`
    Sigil,
    /// One mark that would otherwise open a region, as in `?"`.
    Mark,
}

pub fn line_length(inside: &[u8]) -> usize {
    let end = find_any(inside, &[u8x16::splat(b'\n')]).unwrap_or(inside.len());
    end - usize::from(inside[..end].ends_with(b"\r"))
}

pub fn escaped_length(inside: &[u8], close: &[u8], ends_with_line: bool) -> usize {
    let stop = if ends_with_line { b'\n' } else { b'\\' };
    let stops = [close[0], b'\\', stop].map(u8x16::splat);
    let mut at = 0;
    while let Some(distance) = inside.get(at..).and_then(|rest| find_any(rest, &stops)) {
        at += distance;
        match &inside[at..] {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n', ..] => return at - usize::from(inside[..at].ends_with(b"\r")),
            rest if starts_with(rest, close) => return at + close.len(),
            _ => at += 1,
        }
    }
    inside.len()
}

pub fn substituting_length(inside: &[u8], close: &[u8]) -> usize {
    let mut at = 0;
    let mut depth = 0;
    while at < inside.len() {
        match &inside[at..] {
            [b'\\', ..] => at += 1,
            [b'$', b'(', ..] if depth == 0 => {
                at += 1;
                depth = 1;
            }
            [b'(', ..] if depth > 0 => depth += 1,
            [b')', ..] if depth > 0 => depth -= 1,
            // A stray parenthesis must not swallow the file.
            [b'\n', ..] => depth = 0,
            rest if depth == 0 && starts_with(rest, close) => return at + close.len(),
            _ => {}
        }
        at += 1;
    }
    inside.len()
}

pub fn raw_length(inside: &[u8], close: &[u8]) -> usize {
    // Block comments are full of `*`, so the last byte is the one to look for.
    memchr::memchr_iter(close[close.len() - 1], inside)
        .find(|&at| inside[..=at].ends_with(close))
        .map_or(inside.len(), |at| at + 1)
}

pub fn nested_length(inside: &[u8], open: &[u8], close: &[u8]) -> usize {
    let mut at = 0;
    let mut depth = 1;
    while depth > 0 {
        let Some(distance) = memchr::memchr2(open[0], close[0], &inside[at..]) else {
            return inside.len();
        };
        at += distance;
        if inside[at..].starts_with(close) {
            at += close.len();
            depth -= 1;
        } else if inside[at..].starts_with(open) {
            at += open.len();
            depth += 1;
        } else {
            at += 1;
        }
    }
    at
}

pub fn character_length(inside: &[u8]) -> Option<usize> {
    const LONGEST_ESCAPE: usize = r"\u{10ffff}".len();
    let length = match inside {
        [b'\\', _, rest @ ..] => {
            let mut near = rest.iter().take(LONGEST_ESCAPE);
            2 + near.position(|byte| matches!(byte, b'\'' | b'\n'))?
        }
        [b'\'' | b'\n', ..] => return None,
        _ => bstr::decode_utf8(inside).1,
    };
    (inside.get(length) == Some(&b'\'')).then_some(length + 1)
}

pub fn hashed_length(before: &[u8], inside: &[u8]) -> Option<usize> {
    const MOST_HASHES: usize = 255;
    let near = before.iter().rev().take(MOST_HASHES);
    let (prefix, hashes) =
        before.split_at(before.len() - near.take_while(|&&byte| byte == b'#').count());
    let is_raw = prefix.ends_with(b"r");
    is_raw.then(|| raw_length(inside, &[b"\"", hashes].concat()))
}

pub fn tagged_length(before: &[u8], inside: &[u8]) -> Option<usize> {
    const LONGEST_TAG: usize = 16;
    let prefix = before.strip_suffix(b"R")?;
    if prefix
        .last()
        .is_some_and(|&byte| is_ascii_word(byte) && !b"8uUL".contains(&byte))
    {
        return None;
    }
    let mut near = inside.iter().take(LONGEST_TAG + 1);
    let tag = &inside[..near.position(|&byte| byte == b'(')?];
    Some(raw_length(inside, &[b")", tag, b"\""].concat()))
}

pub fn heredoc_length(before: &[u8], inside: &[u8]) -> Option<usize> {
    let marks = inside
        .iter()
        .take(3)
        .take_while(|byte| b"-~'\"\\".contains(byte));
    let from_tag = &inside[marks.count()..];
    let tag = &from_tag[..word_length(from_tag)];
    let is_capitals = tag.first()?.is_ascii_uppercase() && !tag.iter().any(u8::is_ascii_lowercase);
    let is_shift =
        before.trim_ascii_end().ends_with(b"(1") || from_tag[tag.len()..].starts_with(b"))");
    if !is_capitals || is_shift {
        return None;
    }
    let mut start = 0;
    for line in inside.lines_with_terminator() {
        let words = line.trim_ascii_start();
        if start > 0 && &words[..word_length(words)] == tag {
            return Some(start + line.len() - words.len() + tag.len());
        }
        start += line.len();
    }
    Some(inside.len())
}

/// As [`escaped_length`], but nothing closes it within an interpolation or, in a regex, a class.
pub fn interpolating_length(
    inside: &[u8],
    close: &[u8],
    form: DelimiterForm,
    opener: &[u8],
) -> usize {
    let mut at = 0;
    let mut is_in_class = false;
    let mut may_interpolate = !opener.is_empty();
    while at < inside.len() {
        let rest = &inside[at..];
        if may_interpolate && starts_with(rest, opener) {
            let length =
                bracketed_length(&rest[opener.len() - 1..], form != DelimiterForm::Multiline);
            may_interpolate = length.is_some();
            at += length.map_or(0, |length| opener.len() - 1 + length);
            continue;
        }
        match rest {
            [b'\\', b'\r', b'\n', ..] => at += 2,
            [b'\\', ..] => at += 1,
            [b'\n', ..] | [b'\r', b'\n', ..] if form != DelimiterForm::Multiline => return at,
            [mark @ (b'[' | b']'), ..] if form == DelimiterForm::Regex => {
                is_in_class = *mark == b'['
            }
            _ if !is_in_class && starts_with(rest, close) => return at + close.len(),
            _ => {}
        }
        at += 1;
    }
    inside.len()
}

/// Up to the bracket or mark that closes the one which `text` starts with.
fn bracketed_length(text: &[u8], ends_with_line: bool) -> Option<usize> {
    let open = *text.first()?;
    let close = b"([{<".find_byte(open).map_or(open, |at| b")]}>"[at]);
    let mut at = 1;
    let mut depth = 1;
    while depth > 0 {
        match *text.get(at).filter(|_| at < MAX_BRACKETED_BYTES)? {
            b'\\' => at += 1,
            b'\n' if ends_with_line => return None,
            byte if byte == close => depth -= 1,
            byte if byte == open => depth += 1,
            _ => {}
        }
        at += 1;
    }
    Some(at)
}

pub fn sigil_length(inside: &[u8]) -> Option<usize> {
    let letters = usize::from(inside.first()?.is_ascii_alphabetic());
    let delimiters: &[u8] = if letters == 0 { b"([{" } else { b"([{</|!" };
    delimiters.find_byte(*inside.get(letters)?)?;
    Some(letters + bracketed_length(&inside[letters..], false)?)
}

pub fn mark_length(inside: &[u8]) -> Option<usize> {
    let length = 1 + usize::from(inside.starts_with(b"\\"));
    b"\"'`#/".find_byte(*inside.get(length - 1)?)?;
    // In `a ?"b" : c` the quote opens a string.
    (word_length(&inside[length..]) == 0).then_some(length)
}

/// A doubled `close` closes nothing, nor does one after `escape`.
pub fn doubled_length(inside: &[u8], close: u8, escape: Option<u8>) -> usize {
    let mut at = 0;
    while let Some(rest) = inside.get(at..)
        && let Some(distance) = memchr::memchr2(close, escape.unwrap_or(close), rest)
    {
        at += distance + 1;
        if rest[distance] == close && inside.get(at) != Some(&close) {
            return at;
        }
        at += 1;
    }
    inside.len()
}
