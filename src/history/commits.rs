//! A branch's commits, and how far they are indexed.

use super::Error;
use crate::git::{Grafts, ObjectId};
use crate::index::LivePack;

/// All that decides which commits there are.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Branch {
    pub tip: ObjectId,
    pub grafts: Grafts,
}

impl Branch {
    pub fn to_bytes(&self) -> Vec<u8> {
        let tip = self.tip.to_string();
        [
            tip.as_bytes(),
            &self.grafts.shallow,
            &self.grafts.replacements,
        ]
        .join(&b'|')
    }
}

/// The commits of a branch that are indexed at one moment.
#[derive(Clone, Default)]
pub struct Commits {
    pub packs: Vec<LivePack>,
    pub reading: IndexingProgress,
    /// Why the rest could not be read.
    pub failure: Option<Error>,
    pub is_shallow: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IndexingProgress {
    pub done: usize,
    pub total: usize,
    /// Whether more commits can be searched than at the last report.
    pub is_news: bool,
    pub has_ended: bool,
}
