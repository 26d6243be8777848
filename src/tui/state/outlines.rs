//! The outlines of the files on screen, and the list that picks from one.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use lru::LruCache;
use tui_input::Input;

use super::Menu;
use super::reader::Position;
use crate::syntax::{Outline, OutlineEntry};
use crate::tui::event::Generation;

/// More than the files of the tallest page, so that those on screen never evict each other.
const KEPT: NonZeroUsize = NonZeroUsize::new(128).unwrap();

pub struct Outlines {
    known: LruCache<PathBuf, (Generation, Outline)>,
    /// Advances when files change. An older outline is shown until it is replaced.
    pub generation: Generation,
    /// What the worker has been asked for.
    pub asked: Vec<PathBuf>,
}

impl Default for Outlines {
    fn default() -> Outlines {
        Outlines {
            known: LruCache::new(KEPT),
            generation: Generation::default(),
            asked: Vec::new(),
        }
    }
}

impl Outlines {
    pub fn get(&self, path: &Path) -> Option<&Outline> {
        self.known.peek(path).map(|(_, outline)| outline)
    }

    pub fn insert(&mut self, generation: Generation, path: PathBuf, outline: Outline) {
        if generation == self.generation {
            self.asked.retain(|asked| *asked != path);
        }
        self.known.put(path, (generation, outline));
    }

    pub fn outdate(&mut self) {
        self.generation.advance();
        self.asked.clear();
    }

    /// Those of `paths` to ask the worker for, unless it is already on them all.
    pub fn ask<'a>(&mut self, paths: impl Iterator<Item = &'a PathBuf>) -> Option<Vec<PathBuf>> {
        let mut missing = Vec::new();
        for path in paths.take(KEPT.get() / 2) {
            let known = self.known.get(path).map(|(generation, _)| *generation);
            if known != Some(self.generation) && !missing.contains(path) {
                missing.push(path.clone());
            }
        }
        if missing.iter().all(|path| self.asked.contains(path)) {
            return None;
        }
        self.asked.clone_from(&missing);
        Some(missing)
    }
}

#[derive(Default)]
pub struct OutlinePicker {
    pub filter: Input,
    pub menu: Menu,
    /// Where the preview was, and goes back to if nothing is chosen.
    pub origin: Position,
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
