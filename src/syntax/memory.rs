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
        self.bytes.fetch_add(bytes, Relaxed);
        self.meter.0.fetch_add(bytes, Relaxed);
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.meter.0.fetch_sub(*self.bytes.get_mut(), Relaxed);
    }
}
