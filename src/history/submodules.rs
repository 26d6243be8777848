//! The submodules whose changes count as part of a working tree's.

use std::path::PathBuf;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::objects::{SUBMODULE_MODE, tree_entries};
use super::version::is_plain;
use super::{Base, Error, Located, Version};
use crate::git::{self, ObjectId};
use crate::text::Cancel;

impl Located {
    /// The submodules that are checked out, each with its path and the commit that `base` records
    /// for it. A new one has no such commit.
    pub(super) fn submodules(
        &self,
        base: &Base,
        cancel: &Cancel,
    ) -> Result<Vec<(PathBuf, Located, Base)>, Error> {
        let has_any =
            self.version == Version::Working && self.repository.top().join(".gitmodules").exists();
        let Some(base) = base.commit.as_ref().filter(|_| has_any) else {
            return Ok(Vec::new());
        };
        let entries = tree_entries(&self.repository, base, cancel)?.into_iter();
        let entries = entries.filter(|entry| format!("{:o}", entry.mode) == SUBMODULE_MODE);
        let recorded: HashMap<_, _> = entries.map(|entry| (entry.path, entry.id)).collect();
        let staged = self.repository.git("ls-files").options(&["--stage", "-z"]);
        let staged = staged.path(&self.path).output(cancel)?;
        let lines = staged
            .split_str("\0")
            .filter(|line| line.starts_with_str(SUBMODULE_MODE));
        let mut found = Vec::new();
        for submodule in lines.filter_map(|line| Some(git::path(line.split_once_str("\t")?.1))) {
            let folder = self.repository.top().join(&submodule);
            let is_inner = folder.canonicalize().is_ok_and(|real| real == folder);
            if !is_inner || !is_plain(&submodule) || !folder.join(".git").exists() {
                continue;
            }
            let (repository, path) = git::Repository::containing(&folder, cancel)?;
            if repository.top() != folder {
                continue;
            }
            let inner = Located {
                repository,
                path,
                version: Version::Working,
            };
            let resolve = |id: &ObjectId| inner.repository.resolve(&id.to_string(), cancel);
            let base = match recorded.get(&submodule).map(resolve) {
                None => Base::at(None),
                Some(Ok(recorded)) => Base::at(Some(recorded)),
                Some(Err(_)) => inner.base(None, cancel)?,
            };
            found.push((submodule, inner, base));
        }
        Ok(found)
    }
}
