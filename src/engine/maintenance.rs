//! Bringing the indexes up to date, and telling how that goes.

use std::io::{self, ErrorKind};

use parking_lot::Mutex;

use super::Engine;
use super::root::Root;
use crate::index::{Coverage, Progress, RefreshMode};
use crate::sort::MergeSort;
use crate::text::Cancel;
use crate::walk::{Focus, ReadError, below, is_absent};

/// An update smaller than this is over before its progress could be read.
const MIN_SHOWN_BYTES: u64 = 1 << 20;

/// One failing disk may cause thousands of errors.
const MAX_NAMED_ERRORS: usize = 5;

/// What the index is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Looking for changes; results come from the index as it stands.
    Checking,
    /// Reading files; results cover those read so far.
    Indexing { done_bytes: u64, total_bytes: u64 },
    /// Up to date, and told of changes by the system.
    Watching,
    /// Looking for changes on a timer, for this reason.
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

/// What came of a refresh.
#[derive(Default)]
pub struct Refreshed {
    pub files_read: usize,
    /// Whether some index lives in memory only.
    pub is_unstored: bool,
    /// Why another refresh may find more, even if no file changes.
    pub(super) retry_because: Option<String>,
}

impl FromIterator<Refreshed> for Refreshed {
    fn from_iter<I: IntoIterator<Item = Refreshed>>(parts: I) -> Refreshed {
        parts
            .into_iter()
            .fold(Refreshed::default(), |all, part| Refreshed {
                files_read: all.files_read + part.files_read,
                is_unstored: all.is_unstored || part.is_unstored,
                retry_because: all.retry_because.or(part.retry_because),
            })
    }
}

pub(super) type OnEvent<'a> = &'a (dyn Fn(IndexEvent) + Sync);

impl Engine {
    /// Brings the indexes up to date with the files, building those that are missing.
    pub fn refresh(&self, on_event: OnEvent) -> Refreshed {
        self.refresh_where(|_| true, on_event)
    }

    /// Builds what is missing of the indexes, and trusts the rest as it stands.
    pub fn build_missing(&self, on_event: OnEvent) -> Refreshed {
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
            let folders = snapshot.folders.unreadable();
            totals.unreadable += folders.filter(|folder| in_scope(&folder.path)).count();
            for live in &snapshot.segments {
                for (_, record) in live
                    .live_files()
                    .filter(|(file, _)| view.scope.is_empty() || in_scope(live.segment.path(*file)))
                {
                    match record.coverage() {
                        Coverage::Unreadable => totals.unreadable += 1,
                        Coverage::Binary | Coverage::BinaryAfterLines => {}
                        _ => totals.files += 1,
                    }
                }
            }
        }
        totals
    }

    fn refresh_where(&self, is_due: impl Fn(&Root) -> bool, on_event: OnEvent) -> Refreshed {
        let due = self.roots.iter().filter(|root| is_due(root));
        let refreshed: Refreshed = due
            .map(|root| root.refresh(None, RefreshMode::Batch, &Cancel::default(), on_event))
            .collect();
        self.sweep(refreshed.files_read > 0);
        refreshed
    }
}

impl Root {
    /// Looks in `focus`, or with none in all of the root.
    pub(super) fn refresh(
        &self,
        focus: Option<&Focus>,
        mode: RefreshMode,
        cancel: &Cancel,
        on_event: OnEvent,
    ) -> Refreshed {
        let problems = Mutex::new(Problems::default());
        let report = |progress| match progress {
            Progress::Read {
                total_bytes: ..MIN_SHOWN_BYTES,
                ..
            } => {}
            Progress::Read {
                done_bytes,
                total_bytes,
            } => on_event(IndexEvent::Activity(Activity::Indexing {
                done_bytes,
                total_bytes,
            })),
            Progress::Published => on_event(IndexEvent::Changed),
            problem => problems.lock().note(problem),
        };
        let view = self.view();
        if let Some(reason) = view
            .unstored_because
            .filter(|_| !view.index.snapshot().is_complete)
        {
            report(Progress::NotStored(io::Error::other(reason)));
        }
        let whole = Focus::Below(view.scope.clone());
        let files_read = view
            .index
            .refresh(focus.unwrap_or(&whole), mode, cancel, &report);
        if !cancel.is_cancelled() && self.leave_if_dropped() {
            return self.refresh(None, mode, cancel, on_event);
        }
        Refreshed {
            files_read,
            ..self.warn_of(problems.into_inner(), on_event)
        }
    }

    /// Results stay as they are, so only warnings are passed on.
    pub(super) fn merge(&self, cancel: &Cancel, on_event: OnEvent) {
        let problems = Mutex::new(Problems::default());
        let report = |progress| problems.lock().note(progress);
        self.view().index.merge(cancel, &report);
        self.warn_of(problems.into_inner(), on_event);
    }

    fn warn_of(&self, problems: Problems, on_event: OnEvent) -> Refreshed {
        let Problems {
            not_stored,
            not_read: mut errors,
        } = problems;
        let warn = |message| on_event(IndexEvent::Warning(message));
        if let Some(reason) = &not_stored {
            warn(format!(
                "the index of {} is kept in memory only: {reason}",
                self.name
            ));
        }
        // Many trees have a few files that are someone else's. The totals count those.
        errors.retain(|error| error.cause.kind() != ErrorKind::PermissionDenied);
        errors.merge_sort_by(|a, b| a.path.cmp(&b.path));
        errors.dedup_by(|a, b| a.path == b.path);
        for error in errors.iter().take(MAX_NAMED_ERRORS) {
            warn(error.to_string());
        }
        if let more @ 1.. = errors.len().saturating_sub(MAX_NAMED_ERRORS) {
            warn(format!("could not read {more} more in {}", self.name));
        }
        let transient = errors.iter().find(|error| error.is_transient());
        Refreshed {
            files_read: 0,
            is_unstored: not_stored.is_some(),
            retry_because: transient.map(|error| match is_absent(&error.cause) {
                true => format!("{} is gone", self.name),
                false => "a read failed".into(),
            }),
        }
    }
}

#[derive(Default)]
struct Problems {
    not_stored: Option<io::Error>,
    not_read: Vec<ReadError>,
}

impl Problems {
    fn note(&mut self, progress: Progress) {
        match progress {
            Progress::NotStored(reason) => self.not_stored = Some(reason),
            Progress::NotRead(error) => self.not_read.push(error),
            Progress::Read { .. } | Progress::Published => {}
        }
    }
}
