//! A file or folder, found in its repository.

use std::path::{Path, PathBuf};

use super::{Error, Version};
use crate::git::{ObjectId, Part, Repository};
use crate::text::Cancel;

/// One version of a file or folder.
#[derive(Clone)]
pub(super) struct Located {
    pub repository: Repository,
    pub version: Version,
    /// From the top of the repository.
    pub path: PathBuf,
}

impl Located {
    /// The commit whose tree has it. `None` for the working tree.
    pub fn commit(&self, cancel: &Cancel) -> Result<Option<ObjectId>, Error> {
        Ok(match &self.version {
            Version::Working => None,
            Version::Of(id, Part::Removed) => {
                Some(self.repository.resolve(&format!("{id}^"), cancel)?)
            }
            Version::Tree(id) | Version::Of(id, _) => Some(id.clone()),
        })
    }

    /// The commit from which its history starts.
    pub fn tip(&self, cancel: &Cancel) -> Result<ObjectId, Error> {
        match self.commit(cancel)? {
            Some(commit) => Ok(commit),
            None => Ok(self.repository.head(cancel)?),
        }
    }

    pub fn is_in(&self, commit: &ObjectId, cancel: &Cancel) -> Result<bool, Error> {
        let listing = self.repository.git("ls-tree").id(commit).path(&self.path);
        Ok(listing.answer(cancel)?.is_some())
    }

    /// What stands for the repository's top in `absolute`, the path that it was located by. For a
    /// copy, that is a folder of the cache.
    pub fn top_above<'p>(&self, absolute: &'p Path) -> &'p Path {
        absolute
            .ancestors()
            .nth(self.path.components().count())
            .unwrap_or(absolute)
    }
}
