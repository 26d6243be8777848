//! `forage outline`: the definitions in some files.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Outcome, warn};
use crate::engine::insight::Explainer;
use crate::syntax::{Outline, OutlineEntry};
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
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut any_found, mut any_failed) = (false, false);
    let explainer = Explainer::default();
    for path in &arguments.files {
        let document = match explainer.read(path) {
            Ok(document) => document,
            Err(error) => {
                warn(format_args!("{}: {error}", path.display()));
                any_failed = true;
                continue;
            }
        };
        let tree = (!arguments.lexer).then(|| document.tree(&Cancel::default()));
        let print = if arguments.json {
            print_json
        } else {
            print_text
        };
        for entry in Outline::of(&document, tree.flatten().as_ref()).entries {
            print(&mut out, path, &entry)?;
            any_found = true;
        }
    }
    out.flush()?;
    Ok(if any_failed {
        Outcome::Incomplete
    } else {
        Outcome::found(any_found)
    })
}

fn print_text(out: &mut impl Write, path: &Path, entry: &OutlineEntry) -> io::Result<()> {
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

fn print_json(out: &mut impl Write, path: &Path, entry: &OutlineEntry) -> io::Result<()> {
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
