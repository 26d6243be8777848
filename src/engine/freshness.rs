//! Brings the index up to date before a question. An agent asks the instant after it saves, which
//! is sooner than the watcher would act by itself.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Engine, Watch};

/// Checking every one of fewer files takes a few milliseconds, and misses nothing.
const MIN_FILES_TO_TRUST_EVENTS: usize = 5000;

/// A write through a memory mapping, or a hard link elsewhere, makes no event. It is found this late.
const FULL_CHECK_EVERY: Duration = Duration::from_secs(60);

pub struct Freshness {
    watch: Watch,
    /// Until then, the watcher is relied on in place of a check of every file.
    trusted_until: Mutex<Instant>,
}

impl Freshness {
    pub fn new(watch: Watch) -> Freshness {
        Freshness {
            watch,
            trusted_until: Mutex::new(Instant::now()),
        }
    }

    pub fn ensure(&self, engine: &Engine) {
        let now = Instant::now();
        let is_trusted = now < *self.trusted_until.lock();
        if is_trusted && self.watch.catch_up() {
            return;
        }
        engine.refresh(&|_| {});
        if engine.totals().files >= MIN_FILES_TO_TRUST_EVENTS {
            *self.trusted_until.lock() = now + FULL_CHECK_EVERY;
        }
    }
}
