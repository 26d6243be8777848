//! The HTML elements whose contents are in another language.

use serde::Deserialize;

use crate::text::Span;

/// An entry of a table's `[[elements]]`: an HTML element, and the language of its contents.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Element {
    name: String,
    pub language: String,
}

impl Element {
    pub fn starts(&self, tag: &[u8]) -> bool {
        tag.split_at_checked(self.name.len())
            .is_some_and(|(name, rest)| {
                name.eq_ignore_ascii_case(self.name.as_bytes())
                    && matches!(rest, [b'>' | ..=b' ', ..])
            })
    }

    /// `at` is within the opening tag.
    pub fn contents(&self, text: &[u8], mut at: usize) -> Span {
        while let Some(&byte) = text.get(at) {
            at += 1;
            match byte {
                b'"' | b'\'' => at = text.len().min(find(text, at, &[byte]) + 1),
                b'>' if text[at - 2] == b'/' => return at..at,
                b'>' => break,
                _ => {}
            }
        }
        let mut closings = memchr::memmem::find_iter(&text[at..], b"</");
        let end = closings.find(|distance| self.starts(&text[at + distance + 2..]));
        at..end.map_or(text.len(), |distance| at + distance)
    }
}

/// The offset of the next `wanted`, or the end of the text.
pub fn find(text: &[u8], from: usize, wanted: &[u8]) -> usize {
    memchr::memmem::find(&text[from..], wanted).map_or(text.len(), |distance| from + distance)
}
