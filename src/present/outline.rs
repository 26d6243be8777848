//! An outline's entry as one row.

use std::path::Path;

use crate::syntax::OutlineEntry;

/// Deeper than anyone nests by hand; past it, indentation would only swell the output.
const MAX_INDENTS: usize = 32;

/// With a path the row starts with `path:line:`. Without one it starts with the entry's range of
/// lines, so that an agent can ask for them next.
pub fn outline_row(path: Option<&Path>, entry: &OutlineEntry) -> String {
    let indent = "  ".repeat(entry.depth.min(MAX_INDENTS));
    let (start, joiner) = match (path, entry.extent.start(), entry.extent.end()) {
        (Some(path), ..) => (
            format!("{}:{}: {indent}", path.display(), entry.line),
            " › ",
        ),
        (None, first, last) if first == last => (format!("{indent}{first} "), "."),
        (None, first, last) => (format!("{indent}{first}-{last} "), "."),
    };
    let owner = entry.owner.as_ref().map(|owner| format!("{owner}{joiner}"));
    format!(
        "{start}{} {}{}",
        entry.kind.name(),
        owner.unwrap_or_default(),
        entry.name
    )
}
