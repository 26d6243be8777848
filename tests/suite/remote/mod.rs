//! Remotes: real Zoekt servers for what must work, and stand-ins for how a server may misbehave.

mod faults;
mod odd_indexes;
mod real;
mod stand_in;
mod zoekt;

use crate::sandbox::Run;

/// Each result's path from its repository on, with its best line, in order.
fn places(run: &Run) -> Vec<String> {
    let place = |hit: serde_json::Value| {
        let (path, repo) = (hit["path"].as_str().unwrap(), hit["repo"].as_str().unwrap());
        let start = path.find(&format!("{repo}/")).unwrap_or(0);
        format!("{}:{}", &path[start..], hit["line"])
    };
    run.json().into_iter().map(place).collect()
}
