//! What is remembered of a walk.

use serde::{Deserialize, Serialize};

use super::{FileStat, Rules};

/// A folder's stat changes when a name in it does, so an unchanged one need not be listed again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Folder {
    pub path: Vec<u8>,
    pub stat: FileStat,
    pub rules: Rules,
    /// Whether its names and its rules were all read. If not, its stat is valid for nothing.
    pub is_readable: bool,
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
        }
    }
}

impl Folders {
    pub fn get(&self, path: &[u8]) -> Option<&Folder> {
        let found = self
            .all
            .binary_search_by(|folder| folder.path.as_slice().cmp(path));
        found.ok().map(|index| &self.all[index])
    }
}
