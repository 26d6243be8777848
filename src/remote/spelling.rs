//! Regexes, in Go's syntax, for the ways in which a word may be written.

use super::regex::escape;
use crate::text::parts;

/// Five parts have 120 orders.
const MAX_REORDERED_PARTS: usize = 4;

/// A slip in a shorter word may leave no three characters in a row for Zoekt's index to find.
pub const MIN_MISSPELT_CHARS: usize = 7;

/// Nobody types a longer name, and the regex grows with the square of the length.
const MAX_MISSPELT_CHARS: usize = 48;

const WORD_CHAR: &str = r"[\pL\pN\pM\p{Pc}]";
const OTHER_CHAR: &str = r"[^\pL\pN\pM\p{Pc}]";

/// The word's parts in any order and style.
pub fn reworded(word: &str) -> String {
    match pieces(word) {
        pieces if pieces.is_empty() => escape(word),
        pieces => in_any_order(&pieces, "_*"),
    }
}

/// With a slip in it, or with parts left out.
pub fn misspelt(word: &str) -> String {
    let pieces = pieces(word);
    let mut choices = vec![reworded(word)];
    if pieces.len() > 1 {
        choices.push(pieces.join(r"\w*"));
    }
    // Each character, with the underscores that may follow it.
    let mut chars: Vec<String> = Vec::new();
    for piece in &pieces {
        chars.last_mut().into_iter().for_each(|last| *last += "_*");
        chars.extend(piece.chars().map(String::from));
    }
    if (MIN_MISSPELT_CHARS..=MAX_MISSPELT_CHARS).contains(&chars.len()) {
        // Any one edit changes at most two neighbours, into at most three and an underscore.
        choices.extend((2..=chars.len()).map(|end| {
            let (before, after) = (chars[..end - 2].concat(), chars[end..].concat());
            format!("{before}{WORD_CHAR}{{1,4}}{after}")
        }));
    }
    format!("(?:{})", choices.join("|"))
}

/// The words with nothing but punctuation or space between them.
pub fn side_by_side(words: &[&str]) -> String {
    let words = Vec::from_iter(words.iter().map(|word| pieces(word).join("_*")));
    in_any_order(&words, r"[\W_]*")
}

/// At least wherever `regex`, a spelling of `word`, is a whole word. Go's `\b` knows only ASCII.
pub fn whole(regex: &str, word: &str) -> String {
    match word.is_ascii() {
        true => format!(r"\b_*{regex}_*\b"),
        false => regex.into(),
    }
}

/// Only where this very word stands whole.
pub fn surely_whole(word: &str) -> String {
    format!("(?:^|{OTHER_CHAR}){}(?:$|{OTHER_CHAR})", escape(word))
}

/// They hold only letters and digits, so they need no escaping.
fn pieces(word: &str) -> Vec<&str> {
    parts(word.as_bytes()).map(|part| &word[part]).collect()
}

fn in_any_order(pieces: &[impl AsRef<str>], separator: &str) -> String {
    fn orders<'a>(pieces: &[&'a str]) -> Vec<Vec<&'a str>> {
        if !(2..=MAX_REORDERED_PARTS).contains(&pieces.len()) {
            return vec![pieces.into()];
        }
        let starting_with = |first: usize| {
            let rest = orders(&[&pieces[..first], &pieces[first + 1..]].concat());
            rest.into_iter()
                .map(move |rest| [vec![pieces[first]], rest].concat())
        };
        (0..pieces.len()).flat_map(starting_with).collect()
    }
    let orders = orders(&Vec::from_iter(pieces.iter().map(AsRef::as_ref)));
    match &Vec::from_iter(orders.iter().map(|order| order.join(separator)))[..] {
        [only] => only.clone(),
        all => format!("(?:{})", all.join("|")),
    }
}
