//! Scanned files, kept while they are unchanged and recently used.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;

use super::token::source_text;
use crate::text::read_whole;
use crate::walk::{Moment, Stamp};

/// Counted in bytes of source. What is kept of a header full of macros is larger still.
const CAPACITY_BYTES: u64 = 12 << 20;

/// What even an empty file is charged, so that the number of entries is bounded too.
const ENTRY_BYTES: u64 = 4 << 10;

pub struct FileCache<T>(Mutex<Entries<T>>);

struct Entries<T> {
    by_path: LruCache<PathBuf, (Stamp, Arc<T>)>,
    bytes: u64,
}

impl<T> Default for FileCache<T> {
    fn default() -> FileCache<T> {
        FileCache(Mutex::new(Entries {
            by_path: LruCache::unbounded(),
            bytes: 0,
        }))
    }
}

impl<T> FileCache<T> {
    /// The file as `scan` sees it, or `None` if it cannot be read.
    pub fn get(&self, path: &Path, scan: impl FnOnce(&str) -> T) -> Option<Arc<T>> {
        let (now, stamp) = (Moment::now(), Stamp::at(path)?);
        if let Some((known, file)) = self.entries().by_path.get(path)
            && known.vouches_for(&stamp)
        {
            return Some(file.clone());
        }
        let file = Arc::new(scan(&source_text(&read_whole(path).ok()?)));
        self.entries().insert(path, stamp.as_of(now), file.clone());
        Some(file)
    }

    fn entries(&self) -> MutexGuard<'_, Entries<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Entries<T> {
    fn insert(&mut self, path: &Path, stamp: Stamp, file: Arc<T>) {
        let charge = |stamp: Stamp| stamp.size.max(ENTRY_BYTES);
        self.bytes += charge(stamp);
        if let Some((replaced, _)) = self.by_path.put(path.to_owned(), (stamp, file)) {
            self.bytes -= charge(replaced);
        }
        while self.bytes > CAPACITY_BYTES
            && let Some((_, (evicted, _))) = self.by_path.pop_lru()
        {
            self.bytes -= charge(evicted);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_scanned_again_only_when_it_has_changed() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let cache = FileCache::default();
        std::fs::write(&file, "one").unwrap();
        std::thread::sleep(crate::walk::SETTLING_TIME);
        assert_eq!(*cache.get(file.path(), str::len).unwrap(), 3);
        assert_eq!(*cache.get(file.path(), |_| 0).unwrap(), 3);
        std::fs::write(&file, "three").unwrap();
        assert_eq!(*cache.get(file.path(), str::len).unwrap(), 5);
    }

    #[test]
    fn the_least_recently_used_file_makes_room() {
        let cache = FileCache::default();
        let mut stamp = Stamp::unknown();
        stamp.size = CAPACITY_BYTES / 2;
        let mut entries = cache.entries();
        for name in ["a", "b", "a", "c"] {
            entries.insert(Path::new(name), stamp, Arc::new(()));
        }
        let kept: Vec<_> = entries.by_path.iter().map(|(path, _)| path).collect();
        assert_eq!(kept, [Path::new("c"), Path::new("a")]);
    }
}
