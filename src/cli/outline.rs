//! `forage outline`: the definitions in some files, or a folder's map.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::documents::print_each;
use super::{Outcome, json, map, write_row};
use crate::engine::insight::Explainer;
use crate::present;
use crate::syntax::{Document, Outline, OutlineEntry};
use crate::text::Cancel;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object for each definition
    #[arg(long)]
    json: bool,
    /// Skip the full parse, and list just what the index knows
    #[arg(long)]
    lexer: bool,
    /// Trust the index as it stands, for a folder
    #[arg(long)]
    no_refresh: bool,
    /// Files, or folders to map
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct DefinitionRecord<'a> {
    path: &'a str,
    line: usize,
    name: &'a str,
    kind: &'a str,
    owner: Option<&'a str>,
    start_line: usize,
    end_line: usize,
    depth: usize,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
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
    let (folders, files): (Vec<_>, Vec<_>) = arguments
        .files
        .iter()
        .cloned()
        .partition(|path| path.is_dir());
    for folder in &folders {
        map::print(folder, arguments.json, arguments.no_refresh)?;
    }
    Ok(match print_each(&Explainer::default(), &files, outline)? {
        Outcome::NothingFound if !folders.is_empty() => Outcome::Found,
        outcome => outcome,
    })
}

fn print_text(out: &mut dyn Write, path: &Path, entry: &OutlineEntry) -> io::Result<()> {
    write_row(out, &present::outline_row(Some(path), entry))
}

fn print_json(out: &mut dyn Write, path: &Path, entry: &OutlineEntry) -> io::Result<()> {
    let record = DefinitionRecord {
        path: &path.to_string_lossy(),
        line: entry.line,
        name: &entry.name,
        kind: entry.kind.name(),
        owner: entry.owner.as_deref(),
        start_line: *entry.extent.start(),
        end_line: *entry.extent.end(),
        depth: entry.depth,
    };
    json::write_line(out, &record)
}
