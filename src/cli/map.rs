//! `forage outline FOLDER`: what a folder is.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use serde_json::{Value, json};

use super::roots::{open_around, refresh};
use super::{json, write_row};
use crate::engine::map::{FolderMap, Neighbour};
use crate::present;
use crate::text::Cancel;

/// Opens the whole repository, since the importers of a folder lie outside it.
pub(super) fn print(folder: &Path, is_json: bool, no_refresh: bool) -> anyhow::Result<()> {
    let absolute = folder.canonicalize()?;
    let engine = Arc::new(open_around(&absolute)?);
    refresh(&engine, no_refresh);
    let place = engine.place_of(&absolute).context("the folder is gone")?;
    let map = engine.map(&place, &Cancel::default())?;
    let mut out = io::stdout().lock();
    if is_json {
        return Ok(json::write_line(out, &record(&map))?);
    }
    for row in present::map(&map) {
        write_row(&mut out, &row)?;
    }
    Ok(())
}

fn record(map: &FolderMap) -> Value {
    let neighbours = |all: &[Neighbour]| {
        all.iter()
            .map(|other| json!({"folder": other.folder, "files": other.files}))
            .collect::<Value>()
    };
    let parts = map.parts.iter().map(|part| {
        let name = present::part_name(part);
        json!({"name": name, "files": part.files, "words": part.words})
    });
    let most_used = map.most_used.iter().map(|used| {
        let path = used.place.shown.to_string_lossy();
        json!({"name": used.name, "path": path, "line": used.line, "files": used.files})
    });
    let entry_points = map
        .entry_points
        .iter()
        .map(|place| place.shown.to_string_lossy());
    json!({
        "path": map.place.shown.to_string_lossy(),
        "files": map.files,
        "description": map.description,
        "parts": parts.collect::<Value>(),
        "entry_points": entry_points.collect::<Value>(),
        "most_used": most_used.collect::<Value>(),
        "imports": neighbours(&map.imports),
        "imported_by": neighbours(&map.imported_by),
    })
}
