//! `forage outline FOLDER`: what a folder is.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use serde_json::{Value, json};

use super::roots::{open_around, refresh};
use crate::engine::map::{FolderMap, Neighbour};
use crate::present;
use crate::text::{Cancel, visible};

/// Who imports it is told from the whole repository.
pub(super) fn print(folder: &Path, is_json: bool, no_refresh: bool) -> anyhow::Result<()> {
    let absolute = folder.canonicalize()?;
    let engine = Arc::new(open_around(&absolute)?);
    refresh(&engine, no_refresh);
    let place = engine.place_of(&absolute).context("the folder is gone")?;
    let map = engine.map(&place, &Cancel::default())?;
    let mut out = io::stdout().lock();
    if is_json {
        return Ok(super::json::write_line(out, &record(&map))?);
    }
    for row in present::map(&map) {
        writeln!(out, "{}", visible(row.as_bytes()))?;
    }
    Ok(())
}

fn record(map: &FolderMap) -> Value {
    let neighbours = |all: &[Neighbour]| {
        all.iter()
            .map(|other| json!({"folder": other.folder, "files": other.files}))
            .collect::<Value>()
    };
    let parts = map.parts.iter().map(
        |part| json!({"name": present::part_name(part), "files": part.files, "words": part.words}),
    );
    let most_used = map.most_used.iter().map(|used| json!({"name": used.name, "path": used.place.shown.to_string_lossy(), "line": used.line, "files": used.files}));
    json!({
        "path": map.place.shown.to_string_lossy(),
        "files": map.files,
        "description": map.description,
        "parts": parts.collect::<Value>(),
        "entry_points": map.entry_points.iter().map(|place| place.shown.to_string_lossy()).collect::<Value>(),
        "most_used": most_used.collect::<Value>(),
        "imports": neighbours(&map.imports),
        "imported_by": neighbours(&map.imported_by),
    })
}
