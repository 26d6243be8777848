//! Files with the same text or licence share one reading, and each is still judged by its own path and its text as it is now.

use std::time::Duration;

use super::{files, hits, number, text, with_copies};
use crate::sandbox::Sandbox;

const SOURCE: &str = "package a\n\n// Boils the kettle until it sings.\nfunc boilKettle() {}\n";

#[test]
fn a_path_counts_only_for_its_own_file() {
    let sandbox = Sandbox::with(&[
        ("a/pot.go", SOURCE),
        ("b/pot.go", SOURCE),
        ("stove/pot.go", SOURCE),
        ("z/pot.txt", SOURCE),
    ]);
    assert_eq!(files(&sandbox, "boilKettle").len(), 4);
    assert_eq!(files(&sandbox, "boilKettle stove"), ["stove/pot.go"]);
    assert_eq!(
        files(&sandbox, "boilKettle file:b/ OR teapot"),
        ["b/pot.go"]
    );
    assert!(!files(&sandbox, "sings in:comment").contains(&"z/pot.txt".into()));
}

#[test]
fn one_that_has_changed_since_it_was_indexed_is_read() {
    for changed in ["a/pot.go", "b/pot.go"] {
        let sandbox = Sandbox::with(&[("a/pot.go", SOURCE), ("b/pot.go", SOURCE)]);
        sandbox.run(&["index"]);
        std::thread::sleep(Duration::from_millis(20));
        sandbox.write(changed, format!("\n\n{SOURCE}"));
        let run = sandbox.run(&["search", "--json", "--no-refresh", "boilKettle"]);
        let found = run.json();
        assert_eq!(with_copies(&found).count(), 2);
        for hit in with_copies(&found) {
            let line = if text(hit, "path") == changed { 6 } else { 4 };
            assert_eq!(number(hit, "end_line"), line, "{hit}");
        }
    }
}

#[test]
fn hundreds_of_copies_hide_no_other_result() {
    let sandbox = Sandbox::with(&[("z/z/z/other.go", "package z\n\nvar x = boilKettle\n")]);
    for copy in 0..600 {
        sandbox.write(format!("{copy}/pot.go"), SOURCE);
    }
    let found = hits(&sandbox, "boilKettle");
    assert_eq!(with_copies(&found).count(), 601);
    assert_eq!(found.len(), 2);
    assert_eq!(text(&found[1], "path"), "z/z/z/other.go");
}

const LICENCE: &str =
    "// Copyright the cooks.\n// Nobody may redistribute this soup without the recipe.\n";

fn licensed_files(count: usize) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    for number in 0..count {
        let text = format!("{LICENCE}package p{number}\n");
        sandbox.write(format!("soup{number}.go"), text);
    }
    sandbox
}

#[test]
fn a_licence_is_one_result_and_comes_after_any_other_mention() {
    let sandbox = licensed_files(300);
    let mention = format!("{LICENCE}package z\n\n// We redistribute the load.\nvar x = 1\n");
    sandbox.write("z/z/z/z/load.go", mention);
    let found = hits(&sandbox, "redistribute");
    assert_eq!(text(&found[0], "path"), "z/z/z/z/load.go");
    assert_eq!(number(&found[0], "line"), 5);
    let licences: Vec<_> = with_copies(&found[1..2]).collect();
    assert_eq!(licences.len(), 301);
    assert!(licences.iter().all(|hit| number(hit, "end_line") == 2));
}

#[test]
fn a_file_with_the_same_licence_still_has_its_other_matches() {
    let sandbox = licensed_files(40);
    sandbox.write(
        "z.go",
        format!("{LICENCE}\npackage z\n\nvar redistributed = 1\n"),
    );
    let found = hits(&sandbox, "redistribute");
    assert_eq!(with_copies(&found[..1]).count(), 41);
    assert_eq!(
        (text(&found[1], "path"), number(&found[1], "line")),
        ("z.go", 6)
    );
}

#[test]
fn identical_files_that_are_found_by_name_stay_apart() {
    let sandbox = Sandbox::with(&[("a/kettle.py", "pass\n"), ("b/kettle.py", "pass\n")]);
    assert_eq!(hits(&sandbox, "kettle").len(), 2);
}
