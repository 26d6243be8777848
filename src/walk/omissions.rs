//! Why a walk passed over a name.

use std::fs::DirEntry;

use super::{Folder, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    Hidden,
    Ignored,
    Link,
    /// A FIFO, a socket or a device.
    Special,
}

/// The paths in `folder` that `was_walked` does not know. That of a folder ends in `/`.
pub fn omissions(
    tree: &Tree,
    folder: &Folder,
    was_walked: impl Fn(&[u8]) -> bool,
) -> Vec<(Vec<u8>, Omission)> {
    let judge = |entry: DirEntry| {
        let mut path = tree
            .relative(&entry.path())
            .filter(|path| !was_walked(path))?;
        let kind = entry.file_type().ok()?;
        let omission = if entry.file_name().as_encoded_bytes().starts_with(b".") {
            Omission::Hidden
        } else if kind.is_symlink() {
            Omission::Link
        } else if kind.is_dir() || kind.is_file() {
            Omission::Ignored
        } else {
            Omission::Special
        };
        path.extend(kind.is_dir().then_some(b'/'));
        Some((path, omission))
    };
    let entries = tree.absolute(&folder.path).read_dir().into_iter().flatten();
    entries.flatten().filter_map(judge).collect()
}
