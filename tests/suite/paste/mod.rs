//! Pasted text leads to its source.

mod browser;
mod code;
mod cuts;
mod frames;
mod messages;
mod random;
mod reports;
mod routes;

use std::fs::{self, File};

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

/// Searches for what comes on standard input.
fn pipe(sandbox: &Sandbox, flags: &[&str], text: impl AsRef<[u8]>) -> Run {
    let path = sandbox.home().join("paste");
    fs::write(&path, text).unwrap();
    let arguments = [&["search", "--json", "--limit=100"], flags, &["-"]].concat();
    let mut command = sandbox.command(&arguments);
    command
        .stdin(File::open(path).unwrap())
        .output()
        .unwrap()
        .into()
}

fn hits(sandbox: &Sandbox, text: &str) -> Vec<Value> {
    let run = pipe(sandbox, &[], text);
    let hits = run.json();
    let status = i32::from(hits.is_empty());
    let complaint = run.stderr.lines().find(|line| !line.contains("not here: "));
    assert_eq!((run.status, complaint), (Some(status), None), "{text}");
    let scores = hits.iter().map(|hit| hit["score"].as_f64());
    assert!(scores.rev().is_sorted(), "{text}");
    hits
}

/// `path:line` of the results that match in this way, in order.
fn places(sandbox: &Sandbox, kind: &str, text: &str) -> Vec<String> {
    let hits = hits(sandbox, text);
    let place = |hit: &Value| format!("{}:{}", hit["path"].as_str().unwrap(), hit["line"]);
    hits.iter()
        .filter(|hit| hit["match"] == kind)
        .map(place)
        .collect()
}
