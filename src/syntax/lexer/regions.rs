//! Finds comments and strings, jumping from one byte that may open them to the next.

use bstr::ByteSlice;
use serde::Deserialize;
use wide::u8x16;

use super::scan::{find_any, is_ascii_word, starts_with, word_length};
use crate::syntax::{Context, Region};

/// The `[regions]` section of a table.
#[derive(Default, Deserialize)]
#[serde(from = "Lists")]
pub struct Delimiters {
    /// The first that fits is taken.
    all: Vec<(Delimiter, Context)>,
    first_bytes: Vec<u8x16>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Lists {
    comments: Vec<Delimiter>,
    strings: Vec<Delimiter>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Delimiter {
    open: String,
    /// For most forms, the same as `open` unless given.
    close: Option<String>,
    form: Form,
    #[serde(default)]
    after: After,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Form {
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
}

/// What must come before the opening delimiter.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum After {
    #[default]
    Anything,
    /// Anything but a backslash.
    Unescaped,
    /// White space, or the start of the text.
    Blank,
    /// Nothing on its line but indentation.
    Indent,
    /// Anything but a word or a backslash, so that an apostrophe opens nothing.
    Gap,
    /// Something that wants an operand, so that a division opens no regex.
    Operator,
}

impl From<Lists> for Delimiters {
    fn from(lists: Lists) -> Delimiters {
        let comments = lists.comments.into_iter().map(|it| (it, Context::Comment));
        let strings = lists.strings.into_iter().map(|it| (it, Context::String));
        let all: Vec<_> = comments.chain(strings).collect();
        let mut first_bytes: Vec<u8> = all.iter().map(|(it, _)| it.open.as_bytes()[0]).collect();
        first_bytes.sort_unstable();
        first_bytes.dedup();
        Delimiters {
            all,
            first_bytes: first_bytes.into_iter().map(u8x16::splat).collect(),
        }
    }
}

impl Delimiters {
    pub fn find(&self, text: &[u8]) -> Vec<Region> {
        let mut regions = Vec::new();
        if self.all.is_empty() {
            return regions;
        }
        let mut at = 0;
        while let Some(distance) = find_any(&text[at..], &self.first_bytes) {
            let start = at + distance;
            at = start + 1;
            for (delimiter, context) in &self.all {
                if let Some(end) = delimiter.end_of(text, start) {
                    regions.push(Region {
                        span: start..end,
                        context: *context,
                    });
                    at = end;
                    break;
                }
            }
        }
        regions
    }
}

impl Delimiter {
    /// Where the region ends, if this delimiter opens one at `start`. One that is never closed
    /// runs as far as it may, so no byte is searched twice.
    #[inline]
    fn end_of(&self, text: &[u8], start: usize) -> Option<usize> {
        let (before, rest) = text.split_at(start);
        let open = self.open.as_bytes();
        if !starts_with(rest, open) || !self.after.allows(before) {
            return None;
        }
        let inside = &rest[open.len()..];
        let close = self.close.as_ref().map_or(open, String::as_bytes);
        let length = match self.form {
            Form::Line => line_length(inside),
            Form::Quoted => escaped_length(inside, close, true),
            Form::Multiline => escaped_length(inside, close, false),
            Form::Substituting => substituting_length(inside, close),
            Form::Raw => raw_length(inside, close),
            Form::Nested => nested_length(inside, open, close),
            Form::Character => character_length(inside)?,
            Form::Hashed => hashed_length(before, inside)?,
            Form::Tagged => tagged_length(before, inside)?,
            Form::Heredoc => heredoc_length(before, inside)?,
        };
        Some(start + open.len() + length)
    }
}

impl After {
    fn allows(self, before: &[u8]) -> bool {
        let last = before.last();
        let last_mark = || before.iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
        match self {
            After::Anything => true,
            After::Unescaped => last != Some(&b'\\'),
            After::Blank => last.is_none_or(u8::is_ascii_whitespace),
            After::Indent => last_mark().is_none_or(|&byte| byte == b'\n'),
            After::Gap => last.is_none_or(|&byte| !is_ascii_word(byte) && byte != b'\\'),
            After::Operator => last_mark().is_some_and(|byte| b"(,=:[!&|?~".contains(byte)),
        }
    }
}

fn line_length(inside: &[u8]) -> usize {
    let end = find_any(inside, &[u8x16::splat(b'\n')]).unwrap_or(inside.len());
    end - usize::from(inside[..end].ends_with(b"\r"))
}

fn escaped_length(inside: &[u8], close: &[u8], ends_with_line: bool) -> usize {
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

fn substituting_length(inside: &[u8], close: &[u8]) -> usize {
    let (mut at, mut depth) = (0, 0);
    while at < inside.len() {
        match &inside[at..] {
            [b'\\', ..] => at += 1,
            [b'$', b'(', ..] if depth == 0 => (at, depth) = (at + 1, 1),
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

fn raw_length(inside: &[u8], close: &[u8]) -> usize {
    // Block comments are full of `*`, so the last byte is the one to look for.
    memchr::memchr_iter(close[close.len() - 1], inside)
        .find(|&at| inside[..=at].ends_with(close))
        .map_or(inside.len(), |at| at + 1)
}

fn nested_length(inside: &[u8], open: &[u8], close: &[u8]) -> usize {
    let (mut at, mut depth) = (0, 1);
    while depth > 0 {
        let Some(distance) = memchr::memchr2(open[0], close[0], &inside[at..]) else {
            return inside.len();
        };
        at += distance;
        if inside[at..].starts_with(close) {
            (at, depth) = (at + close.len(), depth - 1);
        } else if inside[at..].starts_with(open) {
            (at, depth) = (at + open.len(), depth + 1);
        } else {
            at += 1;
        }
    }
    at
}

fn character_length(inside: &[u8]) -> Option<usize> {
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

fn hashed_length(before: &[u8], inside: &[u8]) -> Option<usize> {
    const MOST_HASHES: usize = 255;
    let near = before.iter().rev().take(MOST_HASHES);
    let (prefix, hashes) =
        before.split_at(before.len() - near.take_while(|&&it| it == b'#').count());
    let is_raw = prefix.ends_with(b"r");
    is_raw.then(|| raw_length(inside, &[b"\"", hashes].concat()))
}

fn tagged_length(before: &[u8], inside: &[u8]) -> Option<usize> {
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

fn heredoc_length(before: &[u8], inside: &[u8]) -> Option<usize> {
    let marks = inside
        .iter()
        .take(3)
        .take_while(|it| b"-~'\"\\".contains(it));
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
