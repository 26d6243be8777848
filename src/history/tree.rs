//! A root as it was at a commit: its files are copied into the cache, and searched there.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;

use super::objects::{Blobs, TreeEntry, tree_entries};
use super::version::{TREES, is_plain};
use super::{CachedRepository, Error, History, cache};
use crate::git::{self, ObjectId, Repository};
use crate::sort::MergeSort;
use crate::system::make_read_only;
use crate::text::Cancel;

/// How many trees a repository keeps, besides those in use. Each takes as much room as a checkout.
const KEPT_TREES: usize = 4;

/// Every finished copy has this date, so one with another was changed or cut short.
const COPY_DATE: Duration = Duration::from_secs(1_000_000_000);

impl History {
    /// Where the copy of this file or folder at `revision` is.
    pub fn tree_at(&self, root: &Path, revision: &str, cancel: &Cancel) -> Result<PathBuf, Error> {
        let root = self.locate(root, cancel)?;
        let commit = root.repository.resolve(revision, cancel)?;
        let cached = self.cached(&root, cancel)?;
        let trees = cached.folder.join(TREES);
        let tree = trees.join(commit.to_string());
        cached.create_folder(&trees)?;
        // One forage at a time adds or mends a tree.
        let turn = File::open(&trees)?;
        turn.lock()?;
        cached.create_folder(&tree)?;
        let held = File::open(&tree)?;
        held.lock_shared()?;
        mend(&cached, &commit, &tree, cancel)?;
        held.set_modified(SystemTime::now())?;
        self.held.lock().push(held);

        let mut all: Vec<_> = cache::entries(&trees).collect();
        all.sort_by_cached_key(|tree| {
            Reverse(
                tree.metadata()
                    .and_then(|metadata| metadata.modified())
                    .ok(),
            )
        });
        for old in all.iter().skip(KEPT_TREES) {
            cached.stored.remove_tree(old);
        }
        let copy: PathBuf = tree.components().chain(root.path.components()).collect();
        (copy.exists().then_some(copy)).ok_or(Error::NoAnswer("that commit does not have it"))
    }
}

/// Makes a folder hold just the commit's files that a search would cover today. Only regular ones:
/// a link could lead a later file out of the folder, and a walk skips it anyway.
fn mend(
    cached: &CachedRepository,
    commit: &ObjectId,
    tree: &Path,
    cancel: &Cancel,
) -> Result<(), Error> {
    const REGULAR: u32 = 0o100;
    let sieve = cached.rule.sieve();
    let is_wanted = |file: &TreeEntry| {
        file.mode >> 9 == REGULAR && is_plain(&file.path) && sieve.admits(&git::bytes(&file.path))
    };
    let files = tree_entries(&cached.repository, commit, cancel)?
        .into_iter()
        .filter(is_wanted);
    let mut missing: HashMap<_, _> = files.map(|file| (tree.join(file.path), file.id)).collect();
    let mut has_removed = false;
    for found in ignore::WalkBuilder::new(tree)
        .standard_filters(false)
        .build()
    {
        let found = found.map_err(io::Error::other)?;
        let metadata = found.path().symlink_metadata()?;
        let is_intact =
            metadata.is_file() && metadata.modified()? == SystemTime::UNIX_EPOCH + COPY_DATE;
        if !(metadata.is_dir() || is_intact && missing.remove(found.path()).is_some()) {
            fs::remove_file(found.path())?;
            has_removed = true;
        }
    }
    if has_removed {
        // A word index keeps a removed file's words until its next merge.
        cached.stored.remove_indexes_below(tree);
    }
    let mut missing: Vec<_> = missing.into_iter().collect();
    missing.merge_sort();
    copy_files(&cached.repository, &missing, cancel)
}

fn copy_files(
    repository: &Repository,
    files: &[(PathBuf, ObjectId)],
    cancel: &Cancel,
) -> Result<(), Error> {
    if files.is_empty() {
        return Ok(());
    }
    let mut blobs = Blobs::of(repository, files.iter().map(|(_, id)| id), cancel)?;
    for (path, id) in files {
        path.parent().map(fs::create_dir_all).transpose()?;
        let mut file = File::create(path)?;
        blobs.next(id, |blob| io::copy(blob, &mut file))??;
        file.set_modified(SystemTime::UNIX_EPOCH + COPY_DATE)?;
        make_read_only(&file)?;
    }
    Ok(())
}
