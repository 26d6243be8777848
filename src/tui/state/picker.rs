//! The list that picks from a file's outline.

use tui_input::Input;

use super::Menu;
use crate::syntax::{Outline, OutlineEntry};

#[derive(Default)]
pub struct OutlinePicker {
    pub filter: Input,
    pub menu: Menu,
}

impl OutlinePicker {
    /// The entries whose name or owner holds every word of the filter, closest names first.
    pub fn entries<'a>(&self, outline: &'a Outline) -> Vec<&'a OutlineEntry> {
        let filter = self.filter.value().trim().to_lowercase();
        let mut entries: Vec<_> = outline.entries.iter().collect();
        if filter.is_empty() {
            return entries;
        }
        entries.retain(|entry| {
            let owner = entry.owner.as_deref().unwrap_or_default();
            let name = format!("{owner}.{}", entry.name).to_lowercase();
            filter.split_whitespace().all(|word| name.contains(word))
        });
        entries.sort_by_cached_key(|entry| {
            let name = entry.name.to_lowercase();
            (name != filter, !name.starts_with(&filter))
        });
        entries
    }
}
