//! What git knows of the code: who last changed a line, what a branch touched, what commits added
//! and removed, and the files as they once were.
//!
//! An old file is copied into the cache, so that the preview, the outline and an editor read it
//! like any other. Its path there says which version it is.
//!
//! ```text
//! history/<repository>/<rule>/
//!     files/<commit>/<path>         a file after the commit
//!     files/<commit>^/<path>        a file before it
//!     files/<commit>.diff           the commit's message and diff
//!     trees/<commit>/<path>         all the files at a commit, for --rev
//!     seen/                         the rows of a review that were ticked
//!     index/                        the index of commits
//! ```

mod blame;
mod cache;
mod changes;
mod commit_index;
mod commits;
mod diff;
mod filtered;
mod forge;
mod indexer;
mod lineage;
mod link;
mod located;
mod objects;
mod review;
mod rule;
mod steps;
mod submodules;
mod tree;
mod version;
mod view;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use foldhash::HashSet;
use lru::LruCache;
use parking_lot::Mutex;

pub use blame::{Blame, Blamed};
pub use cache::StoredHistory;
pub use changes::{Base, LineChange};
pub use commit_index::{Listener, RootCommits};
pub use commits::{Commits, IndexingProgress};
pub use forge::Template;
pub use lineage::Revision;
pub use link::Link;
pub use review::{Change, ChangeKind, ChangedFile, Comparison, Fold, Review, ReviewOptions};
pub use steps::Destination;
pub use version::Version;
pub use view::numbers_in_view;

use crate::git::{self, Repository};
use crate::system::create_private_folder;
use crate::text::Cancel;
use crate::walk::Inclusion;
use commit_index::CommitIndex;
use located::Located;
use rule::Rule;

/// Enough for going back and forth along a line's past.
const KEPT_BLAMES: NonZeroUsize = NonZeroUsize::new(16).unwrap();

/// Each message is one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Git(#[from] git::Error),
    #[error("history needs a cache folder outside the roots; set FORAGE_CACHE_DIR")]
    NoCache,
    #[error("history could not use its cache: {0}")]
    Cache(String),
    /// Why the question has no answer here.
    #[error("{0}")]
    NoAnswer(&'static str),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        match error.downcast::<git::Error>() {
            Ok(error) => error.into(),
            Err(error) => Error::Cache(error.to_string()),
        }
    }
}

pub struct History {
    /// Canonical.
    cache: Option<PathBuf>,
    pub link: Option<Template>,
    /// As it was typed after `--base`.
    pub base: Option<String>,
    /// The copies that a review shows, hidden files among them.
    reviewed: Mutex<HashSet<PathBuf>>,
    /// The roots in the working trees, which decide what history may show.
    roots: Vec<PathBuf>,
    inclusion: Inclusion,
    /// Locks that keep other forages from evicting the trees of `--rev`.
    held: Mutex<Vec<fs::File>>,
    /// The repositories that have a folder in the cache.
    known: Mutex<Vec<Arc<CachedRepository>>>,
    blames: Mutex<LruCache<blame::Key, Arc<Blame>>>,
}

/// A repository with its folder in the cache.
struct CachedRepository {
    repository: Repository,
    rule: Rule,
    stored: StoredHistory,
    /// The rule's folder, within that of `stored`.
    folder: PathBuf,
    index: CommitIndex,
}

impl History {
    /// Runs nothing yet. Blame, changes and links need no cache.
    pub fn new(cache: Option<PathBuf>, roots: Vec<PathBuf>, inclusion: Inclusion) -> History {
        History {
            cache,
            roots,
            inclusion,
            held: Mutex::default(),
            link: None,
            base: None,
            reviewed: Mutex::default(),
            known: Mutex::default(),
            blames: Mutex::new(LruCache::new(KEPT_BLAMES)),
        }
    }

    /// False for a path that surely has no history. It runs no git.
    pub fn may_know(&self, absolute: &Path) -> bool {
        let has_repository = |folder: &Path| folder.join(".git").exists();
        self.locate_copy(absolute).is_some() || absolute.ancestors().any(has_repository)
    }

    fn locate(&self, absolute: &Path, cancel: &Cancel) -> Result<Located, Error> {
        if let Some(copy) = self.locate_copy(absolute) {
            return Ok(copy);
        }
        let (repository, path) = Repository::containing(absolute, cancel)?;
        Ok(Located {
            repository,
            version: Version::Working,
            path,
        })
    }

    fn locate_copy(&self, absolute: &Path) -> Option<Located> {
        let cached = self.cached_around(absolute)?;
        let (version, path) = Version::of_copy(absolute.strip_prefix(&cached.folder).ok()?)?;
        Some(Located {
            repository: cached.repository.clone(),
            version,
            path,
        })
    }

    fn cached_around(&self, copy: &Path) -> Option<Arc<CachedRepository>> {
        let known = self.known.lock();
        known
            .iter()
            .find(|cached| copy.starts_with(&cached.folder))
            .cloned()
    }

    fn rule_for(&self, located: &Located) -> Rule {
        let top = located.repository.top();
        let working = top.join(&located.path);
        let root = self
            .roots
            .iter()
            .filter(|root| working.starts_with(root))
            .max();
        Rule::new(
            &located.repository,
            root.map_or(top, PathBuf::as_path),
            &self.inclusion,
        )
    }

    /// The part of the cache for the root that holds this file or folder.
    fn cached(&self, located: &Located, cancel: &Cancel) -> Result<Arc<CachedRepository>, Error> {
        let repository = &located.repository;
        let rule = self.rule_for(located);
        let mut known = self.known.lock();
        if let Some(cached) = known.iter().find(|cached| cached.rule == rule) {
            return Ok(cached.clone());
        }
        let stored = StoredHistory::of(self.cache.as_ref().ok_or(Error::NoCache)?, repository);
        stored.create()?;
        let folder = stored.folder().join(rule.variant());
        stored.drop_dead_copies(&folder, &rule, repository, cancel)?;
        let cached = Arc::new(CachedRepository {
            repository: repository.clone(),
            rule,
            stored,
            folder,
            index: CommitIndex::default(),
        });
        known.push(cached.clone());
        Ok(cached)
    }
}

impl CachedRepository {
    /// `forage clean` may have removed any folder at any time.
    fn create_folder(&self, inner: &Path) -> io::Result<()> {
        if !self.stored.folder().exists() {
            self.stored.create()?;
        }
        create_private_folder(inner)
    }
}
