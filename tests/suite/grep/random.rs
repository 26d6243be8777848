//! Over random trees and patterns, an index never changes the answer.

use std::collections::BTreeSet;
use std::fs;

use bstr::ByteSlice;
use fastrand::Rng;

use super::Tree;
use crate::sandbox::Sandbox;

/// Each row's spellings differ only in case, or in ways that an index might mistake for that.
const SPELLINGS: [&[&str]; 10] = [
    &["kelvin", "\u{212a}elvin", "KELVIN"],
    &["mask", "ma\u{17f}k", "Mask"],
    &["straße", "STRASSE", "STRA\u{1e9e}E"],
    &["σοφος", "ΣΟΦΟΣ", "σοφοσ"],
    &["журнал", "Журнал"],
    &["dis", "DİS", "dıs", "DIS"],
    &["ǆem", "ǅem", "Ǆem"],
    &["loop_up", "loopUp", "_"],
    &["設定", "e\u{301}", "é"],
    &["x", "42", "if"],
];
const GAPS: [&str; 10] = ["", "", " ", " ", "\n", "\r\n", "_", "·", "(", "-"];
const FLAGS: [&str; 10] = [
    "-i",
    "-i",
    "-S",
    "-w",
    "-x",
    "-U",
    "--crlf",
    "-a",
    "-Tc",
    "--files-without-match",
];

#[test]
fn an_index_gives_what_a_scan_gives() {
    let mut matching = 0;
    for seed in 0..4 {
        let random = &mut Rng::with_seed(seed);
        let sandbox = Sandbox::new();
        (0..40).for_each(|_| sandbox.write(path(random), contents(random)));
        let tree = Tree::indexed(sandbox);
        for round in 0..40 {
            let is_stale = round >= 30;
            if is_stale {
                change(&tree.0, random);
            }
            let pattern = pattern(random, 2);
            let mut arguments = vec!["-n", "-e", &pattern];
            arguments.extend((0..random.usize(..3)).map(|_| pick(random, &FLAGS)));
            let [scanned, indexed, trusted] = tree.runs_in("", &arguments);
            for run in [Some(indexed), (!is_stale).then_some(trusted)]
                .iter()
                .flatten()
            {
                assert_eq!(
                    (run.status, run.stdout.as_bstr()),
                    (scanned.status, scanned.stdout.as_bstr()),
                    "seed {seed}, round {round}: {arguments:?}"
                );
            }
            matching += usize::from(scanned.status == Some(0));
        }
    }
    assert!(matching > 60, "only {matching} patterns matched anything");
}

#[test]
fn a_ranked_search_finds_the_files_that_a_scan_finds() {
    let mut matching = 0;
    for seed in 0..3 {
        let random = &mut Rng::with_seed(seed);
        let sandbox = Sandbox::new();
        (0..40).for_each(|_| sandbox.write(path(random), contents(random)));
        for round in 0..30 {
            change(&sandbox, random);
            // What matches the empty text would match an empty file, which has no line for grep.
            let (start, join) = (pattern(random, 1), pick(random, &["", ".*", ".*"]));
            let pattern = format!("{start}{join}(?:{})", word(random));
            let (case, flag) = [("", "-i"), ("case:yes ", "-s")][random.usize(..2)];
            let query = format!("{case}/{pattern}/");
            let hits = sandbox.run(&["search", "--json", "-n999", &query]).json();
            let places = hits
                .iter()
                .flat_map(|hit| hit["copies"].as_array().unwrap().iter().chain([hit]));
            let mut found: BTreeSet<&str> = places.map(|at| at["path"].as_str().unwrap()).collect();
            // Only a search reads a source file past a stray NUL.
            found.retain(|path| {
                let bytes = std::fs::read(sandbox.tree().join(path)).unwrap();
                !bytes.contains(&0) || bytes.starts_with(b"\xff\xfe")
            });
            let mut scan = sandbox.command(&["grep", "-l", "--crlf", flag, "-e", &pattern]);
            let scan = scan.env("FORAGE_CACHE_DIR", sandbox.home()).output();
            let scanned = String::from_utf8(scan.unwrap().stdout).unwrap();
            assert_eq!(
                found,
                scanned.lines().collect(),
                "seed {seed}, round {round}: {query}"
            );
            matching += usize::from(!found.is_empty());
        }
    }
    assert!(matching > 15, "only {matching} patterns matched anything");
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn word(random: &mut Rng) -> &'static str {
    let row = SPELLINGS[random.usize(..SPELLINGS.len())];
    pick(random, row)
}

fn path(random: &mut Rng) -> String {
    let folder = pick(random, &["", "a/", "a/b/", "a-b/", ".hidden/"]);
    format!(
        "{folder}{}.{}",
        random.u8(..20),
        pick(random, &["c", "go", "txt"])
    )
}

/// Few words, so that the index has something to rule out.
fn contents(random: &mut Rng) -> Vec<u8> {
    let text: String = (0..random.usize(..7))
        .flat_map(|_| [word(random), pick(random, &GAPS)])
        .collect();
    let twice_around = |middle: &[u8]| [text.as_bytes(), middle, text.as_bytes()].concat();
    match random.u8(..12) {
        0 => format!("\u{feff}{text}").into(),
        1 => format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        2 => twice_around(b"\xe9"),
        3 => twice_around(b"\0"),
        4 => twice_around("0".repeat(random.usize(200..400)).as_bytes()),
        _ => text.into(),
    }
}

fn pattern(random: &mut Rng, depth: u8) -> String {
    let piece = |random: &mut Rng| match random.u8(..if depth == 0 { 7 } else { 11 }) {
        0..=3 => word(random).to_string(),
        4 => word(random).chars().skip(1).take(3).collect(),
        5 => pick(random, &[r"\b", r"\B", r"(?-u:\b)", r"\b{end}", "^", "$"]).into(),
        6 => pick(
            random,
            &[".", ".*", r"\w+", r"\W", r"\s*", "[ _]", r"(?-u:\xe9)"],
        )
        .into(),
        7 => format!("(?i:{})", pattern(random, depth - 1)),
        8 | 9 => format!("({}|{})", pattern(random, depth - 1), word(random)),
        _ => {
            let times = pick(random, &["?", "*", "+", "{1,2}"]);
            format!("(?:{}){times}", pattern(random, depth - 1))
        }
    };
    (0..random.usize(1..=2)).map(|_| piece(random)).collect()
}

fn change(sandbox: &Sandbox, random: &mut Rng) {
    let (from, to) = (sandbox.tree().join(path(random)), path(random));
    // A path that is picked at random may not exist, and then nothing changes.
    match random.u8(..6) {
        0 => _ = fs::remove_file(from),
        1 => _ = fs::rename(from, sandbox.tree().join(to)),
        2 => sandbox.write(".ignore", pick(random, &["", "*.go", "/a/b", "!.hidden"])),
        3 => assert_eq!(sandbox.run(&["index"]).status, Some(0)),
        _ => sandbox.write(to, contents(random)),
    }
}
