//! Which language a file is in. Each language is one table in `assets/languages/`.

mod registry;
mod shebang;

use std::sync::LazyLock;

use bstr::ByteSlice;
use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

use registry::{Registered, Registry, has_extension};

static TABLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/languages");
static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::load);

/// Goes up when the lexer's code finds other things in the same text with the same tables.
const LEXER_REVISION: u32 = 3;

/// A handle on one language's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Language(u8);

impl Language {
    /// Any text that no table covers.
    pub const PLAIN: Language = Language(0);

    /// The language of the file at this `/`-separated path.
    pub fn of_path(path: &[u8]) -> Language {
        Language::by_name(path).unwrap_or(Language::PLAIN)
    }

    /// As [`Language::of_path`], but the start of the text settles what the name leaves open.
    pub fn of_file(path: &[u8], text: &[u8]) -> Language {
        let by_signs = REGISTRY.with_signs.iter().copied().find(|language| {
            let signs = &language.entry().identity.signs;
            signs.as_ref().is_some_and(|signs| signs.are_in(path, text))
        });
        let by_interpreter = || {
            let program = shebang::interpreter(text)?;
            Language::all().find(|language| {
                let mut known = language.entry().identity.interpreters.split_whitespace();
                known.any(|known| known.as_bytes() == program)
            })
        };
        let known = by_signs.or_else(|| Language::by_name(path));
        known.or_else(by_interpreter).unwrap_or(Language::PLAIN)
    }

    fn by_name(path: &[u8]) -> Option<Language> {
        let Registry {
            by_file_name,
            by_extension,
            ..
        } = &*REGISTRY;
        let name = &path[path.rfind_byte(b'/').map_or(0, |slash| slash + 1)..];
        let known = by_file_name.get(name).or_else(|| {
            let (stem, extension) = name.rsplit_once_str(".")?;
            // The stem decides for the likes of `Makefile.debug`.
            let double = stem
                .rfind_byte(b'.')
                .and_then(|dot| by_extension.get(&name[dot + 1..]));
            double
                .or(by_extension.get(extension))
                .or(by_file_name.get(stem))
                // Case tells `.C` from `.c`, but `MAIN.PY` is still Python.
                .or_else(|| by_extension.get(&extension.to_ascii_lowercase()[..]))
        });
        known.copied()
    }

    /// Whether `lang:` with this language takes in a file of another: a `.h` file is both C and C++.
    pub fn shares_extension_of(self, path: &[u8]) -> bool {
        let mut shared = self.entry().identity.shared_extensions.split_whitespace();
        shared.any(|known| has_extension(path, known))
    }

    /// The language with this name or alias, in any case.
    pub fn named(name: &str) -> Option<Language> {
        Language::all().find(|language| {
            let mut known = language.aliases().chain([language.name()]);
            known.any(|known| known.eq_ignore_ascii_case(name))
        })
    }

    pub fn all() -> impl Iterator<Item = Language> {
        (0..REGISTRY.entries.len() as u8).map(Language)
    }

    /// The lower-case name that `lang:` takes and JSON prints.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// The other names that `lang:` takes.
    pub fn aliases(self) -> impl Iterator<Item = &'static str> {
        self.entry().identity.aliases.split_whitespace()
    }

    /// Its own and those that it shares.
    pub fn extensions(self) -> impl Iterator<Item = &'static str> {
        let identity = &self.entry().identity;
        let own = identity.extensions.split_whitespace();
        own.chain(identity.shared_extensions.split_whitespace())
    }

    pub fn file_names(self) -> impl Iterator<Item = &'static str> {
        self.entry().identity.file_names.split_whitespace()
    }

    /// Whether the language is for prose or data rather than programs.
    pub fn is_prose_or_data(self) -> bool {
        self.entry().identity.prose_or_data
    }

    /// The language of a template's code.
    pub fn host(self) -> Option<Language> {
        self.entry().host
    }

    /// A number for the index to store. It holds while [`Language::fingerprint`] does.
    pub fn id(self) -> u8 {
        self.0
    }

    pub fn of_id(id: u8) -> Language {
        let is_known = usize::from(id) < REGISTRY.entries.len();
        if is_known {
            Language(id)
        } else {
            Language::PLAIN
        }
    }

    /// Changes whenever the tables do, so that indexes made with other tables are rebuilt.
    pub fn fingerprint() -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(LEXER_REVISION);
        for file in TABLES.files() {
            hasher.update(file.path().as_os_str().as_encoded_bytes());
            hasher.update(file.contents());
        }
        hasher.finalize()
    }

    /// The sections of its table, with any that another language lends.
    pub(super) fn parse_sections<T: DeserializeOwned>(self) -> T {
        self.entry().parse_sections()
    }

    fn entry(self) -> &'static Registered {
        &REGISTRY.entries[usize::from(self.0)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_known_by_its_name_then_its_extension_then_its_stem() {
        for (path, name) in [
            ("a/b.go", "go"),
            ("a.go/notes", "text"),
            ("entry.S", "assembly"),
            ("include/list.h", "cpp"),
            ("lib/CMakeLists.txt", "cmake"),
            ("Makefile.debug", "make"),
            ("Makefile.py", "python"),
            ("MAIN.PY", "python"),
            ("old.C", "cpp"),
            ("", "text"),
        ] {
            assert_eq!(Language::of_path(path.as_bytes()).name(), name, "{path}");
        }
        assert_eq!(Language::PLAIN.name(), "text");
    }

    #[test]
    fn the_start_of_the_text_settles_what_the_name_leaves_open() {
        for (path, text, name) in [
            ("bin/tool", "#!/bin/sh\n", "shell"),
            ("tool", "#!/usr/bin/env -S A=1 python3.12 -u\r\n", "python"),
            ("tool.cgi", "#! /usr/bin/perl -w", "perl"),
            ("tool", "#!/usr/bin/env unheard-of", "text"),
            ("tool.rb", "#!/bin/sh", "ruby"),
            ("notes.txt", "#!/bin/sh", "text"),
            (
                "pot.h",
                "// A pot.\n#import <Foundation/Foundation.h>",
                "objc",
            ),
            (
                "pot.h",
                "// See @interface and #import .\n#include <a.h>",
                "cpp",
            ),
        ] {
            assert_eq!(
                Language::of_file(path.as_bytes(), text.as_bytes()).name(),
                name,
                "{text}"
            );
        }
    }

    #[test]
    fn a_header_is_both_c_and_cpp() {
        let covers = |name, path: &str| {
            Language::named(name)
                .unwrap()
                .shares_extension_of(path.as_bytes())
        };
        let lexed_as = Language::of_path(b"a.h").name();
        assert!(
            ["c", "cpp"]
                .iter()
                .all(|&name| name == lexed_as || covers(name, "a.h"))
        );
        assert!(!covers("c", "a.hpp") && !covers("cpp", "a.c"));
    }

    #[test]
    fn no_two_tables_claim_the_same_thing() {
        for language in Language::all() {
            let identity = &language.entry().identity;
            for name in language.aliases().chain([language.name()]) {
                assert_eq!(Language::named(name), Some(language), "{name}");
            }
            let extensions = identity.extensions.split_whitespace();
            let file_names = identity.file_names.split_whitespace().map(String::from);
            for path in file_names.chain(extensions.map(|extension| format!("a.{extension}"))) {
                assert_eq!(Language::of_path(path.as_bytes()), language, "{path}");
            }
        }
    }
}
