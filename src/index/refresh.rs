//! Keeps an index true to its tree. Nothing here fails: an index that can't be stored lives in
//! memory, with a warning.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::build::Build;
use super::store::Writer;
use super::{Segment, Shard, Snapshot, Store};
use crate::text::Cancel;
use crate::walk::{Entry, Focus, Tree};

pub struct Index {
    pub tree: Tree,
    store: Option<Store>,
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

type Report<'a> = &'a (dyn Fn(Progress) + Sync);

impl Index {
    /// Maps the stored index, if there is one. With no store, the index lives in memory.
    pub fn open(tree: Tree, store: Option<Store>) -> Index {
        let stored = store
            .as_ref()
            .and_then(|store| store.load(&Snapshot::default()));
        Index {
            tree,
            store,
            current: Mutex::new(Arc::new(stored.unwrap_or_default())),
            upkeep: Mutex::default(),
        }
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

    /// Reads what has changed, replaces damaged segments, and merges small ones. Returns how
    /// many files had changed or were new.
    pub fn refresh(&self, focus: &Focus, pace: Pace, cancel: &Cancel, report: Report) -> usize {
        let _upkeep = lock(&self.upkeep);
        let current = self.snapshot();
        let Some(mut survey) = current.survey(&self.tree, focus) else {
            return 0;
        };
        let writer = self
            .store
            .as_ref()
            .and_then(|store| or_warn(store.lock(cancel), report));
        let mut update = Update {
            index: self,
            writer,
            cancel,
            report,
            is_gradual: false,
        };

        // Another forage may have done the work meanwhile, and its segments must not be swept.
        if let (Some(writer), Some(store)) = (&update.writer, &self.store) {
            let stored = store.load(&current).unwrap_or_default();
            or_warn(writer.sweep(&stored), report);
            if has_other_segments(&stored, &current) {
                survey = stored
                    .survey(&self.tree, &Focus::EVERYWHERE)
                    .unwrap_or((stored, Vec::new()));
            }
        }

        let (base, unread) = survey;
        let is_news =
            !unread.is_empty() || !current.is_complete || !has_same_files(&base, &current);
        update.is_gradual = pace == Pace::Interactive && current.shards.is_empty();
        if update.apply(base, &unread, is_news).is_some()
            && let Ok(Some((base, files))) = self.snapshot().split_for_merge()
        {
            update.is_gradual = false;
            update.apply(base, &files, false);
        }
        unread.len()
    }
}

struct Update<'a> {
    index: &'a Index,
    writer: Option<Writer<'a>>,
    cancel: &'a Cancel,
    report: Report<'a>,
    /// Whether each segment is offered to searches as soon as it is made.
    is_gradual: bool,
}

impl Update<'_> {
    /// Adds `files` to `base` and publishes the result. `None` if it could not be finished.
    fn apply(&self, base: Snapshot, files: &[Entry], is_news: bool) -> Option<()> {
        let growing = Mutex::new(Some(base));
        let on_segment = |id, bytes: Vec<u8>| {
            let stored = self
                .writer
                .as_ref()
                .and_then(|writer| writer.add_segment(id, &bytes).ok());
            let segment = stored.or_else(|| or_warn(Segment::of_bytes(&bytes), self.report));
            let mut growing = lock(&growing);
            match (growing.as_mut(), segment) {
                (Some(snapshot), Some(segment)) => {
                    snapshot.shards.push(Shard::new(Arc::new(segment)));
                    if self.is_gradual {
                        let mut partial = snapshot.clone();
                        partial.lose_files();
                        self.offer(partial, true);
                    }
                }
                _ => *growing = None,
            }
        };
        let build = Build {
            tree: &self.index.tree,
            starts_small: self.is_gradual,
            cancel: self.cancel,
            on_progress: &|done_bytes, total_bytes| {
                (self.report)(Progress::Read {
                    done_bytes,
                    total_bytes,
                })
            },
            on_segment: &on_segment,
        };
        build.run(files);

        let mut snapshot = lock(&growing)
            .take()
            .filter(|_| !self.cancel.is_cancelled())?;
        snapshot.is_complete = true;
        self.offer(snapshot.clone(), is_news);
        if let Some(writer) = &self.writer {
            or_warn(writer.publish(&snapshot), self.report);
        }
        Some(())
    }

    fn offer(&self, snapshot: Snapshot, is_news: bool) {
        *lock(&self.index.current) = Arc::new(snapshot);
        if is_news {
            (self.report)(Progress::Published);
        }
    }
}

fn has_other_segments(stored: &Snapshot, current: &Snapshot) -> bool {
    let is_known = |shard: &Shard| {
        current
            .shards
            .iter()
            .any(|known| known.segment.id == shard.segment.id)
    };
    !stored.shards.iter().all(is_known)
}

fn has_same_files(a: &Snapshot, b: &Snapshot) -> bool {
    let is_same = |(a, b): (&Shard, &Shard)| a.segment.id == b.segment.id && a.dead == b.dead;
    a.shards.len() == b.shards.len() && a.shards.iter().zip(&b.shards).all(is_same)
}

fn or_warn<T>(result: io::Result<T>, report: Report) -> Option<T> {
    result
        .map_err(|error| report(Progress::NotStored(error)))
        .ok()
}

/// What these locks guard is replaced whole, so a panic elsewhere can't have left it half made.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
