//! Which known folders have to be listed again, and a walk of just those.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::listing::{Listing, Walk};
use super::rules::RuleFiles;
use super::{FileStat, Focus, Folder, Folders, Rules, Timestamp, Tree, parent};

/// `None` if no folder in the focus has other names or rules than are known.
pub fn list_stale(tree: &Tree, known: &Folders, focus: &Focus) -> Option<Listing> {
    let started = Timestamp::now();
    let above = RuleFiles::above(&tree.folder);
    let mut on_the_way: HashSet<&[u8]> = HashSet::default();
    if !known.all().is_empty() && known.rules_above.is_valid_for(Rules::of(&above, started)) {
        let folders = known.all().par_iter().with_min_len(64);
        let stale: Vec<&Folder> = folders
            .filter(|folder| focus.covers(&folder.path) && is_stale(tree, folder, started))
            .collect();
        if stale.is_empty() {
            return None;
        }
        on_the_way.extend(stale.iter().flat_map(|folder| ancestors(&folder.path)));
    }
    // A folder that is new, or has taken a known one's name, holds nothing known.
    let enters = |path: &[u8], stat: &FileStat| {
        on_the_way.contains(path)
            || known
                .get(path)
                .is_none_or(|entry| !entry.stat.is_valid_for(stat))
    };
    let walk = Walk {
        tree,
        started,
        known,
        enters: &enters,
    };
    Some(walk.run(above))
}

/// A stat that fails makes a folder stale, and the walk reports it if it fails again.
fn is_stale(tree: &Tree, folder: &Folder, now: Timestamp) -> bool {
    let path = tree.absolute(&folder.path);
    let has_same_names = FileStat::at(&path).is_some_and(|stat| folder.stat.is_valid_for(&stat));
    // An ignore file can be edited in place, but not created, without touching its folder.
    let has_same_rules = || {
        folder.rules == Rules::Absent
            || folder
                .rules
                .is_valid_for(Rules::of(&[RuleFiles::within(&path)], now))
    };
    let has_same_tracking =
        || !tree.has_tracked || folder.tracking.iter().all(|tracking| tracking.is_current());
    !(has_same_names && has_same_rules() && has_same_tracking())
}

/// The known folders at or below any of `tops`.
pub fn folders_below<'a>(folders: &'a Folders, tops: &[Vec<u8>]) -> HashMap<&'a [u8], &'a Folder> {
    let tops: HashSet<&[u8]> = tops.iter().map(Vec::as_slice).collect();
    folders
        .all()
        .iter()
        .filter(|folder| ancestors(&folder.path).any(|above| tops.contains(above)))
        .map(|folder| (folder.path.as_slice(), folder))
        .collect()
}

/// A path and each folder above it, up to the tree's own.
fn ancestors(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}
