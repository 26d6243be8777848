//! A stamp that tells one job, search or state of the files from another.

use std::sync::atomic::{AtomicU64, Ordering};

/// No two are alike, so a pane that is opened again never takes an answer that was meant for the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Generation(u64);

impl Generation {
    pub fn new() -> Generation {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Generation(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
