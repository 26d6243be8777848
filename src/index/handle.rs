//! An open index: its tree, its store, and the snapshot that searches get.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;

use super::{Snapshot, Store};
use crate::walk::Tree;

pub struct Index {
    pub tree: Tree,
    store: Option<Store>,
    /// Set once a write has failed, so that a full disk costs one attempt and one warning.
    pub(super) is_unstorable: AtomicBool,
    current: Mutex<Arc<Snapshot>>,
    /// Held for the length of a refresh.
    pub(super) maintenance: Mutex<()>,
}

impl Index {
    /// Maps the stored index, if there is one. With no store, the index lives in memory.
    pub fn open(tree: Tree, store: Option<Store>) -> Index {
        let stored = store
            .as_ref()
            .and_then(|store| store.load(&Snapshot::default()));
        Index {
            tree,
            store,
            is_unstorable: AtomicBool::new(false),
            current: Mutex::new(Arc::new(stored.unwrap_or_default())),
            maintenance: Mutex::default(),
        }
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.current.lock().clone()
    }

    pub fn store(&self) -> Option<&Store> {
        self.store.as_ref()
    }

    /// Checks every page, so that the next refresh replaces whatever is damaged.
    pub fn verify(&self) {
        self.snapshot()
            .segments
            .iter()
            .for_each(|live| live.segment.verify());
    }

    pub(super) fn replace(&self, snapshot: Snapshot) {
        *self.current.lock() = Arc::new(snapshot);
    }
}
