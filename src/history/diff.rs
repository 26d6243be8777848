//! How one version of a file differs from another.

use std::path::PathBuf;

use super::version::patch_of;
use super::{Error, Located};
use crate::git::{self, Hunk, ObjectId, Part, PatchReader, Row};
use crate::text::Cancel;

impl Located {
    pub(super) fn diff_since(
        &self,
        base: &ObjectId,
        cancel: &Cancel,
    ) -> Result<git::Command, Error> {
        let command = match self.commit(cancel)? {
            None => self.repository.git("diff-index").id(base),
            Some(tip) => (self.repository.git("diff-tree").options(&["-r"]).id(base)).id(&tip),
        };
        Ok(command.options(&["--no-renames"]).path(&self.path))
    }

    pub(super) fn hunks_since(&self, base: &ObjectId, cancel: &Cancel) -> Result<Vec<Hunk>, Error> {
        let diff = self.diff_since(base, cancel)?;
        Ok(self.hunks(diff, Part::Added, cancel)?.1)
    }

    /// What a commit did to the file, which has its path on the side of `part`. With it comes its
    /// path before the commit.
    pub(super) fn hunks_of(
        &self,
        commit: &ObjectId,
        part: Part,
        cancel: &Cancel,
    ) -> Result<(PathBuf, Vec<Hunk>), Error> {
        self.hunks(patch_of(&self.repository, commit), part, cancel)
    }

    fn hunks(
        &self,
        diff: git::Command,
        part: Part,
        cancel: &Cancel,
    ) -> Result<(PathBuf, Vec<Hunk>), Error> {
        let mut reader = PatchReader::new(diff.options(&["-p", "-U0"]).spawn(cancel)?);
        let (own, mut old_path, mut hunks) = (git::bytes(&self.path), PathBuf::new(), Vec::new());
        while let Some(row) = reader.next_row()? {
            match row {
                Row::Hunk(hunk) if reader.path(part) == own => {
                    old_path = git::path(&reader.old_path);
                    hunks.push(hunk);
                }
                Row::File if !hunks.is_empty() => break,
                _ => {}
            }
        }
        Ok((old_path, hunks))
    }
}

/// The number that a line had before these hunks; or, as an error, the nearest one if it is new.
pub(super) fn line_before(hunks: &[Hunk], line: usize) -> Result<usize, usize> {
    match hunks.iter().rfind(|hunk| hunk.new.start <= line) {
        None => Ok(line),
        Some(Hunk { old, new }) if new.end <= line => Ok(old.end + (line - new.end)),
        Some(Hunk { old, new }) => {
            Err(old.start + (line - new.start).min(old.len().saturating_sub(1)))
        }
    }
}
