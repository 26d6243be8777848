//! Tells a frame in an installed package from one in the program itself.

/// Where package managers and runtimes keep other people's code.
const STORES: [&str; 12] = [
    "vendor",
    "node_modules",
    "bower_components",
    "site-packages",
    "dist-packages",
    "gems",
    "deps",
    "_deps",
    "third_party",
    "Pods",
    "rustc",
    "rustlib",
];

/// Stores whose own names are too common to tell by themselves.
const NESTED_STORES: [[&str; 2]; 5] = [
    ["pkg", "mod"],
    ["registry", "src"],
    ["git", "checkouts"],
    ["lib", "ruby"],
    ["usr", "include"],
];

/// If the path lies in an installed package, how many of its last names are the package's own.
/// `names` are from the last to the first.
pub fn own_names(names: &[&str]) -> Option<usize> {
    let is_store = |&at: &usize| {
        let name = names[at];
        let nested = [names.get(at + 1).copied().unwrap_or_default(), name];
        STORES.contains(&name)
            || NESTED_STORES.contains(&nested)
            || (nested[0].starts_with("lib") && name.starts_with("python"))
    };
    let store = (1..names.len()).find(is_store)?;
    let versioned = (1..store).find(|&at| has_version(names[at]));
    Some(versioned.map_or(store, |at| at + 1))
}

/// A package manager adds a version to a folder's name: `zap@v1.2.0`, `serde-1.0.2`.
pub fn is_same_folder(own: &[u8], pasted: &str) -> bool {
    let rest = pasted.as_bytes().strip_prefix(own);
    rest.is_some_and(|rest| rest.is_empty() || is_version(rest))
}

fn has_version(name: &str) -> bool {
    (1..name.len()).any(|at| is_version(&name.as_bytes()[at..]))
}

fn is_version(text: &[u8]) -> bool {
    matches!(text, [b'@', ..] | [b'-', b'0'..=b'9', ..])
}
