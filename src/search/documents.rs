//! Opens files for reading, and keeps the latest few: one keypress mostly reads what the last did.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;

use crate::syntax::{Document, Language};
use crate::text::WindowReader;
use crate::walk::{Moment, Stamp};

/// The text that is kept. Lines and markup add about half as much again.
const MAX_KEPT_BYTES: usize = 16 << 20;

/// A larger file would push out too many others, and may not fit in one window.
const MAX_KEPT_FILE_BYTES: u64 = 4 << 20;

/// What an entry costs besides its text.
const OVERHEAD_BYTES: usize = 1 << 10;

pub struct Documents(Mutex<Kept>);

struct Kept {
    by_path: LruCache<PathBuf, (Stamp, Arc<Document>)>,
    bytes: usize,
}

/// A file's text, window by window. It ends early if reading fails.
pub type Windows = Box<dyn Iterator<Item = Arc<Document>>>;

impl Default for Documents {
    fn default() -> Documents {
        Documents(Mutex::new(Kept {
            by_path: LruCache::unbounded(),
            bytes: 0,
        }))
    }
}

impl Documents {
    /// The file as it is now.
    pub fn open(&self, path: &Path, language: Language) -> io::Result<Windows> {
        let now = Moment::now();
        let Some(stamp) = Stamp::at(path).filter(|stamp| stamp.size <= MAX_KEPT_FILE_BYTES) else {
            return read(path, language);
        };
        if let Some((kept, document)) = self.lock().by_path.get(path)
            && kept.vouches_for(&stamp)
        {
            return Ok(Box::new(std::iter::once(document.clone())));
        }
        let documents: Vec<_> = read(path, language)?.collect();
        if let [document] = &documents[..] {
            self.lock().keep(path, stamp.as_of(now), document.clone());
        }
        Ok(Box::new(documents.into_iter()))
    }

    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Kept {
    fn keep(&mut self, path: &Path, stamp: Stamp, document: Arc<Document>) {
        let cost = |document: &Document| document.text.len() + OVERHEAD_BYTES;
        self.bytes += cost(&document);
        let replaced = self.by_path.put(path.into(), (stamp, document));
        self.bytes -= replaced.map_or(0, |(_, old)| cost(&old));
        while self.bytes > MAX_KEPT_BYTES
            && let Some((_, (_, oldest))) = self.by_path.pop_lru()
        {
            self.bytes -= cost(&oldest);
        }
    }
}

/// Reads a file without keeping it.
pub fn read(path: &Path, language: Language) -> io::Result<Windows> {
    let windows = WindowReader::open(path)?.map_while(Result::ok);
    Ok(Box::new(windows.map(move |window| {
        Arc::new(Document::of_window(language, window))
    })))
}
