//! Reads files into segments on all cores, within a memory budget.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::encode::encode;
use super::format::is_large;
use super::segment_builder::SegmentBuilder;
use super::work_queues::WorkQueues;
use crate::text::Cancel;
use crate::walk::{Entry, ReadError, Timestamp, Tree, cores, is_absent};

/// What the workers and the list of files may take together, with room to spare within 300 MB.
const MEMORY_BUDGET: usize = 280 << 20;

/// About what a file takes in that list, and in the segments that have been written.
const BYTES_PER_FILE: usize = 200;

/// What a worker needs beside its builder, for the text that it is reading.
const READING_BYTES: usize = 14 << 20;

/// With less, a worker would write segments so small that each update merges them again.
const MIN_BUILDER_BYTES: usize = 16 << 20;

/// Work is handed out, and progress told, in runs of files of about this size.
const RUN_BYTES: RangeInclusive<u64> = 256 << 10..=4 << 20;

/// A file this large starts a builder, so that whether it fits does not depend on what came before.
const HUGE_FILE_BYTES: u64 = 32 << 20;

pub struct Build<'a> {
    pub tree: &'a Tree,
    /// Whether each worker hands over its first run at once, for someone waiting to search it.
    pub starts_small: bool,
    pub cancel: &'a Cancel,
    /// Told the bytes read so far and in all.
    pub on_progress: &'a (dyn Fn(u64, u64) + Sync),
    /// Given each segment's id and bytes.
    pub on_segment: &'a (dyn Fn(u64, Vec<u8>) + Sync),
    /// Told of each file that is there and can't be read.
    pub on_error: &'a (dyn Fn(ReadError) + Sync),
}

impl Build<'_> {
    /// `files` are sorted by path.
    pub fn run(&self, files: &[Entry]) {
        // A file saved this instant would otherwise have to be read again next time.
        let now = Timestamp::now();
        let waits = files.iter().map(|file| file.stat.settles_in(now));
        thread::sleep(waits.max().unwrap_or_default());

        let mut files: Vec<_> = files.iter().collect();
        files.sort_by_key(|file| is_large(&file.stat));
        let total = bytes_of(&files);
        let shared = MEMORY_BUDGET - (files.len() * BYTES_PER_FILE).min(MEMORY_BUDGET / 3);
        let cores = cores().min(shared / (READING_BYTES + MIN_BUILDER_BYTES));
        let run_bytes = (total / (16 * cores as u64)).clamp(*RUN_BYTES.start(), *RUN_BYTES.end());
        let runs = split(&files, run_bytes);
        let workers = cores.min(runs.len());
        let queues = WorkQueues::new(&runs, workers);
        let done = AtomicU64::new(0);
        let budget = shared / workers.max(2) - READING_BYTES;
        let read_queue = |worker, mut is_awaited: bool| {
            let mut builder = SegmentBuilder::default();
            while let Some(run) = queues.next(worker) {
                for file in *run {
                    if self.cancel.is_cancelled() {
                        return;
                    }
                    if file.stat.size > HUGE_FILE_BYTES
                        || builder.is_full(budget)
                        || (builder.stats.last())
                            .is_some_and(|last| is_large(last) != is_large(&file.stat))
                    {
                        self.flush(&mut builder);
                    }
                    if let Some(error) = builder.add(self.tree, file, budget + budget / 4)
                        && !is_absent(&error)
                    {
                        (self.on_error)(ReadError::new(self.tree.absolute(&file.path), error));
                    }
                }
                if std::mem::take(&mut is_awaited) {
                    self.flush(&mut builder);
                }
                let bytes = bytes_of(run);
                (self.on_progress)(done.fetch_add(bytes, Ordering::Relaxed) + bytes, total);
            }
            self.flush(&mut builder);
        };
        let work = &|worker| {
            read_queue(worker, self.starts_small && runs.len() > 8 * workers);
            // Only once, since each queue ends a segment.
            queues.refill(worker);
            read_queue(worker, false);
        };
        thread::scope(|scope| {
            for worker in 0..workers {
                scope.spawn(move || work(worker));
            }
        });
    }

    fn flush(&self, builder: &mut SegmentBuilder) {
        if !builder.files.is_empty() {
            let id = fastrand::u64(..) ^ u64::from(std::process::id());
            let next = SegmentBuilder {
                interner: builder.interner.successor(),
                ..SegmentBuilder::default()
            };
            (self.on_segment)(id, encode(std::mem::replace(builder, next), id));
        }
    }
}

fn bytes_of(files: &[&Entry]) -> u64 {
    files.iter().map(|file| file.stat.size).sum()
}

fn split<'a>(files: &'a [&'a Entry], run_bytes: u64) -> Vec<&'a [&'a Entry]> {
    let mut bytes = 0;
    let ends_run = move |file: &&Entry| {
        bytes += file.stat.size;
        let is_full = bytes >= run_bytes;
        if is_full {
            bytes = 0;
        }
        is_full
    };
    files.split_inclusive(ends_run).collect()
}
