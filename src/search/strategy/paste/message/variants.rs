//! Which of a log's lines that differ only in their numbers need a search of their own.

use bstr::ByteSlice;

use crate::search::strategy::paste::search::PasteMatch;
use crate::text::for_each_word;

/// The words with digits that belong to a message's wording, as `ipv4` may, by their positions.
/// A variant that has the same ones differs only in its values.
pub struct NumberedWords<'a>(Vec<(usize, &'a [u8])>);

impl<'a> NumberedWords<'a> {
    /// `links` are the places that were found for the message.
    pub fn of(message: &'a str, links: &[Vec<PasteMatch>]) -> NumberedWords<'a> {
        let is_in_source = |word: &[u8]| {
            links.iter().any(|places| {
                let snippet = &places[0].snippet;
                let mut lines = snippet.lines.clone();
                lines.any(|line| numbered_words(snippet.document.line(line)).contains(&word))
            })
        };
        let is_wording = |(_, word): &(usize, &[u8])| match links {
            [] => word.chars().next().is_some_and(char::is_alphabetic),
            _ => is_in_source(word),
        };
        let words = numbered_words(message.as_bytes()).into_iter().enumerate();
        NumberedWords(words.filter(is_wording).collect())
    }

    pub fn is_in(&self, variant: &str) -> bool {
        let words = numbered_words(variant.as_bytes());
        (self.0.iter()).all(|(position, word)| words.get(*position) == Some(word))
    }
}

fn numbered_words(text: &[u8]) -> Vec<&[u8]> {
    let mut words = Vec::new();
    for_each_word(text, |span| words.push(&text[span]));
    words.retain(|word| word.chars().any(char::is_numeric));
    words
}
