//! Which known folders can no longer be taken on trust, and a walk of just those.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::listing::{Listing, list};
use super::{FileStat, Focus, Folder, Folders, Rules, Timestamp, Tree, parent};

#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// Names in the folder came or went.
    Names,
    /// Its ignore rules changed.
    Subtree,
}

pub type Doubts<'a> = HashMap<&'a [u8], Doubt>;

pub fn doubt_folders<'a>(
    tree: &Tree,
    folders: &'a Folders,
    focus: &Focus,
    now: Timestamp,
) -> Doubts<'a> {
    let doubt = |folder: &Folder| {
        let path = tree.absolute(&folder.path);
        let is_same = FileStat::at(&path).is_some_and(|current| folder.stat.is_valid_for(&current));
        // An ignore file can be edited in place, but not created, without touching its folder.
        if is_same && folder.rules == Rules::Absent {
            None
        } else if !folder.rules.is_valid_for(Rules::within(&path, now)) {
            Some(Doubt::Subtree)
        } else {
            (!is_same).then_some(Doubt::Names)
        }
    };
    folders
        .all
        .par_iter()
        .with_min_len(64)
        .filter(|folder| focus.covers(&folder.path))
        .filter_map(|folder| Some((folder.path.as_slice(), doubt(folder)?)))
        .collect()
}

pub fn list_doubted<'a>(
    tree: &Tree,
    folders: &'a Folders,
    mut doubts: Doubts<'a>,
    started: Timestamp,
) -> Listing {
    loop {
        let on_the_way: HashSet<&[u8]> = doubts.keys().flat_map(|path| lineage(path)).collect();
        let in_subtree =
            |path: &[u8]| lineage(path).any(|above| doubts.get(above) == Some(&Doubt::Subtree));
        // A folder that is new, or has taken a known one's name, holds nothing known.
        let is_unfamiliar = |path: &[u8]| {
            let stats = folders.get(path).zip(FileStat::at(&tree.absolute(path)));
            stats.is_none_or(|(known, now)| !known.stat.is_valid_for(&now))
        };
        let enters =
            |path: &[u8]| on_the_way.contains(path) || in_subtree(path) || is_unfamiliar(path);
        let mut listing = list(tree, started, &enters);

        // The walk may pass rules that changed outside the focus, or since they were checked.
        let surprises: Vec<&Folder> = listing
            .entered
            .iter()
            .filter_map(|now| {
                folders
                    .get(&now.path)
                    .filter(|known| !known.rules.is_valid_for(now.rules))
            })
            .filter(|known| !in_subtree(&known.path))
            .collect();
        if surprises.is_empty() {
            // The walk reads a folder's rules before they are stamped. Where names were changing
            // and there is nothing to compare with, it may have obeyed a file that is now gone.
            for folder in listing
                .entered
                .iter_mut()
                .filter(|folder| !folder.stat.is_trusted())
            {
                if in_subtree(&folder.path) || folders.get(&folder.path).is_none() {
                    folder.rules = Rules::Unknown;
                }
            }
            return listing;
        }
        doubts.extend(
            surprises
                .iter()
                .map(|known| (known.path.as_slice(), Doubt::Subtree)),
        );
    }
}

/// The known folders at or below any of `tops`.
pub fn folders_below<'a>(folders: &'a Folders, tops: &[Vec<u8>]) -> HashMap<&'a [u8], &'a Folder> {
    let tops: HashSet<&[u8]> = tops.iter().map(Vec::as_slice).collect();
    folders
        .all
        .iter()
        .filter(|folder| lineage(&folder.path).any(|above| tops.contains(above)))
        .map(|folder| (folder.path.as_slice(), folder))
        .collect()
}

/// A path and each folder above it, up to the tree's own.
fn lineage(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}
