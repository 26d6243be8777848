//! `forage search`: its contract, its query language, its passages and their order.

mod all;
mod contract;
mod filters;
mod golden;
mod identical;
mod language;
mod large;
mod lookups;
mod names;
mod passages;
mod questions;
mod random;
mod ranking;

use serde_json::Value;

use crate::sandbox::Sandbox;

/// Every result, as JSON.
fn hits(sandbox: &Sandbox, query: &str) -> Vec<Value> {
    let run = sandbox.run(&[
        "search",
        "--json",
        "--strict",
        "--limit=100000",
        "--",
        query,
    ]);
    let hits = run.json();
    let status = i32::from(hits.is_empty());
    assert_eq!((run.status, &*run.stderr), (Some(status), ""), "{query}");
    hits
}

fn text<'a>(hit: &'a Value, field: &str) -> &'a str {
    hit[field].as_str().unwrap()
}

fn number(hit: &Value, field: &str) -> u64 {
    hit[field].as_u64().unwrap()
}

/// Each result, followed by its copies.
fn with_copies(hits: &[Value]) -> impl Iterator<Item = &Value> {
    hits.iter()
        .flat_map(|hit| std::iter::once(hit).chain(hit["copies"].as_array().unwrap()))
}

/// `path:line` of each result, best first.
fn places(sandbox: &Sandbox, query: &str) -> Vec<String> {
    let place = |hit: &Value| format!("{}:{}", text(hit, "path"), number(hit, "line"));
    hits(sandbox, query).iter().map(place).collect()
}

/// The files that match, sorted.
fn files(sandbox: &Sandbox, query: &str) -> Vec<String> {
    let hits = hits(sandbox, query);
    let mut paths: Vec<_> = with_copies(&hits)
        .map(|hit| text(hit, "path").to_owned())
        .collect();
    paths.sort();
    paths.dedup();
    paths
}
