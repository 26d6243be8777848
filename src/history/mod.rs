//! What git knows of the code: who last changed a line, what a branch touched, what commits added
//! and removed, and the files as they once were.
//!
//! An old file is copied into the cache, so that the preview, the outline and an editor read it
//! like any other. Its path there says which version it is.
//!
//! ```text
//! history/<repository>/
//!     files/<commit>/<path>     a file after the commit
//!     files/<commit>^/<path>    a file before it
//!     files/<commit>.diff       the commit's message and diff
//!     trees/<commit>/<path>     all the files at a commit, for --rev
//!     index/                    the index of commits
//! ```

mod blame;
mod changes;
mod commit_index;
mod diff;
mod forge;
mod indexer;
mod link;
mod steps;
mod tree;
mod version;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use lru::LruCache;
use parking_lot::Mutex;

pub use blame::{Blame, Blamed};
pub use changes::{Base, LineChange};
pub use commit_index::{Commits, Listener, Reading, RootCommits};
pub use forge::Template;
pub use link::Link;
pub use steps::Destination;
pub use version::Version;

use crate::git::{self, Repository};
use crate::index::Store;
use crate::text::Cancel;
use commit_index::CommitIndex;

const FOLDER: &str = "history";

/// Enough for going back and forth along a line's past.
const KEPT_BLAMES: std::num::NonZeroUsize = std::num::NonZeroUsize::new(16).unwrap();

/// Each is one line.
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
    /// The repositories that have a folder in the cache.
    known: Mutex<Vec<Arc<Cached>>>,
    blames: Mutex<LruCache<blame::Key, Arc<Blame>>>,
}

/// A repository with its folder in the cache.
struct Cached {
    repository: Repository,
    folder: PathBuf,
    index: Arc<CommitIndex>,
}

/// One version of a file or folder.
#[derive(Clone)]
struct Located {
    repository: Repository,
    version: Version,
    /// From the top of the repository.
    path: PathBuf,
}

impl History {
    /// Runs nothing yet. Blame, changes and links need no cache.
    pub fn new(cache: Option<PathBuf>) -> History {
        History {
            cache,
            link: None,
            known: Mutex::default(),
            blames: Mutex::new(LruCache::new(KEPT_BLAMES)),
        }
    }

    /// Removes all that history keeps in a cache. Returns its size, if there was any.
    pub fn remove_all(cache: &Path) -> io::Result<Option<u64>> {
        let entries = fs::read_dir(cache.join(FOLDER)).into_iter().flatten();
        let mut bytes = None;
        for entry in entries {
            let removed = remove_marked(&entry?.path())?;
            bytes = removed.map(|size| size + bytes.unwrap_or(0)).or(bytes);
        }
        _ = fs::remove_dir(cache.join(FOLDER));
        Ok(bytes)
    }

    /// The same for the repository that has its top here.
    pub fn remove(cache: &Path, top: &Path) -> io::Result<Option<u64>> {
        remove_marked(&folder_of(cache, top))
    }

    /// False where there surely is none, which this tells without running git.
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
        self.known.lock().iter().find_map(|cached| {
            let (version, path) = Version::of_copy(absolute.strip_prefix(&cached.folder).ok()?)?;
            Some(Located {
                repository: cached.repository.clone(),
                version,
                path,
            })
        })
    }

    fn cached(&self, repository: &Repository) -> Result<Arc<Cached>, Error> {
        let mut known = self.known.lock();
        if let Some(cached) = known.iter().find(|it| it.repository == *repository) {
            return Ok(cached.clone());
        }
        let folder = folder_of(self.cache.as_ref().ok_or(Error::NoCache)?, repository.top());
        version::remove_old_copies(&folder);
        let cached = Arc::new(Cached {
            index: CommitIndex::new(repository.clone(), folder.clone()),
            repository: repository.clone(),
            folder,
        });
        known.push(cached.clone());
        Ok(cached)
    }
}

fn folder_of(cache: &Path, top: &Path) -> PathBuf {
    Store::of(&cache.join(FOLDER), top).folder().into()
}

/// Marks a folder as forage's own.
const MARKER: &str = "forage.history";

/// Makes a repository's folder, private to its owner, and a folder in it. `forage clean` may have
/// removed either at any time.
fn create_folder(repository_folder: &Path, inner: &Path) -> io::Result<()> {
    crate::system::create_private_folder(inner)?;
    fs::write(repository_folder.join(MARKER), "")
}

fn remove_marked(folder: &Path) -> io::Result<Option<u64>> {
    if folder.is_symlink() || !folder.join(MARKER).is_file() {
        return Ok(None);
    }
    let mut walk = ignore::WalkBuilder::new(folder);
    let entries = walk.standard_filters(false).build().flatten();
    let files = entries.filter_map(|it| it.metadata().ok().filter(fs::Metadata::is_file));
    let bytes = files.map(|file| file.len()).sum();
    fs::remove_dir_all(folder).map(|()| Some(bytes))
}
