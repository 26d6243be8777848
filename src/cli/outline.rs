//! `forage outline`: the definitions in some files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Outcome;
use super::documents::print_each;
use crate::engine::insight::Explainer;
use crate::syntax::{Document, Outline, OutlineEntry};
use crate::text::{Cancel, visible};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object for each definition
    #[arg(long)]
    json: bool,
    /// Skip the full parse, and list just what the index knows
    #[arg(long)]
    lexer: bool,
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Record<'a> {
    path: &'a str,
    line: usize,
    name: &'a str,
    kind: &'a str,
    owner: Option<&'a str>,
    start_line: usize,
    end_line: usize,
    depth: usize,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let print = if arguments.json {
        print_json
    } else {
        print_text
    };
    let outline = |out: &mut dyn Write, path: &Path, document: &Document| {
        let tree = (!arguments.lexer).then(|| document.tree(&Cancel::default()));
        let entries = Outline::of(document, tree.flatten().as_ref()).entries;
        entries
            .iter()
            .try_for_each(|entry| print(out, path, entry))?;
        Ok(entries.len())
    };
    Ok(print_each(
        &Explainer::default(),
        &arguments.files,
        outline,
    )?)
}

fn print_text(out: &mut dyn Write, path: &Path, entry: &OutlineEntry) -> io::Result<()> {
    /// Deeper than anyone nests by hand; past it, indentation would only swell the output.
    const MOST_LEVELS: usize = 32;
    let indent = "  ".repeat(entry.depth.min(MOST_LEVELS));
    let owner = entry
        .owner
        .as_ref()
        .map_or(String::new(), |owner| format!("{owner} › "));
    let (path, kind) = (path.display(), entry.kind.name());
    let line = format!(
        "{path}:{}: {indent}{kind} {owner}{}",
        entry.line, entry.name
    );
    writeln!(out, "{}", visible(line.as_bytes()))
}

fn print_json(out: &mut dyn Write, path: &Path, entry: &OutlineEntry) -> io::Result<()> {
    let record = Record {
        path: &path.to_string_lossy(),
        line: entry.line,
        name: &entry.name,
        kind: entry.kind.name(),
        owner: entry.owner.as_deref(),
        start_line: *entry.extent.start(),
        end_line: *entry.extent.end(),
        depth: entry.depth,
    };
    super::json::write_line(out, &record)
}
