//! Adds up the memory of many documents, whose lazy parts grow after they are cached.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Clones share one total.
#[derive(Clone, Debug, Default)]
pub struct MemoryMeter(Arc<AtomicUsize>);

/// One document's part of the total, until it is dropped.
#[derive(Debug, Default)]
pub(super) struct Charge {
    meter: MemoryMeter,
    bytes: AtomicUsize,
}

impl MemoryMeter {
    pub fn bytes(&self) -> usize {
        self.0.load(Relaxed)
    }

    pub(super) fn charge(&self) -> Charge {
        Charge {
            meter: self.clone(),
            bytes: AtomicUsize::new(0),
        }
    }
}

impl Charge {
    pub fn add(&self, bytes: usize) {
        self.meter.0.fetch_add(bytes, Relaxed);
        self.bytes.fetch_add(bytes, Relaxed);
    }

    /// Takes it off the total, and says how much it was.
    pub fn release(&self) -> usize {
        let bytes = self.bytes.swap(0, Relaxed);
        self.meter.0.fetch_sub(bytes, Relaxed);
        bytes
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.release();
    }
}
