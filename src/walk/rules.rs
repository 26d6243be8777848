//! The files that decide what a walk ignores. When one changes, so may everything below it.

use std::ffi::OsStr;
use std::fs::Metadata;
use std::hash::BuildHasher;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::{FileStat, ReadError, Timestamp, is_absent};
use crate::text::open_regular;

/// ripgrep's own ignore file, which the `ignore` crate has to be told about.
pub const RGIGNORE: &str = ".rgignore";

const NAMES: [(&str, RuleOrigin); 5] = [
    (RGIGNORE, RuleOrigin::Rgignore),
    (".ignore", RuleOrigin::Ignore),
    (".gitignore", RuleOrigin::Gitignore),
    (".git", RuleOrigin::Repository),
    (".jj", RuleOrigin::Repository),
];

/// More than any system allows in a path.
const MAX_PATH_BYTES: u64 = 64 << 10;

/// The state of a set of rule files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    Absent,
    Digest(u64),
    /// Too recent to trust, unreadable, or never looked at.
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Hash, PartialEq, Eq)]
pub(super) enum RuleOrigin {
    Rgignore,
    Ignore,
    Gitignore,
    GitExclude,
    GitGlobal,
    /// Holds no rules, but git's count only at and below one.
    Repository,
}

#[derive(Hash, PartialEq)]
pub(super) enum RuleFileKind {
    File(FileStat),
    Repository,
    /// A dangling link, a folder or a FIFO. A link may come to lead to rules.
    Nothing,
}

/// One folder's rule files, with their stats from before they are read.
#[derive(Default)]
pub(super) struct RuleFiles {
    /// What the rules are relative to.
    pub folder: PathBuf,
    pub found: Vec<(RuleOrigin, PathBuf, RuleFileKind)>,
    pub errors: Vec<ReadError>,
    /// Where git's index is or would be, if the folder is the top of a working tree.
    pub git_index: Option<PathBuf>,
    /// Every path that was tried.
    candidates: Vec<PathBuf>,
}

impl Rules {
    pub fn is_valid_for(self, current: Rules) -> bool {
        self != Rules::Unknown && self == current
    }

    pub(super) fn of(sets: &[RuleFiles], moment: Timestamp) -> Rules {
        let found: Vec<_> = sets.iter().flat_map(|set| &set.found).collect();
        let is_recent = |kind: &RuleFileKind| match kind {
            RuleFileKind::File(stat) => !stat.as_of(moment).is_trusted(),
            RuleFileKind::Repository | RuleFileKind::Nothing => false,
        };
        if sets.iter().any(|set| !set.errors.is_empty())
            || found.iter().any(|(_, _, kind)| is_recent(kind))
        {
            Rules::Unknown
        } else if found.is_empty() {
            Rules::Absent
        } else {
            Rules::Digest(foldhash::quality::FixedState::default().hash_one(found))
        }
    }
}

impl RuleFiles {
    pub fn within(folder: &Path) -> RuleFiles {
        let mut files = RuleFiles::none(folder);
        for (name, source) in NAMES {
            let metadata = files.look_for(source, folder.join(name));
            if name == ".git"
                && let Some(git) = metadata.and_then(|git| files.git_folder(&git))
            {
                files.look_for(RuleOrigin::GitExclude, git.join("info/exclude"));
            }
        }
        files
    }

    /// Those that reach `folder` from git's configuration and from above, the outermost first.
    pub fn above(folder: &Path) -> Vec<RuleFiles> {
        let mut global = RuleFiles::none(folder);
        if let Some(path) = ignore::gitignore::gitconfig_excludes_path() {
            global.look_for(RuleOrigin::GitGlobal, path);
        }
        // `$HOME` is often another user's, under sudo or in a container.
        let is_denied = |error: &ReadError| error.cause.kind() == ErrorKind::PermissionDenied;
        global.errors.retain(|error| !is_denied(error));
        let mut sets: Vec<_> = folder.ancestors().skip(1).map(RuleFiles::within).collect();
        sets.push(global);
        sets.reverse();
        sets
    }

    /// Whether it is a repository's own folder, which no option brings in.
    pub fn is_repository_name(name: &OsStr) -> bool {
        NAMES
            .iter()
            .any(|(rule, source)| name == *rule && *source == RuleOrigin::Repository)
    }

    pub fn is_rule_name(name: &OsStr) -> bool {
        NAMES.iter().any(|(rule, _)| name == *rule)
    }

    fn none(folder: &Path) -> RuleFiles {
        RuleFiles {
            folder: folder.into(),
            ..RuleFiles::default()
        }
    }

    fn look_for(&mut self, source: RuleOrigin, path: PathBuf) -> Option<Metadata> {
        self.candidates.push(path.clone());
        let followed = match path.symlink_metadata() {
            Err(error) if is_absent(&error) => return None,
            Ok(link) if link.is_symlink() => path.metadata(),
            other => other,
        };
        let metadata = match followed {
            Err(error) if !is_absent(&error) => {
                self.errors.push(ReadError::new(path, error));
                return None;
            }
            other => other.ok(),
        };
        let kind = match &metadata {
            Some(_) if source == RuleOrigin::Repository => RuleFileKind::Repository,
            Some(file) if file.is_file() => RuleFileKind::File(FileStat::of(file)),
            _ => RuleFileKind::Nothing,
        };
        self.found.push((source, path, kind));
        metadata
    }

    /// In a linked worktree `.git` is a file that leads to the folder shared with the main one.
    fn git_folder(&mut self, metadata: &Metadata) -> Option<PathBuf> {
        let git = self.folder.join(".git");
        if !metadata.is_file() {
            self.git_index = Some(git.join("index"));
            return Some(git);
        }
        let line = self.first_line(&git)?;
        let own = line.strip_prefix(b"gitdir: ")?.to_path_lossy();
        let own = self.folder.join(own);
        self.git_index = Some(own.join("index"));
        let shared = self.first_line(&own.join("commondir"))?;
        Some(own.join(shared.to_path_lossy()))
    }

    fn first_line(&mut self, path: &Path) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        let read = open_regular(path).and_then(|(file, _)| {
            BufReader::new(file.take(MAX_PATH_BYTES)).read_until(b'\n', &mut line)
        });
        match read {
            Ok(_) => return Some(line.trim_ascii_end().into()),
            Err(error) if is_absent(&error) => {}
            Err(error) => self.errors.push(ReadError::new(path, error)),
        }
        None
    }
}

/// Where `folder` may hold rules, whether or not it does.
pub fn rule_files(folder: &Path) -> Vec<PathBuf> {
    RuleFiles::within(folder).candidates
}

pub fn rule_files_above(folder: &Path) -> Vec<PathBuf> {
    let sets = RuleFiles::above(folder).into_iter();
    sets.flat_map(|set| set.candidates).collect()
}
