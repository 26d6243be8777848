//! The tables in `assets/languages/`, and the names that lead to each.

use foldhash::HashMap;
use include_dir::File;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Language, TABLES};
use crate::sort::MergeSort;
use crate::text::merged_tables;

#[derive(Default)]
pub struct Registry {
    pub entries: Vec<Registered>,
    pub by_extension: HashMap<Box<[u8]>, Language>,
    pub by_file_name: HashMap<Box<[u8]>, Language>,
    pub with_signs: Vec<Language>,
}

/// Every process reads all the identities, but the sections only of the languages that it meets.
pub struct Registered {
    pub name: &'static str,
    pub identity: Identity,
    pub host: Option<Language>,
    sections: &'static str,
}

/// The keys above a table's first section. Lists are words with spaces between them.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Identity {
    pub aliases: String,
    pub extensions: String,
    /// Extensions that another table lexes.
    pub shared_extensions: String,
    pub file_names: String,
    /// What a `#!` line may name.
    pub interpreters: String,
    pub signs: Option<Signs>,
    pub prose_or_data: bool,
    /// The language of a template's code.
    host: Option<String>,
    /// Another language, which lends the sections that this one lacks.
    sections_from: Option<String>,
}

/// How a language knows its own among the files with another's extension.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signs {
    extension: String,
    /// Each starts with `#` or `@` and opens a line, or starts with `{` and stands anywhere.
    lines: Vec<String>,
}

impl Signs {
    pub fn are_in(&self, path: &[u8], text: &[u8]) -> bool {
        /// Room for a licence and the first imports.
        const HEAD_BYTES: usize = 2048;
        let head = &text[..text.len().min(HEAD_BYTES)];
        let is_sign = |at: usize| {
            (head[at] == b'{' || matches!(head[..at], [] | [.., b'\n']))
                && self
                    .lines
                    .iter()
                    .any(|line| text[at..].starts_with(line.as_bytes()))
        };
        has_extension(path, &self.extension)
            && memchr::memchr3_iter(b'#', b'@', b'{', head).any(is_sign)
    }
}

pub fn has_extension(path: &[u8], extension: &str) -> bool {
    path.strip_suffix(extension.as_bytes())
        .is_some_and(|stem| stem.ends_with(b"."))
}

impl Registry {
    pub fn load() -> Registry {
        let mut registry = Registry::default();
        registry
            .entries
            .extend(TABLES.files().filter_map(Registered::of));
        registry
            .entries
            .merge_sort_by_key(|entry| (entry.name != "text", entry.name));
        let names: Vec<_> = registry.entries.iter().map(|entry| entry.name).collect();
        for entry in &mut registry.entries {
            let host = names
                .iter()
                .position(|&name| Some(name) == entry.identity.host.as_deref());
            entry.host = host.map(|id| Language(id as u8));
        }
        for (id, Registered { identity, .. }) in (0..).zip(&registry.entries) {
            let claim = |key: &str| (key.as_bytes().into(), Language(id));
            let extensions = identity.extensions.split_whitespace();
            registry.by_extension.extend(extensions.map(claim));
            let file_names = identity.file_names.split_whitespace();
            registry.by_file_name.extend(file_names.map(claim));
            registry
                .with_signs
                .extend(identity.signs.is_some().then_some(Language(id)));
        }
        registry
    }
}

impl Registered {
    pub fn parse_sections<T: DeserializeOwned>(&self) -> T {
        let lender = self.identity.sections_from.as_deref();
        let lent = lender
            .and_then(Language::named)
            .map_or("", |lender| lender.entry().sections);
        parse(self.name, &[lent, self.sections])
    }

    fn of(file: &'static File) -> Option<Registered> {
        let name = file.path().to_str()?.strip_suffix(".toml")?;
        let source = file.contents_utf8()?;
        let first_section = source.find("\n[").map_or(source.len(), |at| at + 1);
        let (identity, sections) = source.split_at(first_section);
        Some(Registered {
            name,
            identity: parse(name, &[identity]),
            host: None,
            sections,
        })
    }
}

/// The tables are compiled in and the tests load each, so a fault in one is a bug.
fn parse<T: DeserializeOwned>(name: &str, sources: &[&str]) -> T {
    merged_tables(sources).unwrap_or_else(|error| panic!("in the table for {name}: {error}"))
}
