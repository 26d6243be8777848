//! The index against a plain scan, on seeded random trees and queries.

use fastrand::Rng;
use regex::RegexBuilder;

use super::{files, hits, number, text, with_copies};
use crate::sandbox::Sandbox;

const PARTS: [&str; 10] = [
    "loop",
    "Rotate",
    "cond",
    "SYNC",
    "wait",
    "Group",
    "é",
    "x",
    "\u{212a}it",
    "map",
];
const JOINTS: [&str; 9] = ["", "", "_", " ", " ", "\n", "(", "->", "\r\n// "];

/// Files with names that no query can match.
fn tree(random: &mut Rng) -> (Sandbox, Vec<(String, String)>) {
    let (sandbox, mut all) = (Sandbox::new(), Vec::new());
    for n in 10..40 {
        let length = random.usize(..12);
        let mut piece = |_| [random.choice(PARTS), random.choice(JOINTS)].map(Option::unwrap);
        let source: String = (0..length).flat_map(&mut piece).collect();
        sandbox.write(n.to_string(), &source);
        all.push((n.to_string(), source));
    }
    (sandbox, all)
}

/// A stretch of one of the lines.
fn stretch(random: &mut Rng, all: &[(String, String)]) -> String {
    let lines = all.iter().flat_map(|(_, source)| source.lines());
    let lines: Vec<_> = lines.filter(|line| line.len() > 4).collect();
    let line: Vec<_> = lines[random.usize(..lines.len())].chars().collect();
    let start = random.usize(..line.len() - 1);
    line[start..].iter().take(random.usize(2..10)).collect()
}

fn scan(all: &[(String, String)], matches: impl Fn(&str) -> bool) -> Vec<String> {
    let matching = all.iter().filter(|(_, source)| matches(source));
    matching.map(|(path, _)| path.clone()).collect()
}

#[test]
fn phrases_and_regexes_find_the_lines_that_a_scan_does() {
    let mut random = Rng::with_seed(1);
    let (sandbox, all) = tree(&mut random);
    for round in 0..60 {
        let [a, b] = [(); 2].map(|_| stretch(&mut random, &all).replace('/', "x"));
        let [first, second] = [&a, &b].map(|typed| regex::escape(typed));
        let pattern = match round % 3 {
            0 => first,
            1 => format!("(?:{first}|{second})"),
            _ => format!("(?:{first}\\w*)"),
        };
        let query = match round % 3 {
            0 => format!("\"{a}\""),
            _ => format!("/{pattern}/"),
        };
        let regex = RegexBuilder::new(&pattern).case_insensitive(true).build();
        let regex = regex.unwrap();
        let expected = scan(&all, |source| regex.is_match(source));
        assert_eq!(files(&sandbox, &query), expected, "{query}");
        let hits = hits(&sandbox, &query);
        for (path, source) in &all {
            let lines = (1..).zip(source.lines());
            for (line, _) in lines.filter(|(_, line)| regex.is_match(line)) {
                let is_shown = with_copies(&hits).any(|hit| {
                    let lines = number(hit, "start_line")..=number(hit, "end_line");
                    text(hit, "path") == path && lines.contains(&line)
                });
                assert!(is_shown, "{query} misses {path}:{line}");
            }
        }
    }
}

#[test]
fn a_long_name_is_found_whatever_two_slips_it_has() {
    let mut random = Rng::with_seed(3);
    let sandbox = Sandbox::new();
    // Enough words that those with another first letter lie in far blocks of the vocabulary.
    let mut word = |_| (0..12).map(|_| random.lowercase()).collect::<String>() + "\n";
    let filler: String = (0..20_000).map(&mut word).collect();
    sandbox.write("filler", &filler);
    let mut slips = Vec::new();
    for n in 0..40 {
        let mut letters: Vec<_> = (0..8 + n / 2).map(|_| random.lowercase()).collect();
        let name: String = letters.iter().collect();
        sandbox.write(n.to_string(), &name);
        for is_at_start in [n % 2 == 0, false] {
            let at = random.usize(..if is_at_start { 1 } else { letters.len() - 1 });
            match random.u8(..4) {
                0 => letters[at] = random.lowercase(),
                1 => letters.insert(at, random.lowercase()),
                _ => letters.swap(at, at + 1),
            }
        }
        let typed: String = letters.into_iter().collect();
        // Slips that overlap may count as three.
        if strsim::osa_distance(&name, &typed) <= 2 {
            slips.push((n.to_string(), typed));
        }
    }
    for (path, typed) in slips {
        assert_eq!(files(&sandbox, &typed), [path], "{typed}");
    }
}

#[test]
fn words_find_every_file_with_them_or_a_near_spelling() {
    let mut random = Rng::with_seed(2);
    let (sandbox, all) = tree(&mut random);
    let key = |word: &str| word.replace('_', "").to_lowercase().replace('é', "e");
    let matches = |source: &str, typed: &str| {
        let length = typed.chars().count();
        let edits = usize::from(length >= 4) + usize::from(length >= 8);
        let mut words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| {
            key(word).contains(typed) || strsim::osa_distance(&key(word), typed) <= edits
        })
    };
    for round in 0..60 {
        // In lower case, so that they have no parts to reorder.
        let mut word = || {
            let mut word = key(&stretch(&mut random, &all));
            word.retain(char::is_alphanumeric);
            word + random.choice(["", "", "p"]).unwrap()
        };
        let (a, b) = (word(), word());
        if a.is_empty() || b.is_empty() {
            continue;
        }
        let (query, expected) = match round % 2 {
            0 => (a.clone(), scan(&all, |source| matches(source, &a))),
            _ => (
                format!("{a} {b}"),
                scan(&all, |source| matches(source, &a) && matches(source, &b)),
            ),
        };
        assert_eq!(files(&sandbox, &query), expected, "{query}");
    }
}
