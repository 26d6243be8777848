//! Something that a worker finds out about each of the files on screen.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use lru::LruCache;

use crate::tui::event::Generation;

/// More than the files of the tallest page, so that those on screen never evict each other.
const KEPT: NonZeroUsize = NonZeroUsize::new(128).unwrap();

pub struct PerFile<T> {
    known: LruCache<PathBuf, (Generation, T)>,
    /// Advances when files change. An older answer is shown until it is replaced.
    pub generation: Generation,
    /// What the worker has been asked for.
    pub asked: Vec<PathBuf>,
}

impl<T> Default for PerFile<T> {
    fn default() -> PerFile<T> {
        PerFile {
            known: LruCache::new(KEPT),
            generation: Generation::default(),
            asked: Vec::new(),
        }
    }
}

impl<T> PerFile<T> {
    pub fn get(&self, path: &Path) -> Option<&T> {
        self.known.peek(path).map(|(_, answer)| answer)
    }

    pub fn insert(&mut self, generation: Generation, path: PathBuf, answer: T) {
        if generation == self.generation {
            self.asked.retain(|asked| *asked != path);
        }
        self.known.put(path, (generation, answer));
    }

    pub fn outdate(&mut self) {
        self.generation.advance();
        self.asked.clear();
    }

    /// Those of `paths` to ask the worker for, unless it is already on them all.
    pub fn ask(&mut self, paths: &[&PathBuf]) -> Option<Vec<PathBuf>> {
        let mut missing = Vec::new();
        for &path in paths.iter().take(KEPT.get() / 2) {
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
