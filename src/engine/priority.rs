//! Threads for work that must never delay a keystroke.

use rayon::{ThreadPool, ThreadPoolBuilder};

/// On Linux its threads have a low priority, as do any that they start. Elsewhere a priority
/// belongs to the whole process.
pub fn background_pool() -> Option<ThreadPool> {
    let lower_priority = |_| {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(10);
    };
    ThreadPoolBuilder::new()
        .start_handler(lower_priority)
        .build()
        .ok()
}
