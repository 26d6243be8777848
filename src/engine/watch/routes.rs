//! From the path in an event to the roots that must look again, and where.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use notify::event::ModifyKind;
use notify::{Event, EventKind};

use super::interest::Interest;
use crate::engine::root::Root;
use crate::index::Store;
use crate::walk::Focus;

/// A root's position in the engine.
type RootId = usize;

pub struct Routes<'a> {
    roots: &'a [Root],
    ids: HashMap<&'a Path, RootId>,
    interests: Vec<Interest>,
    /// Each landmark, and each folder on the way to one.
    landmarks: HashMap<PathBuf, BTreeSet<RootId>>,
    has_new_interests: bool,
    due: BTreeMap<RootId, Concern>,
    is_urgent: bool,
}

enum Concern {
    Folders(HashSet<Vec<u8>>),
    Everything,
}

impl<'a> Routes<'a> {
    /// At first, everything is due.
    pub fn new(roots: &'a [Root]) -> Routes<'a> {
        Routes {
            roots,
            ids: roots
                .iter()
                .map(|root| root.absolute.as_path())
                .zip(0..)
                .collect(),
            interests: roots.iter().map(Interest::of).collect(),
            landmarks: HashMap::default(),
            has_new_interests: true,
            due: (0..roots.len())
                .map(|id| (id, Concern::Everything))
                .collect(),
            is_urgent: true,
        }
    }

    /// The folders to watch, unless they are the same as when last asked.
    pub fn take_wanted(&mut self) -> Option<BTreeSet<PathBuf>> {
        if !std::mem::take(&mut self.has_new_interests) {
            return None;
        }
        self.landmarks.clear();
        for (id, interest) in self.interests.iter().enumerate() {
            for path in interest.landmarks.iter().flat_map(|path| path.ancestors()) {
                self.landmarks.entry(path.into()).or_default().insert(id);
            }
        }
        Some(
            self.interests
                .iter()
                .flat_map(Interest::folders_to_watch)
                .collect(),
        )
    }

    pub fn note(&mut self, event: &Event) {
        for path in &event.paths {
            self.hint(path);
            if let Some(folder) = path.parent() {
                self.look_in(folder);
            }
            let is_write = matches!(event.kind, EventKind::Modify(ModifyKind::Data(_)));
            if is_write && Store::segment_id(path).is_some() {
                self.suspect_store(path.parent());
            }
        }
    }

    /// Something may have become of this file or folder itself.
    pub fn hint(&mut self, path: &Path) {
        self.look_in(path);
        for &id in self.landmarks.get(path).into_iter().flatten() {
            self.due.insert(id, Concern::Everything);
        }
    }

    pub fn has_due(&self) -> bool {
        !self.due.is_empty()
    }

    /// Whether what is due should not wait for further events.
    pub fn is_urgent(&self) -> bool {
        self.is_urgent
    }

    /// Has each root that is due refreshed: within a focus, or with none all of it.
    pub fn serve(&mut self, refresh: impl Fn(&Root, Option<&Focus>)) {
        self.is_urgent = false;
        for (id, concern) in std::mem::take(&mut self.due) {
            let root = &self.roots[id];
            let focus = match concern {
                Concern::Folders(folders) => Some(Focus::Folders(folders)),
                Concern::Everything => None,
            };
            refresh(root, focus.as_ref());
            if focus.is_none() || self.interests[id].is_outdated(root) {
                self.interests[id] = Interest::of(root);
                self.has_new_interests = true;
            }
            if !self.interests[id].is_complete {
                self.due.insert(id, Concern::Everything);
            }
        }
    }

    fn look_in(&mut self, folder: &Path) {
        for &id in folder.ancestors().filter_map(|top| self.ids.get(top)) {
            if let Some(path) = self.interests[id].indexed(folder) {
                let concern = self
                    .due
                    .entry(id)
                    .or_insert(Concern::Folders(HashSet::default()));
                if let Concern::Folders(folders) = concern {
                    folders.insert(path);
                }
            }
        }
    }

    /// Another program has written to a segment, which must be let go before a search touches it.
    fn suspect_store(&mut self, folder: Option<&Path>) {
        for (id, interest) in self.interests.iter().enumerate() {
            if interest.store.as_deref() == folder {
                self.due.insert(id, Concern::Everything);
                self.is_urgent = true;
            }
        }
    }
}
