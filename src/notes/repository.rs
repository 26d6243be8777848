//! Which repository a note belongs to. Its working trees share their notes, and a move keeps them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repository {
    /// The top of its main working tree. For a file in no repository, its folder.
    pub top: PathBuf,
    /// When its `.git` was made, in nanoseconds, which a rename keeps and a copy does not.
    created: Option<u64>,
}

impl Repository {
    /// `top` is that of any of its working trees.
    pub fn at(top: &Path) -> Repository {
        let top = main_tree(top).unwrap_or_else(|| top.into());
        let created = top
            .join(".git")
            .metadata()
            .and_then(|folder| folder.created())
            .ok();
        Repository {
            created: created
                .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
                .map(|age| age.as_nanos() as u64),
            top,
        }
    }

    /// Whether `other` is this repository, where it was or after a move.
    pub fn is_now(&self, other: &Repository) -> bool {
        self.top == other.top
            || (self.created.is_some() && self.created == other.created && !self.top.exists())
    }
}

/// The main working tree of a linked one, whose `.git` is a file that names a folder in the main `.git`.
fn main_tree(top: &Path) -> Option<PathBuf> {
    let link = top.join(".git");
    let text = link.is_file().then(|| fs::read_to_string(link).ok())??;
    let own = top
        .join(text.strip_prefix("gitdir:")?.trim())
        .canonicalize()
        .ok()?;
    let common = own
        .parent()
        .filter(|folder| folder.ends_with("worktrees"))?
        .parent()?;
    match common.ends_with(".git") {
        true => Some(common.parent()?.into()),
        false => Some(common.into()),
    }
}
