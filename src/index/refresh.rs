//! Keeps an index true to its tree. Nothing here fails: an index that can't be stored lives in
//! memory, and what can't be read is tried again by the next refresh. Both are reported.

use std::time::Duration;

use super::merge::MergePolicy;
use super::snapshot::Diff;
use super::update::{IndexUpdate, Progress, RefreshMode, Report};
use super::{Index, LiveSegment, Snapshot};
use crate::text::Cancel;
use crate::walk::{Entry, FileStat, Focus, Timestamp, Tree, is_absent};

impl Index {
    /// An index in memory of just these files, whose paths are sorted. It is not to be refreshed.
    pub fn of_files<'a>(
        tree: Tree,
        paths: impl Iterator<Item = &'a [u8]>,
        cancel: &Cancel,
    ) -> Index {
        let entry = |path: &[u8]| {
            let stat = match tree.absolute(path).metadata() {
                Ok(metadata) => FileStat::of(&metadata),
                Err(error) if is_absent(&error) => return None,
                Err(_) => FileStat::unknown(),
            };
            Some(Entry {
                path: path.into(),
                stat,
            })
        };
        let files: Vec<_> = paths.filter_map(entry).collect();
        let index = Index::open(tree, None);
        let mut update = IndexUpdate::begin(&index, RefreshMode::Batch, &files, cancel, &|_| {});
        update.apply(Snapshot::default(), &files, false);
        drop(update);
        index
    }

    /// Reads what has changed, and replaces damaged segments. Returns how many files had changed
    /// or were new.
    pub fn refresh(
        &self,
        focus: &Focus,
        mode: RefreshMode,
        cancel: &Cancel,
        report: Report,
    ) -> usize {
        let _maintenance = self.maintenance.lock();
        let has_damage = self.find_damage();
        let current = self.snapshot();
        if !current.is_complete {
            // Or else a folder made this instant would have to be walked again next time.
            let top = FileStat::at(&self.tree.folder);
            std::thread::sleep(top.map_or(Duration::ZERO, |top| top.settles_in(Timestamp::now())));
        }
        let report_errors = |diff: &mut Diff| {
            diff.errors
                .drain(..)
                .map(Progress::NotRead)
                .for_each(report)
        };
        let mut diff = current.diff(&self.tree, focus);
        if diff.is_empty || cancel.is_cancelled() {
            report_errors(&mut diff);
            return 0;
        }
        let mut update = IndexUpdate::begin(self, mode, &diff.unread, cancel, report);

        // Another forage may have done the work meanwhile.
        if let Some(stored) = update.stored(&current)
            && !has_damage
            && has_other_segments(&stored, &current)
        {
            diff = self.diff_instead(&stored, &current, focus);
        }

        report_errors(&mut diff);
        let base = diff.kept;
        let unread = diff.unread;
        let changes_results =
            !unread.is_empty() || !current.is_complete || !has_same_files(&base, &current);
        update.is_gradual = mode == RefreshMode::Interactive && !current.is_complete;
        let policy = match mode {
            RefreshMode::Batch => MergePolicy::Thorough,
            RefreshMode::Interactive => MergePolicy::Least,
        };
        if update.apply(base, &unread, changes_results).is_some()
            && let Some((base, files)) = self.snapshot().split_for_merge(policy)
        {
            update.is_gradual = false;
            update.apply(base, &files, false);
        }
        unread.len()
    }

    /// Merges the small and the wasteful segments, which an interactive refresh leaves for later.
    pub fn merge(&self, cancel: &Cancel, report: Report) {
        let _maintenance = self.maintenance.lock();
        if self.find_damage() || cancel.is_cancelled() {
            return;
        }
        if let Some((base, files)) = self.snapshot().split_for_merge(MergePolicy::Thorough) {
            IndexUpdate::begin(self, RefreshMode::Interactive, &files, cancel, report)
                .apply(base, &files, false);
        }
    }

    /// Whether a segment is damaged. If so, checks every page, so that one refresh repairs them all.
    fn find_damage(&self) -> bool {
        // To touch the mapping of a file that has been cut short would kill the process.
        let mut intact = Snapshot::clone(&self.snapshot());
        let is_rewritten =
            |live: &LiveSegment| self.store().is_some_and(|store| store.was_rewritten(live));
        let has_lost = intact.drop_segments(is_rewritten);
        let has_damage = has_lost || intact.segments.iter().any(LiveSegment::is_corrupt);
        if has_lost {
            self.replace(intact);
        }
        if has_damage {
            self.verify();
        }
        has_damage
    }

    /// Outside the focus `current` is true, and so is `stored` wherever the two agree.
    fn diff_instead(&self, stored: &Snapshot, current: &Snapshot, focus: &Focus) -> Diff {
        let wider = match focus {
            Focus::Below(top) => Focus::Below(top.clone()),
            Focus::Folders(folders) => Focus::Folders(folders | &stored.differing_folders(current)),
        };
        stored.diff(&self.tree, &wider)
    }
}

fn has_other_segments(stored: &Snapshot, current: &Snapshot) -> bool {
    let mut segments = stored.segments.iter();
    segments.any(|live| current.live(live.segment.id).is_none())
}

fn has_same_files(a: &Snapshot, b: &Snapshot) -> bool {
    let is_same =
        |(a, b): (&LiveSegment, &LiveSegment)| a.segment.id == b.segment.id && a.dead == b.dead;
    a.segments.len() == b.segments.len() && a.segments.iter().zip(&b.segments).all(is_same)
}
