//! The one facade over everything that is not a user interface. It returns plain data, and never
//! prints or exits.

pub mod grep;
pub mod insight;
pub mod inventory;
mod page;
mod priority;
mod root;
mod upkeep;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;

use etcetera::BaseStrategy;

pub use page::page;
use root::Root;
pub use upkeep::{Activity, IndexEvent, Totals};
pub use watch::Watch;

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
pub struct Engine {
    roots: Vec<Root>,
    /// Checking and counting run here, so that they never queue ahead of a search.
    background: std::sync::LazyLock<Option<rayon::ThreadPool>>,
}

pub struct Options {
    /// Where indexes are kept. With `None` they live in memory only.
    pub cache: Option<PathBuf>,
}

impl Options {
    /// Indexes in `$FORAGE_CACHE_DIR`, or in the platform's cache folder.
    pub fn from_environment() -> Options {
        let chosen = std::env::var_os("FORAGE_CACHE_DIR").filter(|path| !path.is_empty());
        let platform = || {
            Some(
                etcetera::choose_base_strategy()
                    .ok()?
                    .cache_dir()
                    .join("forage"),
            )
        };
        Options {
            cache: chosen.map(PathBuf::from).or_else(platform),
        }
    }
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
    pub fn open(roots: &[PathBuf], options: Options) -> Result<Engine, Error> {
        let current_folder = [PathBuf::new()];
        let typed = if roots.is_empty() {
            &current_folder
        } else {
            roots
        };
        let mut roots: Vec<Root> = Vec::new();
        for path in typed {
            let root = Root::open(path, options.cache.as_deref())?;
            if roots.iter().all(|other| other.absolute != root.absolute) {
                roots.push(root);
            }
        }
        Ok(Engine {
            roots,
            background: std::sync::LazyLock::new(priority::background_pool),
        })
    }

    pub fn repos(&self) -> Vec<Arc<str>> {
        self.roots.iter().map(|root| root.name.clone()).collect()
    }

    fn in_background<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &*self.background {
            Some(pool) => pool.install(work),
            None => work(),
        }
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
