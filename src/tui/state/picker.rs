//! The list that picks from a file's outline.

use std::sync::Arc;

use tui_input::Input;

use super::{IndexedOutline, Menu};
use crate::syntax::OutlineEntry;
use crate::tui::event::Generation;

#[derive(Default)]
pub struct OutlinePicker {
    pub filter: Input,
    pub menu: Menu,
    /// The outline and the filter that the worker was last given.
    pub asked: Option<(Arc<IndexedOutline>, String)>,
    pub generation: Generation,
    pub is_loading: bool,
    /// The worker's last answer, which stays on screen until the next.
    pub shown: Option<FilteredOutline>,
}

pub struct FilteredOutline {
    pub outline: Arc<IndexedOutline>,
    pub filter: String,
    /// The entries that pass, as indices.
    order: Vec<u32>,
}

/// How well an entry matches a filter, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchQuality {
    Whole,
    Prefix,
    Substring,
    Subsequence,
}

impl OutlinePicker {
    pub fn len(&self) -> usize {
        self.shown.as_ref().map_or(0, |shown| shown.order.len())
    }

    pub fn entry(&self, position: usize) -> Option<&OutlineEntry> {
        let shown = self.shown.as_ref()?;
        Some(&shown.outline.entries()[*shown.order.get(position)? as usize])
    }

    pub fn selected(&self) -> Option<&OutlineEntry> {
        self.entry(self.menu.selected)
    }
}

impl FilteredOutline {
    /// The entries whose owner and name hold the letters of each word of the filter in order,
    /// closest names first. It reads every entry, so it is for a worker's thread.
    pub fn new(outline: Arc<IndexedOutline>, filter: String) -> FilteredOutline {
        let lowered = filter.to_lowercase();
        let entries = (0..).zip(outline.entries());
        let ranked = entries.filter_map(|(index, entry)| Some((quality(entry, &lowered)?, index)));
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_unstable();
        FilteredOutline {
            order: ranked.into_iter().map(|(_, index)| index).collect(),
            outline,
            filter,
        }
    }
}

fn quality(entry: &OutlineEntry, filter: &str) -> Option<MatchQuality> {
    if filter.is_empty() {
        return Some(MatchQuality::Whole);
    }
    let name = entry.name.to_lowercase();
    let owner = entry.owner.as_deref().unwrap_or_default().to_lowercase();
    let qualified = format!("{owner}.{name}");
    let is_subsequence = |word: &str| {
        let mut rest = qualified.chars();
        word.chars().all(|wanted| rest.any(|c| c == wanted))
    };
    let words = || filter.split_whitespace();
    if name == filter {
        Some(MatchQuality::Whole)
    } else if name.starts_with(filter) {
        Some(MatchQuality::Prefix)
    } else if words().all(|word| qualified.contains(word)) {
        Some(MatchQuality::Substring)
    } else {
        words()
            .all(is_subsequence)
            .then_some(MatchQuality::Subsequence)
    }
}
