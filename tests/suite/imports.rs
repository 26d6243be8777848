//! Holds the source to the code map in ARCHITECTURE.md.

use std::fs;
use std::path::Path;

use regex::Regex;

/// A module may import only from later layers.
const LAYERS: &[&[&str]] = &[
    &["cli", "library", "harness", "allocator"],
    &["tui", "mcp"],
    &["present"],
    &["engine"],
    &["remote", "history", "notes"],
    &["search", "grep", "insight"],
    &["resolve"],
    &["corpus"],
    &["index"],
    &["query"],
    &["files"],
    &["walk", "syntax", "config"],
    &["git"],
    &["text"],
    &["system", "sort"],
];

/// The same within `search`.
const STAGES: [&str; 12] = [
    "executor",
    "file_list",
    "strategy",
    "complete",
    "collect",
    "retrieve",
    "score",
    "snippet",
    "verify",
    "plan",
    "context",
    "hit",
];

const FRONT_ENDS: [&str; 5] = ["cli", "library", "tui", "mcp", "present"];
const BEHIND_THE_ENGINE: [&str; 9] = [
    "notes", "remote", "search", "insight", "resolve", "corpus", "index", "files", "walk",
];

/// Patterns, each with the only modules in which it may occur.
const CONFINED: [(&str, &[&str]); 8] = [
    (
        r"\blibc::|\btarget_(os|env) =|\bcfg!?\(windows",
        &["system"],
    ),
    // The browser as a whole is for Unix.
    (r"\b(rustix|os::unix)::", &["system", "tui"]),
    (r"\b(ratatui|crossterm)::", &["tui"]),
    (r"\bclap\w*::", &["cli"]),
    (r"\btree_sitter\w*::", &["syntax"]),
    (r"\b(rmcp|tokio)::", &["mcp"]),
    (
        r"\b(e?print(ln)?!|process::exit|io::stderr\()",
        &["cli", "tui"],
    ),
    (r"\bio::stdout\(", &["cli", "tui", "mcp"]),
];

struct Source {
    path: String,
    module: String,
    /// Without comments and unit tests.
    code: String,
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let comment = Regex::new(r"(?m)^\s*//.*").unwrap();
    let read = |entry: ignore::DirEntry| {
        let path = entry.path().strip_prefix(&root).ok()?.to_str()?.to_owned();
        let module = path.split(['/', '\\', '.']).next()?.to_owned();
        let text = fs::read_to_string(entry.path()).ok()?;
        let code = text.split("#[cfg(test)]\nmod tests {").next()?;
        let code = comment.replace_all(code, "").into_owned();
        let counts = !path.contains("tests") && !["lib", "main"].contains(&&*module);
        counts.then_some(Source { path, module, code })
    };
    let sources: Vec<_> = ignore::Walk::new(&root)
        .flatten()
        .filter_map(read)
        .collect();
    assert!(sources.len() > 100, "the source was not found");
    sources
}

fn layer(module: &str) -> usize {
    let layer = LAYERS.iter().position(|layer| layer.contains(&module));
    layer.unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

#[test]
fn imports_run_one_way() {
    // A `{` after `crate::` is in no layer, so a group can't hide an import.
    let import = Regex::new(r"\bcrate::(\w+|\{)").unwrap();
    for Source { path, module, code } in sources() {
        let targets = import.captures_iter(&code).map(|found| found.extract());
        for (_, [target]) in targets.filter(|(_, [target])| *target != module) {
            assert!(layer(target) > layer(&module), "{path} imports {target}");
            assert!(
                !(FRONT_ENDS.contains(&&*module) && BEHIND_THE_ENGINE.contains(&target)),
                "{path} goes round the engine to {target}"
            );
        }
    }
}

#[test]
fn libraries_and_printing_stay_in_their_modules() {
    let sources = sources();
    for (pattern, homes) in CONFINED {
        let pattern = Regex::new(pattern).unwrap();
        for Source { path, module, code } in &sources {
            let found = pattern.find(code).map(|found| found.as_str());
            assert!(
                found.is_none() || homes.contains(&&**module),
                "{path} has {found:?}"
            );
        }
    }
}

#[test]
fn the_stages_of_a_search_run_one_way() {
    let stage = |name: &str| STAGES.iter().position(|stage| *stage == name);
    let import = Regex::new(r"\b(crate::search|super)::(\w+)").unwrap();
    for Source { path, code, .. } in sources().iter().filter(|source| source.module == "search") {
        let own = path.split(['/', '\\', '.']).nth(1).unwrap();
        for (_, [_, target]) in import.captures_iter(code).map(|found| found.extract()) {
            let is_backwards = stage(target).is_some() && stage(target) < stage(own);
            assert!(!is_backwards, "{path} imports {target}");
        }
    }
}

#[test]
fn no_files_of_search_or_index_import_each_other_in_a_circle() {
    let import = Regex::new(r"\buse super::(\w+)::").unwrap();
    let mut imports = Vec::new();
    for Source { path, module, code } in sources() {
        let (folder, name) = path.rsplit_once(['/', '\\']).unwrap_or_default();
        if ["search", "index"].contains(&&*module) && name != "mod.rs" {
            let targets = import.captures_iter(&code);
            imports.extend(
                targets.map(|target| (path.clone(), format!("{folder}/{}.rs", &target[1]))),
            );
        }
    }
    assert!(imports.len() > 50, "the imports were not found");
    // Whatever is left once the files that import nothing are peeled off lies on a circle.
    while let Some(leaf) =
        (imports.iter()).position(|(_, to)| imports.iter().all(|import| import.0 != *to))
    {
        imports.swap_remove(leaf);
    }
    assert_eq!(imports, []);
}
