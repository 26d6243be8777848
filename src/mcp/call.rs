//! One call of a tool, read and held to its limits.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::arguments::{
    Callees, Callers, Changes, Definition, Explain, Files, Grep, History, MAX_BUDGET,
    MAX_GLOB_BYTES, MAX_NAME_BYTES, MAX_PATH_BYTES, Outline, Read, Search, Uses,
};
use crate::query::MAX_QUERY_BYTES;

pub enum Call {
    Search(Search),
    Grep(Grep),
    Definition(Definition),
    Explain(Explain),
    Outline(Outline),
    Read(Read),
    Files(Files),
    Uses(Uses),
    Callers(Callers),
    Callees(Callees),
    Changes(Changes),
    History(History),
}

impl Call {
    /// `None` if there is no such tool.
    pub fn read(tool: &str, mut arguments: Value) -> Option<Result<Call>> {
        // Some clients send every argument, and leave those that they don't mean empty.
        if let Some(all) = arguments.as_object_mut() {
            all.retain(|name, value| *value != "" || matches!(&**name, "query" | "pattern"));
        }
        let call = match tool {
            "search" => serde_json::from_value(arguments).map(Call::Search),
            "grep" => serde_json::from_value(arguments).map(Call::Grep),
            "definition" => serde_json::from_value(arguments).map(Call::Definition),
            "explain" => serde_json::from_value(arguments).map(Call::Explain),
            "outline" => serde_json::from_value(arguments).map(Call::Outline),
            "read" => serde_json::from_value(arguments).map(Call::Read),
            "files" => serde_json::from_value(arguments).map(Call::Files),
            "uses" => serde_json::from_value(arguments).map(Call::Uses),
            "callers" => serde_json::from_value(arguments).map(Call::Callers),
            "callees" => serde_json::from_value(arguments).map(Call::Callees),
            "changes" => serde_json::from_value(arguments).map(Call::Changes),
            "history" => serde_json::from_value(arguments).map(Call::History),
            _ => return None,
        };
        Some(call.map_err(Into::into).and_then(Call::within_limits))
    }

    /// The most characters in its answer.
    pub fn budget(&self) -> usize {
        match self {
            Call::Search(Search { budget, .. })
            | Call::Grep(Grep { budget, .. })
            | Call::Outline(Outline { budget, .. })
            | Call::Read(Read { budget, .. })
            | Call::Files(Files { budget, .. })
            | Call::Uses(Uses { budget, .. })
            | Call::Callers(Callers { budget, .. })
            | Call::Callees(Callees { budget, .. })
            | Call::Changes(Changes { budget, .. })
            | Call::History(History { budget, .. })
            | Call::Definition(Definition { budget, .. }) => budget.chars(),
            Call::Explain(_) => MAX_BUDGET,
        }
    }

    fn within_limits(self) -> Result<Call> {
        let texts: &[_] = match &self {
            Call::Search(search) => &[("query", Some(&search.query), MAX_QUERY_BYTES)],
            Call::Grep(grep) => &[
                ("pattern", Some(&grep.pattern), MAX_QUERY_BYTES),
                ("path", grep.path.as_ref(), MAX_PATH_BYTES),
                ("glob", grep.glob.as_ref(), MAX_GLOB_BYTES),
            ],
            Call::Definition(definition) => &[
                ("name", definition.name.as_ref(), MAX_NAME_BYTES),
                ("place", definition.place.as_ref(), MAX_PATH_BYTES),
                ("path in `near`", definition.near.as_ref(), MAX_PATH_BYTES),
            ],
            Call::Explain(Explain { path, .. }) | Call::Outline(Outline { path, .. }) => {
                &[("path", Some(path), MAX_PATH_BYTES)]
            }
            Call::Uses(Uses {
                name,
                place,
                filter,
                ..
            })
            | Call::Callees(Callees {
                name,
                place,
                filter,
                ..
            }) => &[
                ("filter", filter.as_ref(), MAX_QUERY_BYTES),
                ("name", name.as_ref(), MAX_NAME_BYTES),
                ("place", place.as_ref(), MAX_PATH_BYTES),
            ],
            Call::Callers(callers) => &[
                ("filter", callers.filter.as_ref(), MAX_QUERY_BYTES),
                ("name", callers.name.as_ref(), MAX_NAME_BYTES),
                ("place", callers.place.as_ref(), MAX_PATH_BYTES),
                ("place in `from`", callers.from.as_ref(), MAX_PATH_BYTES),
            ],
            Call::Changes(changes) => &[
                ("base", changes.base.as_ref(), MAX_NAME_BYTES),
                ("filter", changes.filter.as_ref(), MAX_QUERY_BYTES),
            ],
            Call::History(history) => &[
                ("name", history.name.as_ref(), MAX_NAME_BYTES),
                ("place", history.place.as_ref(), MAX_PATH_BYTES),
            ],
            Call::Read(read) => &[
                ("path", Some(&read.path), MAX_PATH_BYTES),
                ("name", read.name.as_ref(), MAX_NAME_BYTES),
            ],
            Call::Files(files) => &[
                ("query", files.query.as_ref(), MAX_QUERY_BYTES),
                ("path", files.path.as_ref(), MAX_PATH_BYTES),
            ],
        };
        for &(name, text, limit) in texts {
            let fits = text.is_none_or(|text| text.len() <= limit);
            ensure!(fits, "the {name} is longer than {} KiB", limit >> 10);
        }
        Ok(self)
    }
}
