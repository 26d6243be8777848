//! The hidden files that git tracks. They are part of the project, though ripgrep leaves them out.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bstr::{ByteSlice, ByteVec};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{FileStat, ReadError, Timestamp};
use crate::git;
use crate::system::NameRules;

/// What git said of one folder's hidden names. Only a folder that has any depends on git's index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tracking {
    /// The path of git's index, and its stat if it was there.
    index: Vec<u8>,
    stat: Option<FileStat>,
    /// Those that the tree has only because git tracks them, or something below them. Sorted.
    pub names: Vec<Vec<u8>>,
}

/// Asks git about one repository during one walk: at most once, and only if a hidden name turns up.
pub(super) struct Tracker {
    /// The repository's top, or the tree's if that lies within it.
    folder: PathBuf,
    index: PathBuf,
    /// Whether it lies in a hidden folder, as a submodule may.
    is_hidden: bool,
    answer: OnceLock<TrackedPaths>,
}

struct TrackedPaths {
    stat: Option<FileStat>,
    /// The key of each hidden path that is tracked, and of the folders above it.
    paths: Result<HashSet<Vec<u8>>, git::Error>,
}

impl Tracking {
    pub fn index(&self) -> &Path {
        self.index.to_path().unwrap_or(Path::new(""))
    }

    pub fn has(&self, name: &[u8]) -> bool {
        self.names
            .binary_search_by(|known| known.as_slice().cmp(name))
            .is_ok()
    }

    pub(super) fn is_current(&self) -> bool {
        match (self.stat, FileStat::at(self.index())) {
            (Some(then), Some(now)) => then.is_valid_for(&now),
            (then, now) => then == now,
        }
    }
}

impl Tracker {
    pub fn new(folder: &Path, index: &Path, is_hidden: bool) -> Tracker {
        Tracker {
            folder: folder.into(),
            index: index.into(),
            is_hidden,
            answer: OnceLock::new(),
        }
    }

    /// Which of a folder's hidden entries are tracked. If git fails none is, and the next check asks
    /// again.
    pub fn tracking(&self, hidden: impl Iterator<Item = PathBuf>) -> (Tracking, Option<ReadError>) {
        let TrackedPaths { stat, paths } = self.answer.get_or_init(|| self.ask());
        let is_tracked = |path: &PathBuf| {
            let below = path
                .strip_prefix(&self.folder)
                .map(|below| NameRules::NATIVE.path_key(below));
            below.is_ok_and(|below| paths.as_ref().is_ok_and(|paths| paths.contains(&below)))
        };
        let name = |path: PathBuf| Some(path.file_name()?.as_encoded_bytes().to_vec());
        let mut names: Vec<_> = hidden.filter(is_tracked).filter_map(name).collect();
        names.sort_unstable();
        let failure = paths.as_ref().err().map(|error| {
            let reason = match error {
                git::Error::NotInstalled => "git is not on the PATH".into(),
                other => other.to_string(),
            };
            // Of a kind that is not polled for: the cause is seldom one that passes.
            let cause = io::Error::new(
                ErrorKind::InvalidInput,
                format!("{reason}; tracked dot files are left out"),
            );
            ReadError::new(&self.index, cause)
        });
        let tracking = Tracking {
            index: Vec::from_path_lossy(&self.index).into_owned(),
            stat: if failure.is_some() {
                Some(FileStat::unknown())
            } else {
                *stat
            },
            names,
        };
        (tracking, failure)
    }

    fn ask(&self) -> TrackedPaths {
        let now = Timestamp::now();
        let stat = FileStat::at(&self.index).map(|stat| stat.as_of(now));
        // Until something is added, a repository has no index.
        let files = stat.map_or(Ok(Vec::new()), |_| git::tracked_files(&self.folder));
        let paths = files.map(|files| {
            let is_hidden = |path: &&PathBuf| {
                self.is_hidden
                    || path
                        .iter()
                        .any(|name| name.as_encoded_bytes().starts_with(b"."))
            };
            files
                .iter()
                .filter(is_hidden)
                .flat_map(|path| path.ancestors())
                .map(|path| NameRules::NATIVE.path_key(path))
                .collect()
        });
        TrackedPaths { stat, paths }
    }
}
