//! The definitions around a line.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::quality::RandomState;

use super::Scope;
use crate::syntax::{DefinitionKind, Document, Outline, Tree};
use crate::text::visible;

/// Remembers the latest outline, which takes a walk of the whole tree: a cursor mostly moves within
/// one file.
#[derive(Default)]
pub struct Scopes {
    hasher: RandomState,
    latest: Mutex<Option<(u64, Arc<Outline>)>>,
}

impl Scopes {
    pub fn around(&self, document: &Document, tree: Option<&Tree>, line: usize) -> Vec<Scope> {
        self.outline(document, tree)
            .around(line)
            .map(|entry| Scope {
                line: entry.line,
                text: visible(
                    match &entry.owner {
                        Some(owner) => format!("{owner}.{}", entry.name),
                        None => entry.name.clone(),
                    }
                    .as_bytes(),
                ),
                kind: match (document.language.name(), entry.kind) {
                    ("assembly", DefinitionKind::Member) => "label",
                    (_, kind) => kind.name(),
                },
            })
            .collect()
    }

    fn outline(&self, document: &Document, tree: Option<&Tree>) -> Arc<Outline> {
        let key = self.hasher.hash_one((
            document.language,
            document.lines(),
            &document.text,
            tree.is_some(),
        ));
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|(known, _)| *known != key);
        let (_, outline) =
            latest.get_or_insert_with(|| (key, Arc::new(Outline::of(document, tree))));
        Arc::clone(outline)
    }
}
