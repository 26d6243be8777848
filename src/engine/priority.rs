//! Threads for work that must never delay a keystroke.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::system::lower_thread_priority;

pub fn background_pool() -> Option<ThreadPool> {
    let builder = ThreadPoolBuilder::new()
        .thread_name(|_| "background".into())
        .start_handler(|_| lower_thread_priority());
    builder.build().ok()
}
