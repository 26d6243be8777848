//! A root as it was at a commit: its files are copied into the cache, and searched there.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bstr::ByteSlice;

use super::version::{TREES, is_plain, make_read_only};
use super::{Error, History, create_folder};
use crate::git::{self, ObjectId, Repository};
use crate::index::Store;
use crate::text::Cancel;

/// For each repository. Each takes as much room as a checkout.
const KEPT_TREES: usize = 4;

/// What `ls-tree` lists.
pub(super) struct Entry {
    pub mode: u32,
    pub id: ObjectId,
    pub path: PathBuf,
}

impl History {
    /// Where the copy of this file or folder at `revision` is.
    pub fn tree_at(&self, root: &Path, revision: &str, cancel: &Cancel) -> Result<PathBuf, Error> {
        let (repository, below) = Repository::containing(root, cancel)?;
        let commit = repository.resolve(revision, cancel)?;
        let folder = &self.cached(&repository)?.folder;
        let trees = folder.join(TREES);
        let tree = trees.join(commit.to_string());
        if !tree.exists() {
            create_folder(folder, &trees)?;
            self.remove_old_trees(&trees);
            let unfinished = tempfile::tempdir_in(&trees)?;
            copy_tree(&repository, &commit, unfinished.path(), cancel)?;
            // Another forage may have been quicker.
            fs::rename(&unfinished, &tree).or_else(|e| tree.exists().then_some(()).ok_or(e))?;
        }
        _ = File::open(&tree).and_then(|tree| tree.set_modified(SystemTime::now()));
        let copy = PathBuf::from_iter(tree.components().chain(below.components()));
        (copy.exists().then_some(copy)).ok_or(Error::NoAnswer("that commit does not have it"))
    }

    /// Makes room for one more, and drops the word indexes of those that go.
    fn remove_old_trees(&self, trees: &Path) {
        let entries = fs::read_dir(trees).into_iter().flatten().flatten();
        let mut all = Vec::from_iter(entries.map(|entry| entry.path()));
        all.sort_by_cached_key(|tree| Reverse(tree.metadata().and_then(|it| it.modified()).ok()));
        for tree in all.iter().skip(KEPT_TREES - 1) {
            let stores = self.cache.iter().flat_map(|it| Store::all(it)).flatten();
            for store in stores.filter(|it| it.root().is_some_and(|root| root.starts_with(tree))) {
                _ = store.remove();
            }
            _ = fs::remove_dir_all(tree);
        }
    }
}

pub(super) fn entries(
    repository: &Repository,
    commit: &ObjectId,
    cancel: &Cancel,
) -> Result<Vec<Entry>, Error> {
    let listing = repository.git("ls-tree").options(&["-r", "-z"]).id(commit);
    let entry = |line: &[u8]| {
        let (about, path) = line.split_once_str("\t")?;
        let mut fields = about.fields();
        Some(Entry {
            mode: u32::from_str_radix(fields.next()?.to_str().ok()?, 8).ok()?,
            id: ObjectId::parse(fields.nth(1)?)?,
            path: git::path(path),
        })
    };
    let listing = listing.output(cancel)?;
    Ok(listing.split_str("\0").filter_map(entry).collect())
}

/// Only regular files: a link could lead a later file out of the folder, and a walk skips it anyway.
fn copy_tree(
    repository: &Repository,
    commit: &ObjectId,
    folder: &Path,
    cancel: &Cancel,
) -> Result<(), Error> {
    const REGULAR: u32 = 0o100;
    let mut files = entries(repository, commit, cancel)?;
    files.retain(|file| file.mode >> 9 == REGULAR && is_plain(&file.path));
    let ids = String::from_iter(files.iter().map(|file| format!("{}\n", file.id)));
    let batch = ["--batch=%(objectsize)", "--buffer"];
    let blobs = repository.git("cat-file").options(&batch).input(ids.into());
    let mut blobs = blobs.spawn(cancel)?;
    for Entry { id, path, .. } in &files {
        let mut header = String::new();
        blobs.read_line(&mut header)?;
        let missing = |_| git::Error::Failed(format!("the repository lacks the object {id}"));
        let size = header.trim_end().parse().map_err(missing)?;
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let mut file = File::create(path)?;
        io::copy(&mut blobs.by_ref().take(size), &mut file)?;
        make_read_only(&file)?;
        blobs.read_exact(&mut [0])?;
    }
    Ok(())
}
