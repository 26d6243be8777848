//! Why a walk leaves out a name.

use std::fs::FileType;

use super::listing::Walk;

use super::rules::RuleFiles;
use super::{Focus, Folders, ReadError, Timestamp, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    Hidden,
    Ignored,
    Link,
    /// A FIFO, a socket or a device.
    Special,
    Unreadable,
}

impl Omission {
    /// For a name that is left out. The path of a folder gains a `/`.
    pub(super) fn of(mut path: Vec<u8>, kind: FileType, is_hidden: bool) -> (Vec<u8>, Omission) {
        let omission = if is_hidden {
            Omission::Hidden
        } else if kind.is_symlink() {
            Omission::Link
        } else if kind.is_dir() || kind.is_file() {
            Omission::Ignored
        } else {
            Omission::Special
        };
        path.extend(kind.is_dir().then_some(b'/'));
        (path, omission)
    }
}

/// What a walk leaves out now, below `top` and on the way to it. The path of a folder ends in `/`,
/// and that of an ignore file outside the tree is absolute.
pub fn omissions(tree: &Tree, top: &[u8]) -> Vec<(Vec<u8>, Omission)> {
    let focus = Focus::Below(top.into());
    let walk = Walk {
        tree,
        started: Timestamp::now(),
        known: &Folders::default(),
        enters: &|path, _| focus.covers(path),
    };
    let listing = walk.run(RuleFiles::above(&tree.folder));
    let unreadable = |ReadError { path, .. }: &ReadError| {
        let absolute = || path.as_os_str().as_encoded_bytes().into();
        let mut path = tree.relative(path).unwrap_or_else(absolute);
        let is_folder = listing.entered.iter().any(|folder| folder.path == path);
        path.extend((is_folder && !path.is_empty()).then_some(b'/'));
        (path, Omission::Unreadable)
    };
    let mut omitted = Vec::from_iter(listing.errors.iter().map(unreadable));
    omitted.extend(listing.omitted);
    omitted
}
