//! A definition, a use or a call as one row.

use crate::engine::navigation::Site;

/// `path:line:column: [labels] text`. With its level in a tree of calls it is indented, and has no
/// role unless it is no call.
pub fn site_row(site: &Site, level: Option<usize>) -> String {
    let labels = Site {
        role: site.role_at(level),
        ..site.clone()
    }
    .labels();
    let labels = if labels.is_empty() {
        labels
    } else {
        format!("[{labels}] ")
    };
    let indent = "  ".repeat(level.map_or(0, |level| level - 1));
    format!(
        "{indent}{}:{}:{}: {labels}{}",
        site.place.shown.display(),
        site.line,
        site.column,
        site.text.trim()
    )
}
