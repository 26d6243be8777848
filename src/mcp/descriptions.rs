//! What a client is told of each tool.

use std::sync::Arc;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use rmcp::schemars::JsonSchema;
use serde_json::Value;

use super::arguments::{
    Callees, Callers, Changes, Definition, Explain, Files, Grep, History, Outline, Read, Search,
    Uses,
};

pub fn descriptions() -> Vec<Tool> {
    vec![
        tool::<Search>(
            "search",
            "The best passages for a name (even misspelt), a question, a log or a whole bug report. Syntax: \"phrase\" /regex/ OR -word, and \
file: repo: lang: sym: def: ref: word: case:yes value: op: is:test|vendored|generated|changed \
in:code|comment|string|loop|cond; for history in:added|removed|commit author: since: until:",
        ),
        tool::<Grep>("grep", "Every line that matches, as path:line:text."),
        tool::<Definition>(
            "definition",
            "The whole definition of a name; for a place (FILE:LINE:COLUMN), the one meant there.",
        ),
        tool::<Explain>(
            "explain",
            "A line's conditions, loops, constants' values, last commit and link.",
        ),
        tool::<Outline>("outline", "A file's definitions, or a folder's map."),
        tool::<Read>("read", "Numbered lines of a file."),
        tool::<Files>("files", "Files by name, or what a folder holds."),
        tool::<Uses>(
            "uses",
            "Every use of that very thing. What can't be decided is marked guess.",
        ),
        tool::<Callers>(
            "callers",
            "The calls of a function, also through interfaces and pointers.",
        ),
        tool::<Callees>(
            "callees",
            "The calls in a function, with their targets and conditions.",
        ),
        tool::<Changes>(
            "changes",
            "The definitions that this branch changes, with their callers and tests.",
        ),
        tool::<History>("history", "The commits that changed a definition."),
    ]
}

fn tool<Arguments: JsonSchema + 'static>(name: &'static str, purpose: &str) -> Tool {
    let mut tool = Tool::new(name, purpose.to_owned(), JsonObject::new())
        .with_input_schema::<Arguments>()
        .with_annotations(ToolAnnotations::new().read_only(true).open_world(false));
    // Formats such as `uint` are Rust's own, and a strict client refuses a tool that has one.
    let schema = Arc::make_mut(&mut tool.input_schema);
    schema.remove("$schema");
    schema.remove("title");
    let properties = schema.get_mut("properties");
    let properties = properties
        .and_then(Value::as_object_mut)
        .into_iter()
        .flatten();
    for property in properties.filter_map(|(_, property)| property.as_object_mut()) {
        property.remove("format");
        property.remove("default");
        // An argument that is not required may be left out, which says as much as `null` does.
        if let Some(Value::Array(types)) = property.get("type") {
            property.insert("type".into(), types[0].clone());
        }
    }
    tool
}
