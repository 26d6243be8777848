//! How one version of a file differs from another.

use std::io::Read;
use std::ops::Range;
use std::path::PathBuf;

use bstr::ByteSlice;
use imara_diff::{Algorithm, Diff, InternedInput};

use super::objects::patch_of;
use super::{Error, Located, Version};
use crate::git::{self, Hunk, ObjectId, Part, PatchReader, Row};
use crate::text::{Cancel, decoded, open_regular};

impl Located {
    pub(super) fn diff_since(
        &self,
        base: &ObjectId,
        cancel: &Cancel,
    ) -> Result<git::Command, Error> {
        let command = match self.commit(cancel)? {
            None => self.repository.git("diff-index").id(base),
            Some(tip) => (self.repository.diff_tree().options(&["-r"]).id(base)).id(&tip),
        };
        Ok(command.options(&["--no-renames"]).path(&self.path))
    }

    pub(super) fn hunks_since(&self, base: &ObjectId, cancel: &Cancel) -> Result<Vec<Hunk>, Error> {
        if self.version != Version::Working {
            return Ok(self
                .hunks(self.diff_since(base, cancel)?, Part::Added, cancel)?
                .1);
        }
        // Git would not look at a file that is marked as unchanged, or as binary.
        let mut old = Vec::new();
        if self.is_in(base, cancel)? {
            let name = [format!("{base}:").into_bytes(), git::bytes(&self.path)].concat();
            let blob = self
                .repository
                .git("cat-file")
                .name("blob")
                .name(git::path(&name));
            decoded(blob.spawn(cancel)?).read_to_end(&mut old)?;
        }
        let mut new = Vec::new();
        let (file, _) =
            open_regular(&self.repository.top().join(&self.path)).map_err(git::Error::from)?;
        decoded(file).read_to_end(&mut new)?;
        let hunks = line_diff(&old, &new);
        if !hunks.is_empty()
            && let Some(committed) = self.committed_despite_filter(cancel)?
        {
            return committed.hunks_since(base, cancel);
        }
        Ok(hunks)
    }

    /// The file's path before the commit, and what the commit did to it. `part` says on which side
    /// of the commit it has its present path.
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
        let own = git::bytes(&self.path);
        let mut old_path = PathBuf::new();
        let mut hunks = Vec::new();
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

/// Line ends are not compared, since git may convert them.
pub(super) fn line_diff(old: &[u8], new: &[u8]) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old.lines());
    input.update_after(new.lines());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let lines = |rows: Range<u32>| rows.start as usize + 1..rows.end as usize + 1;
    let hunks = diff.hunks().map(|hunk| Hunk {
        old: lines(hunk.before),
        new: lines(hunk.after),
    });
    hunks.collect()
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
