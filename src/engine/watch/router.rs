//! From the path in an event to the roots that must look again, and where.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use notify::event::ModifyKind;
use notify::{Event, EventKind};

use super::watch_set::WatchSet;
use crate::engine::root::Root;
use crate::index::Store;
use crate::system::has_hard_links;
use crate::walk::Focus;

/// A root's position in the engine.
type RootId = usize;

pub struct Router<'a> {
    roots: &'a [Root],
    ids: HashMap<&'a Path, RootId>,
    watch_sets: Vec<WatchSet>,
    /// Each dependency, and each folder on the way to one.
    dependencies: HashMap<PathBuf, BTreeSet<RootId>>,
    has_new_watch_sets: bool,
    due: BTreeMap<RootId, PendingCheck>,
    is_urgent: bool,
}

enum PendingCheck {
    Folders(HashSet<Vec<u8>>),
    Everything,
}

impl<'a> Router<'a> {
    /// At first, everything is due.
    pub fn new(roots: &'a [Root]) -> Router<'a> {
        Router {
            roots,
            ids: roots
                .iter()
                .map(|root| root.absolute.as_path())
                .zip(0..)
                .collect(),
            watch_sets: roots.iter().map(WatchSet::of).collect(),
            dependencies: HashMap::default(),
            has_new_watch_sets: true,
            due: (0..roots.len())
                .map(|id| (id, PendingCheck::Everything))
                .collect(),
            is_urgent: true,
        }
    }

    /// The folders to watch, unless they are the same as when last asked.
    pub fn take_wanted(&mut self) -> Option<BTreeSet<PathBuf>> {
        if !std::mem::take(&mut self.has_new_watch_sets) {
            return None;
        }
        self.dependencies.clear();
        for (id, watch_set) in self.watch_sets.iter().enumerate() {
            for path in watch_set
                .dependencies
                .iter()
                .flat_map(|path| path.ancestors())
            {
                self.dependencies.entry(path.into()).or_default().insert(id);
            }
        }
        Some(
            self.watch_sets
                .iter()
                .flat_map(WatchSet::folders_to_watch)
                .collect(),
        )
    }

    pub fn note(&mut self, event: &Event) {
        for path in &event.paths {
            self.mark_changed(path);
            if let Some(folder) = path.parent() {
                self.look_in(folder);
            }
            // A write is announced for only one of a file's hard links, and the others could be anywhere.
            if has_hard_links(path) {
                let all = (0..self.roots.len()).map(|id| (id, PendingCheck::Everything));
                self.due.extend(all);
            }
            let is_write = matches!(event.kind, EventKind::Modify(ModifyKind::Data(_)));
            if is_write && Store::segment_id(path).is_some() {
                self.check_store(path.parent());
            }
        }
    }

    /// This file or folder itself may have changed.
    pub fn mark_changed(&mut self, path: &Path) {
        self.look_in(path);
        for &id in self.dependencies.get(path).into_iter().flatten() {
            self.due.insert(id, PendingCheck::Everything);
        }
    }

    /// The folders that hold the roots' indexes.
    pub fn stores(&self) -> impl Iterator<Item = &Path> {
        self.watch_sets
            .iter()
            .filter_map(|set| set.store.as_deref())
    }

    pub fn has_due(&self) -> bool {
        !self.due.is_empty()
    }

    /// Whether what is due should not wait for further events.
    pub fn is_urgent(&self) -> bool {
        self.is_urgent
    }

    /// Has each root that is due refreshed: within a focus, or with none all of it.
    pub fn run_due(&mut self, mut refresh: impl FnMut(&Root, Option<&Focus>)) {
        self.is_urgent = false;
        for (id, check) in std::mem::take(&mut self.due) {
            let root = &self.roots[id];
            let focus = match check {
                PendingCheck::Folders(folders) => Some(Focus::Folders(folders)),
                PendingCheck::Everything => None,
            };
            refresh(root, focus.as_ref());
            if focus.is_none() || self.watch_sets[id].is_outdated(root) {
                self.watch_sets[id] = WatchSet::of(root);
                self.has_new_watch_sets = true;
            }
            if !self.watch_sets[id].is_complete {
                self.due.insert(id, PendingCheck::Everything);
            }
        }
    }

    fn look_in(&mut self, folder: &Path) {
        for &id in folder.ancestors().filter_map(|top| self.ids.get(top)) {
            if let Some(path) = self.watch_sets[id].indexed(folder) {
                let check = self
                    .due
                    .entry(id)
                    .or_insert(PendingCheck::Folders(HashSet::default()));
                if let PendingCheck::Folders(folders) = check {
                    folders.insert(path);
                }
            }
        }
    }

    /// Another program has written to a segment, which must be let go before a search touches it.
    fn check_store(&mut self, folder: Option<&Path>) {
        for (id, watch_set) in self.watch_sets.iter().enumerate() {
            if watch_set.store.as_deref() == folder {
                self.due.insert(id, PendingCheck::Everything);
                self.is_urgent = true;
            }
        }
    }
}
