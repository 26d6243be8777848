//! Reads files into segments on all cores, within a memory budget.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::thread;

use super::draft::Draft;
use super::encode::encode;
use crate::text::Cancel;
use crate::walk::{Entry, Moment, Tree, cores};

/// What all the drafts together may take. The rest of 512 MB is for the files being read.
const MEMORY_BUDGET: usize = 280 << 20;

/// Below this share of the budget a worker would write only slivers, so it is not started.
const MIN_WORKER_BUDGET: usize = 20 << 20;

/// Neighbouring files share words, so a worker takes a run of them. Runs shorter than the whole
/// job keep every worker busy to the end.
const RUN_BYTES: std::ops::RangeInclusive<u64> = 256 << 10..=4 << 20;

pub struct Build<'a> {
    pub tree: &'a Tree,
    /// Whether each worker hands over its first run at once, for someone waiting to search it.
    pub starts_small: bool,
    pub cancel: &'a Cancel,
    /// Told the bytes read so far and in all.
    pub on_progress: &'a (dyn Fn(u64, u64) + Sync),
    /// Given each segment's id and bytes.
    pub on_segment: &'a (dyn Fn(u64, Vec<u8>) + Sync),
}

impl Build<'_> {
    /// `files` are sorted by path.
    pub fn run(&self, files: &[Entry]) {
        // A file saved this instant would otherwise have to be read again next time.
        let now = Moment::now();
        thread::sleep(
            files
                .iter()
                .map(|file| file.stamp.settles_in(now))
                .max()
                .unwrap_or_default(),
        );

        let total = bytes_of(files);
        let cores = cores();
        let runs = split(
            files,
            (total / (8 * cores as u64)).clamp(*RUN_BYTES.start(), *RUN_BYTES.end()),
        );
        let workers = cores.min(runs.len()).min(MEMORY_BUDGET / MIN_WORKER_BUDGET);
        let (next_run, done) = (AtomicUsize::new(0), AtomicU64::new(0));
        let work = || {
            let budget = MEMORY_BUDGET / workers.max(2);
            let mut draft = Draft::default();
            let mut is_awaited = self.starts_small && runs.len() > 4 * workers;
            while let Some(run) = runs.get(next_run.fetch_add(1, Ordering::Relaxed)) {
                for file in *run {
                    if self.cancel.is_cancelled() {
                        return;
                    }
                    // Whether a very large file fits must not depend on what came before it.
                    if file.stamp.size > *RUN_BYTES.end() * 8 || draft.is_full(budget) {
                        self.flush(&mut draft);
                    }
                    draft.add(self.tree, file, budget + budget / 4);
                }
                if std::mem::take(&mut is_awaited) {
                    self.flush(&mut draft);
                }
                let bytes = bytes_of(run);
                (self.on_progress)(done.fetch_add(bytes, Ordering::Relaxed) + bytes, total);
            }
            self.flush(&mut draft);
        };
        thread::scope(|scope| {
            for _ in 0..workers {
                scope.spawn(work);
            }
        });
    }

    fn flush(&self, draft: &mut Draft) {
        if !draft.files.is_empty() {
            let id = fastrand::u64(..) ^ u64::from(std::process::id());
            (self.on_segment)(id, encode(std::mem::take(draft), id));
        }
    }
}

fn bytes_of(files: &[Entry]) -> u64 {
    files.iter().map(|file| file.stamp.size).sum()
}

fn split(files: &[Entry], run_bytes: u64) -> Vec<&[Entry]> {
    let mut bytes = 0;
    let ends_run = move |file: &Entry| {
        bytes += file.stamp.size;
        let is_full = bytes >= run_bytes;
        if is_full {
            bytes = 0;
        }
        is_full
    };
    files.split_inclusive(ends_run).collect()
}
