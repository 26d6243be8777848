//! Something that a worker finds out about each of the files on screen.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use lru::LruCache;

use crate::engine::Place;
use crate::tui::jobs::{EachFile, FileQuestion};
use crate::tui::request::Request;

/// More than the files of the tallest page, so that those on screen never evict each other.
const KEPT: NonZeroUsize = NonZeroUsize::new(128).unwrap();

/// One generated file can have this many items, so a limit on files alone would not bound the memory.
const KEPT_ITEMS: usize = 100_000;

pub struct PerFile<Q: FileQuestion> {
    /// By the bytes of the path, which hash far quicker than its names do.
    known: LruCache<OsString, Known<Q::Fact>>,
    /// The sum of the items in `known`.
    items: usize,
    pub request: Request<EachFile<Q>>,
}

struct Known<T> {
    fact: T,
    items: usize,
    /// An outdated one is shown until it is replaced.
    is_current: bool,
}

impl<Q: FileQuestion> Default for PerFile<Q> {
    fn default() -> PerFile<Q> {
        PerFile {
            known: LruCache::new(KEPT),
            items: 0,
            request: Request::default(),
        }
    }
}

impl<Q: FileQuestion> PerFile<Q> {
    pub fn get(&self, path: &Path) -> Option<&Q::Fact> {
        self.known.peek(path.as_os_str()).map(|known| &known.fact)
    }

    pub fn insert(&mut self, path: PathBuf, fact: Q::Fact, items: usize) {
        let known = Known {
            fact,
            items,
            is_current: true,
        };
        let replaced = self.known.push(path.into(), known);
        self.items += items;
        self.items -= replaced.map_or(0, |(_, known)| known.items);
    }

    pub fn outdate(&mut self) {
        self.request.forget();
        self.known
            .iter_mut()
            .for_each(|(_, known)| known.is_current = false);
    }

    /// Those of `places` to ask the worker for, unless it is already on them all.
    pub fn missing(&mut self, places: &[Place]) -> Option<Vec<Place>> {
        let mut missing = Vec::new();
        for place in places.iter().take(KEPT.get() / 2) {
            let is_known = self
                .known
                .get(place.absolute.as_os_str())
                .is_some_and(|known| known.is_current);
            if !is_known && !has(&missing, place) {
                missing.push(place.clone());
            }
        }
        self.forget_past_limit(places);
        let running = self.request.job().filter(|_| self.request.is_pending());
        let is_asked = |place| running.is_some_and(|job| has(&job.places, place));
        (!missing.iter().all(is_asked)).then_some(missing)
    }

    fn forget_past_limit(&mut self, on_screen: &[Place]) {
        while self.items > KEPT_ITEMS
            && let Some((oldest, known)) = self.known.peek_lru()
            && on_screen
                .iter()
                .all(|place| place.absolute.as_os_str() != oldest)
        {
            self.items -= known.items;
            self.known.pop_lru();
        }
    }
}

fn has(places: &[Place], wanted: &Place) -> bool {
    places
        .iter()
        .any(|place| place.absolute.as_os_str() == wanted.absolute.as_os_str())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::jobs::Values;

    #[test]
    fn large_answers_are_kept_only_while_on_screen() {
        let mut answers = PerFile::<Values>::default();
        let places = ["a", "b", "c"].map(|name| Place {
            repo: "r".into(),
            relative: name.into(),
            shown: name.into(),
            absolute: name.into(),
        });
        for place in &places {
            answers.insert(place.absolute.clone(), Vec::new(), KEPT_ITEMS);
        }
        assert_eq!(
            answers.missing(&[places[0].clone(), places[2].clone()]),
            None
        );
        assert_eq!(
            places.map(|place| answers.get(&place.absolute).is_some()),
            [true, false, true]
        );
    }
}
