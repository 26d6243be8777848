//! What is remembered of a walk.

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::tracked::Tracking;
use super::{FileStat, Rules, file_name, parent};

/// A folder's stat changes when a name in it does, so an unchanged one need not be listed again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Folder {
    pub path: Vec<u8>,
    pub stat: FileStat,
    pub rules: Rules,
    /// Whether its names and its rules were all read. If not, its stat is valid for nothing.
    pub is_readable: bool,
    pub tracking: Option<Box<Tracking>>,
}

/// Every folder that a walk of the whole tree would enter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Folders {
    /// Sorted by path.
    pub all: Vec<Folder>,
    pub rules_above: Rules,
}

impl Folder {
    /// One that the next check will list again.
    pub(super) fn unreadable(path: Vec<u8>, rules: Rules) -> Folder {
        Folder {
            path,
            stat: FileStat::unknown(),
            rules,
            is_readable: false,
            tracking: None,
        }
    }
}

impl Folders {
    /// Whether the tree has this file or folder only because git tracks it, or something below it.
    pub fn is_hidden(&self, path: &[u8]) -> bool {
        // Most paths are settled without a lookup.
        let may_be = path.starts_with(b".") || path.contains_str("/.");
        let tracking = may_be
            .then(|| self.get(parent(path))?.tracking.as_ref())
            .flatten();
        tracking.is_some_and(|tracking| tracking.has(file_name(path)))
    }

    pub fn get(&self, path: &[u8]) -> Option<&Folder> {
        let found = self
            .all
            .binary_search_by(|folder| folder.path.as_slice().cmp(path));
        found.ok().map(|index| &self.all[index])
    }
}
