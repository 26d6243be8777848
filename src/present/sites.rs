//! A definition, a use or a call as one row.

use crate::engine::navigation::{Role, Site};

/// `path:line:column: [labels] text`, indented by its level in a tree of calls. A callee has its
/// name, its target and its condition in place of the text.
pub fn site_row(site: &Site, level: Option<usize>) -> String {
    let labels = Site {
        role: shown_role(site, level),
        within: site
            .within
            .clone()
            .filter(|_| site.callee.is_none() || site.role.is_none()),
        ..site.clone()
    }
    .labels();
    let labels = if labels.is_empty() {
        labels
    } else {
        format!("[{labels}] ")
    };
    let indent = "  ".repeat(level.map_or(0, |level| level - 1));
    let mut row = format!(
        "{indent}{}:{}:{}: {labels}",
        site.place.shown.display(),
        site.line,
        site.column
    );
    let Some(callee) = site.callee.as_deref().filter(|_| site.role.is_some()) else {
        return row + site.text.trim();
    };
    row += &site.name;
    row.extend(
        callee
            .target
            .iter()
            .map(|target| format!(" → {}:{}", target.place.shown.display(), target.line)),
    );
    row.extend(
        callee
            .condition
            .iter()
            .map(|condition| format!("  ({condition})")),
    );
    row
}

/// In a tree of calls, a call needs no label.
pub fn shown_role(site: &Site, level: Option<usize>) -> Option<Role> {
    site.role
        .filter(|role| level.is_none() || *role != Role::Call)
}
