//! An explanation as plain text.

use std::path::Path;

use crate::engine::history::{Blamed, LineHistory};
use crate::engine::insight::{Constant, Explanation};
use crate::syntax::Document;
use crate::text::visible;

const SHOWN_BYTES: usize = 200;

/// The line below its place, then a section for each kind of finding.
pub fn explanation(
    path: &Path,
    line: usize,
    document: &Document,
    explanation: &Explanation,
    history: &LineHistory,
) -> String {
    let source = visible(document.excerpt(line, &[], SHOWN_BYTES).text.trim_ascii());
    let mut text = format!("{}:{line}  {source}\n", super::path(path));
    let mut sections = sections(explanation);
    sections.push(("History", history_rows(history)));
    sections.retain(|(_, rows)| !rows.is_empty());
    if sections.is_empty() {
        text += "  nothing to explain\n";
    }
    for (title, rows) in sections {
        text += &format!("{title}\n");
        text.extend(
            rows.iter()
                .map(|row| format!("  {}\n", visible(row.as_bytes()))),
        );
    }
    text
}

fn sections(explanation: &Explanation) -> Vec<(&'static str, Vec<String>)> {
    let scopes = explanation
        .scopes
        .iter()
        .map(|scope| format!("{:>5}  {} {}", scope.line, scope.kind, scope.text));
    let guards = explanation
        .guards
        .iter()
        .map(|guard| format!("{:>5}  {:<5}  {}", guard.line, guard.holds, guard.text));
    let mut loops = Vec::new();
    for found in &explanation.loops {
        loops.push(format!(
            "{:>5}  {}  (depth {}, to line {})",
            found.line, found.text, found.depth, found.end_line
        ));
        loops.extend(
            found
                .exits
                .iter()
                .map(|exit| format!("{:>5}    exit: {}", exit.line, exit.text)),
        );
        loops.extend(found.links.iter().map(|link| {
            let line = link.line.map_or("?".to_owned(), |line| line.to_string());
            format!("{line:>5}    {}", link.text)
        }));
    }
    let instructions = explanation.instructions.iter().map(|found| {
        format!(
            "{}  {}  {}",
            found.architecture.name,
            found.hex(),
            found.text
        )
    });
    vec![
        ("Scopes", scopes.collect()),
        (
            "Built under",
            explanation
                .built_under
                .iter()
                .map(|condition| format!("{:>5}  {}", condition.line, condition.text))
                .collect(),
        ),
        ("Conditions", guards.collect()),
        ("Loops", loops),
        (
            "Constants",
            explanation.constants.iter().map(constant_row).collect(),
        ),
        ("Instructions", instructions.collect()),
        ("Notes", explanation.notes.clone()),
    ]
}

fn constant_row(constant: &Constant) -> String {
    let mut columns = vec![constant.name.clone()];
    columns.extend(constant.type_name.clone());
    match &constant.value {
        Some(value) => columns.extend(
            [Some(value.to_string()), value.hex(), value.binary()]
                .into_iter()
                .flatten(),
        ),
        None => columns.push("unknown".to_owned()),
    }
    columns.join("  ")
}

fn history_rows(LineHistory { blamed, link, .. }: &LineHistory) -> Vec<String> {
    let commit = blamed.as_ref().map(|blamed| match blamed {
        None => "not committed yet".into(),
        Some(Blamed {
            commit,
            may_be_older,
            ..
        }) => {
            let id = commit.id.short();
            let age = commit.date.age();
            let caveat = if *may_be_older { " or earlier" } else { "" };
            format!(
                "{id}  {}  {age} ago{caveat}  {}",
                commit.author, commit.subject
            )
        }
    });
    let link = link.as_ref().map(|link| match link.is_pushed {
        true => link.url.clone(),
        false => format!("{}  (not pushed yet)", link.url),
    });
    commit.into_iter().chain(link).collect()
}
