//! Finds what a notebook's JSON holds, and where. serde_json can tell the first but not the second.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::syntax::lexer::Code;
use crate::syntax::{Language, Region};

pub enum CellPiece {
    /// The brace that opens a cell.
    Start,
    CellType(String),
    Source(String),
    Output(String),
}

#[derive(Deserialize)]
struct Notebook {
    #[serde(rename = "cells")]
    _cells: Vec<IgnoredAny>,
    #[serde(default)]
    metadata: serde_json::Value,
}

/// The language of the kernel, or `None` if this is no notebook.
pub fn language(json: &[u8], strings: &[Region]) -> Option<Language> {
    let parsed = serde_json::from_slice(json);
    let parsed = parsed.or_else(|_| serde_json::from_slice(&with_finite_numbers(json, strings)));
    let Notebook { metadata, .. } = parsed.ok()?;
    let places = ["/language_info/name", "/kernelspec/language"];
    let names = places.map(|place| metadata.pointer(place)?.as_str());
    match names.into_iter().flatten().next() {
        Some(name) => Language::named(name).or_else(|| Language::named("notebook")),
        None => Language::named("python"),
    }
}

/// Python writes `NaN` and `Infinity`, which JSON lacks.
fn with_finite_numbers(json: &[u8], strings: &[Region]) -> Vec<u8> {
    let mut finite = json.to_vec();
    for word in ["NaN", "Infinity"] {
        for at in memchr::memmem::find_iter(json, word) {
            let next = strings.get(strings.partition_point(|string| string.span.end <= at));
            if next.is_none_or(|string| string.span.start > at) {
                finite[at..at + word.len()].fill(b'1');
            }
        }
    }
    finite
}

/// Each piece with its offset, in order. The JSON must be valid.
pub fn pieces(json: &[u8], strings: &[Region]) -> Vec<(usize, CellPiece)> {
    // For each open object its latest key, and for each open array `None`.
    let mut path: Vec<Option<&[u8]>> = Vec::new();
    let mut found = Vec::new();
    let mut code = Code::new(json, strings);
    while let Some(byte) = code.peek() {
        let at = code.at();
        let Some(string) = code.region() else {
            match (byte, &path[..]) {
                (b'{', [Some(b"cells"), None]) => found.push((at, CellPiece::Start)),
                (b'}' | b']', _) => drop(path.pop()),
                _ => {}
            }
            path.extend(b"{[".contains(&byte).then_some(None));
            code.advance(1);
            continue;
        };
        code.seek(string.span.end);
        let literal = &json[string.span.clone()];
        if code.rest().trim_ascii_start().starts_with(b":") {
            path.pop();
            path.push(literal.get(1..literal.len() - 1));
        } else if let [Some(b"cells"), None, within @ ..] = &path[..] {
            let piece = match within {
                [Some(b"cell_type")] => CellPiece::CellType,
                [Some(b"source"), ..] => CellPiece::Source,
                [
                    Some(b"outputs"),
                    None,
                    Some(b"text" | b"ename" | b"evalue" | b"traceback"),
                    ..,
                ]
                | [
                    Some(b"outputs"),
                    None,
                    Some(b"data"),
                    Some(b"text/plain" | b"text/markdown"),
                    ..,
                ] => CellPiece::Output,
                _ => continue,
            };
            // Half a surrogate pair is valid JSON but no text.
            let as_written = |_| String::from_utf8_lossy(&literal[1..literal.len() - 1]).into();
            found.push((
                at,
                piece(serde_json::from_slice(literal).unwrap_or_else(as_written)),
            ));
        }
    }
    found
}
