//! The one facade over everything that is not a user interface. It returns plain data, and never
//! prints or exits.

use std::path::PathBuf;
use std::sync::Arc;

use crate::query::Query;
pub use crate::search::{Census, Facet, FacetGroup, Hit, Location, MatchKind, Place, Signal};
use crate::syntax::Document;
use crate::text::{Cancel, Span};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {source}", path.display())]
    Root {
        path: PathBuf,
        source: std::io::Error,
    },
}

/// Shared between threads behind an `Arc`; every method takes `&self`.
pub struct Engine {}

pub struct Options {
    /// Where indexes are kept. With `None` they live in memory only.
    pub cache: Option<PathBuf>,
}

impl Options {
    /// Indexes in `$FORAGE_CACHE_DIR`, or in the platform's cache folder.
    pub fn from_environment() -> Options {
        todo!()
    }
}

/// What the index is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Looking for changes; results come from the index as it stands.
    Checking,
    /// Reading files; results cover those read so far.
    Indexing { done_bytes: u64, total_bytes: u64 },
    /// Up to date, and told of changes by the system.
    Watching,
    /// Up to date, but looking for changes on a timer, for this reason.
    Polling(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IndexEvent {
    Activity(Activity),
    /// A search would now give other results.
    Changed,
    Warning(String),
}

/// Keeps the engine fresh until dropped.
pub struct Watch {}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub files: usize,
    pub unreadable: usize,
}

/// A search in progress. It works only as far as it is asked to.
pub struct Search {}

impl Search {
    /// Works until `count` hits are final, the results run out or `cancel` is set. A search that
    /// has to read many files calls `partial` now and then with the hits so far. A cancelled
    /// search can be advanced again.
    pub fn advance(&mut self, _count: usize, _cancel: &Cancel, _partial: &mut dyn FnMut(&[Hit])) {
        todo!()
    }

    /// Best first. Advancing appends to them, and may add to the `copies` of earlier ones.
    pub fn hits(&self) -> &[Hit] {
        todo!()
    }

    pub fn is_exhausted(&self) -> bool {
        todo!()
    }
}

/// A file to read, with a query's matches in it.
#[derive(Clone, Debug)]
pub struct Preview {
    pub document: Arc<Document>,
    /// Offsets into the document's text, in order and apart.
    pub matches: Vec<Span>,
}

/// What could replace the filter being typed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The stretch of the query that a choice replaces.
    pub span: Span,
    pub choices: Vec<String>,
}

impl Engine {
    /// Checks the roots and maps their indexes, if any, in a millisecond or so. No roots means the
    /// current folder.
    pub fn open(_roots: &[PathBuf], _options: Options) -> Result<Engine, Error> {
        todo!()
    }

    pub fn repos(&self) -> Vec<Arc<str>> {
        todo!()
    }

    pub fn totals(&self) -> Totals {
        todo!()
    }

    /// Brings the indexes up to date with the files, building those that are missing.
    pub fn refresh(&self, _on_event: &(dyn Fn(IndexEvent) + Sync)) {
        todo!()
    }

    /// Refreshes on a thread of its own, and again whenever files change.
    pub fn watch(
        self: &Arc<Self>,
        _on_event: impl Fn(IndexEvent) + Send + Sync + 'static,
    ) -> Watch {
        todo!()
    }

    /// Starts a search of the indexes as they stand. Results nearer to `near` come first.
    pub fn search(self: &Arc<Self>, _query: &Query, _near: Option<&Place>) -> Search {
        todo!()
    }

    /// Counts all the matches, calling `report` with lower bounds and last with the totals.
    /// Far slower than a first page, so it belongs behind one.
    pub fn census(&self, _query: &Query, _cancel: &Cancel, _report: &mut dyn FnMut(Census)) {
        todo!()
    }

    /// The file as it is now; of a very large one, the window that holds `offset`.
    pub fn preview(
        &self,
        _place: &Place,
        _offset: u64,
        _query: &Query,
    ) -> std::io::Result<Preview> {
        todo!()
    }

    /// Values for the filter under the cursor, a byte offset. Reads the index, so not for the UI thread.
    pub fn complete(&self, _text: &str, _cursor: usize) -> Completions {
        todo!()
    }
}
