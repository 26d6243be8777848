//! `--all`: one result for every matching line.

use super::{number, text};
use crate::sandbox::Sandbox;

fn lines(sandbox: &Sandbox, query: &str) -> Vec<String> {
    let run = sandbox.run(&["search", "--all", "--json", query]);
    assert_eq!((run.status, &*run.stderr), (Some(0), ""));
    let line = |hit: &serde_json::Value| {
        assert_eq!(
            (&hit["start_line"], &hit["end_line"]),
            (&hit["line"], &hit["line"])
        );
        format!(
            "{}:{}:{}",
            text(hit, "path"),
            number(hit, "line"),
            text(hit, "text")
        )
    };
    run.json().iter().map(line).collect()
}

#[test]
fn neighbours_and_copies_are_all_listed_with_the_closest_first() {
    let calls = "func f() {\n\tpour(tea, milk, sugar)\n\tpour(pour(tea))\n\tpourAll()\n}\n";
    let sandbox = Sandbox::with(&[("a/x.go", calls), ("b/x.go", calls)]);
    let exact = |path| {
        [
            format!("{path}:2:\tpour(tea, milk, sugar)"),
            format!("{path}:3:\tpour(pour(tea))"),
        ]
    };
    let uses = [exact("a/x.go"), exact("b/x.go")].concat();
    assert_eq!(lines(&sandbox, "ref:pour"), uses);
    let parts = [
        "a/x.go:4:\tpourAll()".to_owned(),
        "b/x.go:4:\tpourAll()".into(),
    ];
    assert_eq!(lines(&sandbox, "pour"), [&uses[..], &parts].concat());
    assert_eq!(sandbox.run(&["search", "--all", "absent"]).status, Some(1));
}

#[test]
fn a_pastes_copies_have_their_own_lines() {
    let source = "package p\n\nfunc f() { fail(\"kettle %s has boiled dry again\", name) }\n";
    let sandbox = Sandbox::with(&[("a/x.go", source), ("b/x.go", &format!("\n{source}"))]);
    let line = source.lines().last().unwrap();
    assert_eq!(
        lines(
            &sandbox,
            "2024-01-02T03:04:05Z kettle k1 has boiled dry again"
        ),
        [format!("a/x.go:3:{line}"), format!("b/x.go:4:{line}")]
    );
}
