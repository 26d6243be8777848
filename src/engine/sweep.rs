//! Drops from the cache what is gone or has long been unused, so that it does not only grow.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::Engine;
use super::inventory::is_gone;
use super::root::resolved;
use crate::history::StoredHistory;
use crate::index::Store;
use crate::system::time_since_written;

const UNUSED_LIFETIME: Duration = Duration::from_secs(60 * 24 * 60 * 60);

/// A sweep reads every index's manifest, which a script's thousand searches should not each do.
const SWEEP_EVERY: Duration = Duration::from_secs(60);

impl Engine {
    /// Counts the roots' indexes as used, and sweeps their cache unless that was just done. What
    /// can't be removed costs only space, so failures are passed over.
    pub(super) fn sweep(&self, has_grown: bool) {
        let views: Vec<_> = self.roots.iter().map(|root| root.view()).collect();
        let mut cache = None;
        for store in views.iter().filter_map(|view| view.index.store()) {
            // The folder's own date is that of the last use.
            let unused = time_since_written(store.folder());
            if has_grown || unused.is_some_and(|unused| unused > SWEEP_EVERY) {
                _ = File::open(store.folder())
                    .and_then(|folder| folder.set_modified(SystemTime::now()));
                cache = store.folder().parent();
            }
        }
        cache.into_iter().for_each(sweep_cache);
    }
}

fn sweep_cache(cache: &Path) {
    let is_stale = |unused: Option<Duration>| unused.is_some_and(|unused| unused > UNUSED_LIFETIME);
    for stored in StoredHistory::all(&resolved(cache)) {
        if is_gone(&stored.repository) || is_stale(stored.unused_for()) {
            _ = stored.remove();
        }
    }
    for store in Store::all(cache).unwrap_or_default() {
        let has_lost_root = store.root().is_some_and(|root| is_gone(&root));
        if has_lost_root || is_stale(time_since_written(store.folder())) {
            _ = store.remove();
        }
    }
}
