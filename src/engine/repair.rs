//! Repairs an index that turns out to be damaged while it is being read.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{RecvTimeoutError, bounded};

use super::Engine;
use super::root::Root;
use crate::corpus::Corpus;
use crate::index::RefreshMode;
use crate::query::Query;
use crate::search::Interrupt;
use crate::text::{Cancel, Cancelled};

/// Each repair replaces every damaged segment, so only a failing disk could need more.
pub const MAX_REPAIRS: usize = 3;

const CHECK_CANCEL_EVERY: Duration = Duration::from_millis(5);

impl Engine {
    /// Does `work` again after each repair of an index that it finds damaged.
    pub(super) fn with_repairs<T>(
        self: &Arc<Self>,
        cancel: &Cancel,
        work: impl FnMut(&Arc<Corpus>) -> Result<T, Interrupt>,
    ) -> Result<T, Interrupt> {
        self.with_repairs_for(&Query::default(), cancel, work)
    }

    /// The same on what this query searches, which may be history.
    pub(super) fn with_repairs_for<T>(
        self: &Arc<Self>,
        query: &Query,
        cancel: &Cancel,
        mut work: impl FnMut(&Arc<Corpus>) -> Result<T, Interrupt>,
    ) -> Result<T, Interrupt> {
        for _ in 0..MAX_REPAIRS {
            match work(&self.corpus_for(query, cancel)?.0) {
                Err(Interrupt::Corrupt(_)) => self.repair(cancel)?,
                settled => return settled,
            }
        }
        work(&self.corpus_for(query, cancel)?.0)
    }

    /// Replaces the damaged segments. Cancelling ends only the wait, or typing would keep the
    /// repair from ever ending.
    pub(super) fn repair(self: &Arc<Self>, cancel: &Cancel) -> Result<(), Cancelled> {
        let engine = self.clone();
        let (running, ended) = bounded::<()>(0);
        thread::spawn(move || {
            engine.roots.iter().for_each(Root::repair);
            drop(running);
        });
        while ended.recv_timeout(CHECK_CANCEL_EVERY) == Err(RecvTimeoutError::Timeout) {
            cancel.check()?;
        }
        Ok(())
    }
}

impl Root {
    fn repair(&self) {
        if self.view().has_corrupt_segment() {
            self.refresh(None, RefreshMode::Batch, &Cancel::default(), &|_| {});
        }
    }
}
