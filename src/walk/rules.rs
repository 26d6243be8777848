//! The files that decide what a walk ignores. When one changes, so may everything below it.

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{FileStat, Timestamp};

/// ripgrep's own ignore file, which the `ignore` crate has to be told about.
pub const RGIGNORE: &str = ".rgignore";

const IGNORE_FILES: [&str; 3] = [".gitignore", ".ignore", RGIGNORE];

/// A `.gitignore` counts only inside a repository, so these matter by merely existing.
const REPOSITORY_MARKERS: [&str; 2] = [".git", ".jj"];

/// The state of a set of rule files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    Absent,
    Digest(u64),
    /// Too recent to trust, or never looked at.
    #[default]
    Unknown,
}

impl Rules {
    /// The rules that `folder` itself holds.
    pub fn within(folder: &Path, moment: Timestamp) -> Rules {
        Rules::of(rule_files(folder), moment)
    }

    /// The rules that reach `folder` from above, and from the user's git configuration.
    pub fn above(folder: &Path, moment: Timestamp) -> Rules {
        Rules::of(rule_files_above(folder), moment)
    }

    pub fn is_valid_for(self, current: Rules) -> bool {
        self != Rules::Unknown && self == current
    }

    fn of(files: Vec<PathBuf>, moment: Timestamp) -> Rules {
        let mut present = Vec::new();
        for path in files {
            let Some(stat) = FileStat::at(&path) else {
                continue;
            };
            let is_marker = REPOSITORY_MARKERS
                .iter()
                .any(|marker| path.ends_with(marker));
            if !is_marker && !stat.as_of(moment).is_trusted() {
                return Rules::Unknown;
            }
            present.push((path, (!is_marker).then_some(stat)));
        }
        if present.is_empty() {
            return Rules::Absent;
        }
        Rules::Digest(foldhash::quality::FixedState::default().hash_one(present))
    }
}

/// Where `folder` may hold rules, whether or not it does.
pub fn rule_files(folder: &Path) -> Vec<PathBuf> {
    let names = IGNORE_FILES.iter().chain(&REPOSITORY_MARKERS);
    let exclude = git_folder(folder).map(|git| git.join("info/exclude"));
    names.map(|name| folder.join(name)).chain(exclude).collect()
}

pub fn rule_files_above(folder: &Path) -> Vec<PathBuf> {
    let global = ignore::gitignore::gitconfig_excludes_path();
    folder
        .ancestors()
        .skip(1)
        .flat_map(rule_files)
        .chain(global)
        .collect()
}

/// In a linked worktree `.git` is a file that leads to the folder shared with the main one.
fn git_folder(folder: &Path) -> Option<PathBuf> {
    let git = folder.join(".git");
    if !git.metadata().ok()?.is_file() {
        return Some(git);
    }
    let own = folder.join(
        fs::read_to_string(git)
            .ok()?
            .strip_prefix("gitdir: ")?
            .trim_end(),
    );
    let shared = fs::read_to_string(own.join("commondir")).unwrap_or_default();
    Some(own.join(shared.trim_end()))
}
