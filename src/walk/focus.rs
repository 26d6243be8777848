//! The part of a tree that a check looks at.

use foldhash::HashSet;

use super::below;

/// Where to look.
pub enum Focus {
    /// In this folder, below it, and on the way to it.
    Below(Vec<u8>),
    /// In these folders only, since nothing has happened elsewhere.
    Folders(HashSet<Vec<u8>>),
}

impl Focus {
    pub const EVERYWHERE: Focus = Focus::Below(Vec::new());

    pub fn covers(&self, folder: &[u8]) -> bool {
        match self {
            Focus::Below(top) => below(folder, top).or(below(top, folder)).is_some(),
            Focus::Folders(folders) => folders.contains(folder),
        }
    }
}
