//! Stretches of a text that are in another language, such as a page's scripts.

use serde::Deserialize;

use super::lex_alone;
use crate::syntax::table::Table;
use crate::syntax::{Language, Markup};
use crate::text::Span;

/// A larger page was put together by a bundler, and nobody looks in it for a definition.
const MAX_HAND_WRITTEN_BYTES: usize = 1 << 20;

/// An entry of a table's `[[elements]]`: an HTML element, and the language of its contents.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Element {
    name: String,
    language: String,
}

/// The markup of a page: that of its own language between the elements, and of theirs within.
pub fn lex_page(table: &Table, text: &[u8]) -> Markup {
    let mut markup = Markup::default();
    let mut own_from = 0;
    let mut at = 0;
    while let Some(distance) = memchr::memchr(b'<', &text[at..]) {
        at += distance + 1;
        if text[at..].starts_with(b"!--") {
            at = find(text, at, b"-->");
        } else if let Some(element) = table
            .elements
            .iter()
            .find(|element| element.starts(&text[at..]))
        {
            let contents = element.contents(text, at);
            markup.append(lex_alone(table, &text[own_from..contents.start]), own_from);
            let language = Language::named(&element.language).unwrap_or(Language::PLAIN);
            if text.len() <= MAX_HAND_WRITTEN_BYTES {
                markup.embed(language, text, contents.clone());
            } else {
                let regions = language.table().regions.find(&text[contents.clone()]);
                markup.append(
                    Markup {
                        regions,
                        ..Markup::default()
                    },
                    contents.start,
                );
                markup.embedded.push((contents.clone(), language));
            }
            (at, own_from) = (contents.end, contents.end);
        }
    }
    markup.append(lex_alone(table, &text[own_from..]), own_from);
    markup
}

impl Element {
    fn starts(&self, tag: &[u8]) -> bool {
        tag.split_at_checked(self.name.len())
            .is_some_and(|(name, rest)| {
                name.eq_ignore_ascii_case(self.name.as_bytes())
                    && matches!(rest, [b'>' | ..=b' ', ..])
            })
    }

    /// `at` is within the opening tag.
    fn contents(&self, text: &[u8], mut at: usize) -> Span {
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

fn find(text: &[u8], from: usize, wanted: &[u8]) -> usize {
    memchr::memmem::find(&text[from..], wanted).map_or(text.len(), |distance| from + distance)
}
