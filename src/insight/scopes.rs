//! The definitions around a line.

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
                (_, kind) => kind.name(),
            },
        }
    };
    outline.around(line).map(scope).collect()
}
