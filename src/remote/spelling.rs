//! The ways in which a word may be written, as regexes in Go's syntax. They are many and plain rather
//! than one and clever: Zoekt finds plain text in its index, but runs a regex over whole files.

use itertools::Itertools;

use super::regex::escape;
use crate::text::parts;

/// Five parts have 120 orders.
const MAX_REORDERED_PARTS: usize = 4;

/// A typo in a shorter word may leave no three characters in a row for Zoekt's index to find.
pub const MIN_MISSPELT_CHARS: usize = 7;

/// Nobody types a longer name, and the query grows with the square of the length.
const MAX_MISSPELT_CHARS: usize = 64;

const WORD_CHAR: &str = r"[\w\x{80}-\x{10ffff}]";

/// What most often stands before a word, and after one.
const BEFORE: &str = " \t.(";
const AFTER: &str = " \n.(),";

/// As typed, and with its parts in any order, in camel case and in snake case.
pub fn reworded(word: &str) -> Vec<String> {
    let mut all = vec![escape(word)];
    all.extend(joined(&[word], &["", "_"]));
    all.into_iter().unique().collect()
}

/// The words' parts, in any order and with each of the separators.
pub fn joined(words: &[&str], separators: &[&str]) -> Vec<String> {
    let pieces: Vec<_> = words.iter().flat_map(|word| pieces(word)).collect();
    let orders = orders(&pieces)
        .into_iter()
        .filter(|order| !order.is_empty());
    let spell = |order: Vec<&str>| {
        separators
            .iter()
            .map(|separator| escape(&order.join(separator)))
            .collect::<Vec<_>>()
    };
    orders.flat_map(spell).unique().collect()
}

/// With a typo in it, with parts left out, or in a mix of styles.
pub fn misspelt(word: &str) -> Vec<String> {
    let mut all = reworded(word);
    all.extend(Some(pieces(word).join(r"\w*")).filter(|pattern| !pattern.is_empty()));
    let chars: Vec<_> = word.chars().map(String::from).collect();
    if (MIN_MISSPELT_CHARS..=MAX_MISSPELT_CHARS).contains(&chars.len()) {
        // Any one edit changes at most two neighbours, into one to three characters.
        all.extend((2..=chars.len()).map(|end| {
            match (chars[..end - 2].concat(), chars[end..].concat()) {
                (before, after) if before.is_empty() || after.is_empty() => before + &after,
                (before, after) => format!("{before}{WORD_CHAR}{{1,3}}{after}"),
            }
        }));
    }
    all.into_iter().unique().collect()
}

/// At least wherever the word stands whole. Go's `\b` knows only ASCII.
pub fn whole(word: &str) -> String {
    match word.is_ascii() {
        true => format!(r"\b{}\b", escape(word)),
        false => escape(word),
    }
}

/// Only where the word stands whole, and in most such places.
pub fn surely_whole(word: &str) -> impl Iterator<Item = String> {
    BEFORE.chars().flat_map(move |before| {
        AFTER
            .chars()
            .map(move |after| escape(&format!("{before}{word}{after}")))
    })
}

fn pieces(word: &str) -> Vec<&str> {
    parts(word.as_bytes()).map(|part| &word[part]).collect()
}

fn orders<'a>(pieces: &[&'a str]) -> Vec<Vec<&'a str>> {
    if !(2..=MAX_REORDERED_PARTS).contains(&pieces.len()) {
        return vec![pieces.into()];
    }
    pieces.iter().copied().permutations(pieces.len()).collect()
}
