//! The one walk of a tree: ignore files and hidden files as ripgrep has them, and no links.

use std::sync::{Mutex, PoisonError};

use ignore::{DirEntry, WalkBuilder, WalkState};
use serde::{Deserialize, Serialize};

use super::rules::{RGIGNORE, Rules};
use super::{FileStat, Timestamp, Tree};

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: Vec<u8>,
    pub stat: FileStat,
}

/// A folder's stat changes when a name in it does, so an unchanged one need not be listed again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Folder {
    pub path: Vec<u8>,
    pub stat: FileStat,
    pub rules: Rules,
    pub is_readable: bool,
}

/// Every folder that a walk of the whole tree would enter.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Folders {
    /// Sorted by path.
    pub all: Vec<Folder>,
    pub rules_above: Rules,
}

impl Folders {
    pub fn get(&self, path: &[u8]) -> Option<&Folder> {
        let found = self
            .all
            .binary_search_by(|folder| folder.path.as_slice().cmp(path));
        found.ok().map(|index| &self.all[index])
    }
}

#[derive(Default)]
pub(super) struct Listing {
    pub files: Vec<Entry>,
    pub entered: Vec<Folder>,
    /// Folders that were seen and left unopened.
    pub passed: Vec<Vec<u8>>,
}

/// Lists the folders that `enters` accepts. It always starts from the top, so that a partial walk
/// meets exactly the ignore rules that a whole one would.
pub(super) fn list(
    tree: &Tree,
    started: Timestamp,
    enters: &(dyn Fn(&[u8]) -> bool + Sync),
) -> Listing {
    let listing = Mutex::new(Listing::default());
    let lock = || listing.lock().unwrap_or_else(PoisonError::into_inner);
    let visit = |entry: DirEntry| {
        let (path, kind) = (tree.relative(entry.path())?, entry.file_type()?);
        if kind.is_dir() && !enters(&path) {
            lock().passed.push(path);
            return Some(WalkState::Skip);
        }
        let stat = entry
            .metadata()
            .map_or(FileStat::unknown(), |metadata| FileStat::of(&metadata));
        if kind.is_dir() {
            let folder = Folder {
                path,
                stat: stat.as_of(started),
                rules: Rules::within(entry.path(), started),
                is_readable: entry.path().read_dir().is_ok(),
            };
            lock().entered.push(folder);
        } else if kind.is_file() {
            lock().files.push(Entry { path, stat });
        }
        None
    };
    WalkBuilder::new(tree.start())
        .add_custom_ignore_filename(RGIGNORE)
        .current_dir(&tree.folder)
        .build_parallel()
        // An error is a folder that can't be read, which its own entry records.
        .run(|| Box::new(|entry| entry.ok().and_then(&visit).unwrap_or(WalkState::Continue)));
    std::mem::take(&mut lock())
}
