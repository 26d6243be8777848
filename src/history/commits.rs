//! A branch's commits, and how far they are indexed.

use super::rule::Rule;
use super::{Error, StoredHistory};
use crate::git::{Grafts, ObjectId, Repository};
use crate::index::LivePack;
use std::path::{Path, PathBuf};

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
    /// Whether a search would now cover more.
    pub is_news: bool,
    pub has_ended: bool,
}

/// Where one repository's commits come from, and where their packs are kept.
pub(super) struct CommitStore {
    pub repository: Repository,
    pub rule: Rule,
    pub stored: StoredHistory,
    /// The rule's folder in the cache.
    pub folder: PathBuf,
}

impl CommitStore {
    pub fn create_folder(&self, inner: &Path) -> std::io::Result<()> {
        if !self.stored.folder().exists() {
            self.stored.create()?;
        }
        crate::system::create_private_folder(inner)
    }
}
