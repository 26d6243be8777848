//! English words: which say nothing, which are forms of one another, and which mean much the same.
//! Every function here takes a word in lower case.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use rust_stemmers::{Algorithm, Stemmer};

use super::built_in_table;

pub const LISTS: &str = include_str!("../../assets/english.toml");

static ENGLISH: LazyLock<English> = LazyLock::new(English::load);

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Lists {
    stop_words: String,
    spellings: String,
    synonyms: String,
}

/// Words by the stem of one that they may stand for.
type Related = HashMap<String, Vec<String>>;

struct English {
    stop_words: HashSet<String>,
    spellings: Related,
    synonyms: Related,
}

pub fn is_stop_word(word: &str) -> bool {
    ENGLISH.stop_words.contains(word)
}

pub fn starts_stop_word(start: &str) -> bool {
    ENGLISH
        .stop_words
        .iter()
        .any(|word| word.starts_with(start))
}

/// Snowball's stem: `parses` and `parsing` share `pars`.
pub fn stem(word: &str) -> String {
    // No ending has a digit, and most of a tree's distinct pieces are like `rt5645`.
    if word.ends_with(|c: char| c.is_ascii_digit()) {
        return word.into();
    }
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// A stem without the ending that names a doer, which Snowball keeps: `parser` too has `pars`.
pub fn without_agent(stem: &str) -> &str {
    let verb = stem.strip_suffix("er").or(stem.strip_suffix("or"));
    match verb
        .filter(|verb| verb.len() >= 3)
        .map(|verb| (verb, verb.as_bytes()))
    {
        Some((verb, [.., a, b @ (b'g' | b'n' | b'p' | b't')])) if a == b => &verb[..verb.len() - 1],
        Some((verb, _)) => verb,
        None => stem
            .strip_suffix('e')
            .filter(|rest| rest.len() >= 3)
            .unwrap_or(stem),
    }
}

/// The start that all the forms of a word share: `cop` for `copies`.
pub fn root(word: &str) -> String {
    let stem = stem(word);
    let shared = without_agent(&stem)
        .trim_end_matches('i')
        .chars()
        .zip(word.chars());
    let root: String = shared.take_while(|(a, b)| a == b).map(|(c, _)| c).collect();
    if root.len() >= 3 { root } else { word.into() }
}

/// Its abbreviations and irregular forms, or the word that it is one of.
pub fn other_spellings(word: &str) -> impl Iterator<Item = &'static str> {
    related(&ENGLISH.spellings, word)
}

pub fn synonyms(word: &str) -> impl Iterator<Item = &'static str> {
    related(&ENGLISH.synonyms, word)
}

fn related(table: &'static Related, word: &str) -> impl Iterator<Item = &'static str> + use<> {
    table
        .get(&stem(word))
        .into_iter()
        .flatten()
        .map(String::as_str)
}

impl English {
    fn load() -> English {
        let lists: Lists = built_in_table(LISTS);
        let relate = |lines: &str, are_related: fn(usize, usize) -> bool| {
            let mut table = Related::default();
            for line in lines.lines() {
                let words = line.split_whitespace().enumerate();
                for (position, word) in words.clone() {
                    let others = words
                        .clone()
                        .filter(|(other, _)| are_related(position, *other));
                    table
                        .entry(stem(word))
                        .or_default()
                        .extend(others.map(|(_, word)| word.into()));
                }
            }
            table
        };
        English {
            stop_words: lists
                .stop_words
                .split_whitespace()
                .map(String::from)
                .collect(),
            // `desc` and `fd` both stand for `descriptor`, but not for each other.
            spellings: relate(&lists.spellings, |a, b| (a == 0) != (b == 0)),
            synonyms: relate(&lists.synonyms, |a, b| a != b),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doer_has_the_stem_of_its_verb() {
        for (doer, verb) in [
            ("parsers", "parsing"),
            ("logger", "logs"),
            ("writer", "write"),
            ("caller", "called"),
        ] {
            assert_eq!(without_agent(&stem(doer)), without_agent(&stem(verb)));
        }
    }

    #[test]
    fn abbreviations_go_both_ways() {
        assert_eq!(other_spellings("managers").collect::<Vec<_>>(), ["mgr"]);
        assert_eq!(other_spellings("fd").collect::<Vec<_>>(), ["descriptor"]);
        assert!(synonyms("deleted").any(|word| word == "remove") && is_stop_word("where"));
    }
}
