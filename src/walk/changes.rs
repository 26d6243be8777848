//! Finds what changed since a walk, for much less than another walk: stat what is known, and
//! list again only the folders whose stats or rules differ.

use foldhash::HashMap;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::Focus;
use super::stale::{folders_below, list_stale};
use super::stat::StatReader;
use super::{Entry, FileStat, Folder, Folders, ReadError, Tree, is_absent, parent};

/// A file as it was when last read.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub path: &'a [u8],
    /// `None` for a file that will be read again anyway, so that only its leaving is news.
    pub stat: Option<&'a FileStat>,
}

#[derive(Debug, Default)]
pub struct Changes {
    /// Positions among the known files of those that changed or left.
    pub outdated: Vec<usize>,
    /// The files that changed or arrived, sorted by path.
    pub unread: Vec<Entry>,
    /// The folders as they are now, unless they are as known.
    pub folders: Option<Folders>,
    /// What these are about will be tried again by the next check.
    pub errors: Vec<ReadError>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.outdated.is_empty() && self.unread.is_empty() && self.folders.is_none()
    }
}

pub fn find_changes(tree: &Tree, folders: &Folders, files: &[Known], focus: &Focus) -> Changes {
    Relisting::of(tree, folders, focus).compare(files)
}

/// The first half of finding changes, which looks at folders alone.
pub struct Relisting<'a> {
    tree: &'a Tree,
    known: &'a Folders,
    focus: &'a Focus,
    /// The files of the folders that were listed.
    listed: HashMap<Vec<u8>, FileStat>,
    /// The known folders that were not listed, if any were.
    untouched: Option<HashMap<&'a [u8], &'a Folder>>,
    current: Option<Folders>,
    errors: Vec<ReadError>,
}

impl<'a> Relisting<'a> {
    pub fn of(tree: &'a Tree, known: &'a Folders, focus: &'a Focus) -> Relisting<'a> {
        let mut relisting = Relisting {
            tree,
            known,
            focus,
            listed: HashMap::default(),
            untouched: None,
            current: None,
            errors: Vec::new(),
        };
        if let Some(listing) = list_stale(tree, known, focus) {
            let files = listing.files.into_iter();
            relisting.listed = files.map(|entry| (entry.path, entry.stat)).collect();
            let kept = folders_below(known, &listing.passed);
            let mut all = listing.entered;
            all.extend(kept.values().map(|&folder| folder.clone()));
            all.sort_unstable_by(|a, b| a.path.cmp(&b.path));
            relisting.untouched = Some(kept);
            let current = Folders::new(all, listing.rules_above);
            relisting.current = Some(current).filter(|current| current != known);
            relisting.errors = listing.errors;
        }
        relisting
    }

    /// The known folders whose files have to be compared, or `None` if it may be all of them.
    pub fn folders_to_compare(&self) -> Option<Vec<&'a [u8]>> {
        let is_narrow = matches!(self.focus, Focus::Folders(_)) && !self.known.all().is_empty();
        let paths = self.known.all().iter().map(|folder| folder.path.as_slice());
        let compared = paths.filter(|path| self.was_listed(path) || self.focus.covers(path));
        is_narrow.then(|| compared.collect())
    }

    pub fn compare(mut self, files: &[Known]) -> Changes {
        let errors = Mutex::new(std::mem::take(&mut self.errors));
        // A file whose stat fails is read again, which is right whatever became of it.
        let unknown = |path: &[u8], error| {
            (!is_absent(&error)).then(|| {
                errors
                    .lock()
                    .push(ReadError::new(self.tree.absolute(path), error));
                FileStat::unknown()
            })
        };
        let differing: Vec<(usize, Option<FileStat>)> = files
            .par_iter()
            .enumerate()
            .with_min_len(256)
            .map_init(
                || StatReader::new(self.tree),
                |reader, (position, file)| {
                    let folder = parent(file.path);
                    let current = if self.was_listed(folder) {
                        self.listed.get(file.path).copied()
                    } else if file.stat.is_some() && self.focus.covers(folder) {
                        reader
                            .stat(file.path)
                            .unwrap_or_else(|error| unknown(file.path, error))
                    } else {
                        return None;
                    };
                    let is_same = current.is_some_and(|current| {
                        file.stat.is_none_or(|stat| stat.is_valid_for(&current))
                    });
                    (!is_same).then_some((position, current))
                },
            )
            .flatten_iter()
            .collect();

        if !self.listed.is_empty() {
            for file in files {
                self.listed.remove(file.path);
            }
        }
        let arrived = self.listed.into_iter();
        let mut changes = Changes {
            outdated: Vec::new(),
            unread: arrived.map(|(path, stat)| Entry { path, stat }).collect(),
            folders: self.current,
            errors: errors.into_inner(),
        };
        for (position, current) in differing {
            changes.outdated.push(position);
            changes.unread.extend(current.map(|stat| Entry {
                path: files[position].path.to_vec(),
                stat,
            }));
        }
        changes.unread.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        changes
    }

    fn was_listed(&self, folder: &[u8]) -> bool {
        let untouched = self.untouched.as_ref();
        untouched.is_some_and(|kept| !kept.contains_key(folder))
    }
}
