//! Tells when a commit, an amend, a fetch or a switch of branch has moved git's refs. These change
//! what history says while every searched file stays the same.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use foldhash::HashMap;
use notify::{
    Config, Event, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher,
};
use parking_lot::Mutex;

use crate::git::{self, Repository};
use crate::text::Cancel;

/// For a system that has no watches to spare.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Watches no repository until it is asked to, and each one until it is dropped.
pub struct RefWatch {
    on_change: Arc<dyn Fn() + Send + Sync>,
    by_top: Mutex<HashMap<PathBuf, Box<dyn Watcher + Send>>>,
}

impl RefWatch {
    pub fn new(on_change: impl Fn() + Send + Sync + 'static) -> RefWatch {
        RefWatch {
            on_change: Arc::new(on_change),
            by_top: Mutex::default(),
        }
    }

    /// Adds the repository that holds this path, if there is one. Call it before asking git, so
    /// that no change falls between the two.
    pub fn cover(&self, path: &Path, cancel: &Cancel) {
        let Some(top) = path.ancestors().find(|folder| folder.join(".git").exists()) else {
            return;
        };
        if self.by_top.lock().contains_key(top) {
            return;
        }
        // Whatever keeps git from answering is reported by the question that follows.
        let Ok(folders) = git_folders(top, cancel) else {
            return;
        };
        let watcher = self
            .start::<RecommendedWatcher>(&folders)
            .or_else(|_| self.start::<PollWatcher>(&folders));
        if let Ok(watcher) = watcher {
            self.by_top.lock().insert(top.into(), watcher);
        }
    }

    fn start<W: Watcher + Send + 'static>(
        &self,
        folders: &[PathBuf],
    ) -> notify::Result<Box<dyn Watcher + Send>> {
        let on_change = self.on_change.clone();
        let tops = folders.to_vec();
        let forward = move |event: notify::Result<Event>| {
            let is_news = |event: Event| {
                event.need_rescan() || event.paths.iter().any(|path| holds_refs(path, &tops))
            };
            if event.is_ok_and(is_news) {
                on_change();
            }
        };
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_poll_interval(POLL_INTERVAL);
        let mut watcher = W::new(forward, config)?;
        for folder in folders {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
            let trees = ["refs", "reftable"].map(|name| folder.join(name));
            for tree in trees.iter().filter(|tree| tree.is_dir()) {
                watcher.watch(tree, RecursiveMode::Recursive)?;
            }
        }
        Ok(Box::new(watcher))
    }
}

/// The working tree's own folder, which has `HEAD`, and the one that all worktrees share.
fn git_folders(top: &Path, cancel: &Cancel) -> Result<Vec<PathBuf>, git::Error> {
    let (repository, _) = Repository::containing(top, cancel)?;
    let command = repository.git("rev-parse");
    let output = command
        .options(&["--git-dir", "--git-common-dir"])
        .output(cancel)?;
    let mut folders = Vec::new();
    for line in output.lines() {
        folders.push(top.join(git::path(line)).canonicalize()?);
    }
    folders.dedup();
    Ok(folders)
}

fn holds_refs(path: &Path, git_folders: &[PathBuf]) -> bool {
    let is_lock = path
        .extension()
        .is_some_and(|extension| extension == "lock");
    let mut inside = git_folders
        .iter()
        .flat_map(|folder| path.strip_prefix(folder));
    let names = ["HEAD", "packed-refs", "refs", "reftable", "shallow"];
    !is_lock && inside.any(|inner| names.iter().any(|name| inner.starts_with(name)))
}
