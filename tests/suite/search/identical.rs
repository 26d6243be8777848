//! Identical files share one reading, and each is still judged by its own path and its text as it is now.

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
