//! The one facade over everything that is not a user interface. It returns plain data, and never
//! prints or exits.

mod answer_cache;
mod corpus;
mod count;
mod enclosing;
mod file_list;
mod freshness;
pub mod grep;
pub mod history;
pub mod insight;
pub mod inventory;
mod lines;
mod lookups;
mod maintenance;
pub mod map;
mod namer;
pub mod navigation;
pub mod notes;
mod preview;
mod priority;
mod remote;
mod repair;
mod root;
mod search;
mod served;
mod site_filter;
mod sweep;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use etcetera::BaseStrategy;
use parking_lot::Mutex;
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::corpus::Corpus;
use crate::files::Files;
use crate::walk::KindRules;
use answer_cache::AnswerCache;
use enclosing::Enclosing;
use file_list::MatchingFiles;
use history::HistoryState;
use lookups::ResolvedName;
use remote::Remote;
use root::Root;

pub use crate::corpus::{FolderEntry, Place};
pub use crate::search::{
    AbsentFrame, Counts, Facet, FacetGroup, FileList, Hit, Location, MatchKind, ReadAs, Signal,
    Substitution,
};
pub use crate::walk::Inclusion;
pub use enclosing::repository_around;
pub use freshness::Freshness;
pub use maintenance::{Activity, IndexEvent, Totals};
pub use namer::Namer;
pub use preview::{Completions, Preview};
pub use priority::join_a_pool;
pub use remote::{ServerAnswer, ServerRequest};
pub use search::{Diagnostic, Search, Summary};
pub use watch::{RefWatch, Watch};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {source}", path.display())]
    Root {
        path: PathBuf,
        source: std::io::Error,
    },
}

/// Set up by the methods that take `self`, and then shared between threads behind an `Arc`.
pub struct Engine {
    roots: Vec<Root>,
    remotes: Vec<Remote>,
    /// The files of the latest search, which serve the next unless an index has changed.
    corpus: Mutex<Option<Arc<Corpus>>>,
    files: Arc<Files>,
    matching: Mutex<Option<MatchingFiles>>,
    resolved: Mutex<Option<ResolvedName>>,
    history: HistoryState,
    kinds: KindRules,
    /// Whether it shows only the files that a search covers, whatever is named or imported.
    is_confined: bool,
    serves_installed: bool,
    answers: Mutex<AnswerCache>,
    /// The folder with the copies of servers' files.
    copies: Option<PathBuf>,
    /// Where the user's notes are kept.
    notes_folder: Option<PathBuf>,
    /// Where jumps look, if that is more than searches cover.
    enclosing: Option<Enclosing>,
    /// Counts run here, so that they never queue ahead of a search.
    background: LazyLock<Option<ThreadPool>>,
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
            let folders = etcetera::choose_base_strategy().ok()?;
            Some(folders.cache_dir().join("forage"))
        };
        Options {
            cache: chosen.map(PathBuf::from).or_else(platform),
        }
    }
}

impl Engine {
    /// Checks the roots and maps their indexes, if any, in a millisecond or so. No roots means the
    /// current folder.
    pub fn open(roots: &[PathBuf], options: Options) -> Result<Engine, Error> {
        Engine::open_including(roots, options, &Inclusion::default())
    }

    pub fn open_including(
        roots: &[PathBuf],
        options: Options,
        inclusion: &Inclusion,
    ) -> Result<Engine, Error> {
        let current_folder = [PathBuf::new()];
        let typed = if roots.is_empty() {
            &current_folder
        } else {
            roots
        };
        let mut roots: Vec<Root> = Vec::new();
        let open = |path: &PathBuf| Root::open(path, options.cache.as_deref(), inclusion);
        for root in typed.par_iter().map(open).collect::<Vec<_>>() {
            let root = root?;
            if roots.iter().all(|other| other.absolute != root.absolute) {
                roots.push(root);
            }
        }
        Ok(Engine {
            history: HistoryState::new(options.cache.as_deref(), &roots),
            roots,
            ..Engine::without_roots()
        })
    }

    /// For searching nothing but servers.
    pub fn without_roots() -> Engine {
        Engine {
            roots: Vec::new(),
            remotes: Vec::new(),
            corpus: Mutex::default(),
            files: Arc::default(),
            matching: Mutex::default(),
            resolved: Mutex::default(),
            history: HistoryState::new(None, &[]),
            kinds: KindRules::default(),
            is_confined: false,
            serves_installed: false,
            answers: Mutex::default(),
            copies: None,
            notes_folder: None,
            enclosing: None,
            background: LazyLock::new(priority::background_pool),
        }
    }

    pub fn roots(&self) -> Vec<Place> {
        let place = |root: &Root| root.origin().place(b"");
        self.roots.iter().map(place).collect()
    }

    /// The file or folder at this canonical path, if it exists below a root.
    pub fn place_of(&self, absolute: &Path) -> Option<Place> {
        self.place_below_roots(absolute)
            .filter(|_| absolute.exists())
    }

    fn place_below_roots(&self, absolute: &Path) -> Option<Place> {
        let above = self
            .roots
            .iter()
            .filter(|root| absolute.starts_with(&root.absolute));
        let innermost = above.max_by_key(|root| root.absolute.as_os_str().len())?;
        Some(innermost.place_of(absolute))
    }

    /// Runs `work`, and all that it does in parallel, on threads that no key waits for.
    pub fn in_background<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &*self.background {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}
