//! Asks git for a commit's tree, blobs and patch.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use bstr::ByteSlice;

use super::Error;
use crate::git::{self, ObjectId, Repository};
use crate::text::Cancel;

pub(super) const SUBMODULE_MODE: &str = "160000";

/// What `ls-tree` lists.
pub(super) struct TreeEntry {
    pub mode: u32,
    pub id: ObjectId,
    pub path: PathBuf,
}

/// The contents of many files, from one run of git.
pub(super) struct Blobs(git::Output);

impl Blobs {
    pub fn of<'i>(
        repository: &Repository,
        ids: impl Iterator<Item = &'i ObjectId>,
        cancel: &Cancel,
    ) -> Result<Blobs, Error> {
        let ids: String = ids.map(|id| format!("{id}\n")).collect();
        let batch = repository
            .git("cat-file")
            .options(&["--batch=%(objectsize)", "--buffer"]);
        Ok(Blobs(batch.input(ids.into()).spawn(cancel)?))
    }

    /// Blobs come in the order in which they were asked for. `read` need not read all of one.
    pub fn next<T>(
        &mut self,
        id: &ObjectId,
        read: impl FnOnce(&mut dyn Read) -> T,
    ) -> Result<T, Error> {
        let mut header = String::new();
        self.0.read_line(&mut header)?;
        let missing = |_| git::Error::Failed(format!("the repository lacks the object {id}"));
        let mut blob = self
            .0
            .by_ref()
            .take(header.trim_end().parse().map_err(missing)?);
        let value = read(&mut blob);
        io::copy(&mut blob, &mut io::sink())?;
        self.0.read_exact(&mut [0])?;
        Ok(value)
    }
}

pub(super) fn tree_entries(
    repository: &Repository,
    commit: &ObjectId,
    cancel: &Cancel,
) -> Result<Vec<TreeEntry>, Error> {
    let listing = repository.git("ls-tree").options(&["-r", "-z"]).id(commit);
    let entry = |line: &[u8]| {
        let (about, path) = line.split_once_str("\t")?;
        let mut fields = about.fields();
        Some(TreeEntry {
            mode: u32::from_str_radix(fields.next()?.to_str().ok()?, 8).ok()?,
            id: ObjectId::parse(fields.nth(1)?)?,
            path: git::path(path),
        })
    };
    let listing = listing.output(cancel)?;
    Ok(listing.split_str("\0").filter_map(entry).collect())
}

/// A commit's changes. Those of a merge are against its first parent.
pub(super) fn patch_of(repository: &Repository, id: &ObjectId) -> git::Command {
    let options = ["-p", "-M", "--root", "--diff-merges=first-parent"];
    repository.diff_tree().options(&options).id(id)
}
