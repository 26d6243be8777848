//! The one way to a file's contents. A [`Document`] owns a file's text, lexed form and parse tree,
//! and [`Files`] keeps the latest ones within one budget: a keypress mostly reads what the last did.

mod disposal;
pub mod installed;
mod reach;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;

pub use reach::Reach;

use crate::syntax::{Document, DocumentReader, MemoryMeter};
use crate::text::WINDOW_BYTES;
use crate::walk::{FileStat, Timestamp};

/// For the cached documents and all that has been worked out from them.
const BUDGET_BYTES: usize = 40 << 20;

/// A larger file would push out too many others, and may not fit in one window.
const MAX_CACHED_FILE_BYTES: u64 = 4 << 20;

pub struct Files {
    cache: Mutex<LruCache<PathBuf, (FileStat, Arc<Document>)>>,
    meter: MemoryMeter,
    budget: usize,
}

/// A file's text. Nearly every file is one window, and a binary one has none.
pub type Windows = Box<dyn Iterator<Item = io::Result<Arc<Document>>>>;

impl Default for Files {
    fn default() -> Files {
        Files {
            cache: Mutex::new(LruCache::unbounded()),
            meter: MemoryMeter::default(),
            budget: BUDGET_BYTES,
        }
    }
}

impl Files {
    /// The file as it is now.
    pub fn open(&self, path: &Path) -> io::Result<Windows> {
        let now = Timestamp::now();
        let stat = FileStat::at(path).filter(|stat| stat.size <= MAX_CACHED_FILE_BYTES);
        let Some(stat) = stat else {
            return read(path, None);
        };
        if let Some(document) = self.cached(path, &stat) {
            return Ok(Box::new([Ok(document)].into_iter()));
        }
        let documents: Vec<_> = read(path, Some(self.meter.clone()))?.collect();
        if let [Ok(document)] = &documents[..] {
            let entry = (stat.as_of(now), document.clone());
            self.cache.lock().put(path.into(), entry);
            self.evict();
        }
        Ok(Box::new(documents.into_iter()))
    }

    /// For a pass over so many files that caching them would only push out the useful ones.
    pub fn open_uncached(&self, path: &Path) -> io::Result<Windows> {
        read(path, None)
    }

    /// For work that needs all of a file at once. One that is binary, is too large for a single
    /// window or has old Mac line ends is an error.
    pub fn whole(&self, path: &Path) -> io::Result<Arc<Document>> {
        let mut windows = self.open(path)?;
        let problem = match (windows.next().transpose()?, windows.next()) {
            (None, _) => "binary file".into(),
            (_, Some(_)) => format!("larger than {} MiB", WINDOW_BYTES >> 20),
            (Some(whole), None) if !whole.text.contains(&b'\n') && whole.text.contains(&b'\r') => {
                "its lines end in a bare CR; save it with LF or CRLF".into()
            }
            (Some(whole), None) => return Ok(whole),
        };
        Err(io::Error::other(problem))
    }

    fn cached(&self, path: &Path, stat: &FileStat) -> Option<Arc<Document>> {
        // Documents grow after they are cached, so any use may find the budget spent.
        self.evict();
        let mut cache = self.cache.lock();
        let (known, document) = cache.get(path)?;
        known.is_valid_for(stat).then(|| document.clone())
    }

    fn evict(&self) {
        while self.meter.bytes() > self.budget {
            let mut cache = self.cache.lock();
            // The latest stays, however large: it is the one being looked at.
            let oldest = (cache.len() > 1).then(|| cache.pop_lru()).flatten();
            drop(cache);
            let Some((_, (_, document))) = oldest else {
                return;
            };
            if let Some(document) = Arc::into_inner(document) {
                disposal::dispose_of(document);
            }
        }
    }
}

fn read(path: &Path, meter: Option<MemoryMeter>) -> io::Result<Windows> {
    Ok(Box::new(DocumentReader::open(path)?.map(move |document| {
        let document = document?;
        Ok(Arc::new(match &meter {
            Some(meter) => document.metered(meter),
            None => document,
        }))
    })))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Cancel;
    use crate::walk::SETTLING_TIME;

    fn settled(folder: &Path, name: &str, text: &str) -> PathBuf {
        let path = folder.join(name);
        std::fs::write(&path, text).unwrap();
        std::thread::sleep(SETTLING_TIME);
        path
    }

    #[test]
    fn a_file_is_read_again_only_when_it_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let files = Files::default();
        let path = settled(folder.path(), "a.txt", "one");
        let first = files.whole(&path).unwrap();
        assert!(Arc::ptr_eq(&first, &files.whole(&path).unwrap()));
        std::fs::write(&path, "three").unwrap();
        assert_eq!(files.whole(&path).unwrap().text, b"three");
    }

    #[test]
    fn a_parse_tree_counts_against_the_budget_and_the_oldest_file_makes_room() {
        let folder = tempfile::tempdir().unwrap();
        let budget = 20_000;
        let files = Files {
            budget,
            ..Files::default()
        };
        let source = "int a = 1;\n".repeat(100);
        let [a, b] = ["a.c", "b.c"].map(|name| settled(folder.path(), name, &source));
        let cached = || {
            files
                .cache
                .lock()
                .iter()
                .map(|(path, _)| path.clone())
                .collect::<Vec<_>>()
        };
        files.whole(&a).unwrap();
        let document = files.whole(&b).unwrap();
        assert_eq!(cached(), [b.clone(), a]);
        document.tree(&Cancel::default()).unwrap();
        files.whole(&b).unwrap();
        assert_eq!(cached(), [b]);
    }
}
