//! The definitions around a line.

use bstr::ByteSlice;

use super::Scope;
use crate::syntax::{DefinitionKind, Document, Outline, OutlineEntry};
use crate::text::visible;

pub fn around(document: &Document, outline: &Outline, line: usize) -> Vec<Scope> {
    let scope = |entry: &OutlineEntry| {
        let name = match &entry.owner {
            Some(owner) => format!("{owner}.{}", entry.name),
            None => entry.name.clone(),
        };
        Scope {
            line: entry.line,
            text: visible(name.as_bytes()),
            kind: match (document.language.name(), entry.kind) {
                ("assembly", DefinitionKind::Member) => "label",
                (_, DefinitionKind::Member) => member_kind(document.line(entry.line), &entry.name),
                (_, kind) => kind.name(),
            },
        }
    };
    outline.around(line).map(scope).collect()
}

/// The outline has one kind for fields, packages and the like. The word before the name tells which.
fn member_kind(line: &[u8], name: &str) -> &'static str {
    let words: Vec<_> = line.fields().collect();
    let keyword = |pair: &[&[u8]]| match pair[0] {
        _ if !pair[1].contains_str(name) => None,
        b"package" => Some("package"),
        b"namespace" => Some("namespace"),
        b"mod" | b"module" | b"defmodule" => Some("module"),
        _ => None,
    };
    words.windows(2).find_map(keyword).unwrap_or("member")
}
