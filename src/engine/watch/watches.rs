//! The system's watches, which report on the wanted folders and on nothing below them. Either each
//! folder has its own, or one covers a whole tree and the rest of its events are dropped.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use crossbeam_channel::{Receiver, unbounded};
use notify::event::ModifyKind;
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, PathOp, RecommendedWatcher, Watcher,
};

use crate::system::is_on_other_volume;

/// Past this many unread events, looking everywhere is cheaper than keeping them.
const MAX_WAITING_EVENTS: usize = 1 << 16;

/// A batch stops at its first failure and hands back the rest, so long ones are slow to resume.
const BATCH: usize = 128;

/// Why events can't be relied on.
#[derive(Debug, thiserror::Error)]
pub enum PollReason {
    #[error("too many changes at once")]
    Overflow,
    #[error("too many folders to watch")]
    OutOfWatches,
    #[error("can't watch: {0}")]
    Failure(notify::Error),
    /// It may pass without an event.
    #[error("{0}")]
    ReadError(String),
}

pub struct Watches {
    watcher: RecommendedWatcher,
    events: Receiver<Result<Event, PollReason>>,
    limit: usize,
    /// The folders whose watches cover everything below them.
    trees: BTreeSet<PathBuf>,
    watched: BTreeSet<PathBuf>,
    /// Wanted but not watched: new, displaced, or out of reach when last tried.
    pending: BTreeSet<PathBuf>,
    /// Those whose watches must be taken back.
    stale: Vec<PathBuf>,
}

impl Watches {
    pub fn start(limit: usize, trees: BTreeSet<PathBuf>) -> Result<Watches, PollReason> {
        let (sender, events) = unbounded();
        let forward = move |event: notify::Result<Event>| {
            let event = match event {
                _ if sender.len() > MAX_WAITING_EVENTS + 1 => return,
                _ if sender.len() >= MAX_WAITING_EVENTS => Err(PollReason::Overflow),
                Ok(event) if event.need_rescan() => Err(PollReason::Overflow),
                event => event.map_err(PollReason::from),
            };
            // Nobody listens once the watches are being dropped.
            let _ = sender.send(event);
        };
        // Reading files, as forage itself does, is no news.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        Ok(Watches {
            watcher: RecommendedWatcher::new(forward, config)?,
            events,
            limit,
            trees,
            watched: BTreeSet::new(),
            pending: BTreeSet::new(),
            stale: Vec::new(),
        })
    }

    pub fn events(&self) -> &Receiver<Result<Event, PollReason>> {
        &self.events
    }

    /// The folders that [`Watches::renew`] is to watch, in place of the earlier ones.
    pub fn want(&mut self, folders: BTreeSet<PathBuf>) {
        let unwanted = self.watched.extract_if(.., |path| !folders.contains(path));
        self.stale.extend(unwanted);
        self.pending = &folders - &self.watched;
    }

    /// Whether the event is about a wanted folder or one of its entries, and not, say, about a
    /// build's output in an ignored folder.
    pub fn is_wanted(&self, event: &Event) -> bool {
        let is_wanted =
            |folder: &Path| self.watched.contains(folder) || self.pending.contains(folder);
        let mut paths = event.paths.iter();
        self.trees.is_empty() || paths.any(|path| path.ancestors().take(2).any(is_wanted))
    }

    /// A watch follows a folder and not its path, so it must be set again after a move or a removal.
    pub fn note(&mut self, event: &Event) {
        if matches!(
            event.kind,
            EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_))
        ) {
            return;
        }
        for top in &event.paths {
            let from_top = self.watched.range::<PathBuf, _>(top..);
            let displaced: Vec<PathBuf> = from_top
                .take_while(|path| path.starts_with(top))
                .cloned()
                .collect();
            for path in displaced {
                self.watched.remove(&path);
                self.pending.insert(path.clone());
                self.stale.push(path);
            }
        }
    }

    pub fn has(&self, folder: &Path) -> bool {
        self.watched.contains(folder)
    }

    pub fn has_lost_any(&self) -> bool {
        !self.stale.is_empty()
    }

    /// Sets the missing watches. Returns the folders that got one, and may have changed unseen.
    pub fn renew(&mut self) -> Result<Vec<PathBuf>, PollReason> {
        let all = self.watched.iter().chain(&self.pending);
        if self.limit < self.watched.len() + self.pending.len()
            && self.limit < all.filter(|path| !self.is_covered(path)).count()
        {
            return Err(PollReason::OutOfWatches);
        }
        let stale = std::mem::take(&mut self.stale);
        // The system has already dropped the watch of a folder that is gone.
        self.apply(&stale, |_, path| PathOp::unwatch(path), |_| true)?;
        let mut wanted: Vec<_> = std::mem::take(&mut self.pending).into_iter().collect();
        self.pending = self.apply(&wanted, Watches::watch, is_inaccessible)?;
        wanted.retain(|path| !self.pending.contains(path));
        self.watched.extend(wanted.iter().cloned());
        Ok(wanted)
    }

    fn watch(&self, folder: &Path) -> PathOp {
        match self.trees.contains(folder) {
            true => PathOp::watch_recursive(folder),
            false => PathOp::watch_non_recursive(folder),
        }
    }

    /// Whether the watch of a tree above reports on this folder. It may stop at another volume.
    fn is_covered(&self, folder: &Path) -> bool {
        let mut above = folder.ancestors().skip(1);
        !self.trees.is_empty()
            && above.any(|top| self.trees.contains(top) && !is_on_other_volume(folder, top))
    }

    /// Returns the paths that failed in a harmless way.
    fn apply(
        &mut self,
        paths: &[PathBuf],
        operation: fn(&Watches, &Path) -> PathOp,
        is_harmless: fn(&notify::Error) -> bool,
    ) -> Result<BTreeSet<PathBuf>, PollReason> {
        let mut failed = BTreeSet::new();
        let paths: Vec<_> = paths.iter().filter(|path| !self.is_covered(path)).collect();
        for batch in paths.chunks(BATCH) {
            let mut operations = batch.iter().map(|path| operation(self, path)).collect();
            while let Err(failure) = self.watcher.update_paths(operations) {
                match failure.origin.filter(|_| is_harmless(&failure.source)) {
                    Some(origin) => failed.insert(origin.into_path()),
                    None => return Err(failure.source.into()),
                };
                operations = failure.remaining;
            }
        }
        Ok(failed)
    }
}

/// The watch on the folder above will tell when that changes.
fn is_inaccessible(error: &notify::Error) -> bool {
    use io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    match &error.kind {
        ErrorKind::PathNotFound => true,
        ErrorKind::Io(error) => matches!(error.kind(), NotFound | NotADirectory | PermissionDenied),
        _ => false,
    }
}

impl From<notify::Error> for PollReason {
    fn from(error: notify::Error) -> PollReason {
        match error.kind {
            ErrorKind::MaxFilesWatch => PollReason::OutOfWatches,
            _ => PollReason::Failure(error),
        }
    }
}
