//! Keeps an index true to its tree. Nothing here fails: an index that can't be stored lives in
//! memory, with a warning.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::merge::Zeal;
use super::update::Update;
use super::{Shard, Snapshot, Store};
use crate::text::Cancel;
use crate::walk::{Entry, Focus, Moment, Stamp, Tree};

pub struct Index {
    pub tree: Tree,
    store: Option<Store>,
    /// Set once a write has failed, so that a full disk costs one attempt and one warning.
    pub(super) is_unstorable: AtomicBool,
    current: Mutex<Arc<Snapshot>>,
    /// Held for the length of a refresh.
    upkeep: Mutex<()>,
}

/// Who is waiting for a refresh.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Someone who needs all of it.
    Batch,
    /// Someone who is already searching, and would rather have some of a new index than none.
    Interactive,
}

pub enum Progress {
    Read {
        done_bytes: u64,
        total_bytes: u64,
    },
    /// [`Index::snapshot`] now gives other files.
    Published,
    /// The index works, but the next run will have to build it again.
    NotStored(io::Error),
}

pub(super) type Report<'a> = &'a (dyn Fn(Progress) + Sync);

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
            upkeep: Mutex::default(),
        }
    }

    /// An index in memory of just these files, whose paths are sorted. It is not to be refreshed.
    pub fn of_files<'a>(
        tree: Tree,
        paths: impl Iterator<Item = &'a [u8]>,
        cancel: &Cancel,
    ) -> Index {
        let entry = |path: &[u8]| {
            Some(Entry {
                stamp: Stamp::at(&tree.absolute(path))?,
                path: path.into(),
            })
        };
        let files = Vec::from_iter(paths.filter_map(entry));
        let index = Index::open(tree, None);
        let mut update = Update::begin(&index, Pace::Batch, &files, cancel, &|_| {});
        update.apply(Snapshot::default(), &files, false);
        drop(update);
        index
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        lock(&self.current).clone()
    }

    pub fn store(&self) -> Option<&Store> {
        self.store.as_ref()
    }

    /// Checks every page, so that the next refresh replaces whatever is damaged.
    pub fn verify(&self) {
        self.snapshot()
            .shards
            .iter()
            .for_each(|shard| shard.segment.verify());
    }

    /// Reads what has changed, and replaces damaged segments. Returns how many files had changed
    /// or were new.
    pub fn refresh(&self, focus: &Focus, pace: Pace, cancel: &Cancel, report: Report) -> usize {
        let _upkeep = lock(&self.upkeep);
        let has_damage = self.find_damage();
        let current = self.snapshot();
        if !current.is_complete {
            // Or else a folder made this instant would have to be walked again next time.
            let top = Stamp::at(&self.tree.folder);
            std::thread::sleep(top.map_or(Duration::ZERO, |top| top.settles_in(Moment::now())));
        }
        let survey = current.survey(&self.tree, focus);
        let Some(mut survey) = survey.filter(|_| !cancel.is_cancelled()) else {
            return 0;
        };
        let mut update = Update::begin(self, pace, &survey.1, cancel, report);

        // Another forage may have done the work meanwhile.
        if let Some(stored) = update.stored(&current)
            && !has_damage
            && has_other_segments(&stored, &current)
        {
            survey = self.survey_instead(stored, &current, focus);
        }

        let (base, unread) = survey;
        let is_news =
            !unread.is_empty() || !current.is_complete || !has_same_files(&base, &current);
        update.is_gradual = pace == Pace::Interactive && !current.is_complete;
        let zeal = match pace {
            Pace::Batch => Zeal::Thorough,
            Pace::Interactive => Zeal::Least,
        };
        if update.apply(base, &unread, is_news).is_some()
            && let Some((base, files)) = self.snapshot().split_for_merge(zeal)
        {
            update.is_gradual = false;
            update.apply(base, &files, false);
        }
        unread.len()
    }

    /// Merges the small and the wasteful segments, which an interactive refresh leaves for later.
    pub fn merge(&self, cancel: &Cancel, report: Report) {
        let _upkeep = lock(&self.upkeep);
        if self.find_damage() || cancel.is_cancelled() {
            return;
        }
        if let Some((base, files)) = self.snapshot().split_for_merge(Zeal::Thorough) {
            Update::begin(self, Pace::Interactive, &files, cancel, report)
                .apply(base, &files, false);
        }
    }

    pub(super) fn replace(&self, snapshot: Snapshot) {
        *lock(&self.current) = Arc::new(snapshot);
    }

    /// Says whether there is any. If so all of it is found, so that one refresh cures the index.
    fn find_damage(&self) -> bool {
        // To touch the mapping of a file that has been cut short would kill the process.
        let mut intact = Snapshot::clone(&self.snapshot());
        let is_rewritten =
            |shard: &Shard| self.store().is_some_and(|store| store.was_rewritten(shard));
        let has_lost = intact.drop_shards(is_rewritten);
        let has_damage = has_lost || intact.shards.iter().any(Shard::is_damaged);
        if has_lost {
            self.replace(intact);
        }
        if has_damage {
            self.verify();
        }
        has_damage
    }

    /// Outside the focus `current` is true, and so is `stored` wherever the two agree.
    fn survey_instead(
        &self,
        stored: Snapshot,
        current: &Snapshot,
        focus: &Focus,
    ) -> (Snapshot, Vec<Entry>) {
        let wider = match focus {
            Focus::Below(top) => Focus::Below(top.clone()),
            Focus::Folders(folders) => Focus::Folders(folders | &stored.disputed_folders(current)),
        };
        let survey = stored.survey(&self.tree, &wider);
        survey.unwrap_or((stored, Vec::new()))
    }
}

fn has_other_segments(stored: &Snapshot, current: &Snapshot) -> bool {
    let mut shards = stored.shards.iter();
    shards.any(|shard| current.shard(shard.segment.id).is_none())
}

fn has_same_files(a: &Snapshot, b: &Snapshot) -> bool {
    let is_same = |(a, b): (&Shard, &Shard)| a.segment.id == b.segment.id && a.dead == b.dead;
    a.shards.len() == b.shards.len() && a.shards.iter().zip(&b.shards).all(is_same)
}

/// What these locks guard is replaced whole, so a panic elsewhere can't have left it half made.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
