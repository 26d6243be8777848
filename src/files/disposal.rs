//! Frees documents where no key waits for it. A parse tree can take longer to free than a frame lasts.

use std::sync::LazyLock;
use std::thread;

use crossbeam_channel::{Sender, bounded};

use crate::syntax::Document;
use crate::system::lower_thread_priority;

/// A smaller one is freed about as fast as a thread is woken.
const SLOW_TO_FREE_BYTES: usize = 64 << 10;

/// They count against no budget while they wait.
const MAX_WAITING: usize = 8;

static DISPOSAL: LazyLock<Sender<Document>> = LazyLock::new(|| {
    let (sender, documents) = bounded(MAX_WAITING);
    let _ = thread::Builder::new()
        .name("background".into())
        .spawn(move || {
            lower_thread_priority();
            documents.into_iter().for_each(drop);
        });
    sender
});

pub fn dispose_of(document: Document) {
    if document.stop_counting() > document.text.capacity() + SLOW_TO_FREE_BYTES {
        // If the thread is behind, or there is none, it is freed here.
        let _ = DISPOSAL.try_send(document);
    }
}
