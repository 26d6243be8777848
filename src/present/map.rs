//! A folder's map as text.

use crate::engine::map::{FolderMap, FolderPart, Neighbour};
use crate::text::counted;

const MAX_PARTS: usize = 24;
const BAR_WIDTH: usize = 12;

/// One row a line.
pub fn map(map: &FolderMap) -> Vec<String> {
    let shown = map.place.shown.to_string_lossy();
    let name = if shown.is_empty() {
        "."
    } else {
        shown.trim_end_matches('/')
    };
    let mut rows = vec![format!("{name}/  {}", counted(map.files, "file"))];
    rows.extend(map.description.clone());
    rows.push("Parts".into());
    let parts = &map.parts[..map.parts.len().min(MAX_PARTS)];
    let name_width = parts
        .iter()
        .map(|part| part_name(part).chars().count())
        .max()
        .unwrap_or(0);
    for part in parts {
        let bar = "━".repeat((part.words * BAR_WIDTH).div_ceil(parts[0].words.max(1)));
        let files = if part.is_folder {
            counted(part.files, "file")
        } else {
            String::new()
        };
        rows.push(
            format!(
                "  {:name_width$}  {bar:BAR_WIDTH$}  {files}",
                part_name(part)
            )
            .trim_end()
            .into(),
        );
    }
    if parts.len() < map.parts.len() {
        rows.push(format!("  and {} more", map.parts.len() - parts.len()));
    }
    for (heading, entries) in sections(map, true) {
        rows.push(heading.into());
        rows.extend(entries.iter().map(|entry| format!("  {entry}")));
    }
    rows
}

pub fn part_name(part: &FolderPart) -> String {
    format!("{}{}", part.name, if part.is_folder { "/" } else { "" })
}

/// The sections that are not empty, with only the names of their entries.
pub fn map_sections(map: &FolderMap) -> Vec<(&'static str, Vec<String>)> {
    sections(map, false)
}

fn sections(map: &FolderMap, has_details: bool) -> Vec<(&'static str, Vec<String>)> {
    let detailed = |name: String, detail: String| {
        if has_details {
            format!("{name}  {detail}")
        } else {
            name
        }
    };
    let neighbours = |all: &[Neighbour]| {
        all.iter()
            .map(|other| detailed(format!("{}/", other.folder), counted(other.files, "file")))
            .collect()
    };
    let entry_points = map.entry_points.iter().map(|place| match has_details {
        true => place.shown.display().to_string(),
        false => place
            .relative
            .strip_prefix(&map.place.relative)
            .unwrap_or(&place.relative)
            .display()
            .to_string(),
    });
    let most_used = map.most_used.iter().map(|used| {
        detailed(
            used.name.clone(),
            format!(
                "{}:{}  in {}",
                used.place.shown.display(),
                used.line,
                counted(used.files, "file")
            ),
        )
    });
    let mut sections = vec![
        ("Entry points", entry_points.collect::<Vec<_>>()),
        ("Most used", most_used.collect()),
        ("Imports", neighbours(&map.imports)),
        ("Imported by", neighbours(&map.imported_by)),
    ];
    sections.retain(|(_, entries)| !entries.is_empty());
    sections
}
