//! The first page, with its signals, of many queries on one small tree. Any change to ranking shows
//! here; `INSTA_UPDATE=always cargo test golden` records it.

use std::fmt::Write;

use serde_json::Value;

use super::{number, text};
use crate::sandbox::Sandbox;

/// Files, each below a line `-- path --`.
const TREE: &str = include_str!("../../fixtures/ranking/tree.txt");

/// One a line, with `\n` for a line break in a paste.
const QUERIES: &str = include_str!("../../fixtures/ranking/queries.txt");

pub(super) fn tree() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in format!("\n{TREE}").split("\n-- ").skip(1) {
        let (path, source) = file.split_once(" --\n").unwrap();
        sandbox.write(path, format!("{}\n", source.trim_end()));
    }
    sandbox
}

fn place(hit: &Value) -> String {
    let (start, end) = (number(hit, "start_line"), number(hit, "end_line"));
    format!("{}:{start}-{end}", text(hit, "path"))
}

fn row(hit: &Value) -> String {
    let list = |field: &str, item: fn(&Value) -> String| {
        hit[field]
            .as_array()
            .unwrap()
            .iter()
            .map(item)
            .collect::<Vec<_>>()
    };
    let signals = list("signals", |signal| {
        format!("{} {}", text(signal, "name"), signal["points"])
    });
    let mut columns = vec![format!("{} @{}", place(hit), number(hit, "line"))];
    let labels = ["match", "defines", "note"].map(|field| hit[field].as_str());
    columns.extend(labels.into_iter().flatten().map(String::from));
    columns.push(signals.join(", "));
    columns.extend(list("copies", |copy| format!("also {}", place(copy))));
    columns.join(" | ")
}

#[test]
fn pages_are_as_recorded() {
    let (sandbox, mut pages) = (tree(), String::new());
    for line in QUERIES.lines() {
        let query = line.replace("\\n", "\n");
        let run = sandbox.run(&["search", "--json", "--explain", "-n5", "--", &query]);
        writeln!(pages, "{line}  (status {})", run.status.unwrap()).unwrap();
        for hit in run.json() {
            writeln!(pages, "    {}", row(&hit)).unwrap();
        }
    }
    insta::with_settings!({snapshot_path => "../../fixtures/ranking", prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!("pages", pages);
    });
}
