//! What the cache holds of one repository's history, as a thing to measure, prune and remove.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Error;
use super::rule::Rule;
use super::version::{FILES, TREES, Version};
use crate::git::{self, Repository};
use crate::index::Store;
use crate::sort::MergeSort;
use crate::system::{create_private_folder, folder_size, time_since_written};
use crate::text::{Cancel, read_whole};

const FOLDER: &str = "history";

/// Marks a folder as forage's own. It names the repository's store, and its date is the last use.
const MARKER: &str = "forage.history";

/// An editor may still have a copy open after the browser has gone.
const COPY_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone)]
pub struct StoredHistory {
    cache: PathBuf,
    folder: PathBuf,
    /// The repository's `.git`, which all of its working trees share.
    pub repository: PathBuf,
}

impl StoredHistory {
    pub(super) fn of(cache: &Path, repository: &Repository) -> StoredHistory {
        StoredHistory {
            cache: cache.into(),
            folder: Store::of(&cache.join(FOLDER), repository.store())
                .folder()
                .into(),
            repository: repository.store().into(),
        }
    }

    pub fn all(cache: &Path) -> Vec<StoredHistory> {
        let marked = |folder: PathBuf| {
            let named = read_whole(&folder.join(MARKER)).ok();
            Some(StoredHistory {
                cache: cache.into(),
                repository: git::path(&named.filter(|_| !folder.is_symlink())?),
                folder,
            })
        };
        let mut all: Vec<_> = entries(&cache.join(FOLDER)).filter_map(marked).collect();
        all.merge_sort_by(|a, b| a.repository.cmp(&b.repository));
        all
    }

    /// The histories of the repository around a root, and of the repositories in it. The root may be gone.
    pub fn of_root(cache: &Path, root: &Path) -> Vec<StoredHistory> {
        let mut all = StoredHistory::all(cache);
        let around = (!all.is_empty()).then(|| Repository::containing(root, &Cancel::default()));
        let around = around
            .and_then(Result::ok)
            .map(|(repository, _)| repository);
        all.retain(|stored| {
            stored.repository.starts_with(root)
                || around
                    .iter()
                    .any(|around| around.store() == stored.repository)
        });
        all
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn size(&self) -> u64 {
        folder_size(&self.folder)
    }

    pub fn unused_for(&self) -> Option<Duration> {
        time_since_written(&self.folder.join(MARKER))
    }

    /// Returns the bytes freed.
    pub fn remove(&self) -> io::Result<u64> {
        let bytes = self.size() + self.remove_indexes_below(&self.folder);
        fs::remove_dir_all(&self.folder)?;
        // It stays while it has other repositories.
        _ = fs::remove_dir(self.cache.join(FOLDER));
        Ok(bytes)
    }

    /// Makes the folder, private to its owner, and counts it as used.
    pub(super) fn create(&self) -> io::Result<()> {
        create_private_folder(&self.folder)?;
        let marker = tempfile::NamedTempFile::new_in(&self.folder)?;
        fs::write(&marker, self.repository.as_os_str().as_encoded_bytes())?;
        marker.persist(self.folder.join(MARKER))?;
        Ok(())
    }

    /// Drops the copies in a rule's folder that are old, of a purged commit, or from another `exclude`.
    pub(super) fn drop_dead_copies(
        &self,
        folder: &Path,
        rule: &Rule,
        repository: &Repository,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let with_version = |copy: PathBuf| {
            let (version, _) = Version::of_copy(copy.strip_prefix(folder).ok()?)?;
            Some((copy, version))
        };
        let all = entries(&folder.join(FILES)).chain(entries(&folder.join(TREES)));
        let copies: Vec<_> = all.filter_map(with_version).collect();
        let exclusion = folder.join(format!("exclude-{:08x}", rule.exclusion_digest()));
        let has_same_exclusion = exclusion.exists();
        if !has_same_exclusion {
            // The only files here are the marks of earlier exclusions.
            entries(folder)
                .filter(|path| path.is_file())
                .try_for_each(fs::remove_file)?;
            create_private_folder(folder)?;
            File::create(exclusion)?;
        }
        if copies.is_empty() {
            return Ok(());
        }
        let ids: Vec<_> = copies
            .iter()
            .filter_map(|(_, version)| version.id().cloned())
            .collect();
        let purged = repository.missing(&ids, cancel)?;
        for (copy, version) in copies {
            let is_dead = !has_same_exclusion || version.id().is_some_and(|id| purged.contains(id));
            let is_old = || time_since_written(&copy).is_some_and(|age| age > COPY_LIFETIME);
            match version {
                Version::Tree(_) if is_dead => self.remove_tree(&copy),
                Version::Of(..) if is_dead || is_old() => remove_copy(&copy),
                _ => {}
            }
        }
        Ok(())
    }

    /// Removes a copy for `--rev` and its word index, unless a forage is using it.
    pub(super) fn remove_tree(&self, tree: &Path) {
        if let Some(_lock) = File::open(tree).ok().filter(|tree| tree.try_lock().is_ok()) {
            self.remove_indexes_below(tree);
            remove_copy(tree);
        }
    }

    /// Returns the bytes freed.
    pub(super) fn remove_indexes_below(&self, folder: &Path) -> u64 {
        let stores = Store::all(&self.cache).unwrap_or_default().into_iter();
        let below =
            stores.filter(|store| store.root().is_some_and(|root| root.starts_with(folder)));
        below.filter_map(|store| store.remove().ok()).sum()
    }
}

pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// What stays is tried again by the next forage.
fn remove_copy(path: &Path) {
    _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
}
