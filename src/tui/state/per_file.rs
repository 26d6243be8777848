//! Something that a worker finds out about each of the files on screen.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use lru::LruCache;

use crate::tui::event::Generation;

/// More than the files of the tallest page, so that those on screen never evict each other.
const KEPT: NonZeroUsize = NonZeroUsize::new(128).unwrap();

/// One generated file can have as many, so a limit on files alone would not bound the memory.
const KEPT_ITEMS: usize = 100_000;

pub struct PerFile<T> {
    /// Each answer with its number of items.
    known: LruCache<PathBuf, (Generation, T, usize)>,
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
        self.known.peek(path).map(|(_, answer, _)| answer)
    }

    pub fn insert(&mut self, generation: Generation, path: PathBuf, answer: T, items: usize) {
        if generation == self.generation {
            self.asked.retain(|asked| *asked != path);
        }
        self.known.put(path, (generation, answer, items));
    }

    /// For when the answers were to another question.
    pub fn clear(&mut self) {
        self.outdate();
        self.known.clear();
    }

    pub fn outdate(&mut self) {
        self.generation.advance();
        self.asked.clear();
    }

    /// Those of `paths` to ask the worker for, unless it is already on them all.
    pub fn ask(&mut self, paths: &[&PathBuf]) -> Option<Vec<PathBuf>> {
        let mut missing = Vec::new();
        for &path in paths.iter().take(KEPT.get() / 2) {
            let known = self.known.get(path).map(|(generation, ..)| *generation);
            if known != Some(self.generation) && !missing.contains(path) {
                missing.push(path.clone());
            }
        }
        self.forget_past_limit(paths);
        if missing.iter().all(|path| self.asked.contains(path)) {
            return None;
        }
        self.asked.clone_from(&missing);
        Some(missing)
    }

    fn forget_past_limit(&mut self, on_screen: &[&PathBuf]) {
        let mut kept: usize = self.known.iter().map(|(_, (.., items))| items).sum();
        while kept > KEPT_ITEMS
            && let Some((oldest, (.., items))) = self.known.peek_lru()
            && !on_screen.contains(&oldest)
        {
            kept -= items;
            self.known.pop_lru();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_answers_are_kept_only_while_on_screen() {
        let (mut answers, paths) = (PerFile::default(), ["a", "b", "c"].map(PathBuf::from));
        for path in &paths {
            answers.insert(answers.generation, path.clone(), (), KEPT_ITEMS);
        }
        assert_eq!(answers.ask(&[&paths[0], &paths[2]]), None);
        assert_eq!(
            paths.map(|path| answers.get(&path).is_some()),
            [true, false, true]
        );
    }
}
