//! Finds what changed since a walk, for much less than another walk: stamp what is known, and
//! list again only the folders whose stamps or rules differ.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::listing::{Listing, list};
use super::rules::Rules;
use super::stamp::FileStamper;
use super::{Entry, Folder, Folders, Moment, Stamp, Tree, below, parent};

/// A file as it was when last read.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub path: &'a [u8],
    /// `None` for a file that will be read again anyway, so that only its leaving is news.
    pub stamp: Option<&'a Stamp>,
}

/// Where to look.
pub enum Focus {
    /// In this folder, below it, and on the way to it.
    Below(Vec<u8>),
    /// In these folders only, since nothing has happened elsewhere.
    Folders(HashSet<Vec<u8>>),
}

#[derive(Debug, Default)]
pub struct Changes {
    /// Positions among the known files of those that changed or left.
    pub outdated: Vec<usize>,
    /// The files that changed or arrived, sorted by path.
    pub unread: Vec<Entry>,
    /// The folders as they are now, if any had to be listed.
    pub folders: Option<Folders>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.outdated.is_empty() && self.unread.is_empty() && self.folders.is_none()
    }
}

pub fn find_changes(tree: &Tree, folders: &Folders, files: &[Known], focus: &Focus) -> Changes {
    let started = Moment::now();
    let rules_above = Rules::above(&tree.folder, started);
    let doubts = if folders.rules_above.vouches_for(rules_above) && !folders.all.is_empty() {
        doubt_folders(tree, folders, focus, started)
    } else {
        HashMap::from_iter([(&b""[..], Doubt::Subtree)])
    };

    let mut changes = Changes::default();
    let mut listed = HashMap::default();
    let mut untouched = None;
    if !doubts.is_empty() {
        let Listing {
            files,
            mut entered,
            passed,
        } = list_doubted(tree, folders, doubts, started);
        listed.extend(files.into_iter().map(|entry| (entry.path, entry.stamp)));
        let kept = untouched.insert(folders_below(folders, &passed));
        entered.extend(kept.values().map(|&folder| folder.clone()));
        entered.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        changes.folders = Some(Folders {
            all: entered,
            rules_above,
        });
    }

    let was_listed = |path: &[u8]| {
        untouched
            .as_ref()
            .is_some_and(|kept| !kept.contains_key(parent(path)))
    };
    let differing: Vec<(usize, Option<Stamp>)> = files
        .par_iter()
        .enumerate()
        .with_min_len(256)
        .map_init(
            || FileStamper::new(tree),
            |stamper, (position, file)| {
                let current = match was_listed(file.path) {
                    true => listed.get(file.path).copied(),
                    false if file.stamp.is_some() && focus.covers(parent(file.path)) => {
                        stamper.stamp(file.path)
                    }
                    false => return None,
                };
                let is_same = current.is_some_and(|current| {
                    file.stamp.is_none_or(|stamp| stamp.vouches_for(&current))
                });
                (!is_same).then_some((position, current))
            },
        )
        .flatten_iter()
        .collect();

    if !listed.is_empty() {
        for file in files {
            listed.remove(file.path);
        }
    }
    changes.unread.extend(
        listed
            .into_iter()
            .map(|(path, stamp)| Entry { path, stamp }),
    );
    for (position, current) in differing {
        changes.outdated.push(position);
        changes.unread.extend(current.map(|stamp| Entry {
            path: files[position].path.to_vec(),
            stamp,
        }));
    }
    changes.unread.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    changes
}

impl Focus {
    pub const EVERYWHERE: Focus = Focus::Below(Vec::new());

    fn covers(&self, folder: &[u8]) -> bool {
        match self {
            Focus::Below(top) => below(folder, top).or(below(top, folder)).is_some(),
            Focus::Folders(folders) => folders.contains(folder),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Doubt {
    /// Names in the folder came or went.
    Names,
    /// Its ignore rules changed.
    Subtree,
}

type Doubts<'a> = HashMap<&'a [u8], Doubt>;

fn doubt_folders<'a>(tree: &Tree, folders: &'a Folders, focus: &Focus, now: Moment) -> Doubts<'a> {
    let doubt = |folder: &Folder| {
        let path = tree.absolute(&folder.path);
        let is_same = Stamp::at(&path).is_some_and(|current| folder.stamp.vouches_for(&current));
        // An ignore file can be edited in place, but not created, without touching its folder.
        if is_same && folder.rules == Rules::Absent {
            None
        } else if !folder.rules.vouches_for(Rules::within(&path, now)) {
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

fn list_doubted<'a>(
    tree: &Tree,
    folders: &'a Folders,
    mut doubts: Doubts<'a>,
    started: Moment,
) -> Listing {
    loop {
        let on_the_way: HashSet<&[u8]> = doubts.keys().flat_map(|path| lineage(path)).collect();
        let in_subtree =
            |path: &[u8]| lineage(path).any(|above| doubts.get(above) == Some(&Doubt::Subtree));
        // A folder that is new, or has taken a known one's name, holds nothing known.
        let is_unfamiliar = |path: &[u8]| {
            let stamps = folders.get(path).zip(Stamp::at(&tree.absolute(path)));
            stamps.is_none_or(|(known, now)| !known.stamp.vouches_for(&now))
        };
        let enters =
            |path: &[u8]| on_the_way.contains(path) || in_subtree(path) || is_unfamiliar(path);
        let listing = list(tree, started, &enters);

        // The walk may pass rules that changed outside the focus, or since they were checked.
        let surprises: Vec<&Folder> = listing
            .entered
            .iter()
            .filter_map(|now| {
                folders
                    .get(&now.path)
                    .filter(|known| !known.rules.vouches_for(now.rules))
            })
            .filter(|known| !in_subtree(&known.path))
            .collect();
        if surprises.is_empty() {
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
fn folders_below<'a>(folders: &'a Folders, tops: &[Vec<u8>]) -> HashMap<&'a [u8], &'a Folder> {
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
