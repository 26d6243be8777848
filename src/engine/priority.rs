//! The threads for work that someone waits for, and for work that must never delay that.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::system::lower_thread_priority;

pub fn background_pool() -> Option<ThreadPool> {
    let builder = ThreadPoolBuilder::new()
        .thread_name(|_| "background".into())
        .start_handler(|_| lower_thread_priority());
    builder.build().ok()
}

/// Makes this thread one of a pool of its own, whose other threads end when it is dropped. Its parallel
/// work then starts at once, where from outside a pool it would wait for a thread to wake.
pub fn join_a_pool() -> Option<ThreadPool> {
    ThreadPoolBuilder::new().use_current_thread().build().ok()
}
