//! Lists all that a walk leaves out.

use super::listing::Walk;
use super::rules::RuleFiles;
use super::{Focus, Folders, Omission, ReadError, Timestamp, Tree};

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
    let mut omitted: Vec<_> = listing.errors.iter().map(unreadable).collect();
    omitted.extend(listing.omitted);
    omitted
}
