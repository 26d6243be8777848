//! Keeps the engine fresh while it is open.

use std::sync::Arc;

use super::{Activity, Engine, IndexEvent};
use crate::index::Pace;
use crate::text::Cancel;

/// Keeps the engine fresh until dropped.
pub struct Watch {
    cancel: Cancel,
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl Engine {
    /// Refreshes on a thread of its own, and again whenever files change.
    pub fn watch(self: &Arc<Self>, on_event: impl Fn(IndexEvent) + Send + Sync + 'static) -> Watch {
        let cancel = Cancel::default();
        let (engine, stop) = (self.clone(), cancel.clone());
        std::thread::spawn(move || {
            on_event(IndexEvent::Activity(Activity::Checking));
            for root in &engine.roots {
                engine.in_background(|| root.refresh(None, Pace::Interactive, &stop, &on_event));
            }
            on_event(IndexEvent::Activity(Activity::Watching));
        });
        Watch { cancel }
    }
}
