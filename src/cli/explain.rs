//! `forage explain`: prints what the Insight pane shows for a line.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use bstr::ByteSlice;

use super::{Outcome, constants, decode, json, warn};
use crate::config::Config;
use crate::engine::Engine;
use crate::engine::history::LineHistory;
use crate::engine::insight::{Explainer, Explanation};
use crate::present;
use crate::syntax::Document;
use crate::text::Cancel;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object for each line asked about
    #[arg(long)]
    json: bool,
    /// The lines to explain, as in src/main.go:42
    #[arg(required = true, value_name = "FILE:LINE")]
    places: Vec<OsString>,
}

struct FileLine {
    path: PathBuf,
    line: usize,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let places = arguments.places.iter().map(|place| FileLine::parse(place));
    let places = places.collect::<anyhow::Result<Vec<_>>>()?;
    let explainer = Explainer::default();
    let cancel = Cancel::default();
    let engine = with_links();
    let mut out = io::stdout().lock();
    let mut outcome = Outcome::Found;
    for in_file in places.chunk_by(|a, b| a.path == b.path) {
        let path = &in_file[0].path;
        let document = match read(&explainer, path, in_file) {
            Ok(document) => document,
            Err(error) => {
                warn(format_args!("{}: {error}", path.display()));
                outcome = Outcome::Incomplete;
                continue;
            }
        };
        let lines: Vec<_> = in_file.iter().map(|place| place.line).collect();
        let histories = engine.line_histories(path, &lines, &cancel)?;
        if let Some(problem) = &histories[0].problem {
            warn(format_args!("{}: no history: {problem}", path.display()));
        }
        for (place, history) in in_file.iter().zip(&histories) {
            let explanation = explainer.explain(path, &document, place.line, &cancel)?;
            if arguments.json {
                json::write_line(&mut out, &record(place, &explanation, history))?;
            } else {
                let text = present::explanation(path, place.line, &document, &explanation, history);
                out.write_all(text.as_bytes())?;
            }
        }
    }
    Ok(outcome)
}

/// Only links depend on the configuration, so a mistake in it does not stop the rest.
fn with_links() -> Engine {
    let engine = Config::load().and_then(|config| Engine::without_roots().with_links(&config));
    engine
        .map_err(warn)
        .unwrap_or_else(|()| Engine::without_roots())
}

impl FileLine {
    /// The line follows the last colon, so that a file's name may hold others.
    fn parse(argument: &OsStr) -> anyhow::Result<FileLine> {
        let split = argument.as_encoded_bytes().rsplit_once_str(":");
        let place = split.and_then(|(path, line)| {
            let path = path.to_path().ok().filter(|_| !path.is_empty())?.to_owned();
            Some(FileLine {
                path,
                line: line.to_str().ok()?.parse().ok()?,
            })
        });
        // Compilers add a column.
        if let Some(FileLine { path, .. }) = place.as_ref().filter(|place| !place.path.exists())
            && let Ok(shorter) = FileLine::parse(path.as_os_str())
            && shorter.path.exists()
        {
            return Ok(shorter);
        }
        let place = place.with_context(|| {
            format!(
                "{}: expected FILE:LINE, as in src/main.go:42",
                argument.display()
            )
        })?;
        ensure!(place.line > 0, "{}: lines count from 1", argument.display());
        Ok(place)
    }
}

fn read(explainer: &Explainer, path: &Path, places: &[FileLine]) -> anyhow::Result<Arc<Document>> {
    let document = explainer.read(path)?;
    let last = *document.lines().end();
    for FileLine { line, .. } in places {
        ensure!(
            *line <= last,
            "line {line} is past the end; the last line is {last}"
        );
    }
    Ok(document)
}

fn record(place: &FileLine, explanation: &Explanation, history: &LineHistory) -> serde_json::Value {
    let mut record = serde_json::json!({
        "path": place.path.to_string_lossy(),
        "line": place.line,
        "scopes": explanation.scopes,
        "built_under": explanation.built_under,
        "guards": explanation.guards,
        "loops": explanation.loops,
        "constants": explanation.constants.iter().map(constants::record).collect::<Vec<_>>(),
        "instructions": explanation.instructions.iter().map(decode::record).collect::<Vec<_>>(),
        "notes": explanation.notes,
    });
    if let Some(Some(blamed)) = &history.blamed {
        record["commit"] = json::commit(&blamed.commit);
    }
    if let Some(link) = &history.link {
        record["url"] = link.url.as_str().into();
    }
    record
}
