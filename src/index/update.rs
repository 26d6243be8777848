//! One change to an index: read files into segments, offer them to searches, and store them.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use parking_lot::Mutex;

use super::build::Build;
use super::writer::Writer;
use super::{Index, LiveSegment, Segment, Snapshot};
use crate::text::Cancel;
use crate::walk::{Entry, ReadError};

/// Slower than any build, so that a command outwaits a forage that is doing the same work.
const SLOW_BYTES_PER_SECOND: u64 = 50 << 20;

/// Who is waiting for a refresh.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RefreshMode {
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
    /// The next refresh will try it again.
    NotRead(ReadError),
}

pub(super) type Report<'a> = &'a (dyn Fn(Progress) + Sync);

pub(super) struct IndexUpdate<'a> {
    index: &'a Index,
    /// `None` if the result will live in memory only.
    writer: Option<Writer<'a>>,
    cancel: &'a Cancel,
    report: Report<'a>,
    /// Whether each segment is offered to searches as soon as it is made.
    pub is_gradual: bool,
}

impl<'a> IndexUpdate<'a> {
    /// Takes the store's lock, but waits for it only about as long as reading `files` would take:
    /// a suspended forage must not hold up the others.
    pub fn begin(
        index: &'a Index,
        mode: RefreshMode,
        files: &[Entry],
        cancel: &'a Cancel,
        report: Report<'a>,
    ) -> IndexUpdate<'a> {
        let bytes: u64 = files.iter().map(|file| file.stat.size).sum();
        let timeout = match mode {
            RefreshMode::Batch => Duration::from_secs(3 + bytes / SLOW_BYTES_PER_SECOND),
            RefreshMode::Interactive => Duration::from_millis(100),
        };
        let mut update = IndexUpdate {
            index,
            writer: None,
            cancel,
            report,
            is_gradual: false,
        };
        let store = index
            .store()
            .filter(|_| !index.is_unstorable.load(Ordering::Relaxed));
        match store.map(|store| Writer::lock(store, timeout, cancel)) {
            None => {}
            Some(Ok(writer)) => update.writer = Some(writer),
            Some(Err(error)) if error.kind() != io::ErrorKind::ResourceBusy => {
                update.stop_storing(error)
            }
            // An open browser will have its turn with the next change.
            Some(Err(_)) if mode == RefreshMode::Interactive || cancel.is_cancelled() => {}
            Some(Err(busy)) => report(Progress::NotStored(busy)),
        }
        update
    }

    /// The index on disk, which can't change before this update ends. Clears what crashes left.
    pub fn stored(&self, open: &Snapshot) -> Option<Snapshot> {
        self.writer.as_ref()?.remove_unused();
        self.index.store()?.load(open)
    }

    /// Adds `files` to `base` and publishes the result. `None` if it could not be finished.
    pub fn apply(&mut self, base: Snapshot, files: &[Entry], changes_results: bool) -> Option<()> {
        let mut snapshot = self.grow(base, files)?;
        snapshot.is_complete = true;
        self.offer(snapshot.clone(), changes_results);
        if let Some(Err(error)) = self.writer.as_ref().map(|writer| writer.publish(&snapshot)) {
            self.stop_storing(error);
        }
        Some(())
    }

    fn grow(&self, base: Snapshot, files: &[Entry]) -> Option<Snapshot> {
        let growing = Mutex::new(Some(base));
        let on_segment = |id, bytes: Vec<u8>| {
            let live = self.live_of(id, &bytes);
            let mut growing = growing.lock();
            match (growing.as_mut(), live) {
                (Some(snapshot), Ok(live)) => {
                    snapshot.segments.push(live);
                    if self.is_gradual {
                        let mut partial = snapshot.clone();
                        partial.lose_files();
                        self.offer(partial, true);
                    }
                }
                (Some(_), Err(error)) => {
                    *growing = None;
                    (self.report)(Progress::NotStored(error));
                }
                (None, _) => {}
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
            on_error: &|error| (self.report)(Progress::NotRead(error)),
        };
        build.run(files);
        growing
            .lock()
            .take()
            .filter(|_| !self.cancel.is_cancelled())
    }

    /// A segment that can't be written now is tried again, and reported, on publishing.
    fn live_of(&self, id: u64, bytes: &[u8]) -> io::Result<LiveSegment> {
        match self
            .writer
            .as_ref()
            .map(|writer| writer.add_segment(id, bytes))
        {
            Some(Ok(live)) => Ok(live),
            _ => Ok(LiveSegment::new(Arc::new(Segment::of_bytes(bytes)?))),
        }
    }

    fn offer(&self, snapshot: Snapshot, changes_results: bool) {
        self.index.replace(snapshot);
        if changes_results {
            (self.report)(Progress::Published);
        }
    }

    fn stop_storing(&mut self, reason: io::Error) {
        if let Some(writer) = self.writer.take() {
            writer.remove_unused();
        }
        self.index.is_unstorable.store(true, Ordering::Relaxed);
        (self.report)(Progress::NotStored(reason));
    }
}
