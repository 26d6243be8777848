//! Keeps the index of a repository's commits true to its branch.
//!
//! What a commit did never changes, so a pack is never edited. Which of its commits count is
//! decided anew whenever the branch has moved, and so a rebase or a switch leaves nothing stale.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::commits::{Branch, Commits, IndexingProgress};
use super::indexer::Indexer;
use super::version::FILES;
use super::{CachedRepository, Error, History};
use crate::git;
use crate::index::LivePack;
use crate::text::Cancel;

/// Long enough to open a stored index, so that the first page of results is not empty.
const INTERACTIVE_WAIT: Duration = Duration::from_millis(150);
const CANCEL_POLL: Duration = Duration::from_millis(5);

/// A failure may be mended, by a fetch say, but is not worth trying again on each key.
const RETRY_AFTER: Duration = Duration::from_secs(10);

/// Ignore files may change while the branch stays. Each key of a query need not check that.
const INTERACTIVE_RECHECK: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct CommitIndex {
    current: Mutex<Option<IndexedBranch>>,
    has_changed: Condvar,
}

struct IndexedBranch {
    branch: Branch,
    /// Ends the work for this branch.
    cancel: Cancel,
    commits: Arc<Commits>,
    since: Instant,
    /// When its packs were last checked against the rule.
    checked: Instant,
}

/// Receives the progress of indexing.
#[derive(Clone)]
pub struct Listener {
    /// Whether a search goes ahead with the commits read so far.
    pub is_interactive: bool,
    pub tell: Arc<dyn Fn(IndexingProgress) + Send + Sync>,
}

/// The commits behind a root.
pub struct RootCommits {
    pub commits: Arc<Commits>,
    /// The root's path in the repository.
    pub scope: Vec<u8>,
    /// Where copies of the files go.
    pub copies: PathBuf,
}

impl History {
    /// Starts to read any commits that the index lacks.
    pub fn commits(
        &self,
        root: &Path,
        listener: Option<&Listener>,
        cancel: &Cancel,
    ) -> Result<RootCommits, Error> {
        let root = self.locate(root, cancel)?;
        let branch = Branch {
            tip: root.tip(cancel)?,
            grafts: root.repository.grafts(cancel)?,
        };
        let cached = self.cached(&root, cancel)?;
        Ok(RootCommits {
            commits: cached.commits(branch, listener, cancel)?,
            scope: git::bytes(&root.path),
            copies: cached.folder.join(FILES),
        })
    }
}

impl CachedRepository {
    fn commits(
        self: &Arc<Self>,
        branch: Branch,
        listener: Option<&Listener>,
        cancel: &Cancel,
    ) -> Result<Arc<Commits>, Error> {
        let mut guard = self.index.current.lock();
        let is_interactive = listener.is_some_and(|listener| listener.is_interactive);
        let earlier = guard.take_if(|current| {
            let Commits { packs, failure, .. } = &*current.commits;
            if !is_interactive || current.checked.elapsed() > INTERACTIVE_RECHECK {
                current.checked = Instant::now();
                let sieve = self.rule.sieve();
                if !packs
                    .iter()
                    .all(|live| live.obeys(|path| sieve.admits(path)))
                {
                    return true;
                }
            }
            current.branch != branch
                || packs.iter().any(|live| live.pack.is_corrupt())
                || (failure.is_some() && current.since.elapsed() > RETRY_AFTER)
        });
        let started = Instant::now();
        let is_new = guard.is_none();
        if is_new {
            let open = earlier.map_or(Vec::new(), |earlier| {
                earlier.cancel.cancel();
                earlier.commits.packs.clone()
            });
            *guard = Some(self.start_indexing(branch, open, listener.cloned()));
        }
        loop {
            let commits = guard.as_ref().map(|current| current.commits.clone());
            let commits = commits.unwrap_or_default();
            let has_waited = !is_new || started.elapsed() > INTERACTIVE_WAIT;
            if commits.reading.has_ended || (is_interactive && has_waited) {
                return Ok(commits);
            }
            cancel.check().map_err(git::Error::from)?;
            self.index.has_changed.wait_for(&mut guard, CANCEL_POLL);
        }
    }

    /// The work outlives the search that asked for it, or typing would keep it from ever ending.
    fn start_indexing(
        self: &Arc<Self>,
        branch: Branch,
        open: Vec<LivePack>,
        listener: Option<Listener>,
    ) -> IndexedBranch {
        let current = IndexedBranch {
            branch: branch.clone(),
            cancel: Cancel::default(),
            commits: Arc::default(),
            since: Instant::now(),
            checked: Instant::now(),
        };
        let cached = self.clone();
        let cancel = current.cancel.clone();
        std::thread::spawn(move || {
            let index = &cached.index;
            let tell = |reading| {
                if let Some(listener) = &listener {
                    (listener.tell)(reading);
                }
            };
            let publish = |mut commits: Commits| {
                commits.is_shallow = !branch.grafts.shallow.is_empty();
                let reading = commits.reading;
                // Under the lock, or this could replace the commits of a later branch.
                if let Some(current) =
                    (index.current.lock().as_mut()).filter(|_| !cancel.is_cancelled())
                {
                    current.commits = Arc::new(commits);
                    current.since = Instant::now();
                }
                index.has_changed.notify_all();
                tell(reading);
            };
            Indexer::new(&cached, &cancel, &tell, &publish).run(&branch, open);
        });
        current
    }
}
