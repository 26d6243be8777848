//! Finds comments and strings, jumping from one byte that may open them to the next.

use serde::Deserialize;
use wide::u8x16;

use super::forms::{self, DelimiterForm};
use super::scan::{find_any, starts_with};
use crate::syntax::{Context, Region};
use crate::text::is_ascii_word;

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
    form: DelimiterForm,
    #[serde(default)]
    after: After,
    /// What opens code within the string. Its last byte is a bracket.
    #[serde(default)]
    interpolation: String,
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
        let comments = lists
            .comments
            .into_iter()
            .map(|delimiter| (delimiter, Context::Comment));
        let strings = lists
            .strings
            .into_iter()
            .map(|delimiter| (delimiter, Context::String));
        let all: Vec<_> = comments.chain(strings).collect();
        let mut first_bytes: Vec<u8> = all
            .iter()
            .map(|(delimiter, _)| delimiter.open.as_bytes()[0])
            .collect();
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
            DelimiterForm::Line => forms::line_length(inside),
            DelimiterForm::Quoted | DelimiterForm::Multiline | DelimiterForm::Regex
                if self.form == DelimiterForm::Regex || !self.interpolation.is_empty() =>
            {
                forms::interpolating_length(inside, close, self.form, self.interpolation.as_bytes())
            }
            DelimiterForm::Quoted | DelimiterForm::Regex => {
                forms::escaped_length(inside, close, true)
            }
            DelimiterForm::Multiline => forms::escaped_length(inside, close, false),
            DelimiterForm::Substituting => forms::substituting_length(inside, close),
            DelimiterForm::Raw => forms::raw_length(inside, close),
            DelimiterForm::Nested => forms::nested_length(inside, open, close),
            DelimiterForm::Character => forms::character_length(inside)?,
            DelimiterForm::Hashed => forms::hashed_length(before, inside)?,
            DelimiterForm::Tagged => forms::tagged_length(before, inside)?,
            DelimiterForm::Heredoc => forms::heredoc_length(before, inside)?,
            DelimiterForm::Doubled => forms::doubled_length(inside, close[0], None),
            DelimiterForm::Backticked => forms::doubled_length(inside, close[0], Some(b'`')),
            DelimiterForm::Sigil => forms::sigil_length(inside)?,
            DelimiterForm::Mark => forms::mark_length(inside)?,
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
            After::Operator => {
                let ends_with_keyword = |keyword: &[u8]| {
                    let earlier = before
                        .strip_suffix(b" ")
                        .and_then(|rest| rest.strip_suffix(keyword));
                    earlier.is_some_and(|earlier| After::Gap.allows(earlier))
                };
                let keywords: [&[u8]; 5] = [b"=>", b"return", b"when", b"if", b"unless"];
                last_mark().is_some_and(|byte| b"(,=:[!&|?~".contains(byte))
                    || keywords.into_iter().any(ends_with_keyword)
            }
        }
    }
}
