//! The definitions of a folder that the most other files name.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::{FolderFiles, is_product};
use crate::corpus::{Edge, FileRef};
use crate::engine::{Engine, Place};
use crate::index::{Corruption, OccurrenceKind};
use crate::syntax::{Context, DefinitionKind, is_top_level};
use crate::text::Cancel;
use crate::walk::parent;

const MAX_SHOWN: usize = 8;

/// Only the most imported files are read, and only so many of each one's names are looked up.
const MAX_FILES: usize = 8;
const MAX_NAMES_EACH: usize = 24;
const MAX_FILE_WORDS: u32 = 40_000;

/// A shorter name is everywhere by chance.
const MIN_NAME_BYTES: usize = 3;

pub struct UsedDefinition {
    pub name: String,
    pub place: Place,
    pub line: usize,
    /// How many other files use it.
    pub files: usize,
}

impl Engine {
    pub(super) fn most_used(
        &self,
        folder: &FolderFiles,
        edges: &[Edge],
        cancel: &Cancel,
    ) -> Result<Vec<UsedDefinition>, Corruption> {
        let corpus = folder.corpus;
        // Go imports a whole folder.
        let module_of = |file| {
            let file = corpus.file(file);
            if file.language.name() == "go" {
                parent(file.path)
            } else {
                file.path
            }
        };
        let mut importers: HashMap<_, Vec<FileRef>> = HashMap::default();
        for edge in edges.iter().filter(|edge| folder.holds(edge.to)) {
            importers
                .entry(module_of(edge.to))
                .or_default()
                .push(edge.from);
        }
        let importers_of = |file| {
            importers
                .get(module_of(file))
                .map_or(&[][..], Vec::as_slice)
        };
        let candidates = folder.files.iter().copied().filter(|&file| {
            is_product(&corpus.file(file)) && corpus.file(file).words <= MAX_FILE_WORDS
        });
        let chosen = candidates.k_smallest_by_key(MAX_FILES, |&file| {
            (
                Reverse(importers_of(file).len()),
                Reverse(corpus.file(file).words),
                corpus.file(file).path,
            )
        });
        let of_file = |file: FileRef| {
            self.used_in(
                folder,
                file,
                &importers_of(file).iter().copied().collect(),
                cancel,
            )
        };
        let found = chosen
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(of_file)
            .collect::<Result<Vec<_>, _>>()?;
        let used = found
            .into_iter()
            .flatten()
            .filter(|used| used.files > 0)
            .sorted_by_key(|used| Reverse(used.files));
        Ok(used
            .unique_by(|used| used.name.clone())
            .take(MAX_SHOWN)
            .collect())
    }

    /// A name that is defined elsewhere too counts only in the files that import this one.
    fn used_in(
        &self,
        folder: &FolderFiles,
        file: FileRef,
        importers: &HashSet<FileRef>,
        cancel: &Cancel,
    ) -> Result<Vec<UsedDefinition>, Corruption> {
        let place = folder.corpus.file(file).place();
        let Ok(document) = self.window_at(&place, 0) else {
            return Ok(Vec::new());
        };
        let is_private = |start: usize| {
            document
                .line(document.line_of(start))
                .starts_with(b"static ")
                && !place.relative.to_string_lossy().ends_with(".h")
        };
        let definitions = document.markup().definitions.iter().filter(|found| {
            let is_main =
                found.kind >= DefinitionKind::Function || found.kind == DefinitionKind::Declaration;
            is_main
                && found.name.len() >= MIN_NAME_BYTES
                && is_top_level(&document, found.name.start)
                && !is_private(found.name.start)
        });
        let mut used = Vec::new();
        for found in definitions
            .sorted_by_key(|found| Reverse(found.kind))
            .take(MAX_NAMES_EACH)
        {
            let name = &document.text[found.name.clone()];
            let mut anywhere = 0;
            let mut importing = 0;
            let mut has_namesake = false;
            folder.corpus.postings(name, cancel, |other, posting| {
                match posting.occurrence(|context| context == Context::Code) {
                    _ if other == file => {}
                    Some(OccurrenceKind::Use) => {
                        anywhere += 1;
                        importing += usize::from(importers.contains(&other));
                    }
                    Some(OccurrenceKind::Defined(kind)) => {
                        has_namesake |= kind != DefinitionKind::Declaration
                            && found.kind != DefinitionKind::Declaration
                    }
                    _ => {}
                }
            })?;
            // Such a word is also the name of locals and of other libraries' things.
            let is_plain_word = name[1..].iter().all(u8::is_ascii_lowercase);
            used.push(UsedDefinition {
                name: String::from_utf8_lossy(name).into(),
                place: place.clone(),
                line: document.line_of(found.name.start),
                files: if has_namesake || is_plain_word {
                    importing
                } else {
                    anywhere
                },
            });
        }
        Ok(used)
    }
}
