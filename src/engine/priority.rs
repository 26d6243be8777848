//! Threads for work that must never delay a keystroke.

use rayon::{ThreadPool, ThreadPoolBuilder};

pub fn background_pool() -> Option<ThreadPool> {
    let builder = ThreadPoolBuilder::new().start_handler(|_| lower_priority());
    builder.build().ok()
}

/// On Linux this applies to the calling thread, and to any that it starts. Elsewhere a priority
/// belongs to the whole process, so it is left alone.
pub fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}
