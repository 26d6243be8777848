//! Bringing the indexes up to date, and telling how that goes.

use super::Engine;
use super::root::Root;
use crate::index::{Coverage, Progress, RefreshMode};
use crate::text::Cancel;
use crate::walk::{Focus, below};

/// An update smaller than this is over before its progress could be read.
const MIN_SHOWN_BYTES: u64 = 1 << 20;

/// What the index is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Looking for changes; results come from the index as it stands.
    Checking,
    /// Reading files; results cover those read so far.
    Indexing { done_bytes: u64, total_bytes: u64 },
    /// Up to date, and told of changes by the system.
    Watching,
    /// Up to date, but looking for changes on a timer, for this reason.
    Polling(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IndexEvent {
    Activity(Activity),
    /// A search would now give other results.
    Changed,
    Warning(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// The files that can be searched.
    pub files: usize,
    /// The files and folders that could not be read.
    pub unreadable: usize,
}

pub(super) type OnEvent<'a> = &'a (dyn Fn(IndexEvent) + Sync);

impl Engine {
    /// Brings the indexes up to date with the files, building those that are missing. Returns how
    /// many files it read.
    pub fn refresh(&self, on_event: OnEvent) -> usize {
        self.refresh_where(|_| true, on_event)
    }

    /// Builds what is missing of the indexes, and trusts the rest as it stands.
    pub fn build_missing(&self, on_event: OnEvent) -> usize {
        self.refresh_where(|root| !root.view().index.snapshot().is_complete, on_event)
    }

    /// Checks every page of every index, so that the next refresh replaces what is damaged.
    pub fn verify(&self) {
        self.roots
            .iter()
            .for_each(|root| root.view().index.verify());
    }

    pub fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        for view in self.roots.iter().map(Root::view) {
            let snapshot = view.index.snapshot();
            let in_scope = |path: &[u8]| below(path, &view.scope).is_some();
            let folders = snapshot.folders.all.iter();
            totals.unreadable += folders
                .filter(|folder| !folder.is_readable && in_scope(&folder.path))
                .count();
            for live in &snapshot.segments {
                for (_, record) in live
                    .live_files()
                    .filter(|(file, _)| in_scope(live.segment.path(*file)))
                {
                    match record.coverage() {
                        Coverage::Unreadable => totals.unreadable += 1,
                        Coverage::Binary => {}
                        _ => totals.files += 1,
                    }
                }
            }
        }
        totals
    }

    fn refresh_where(&self, is_due: impl Fn(&Root) -> bool, on_event: OnEvent) -> usize {
        let due = self.roots.iter().filter(|root| is_due(root));
        due.map(|root| root.refresh(None, RefreshMode::Batch, &Cancel::default(), on_event))
            .sum()
    }
}

impl Root {
    /// Looks in `focus`, or with none in all of the root. Returns how many files it read.
    pub(super) fn refresh(
        &self,
        focus: Option<&Focus>,
        mode: RefreshMode,
        cancel: &Cancel,
        on_event: OnEvent,
    ) -> usize {
        let report = |progress| match progress {
            Progress::Read {
                total_bytes: ..MIN_SHOWN_BYTES,
                ..
            } => {}
            _ => on_event(self.event_of(progress)),
        };
        let view = self.view();
        if let Some(reason) = view
            .unstored_because
            .filter(|_| !view.index.snapshot().is_complete)
        {
            report(Progress::NotStored(std::io::Error::other(reason)));
        }
        let whole = Focus::Below(view.scope.clone());
        let files_read = view
            .index
            .refresh(focus.unwrap_or(&whole), mode, cancel, &report);
        if !cancel.is_cancelled() && self.leave_if_dropped() {
            return self.refresh(None, mode, cancel, on_event);
        }
        files_read
    }

    /// Results stay as they are, so only a warning is passed on.
    pub(super) fn merge(&self, cancel: &Cancel, on_event: OnEvent) {
        self.view().index.merge(cancel, &|progress| {
            if matches!(progress, Progress::NotStored(_)) {
                on_event(self.event_of(progress));
            }
        });
    }

    fn event_of(&self, progress: Progress) -> IndexEvent {
        match progress {
            Progress::Read {
                done_bytes,
                total_bytes,
            } => IndexEvent::Activity(Activity::Indexing {
                done_bytes,
                total_bytes,
            }),
            Progress::Published => IndexEvent::Changed,
            Progress::NotStored(reason) => IndexEvent::Warning(format!(
                "the index of {} is kept in memory only: {reason}",
                self.name
            )),
        }
    }
}
