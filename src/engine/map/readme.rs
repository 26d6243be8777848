//! A README as prose, without its badges and markup.

use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::engine::{Engine, Place};
use crate::text::first_sentence;

/// Several screens.
const MAX_BYTES: usize = 32 << 10;

/// A shorter paragraph is a row of links or a label.
const MIN_SENTENCE_WORDS: usize = 4;

#[derive(Default)]
pub struct Readme {
    pub paragraphs: Vec<Paragraph>,
}

#[derive(Debug, PartialEq)]
pub enum Paragraph {
    Heading(String),
    Prose(String),
    Code(String),
}

impl Engine {
    /// Empty if it can't be read.
    pub fn readme(&self, place: &Place) -> Readme {
        let document = self.window_at(place, 0);
        document
            .map(|document| {
                Readme::of(&String::from_utf8_lossy(
                    &document.text[..document.text.len().min(MAX_BYTES)],
                ))
            })
            .unwrap_or_default()
    }
}

impl Readme {
    pub fn is_named(path: &Path) -> bool {
        path.file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case("readme"))
    }

    pub fn first_sentence(&self) -> Option<String> {
        self.paragraphs
            .iter()
            .find_map(|paragraph| match paragraph {
                Paragraph::Prose(text)
                    if !text.starts_with('•')
                        && !text.contains(" | ")
                        && text.split(' ').count() >= MIN_SENTENCE_WORDS =>
                {
                    first_sentence(text)
                }
                _ => None,
            })
    }

    /// Plain text and reStructuredText also read well as Markdown, once the latter's directives are gone.
    fn of(source: &str) -> Readme {
        let is_directive = |line: &&str| {
            line.starts_with(".. ") || line.trim_start().starts_with(':') || is_substitutions(line)
        };
        let source: String = source
            .lines()
            .filter(|line| !is_directive(line))
            .flat_map(|line| [line, "\n"])
            .collect();
        let mut paragraphs = Vec::new();
        let mut text = String::new();
        let mut is_hidden = false;
        for event in Parser::new_ext(
            &source,
            Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS,
        ) {
            let kind = match event {
                Event::End(TagEnd::Heading(_)) => Paragraph::Heading,
                Event::End(TagEnd::CodeBlock) => Paragraph::Code,
                Event::End(TagEnd::Paragraph | TagEnd::List(_) | TagEnd::Table) => Paragraph::Prose,
                other => {
                    match other {
                        Event::Start(Tag::Image { .. } | Tag::MetadataBlock(_)) => is_hidden = true,
                        Event::End(TagEnd::Image | TagEnd::MetadataBlock(_)) => is_hidden = false,
                        Event::Text(piece) | Event::Code(piece) if !is_hidden => text += &piece,
                        Event::Start(Tag::Item) => text += "\n• ",
                        Event::SoftBreak => text += " ",
                        Event::End(TagEnd::TableCell) => text += "   ",
                        Event::HardBreak | Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                            text += "\n"
                        }
                        _ => {}
                    }
                    continue;
                }
            };
            let whole = std::mem::take(&mut text);
            paragraphs.extend(
                whole
                    .contains(char::is_alphanumeric)
                    .then(|| kind(whole.trim().into())),
            );
        }
        Readme { paragraphs }
    }
}

/// Such as `|Build| |Licence|`, which stands for badges.
fn is_substitutions(line: &str) -> bool {
    line.starts_with('|') && line.contains("| |") && !line.starts_with("| ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn badges_and_markup_are_left_out() {
        let readme = Readme::of(
            "# Pot\n\n[![CI](a.svg)](b) ![x](y)\n\n<p align=center><img src=a></p>\n\nA **small** [kettle](k)\nfor `tea`. It boils.\n",
        );
        assert_eq!(
            readme.paragraphs,
            [
                Paragraph::Heading("Pot".into()),
                Paragraph::Prose("A small kettle for tea. It boils.".into())
            ]
        );
        assert_eq!(readme.first_sentence().unwrap(), "A small kettle for tea.");
    }
}
