//! What an index can tell about the files of a folder, without being written to.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use crate::index::{Coverage, Index, Requirement, Snapshot, Standing};
use crate::text::Cancel;
use crate::walk::{Changes, Focus, Folders, Known, Stamp, below, find_changes};

/// One index, asked about one requirement.
pub(super) struct Sieve<'a> {
    index: Arc<Index>,
    snapshot: Arc<Snapshot>,
    requirement: &'a Requirement,
    /// For each shard, once a folder with files in it has been asked about; `None` if damaged.
    admitted: Vec<OnceCell<Option<Vec<Option<Standing>>>>>,
}

/// The indexed files of one folder.
pub(super) struct Sifted<'a> {
    sieve: &'a Sieve<'a>,
    scope: Vec<u8>,
    /// Those that are ruled out come with the stamp that the ruling depends on.
    files: Vec<Known<'a>>,
    /// Those that the index has not read as they are now.
    unread: Vec<Vec<u8>>,
    /// Whether some file may have a match in text that a NUL ends further on.
    pub may_match_before_nul: bool,
}

impl<'a> Sieve<'a> {
    pub fn new(index: Arc<Index>, requirement: &'a Requirement) -> Sieve<'a> {
        let snapshot = index.snapshot();
        Sieve {
            admitted: vec![OnceCell::new(); snapshot.shards.len()],
            index,
            snapshot,
            requirement,
        }
    }

    /// Whether the index has been in this canonical folder.
    pub fn knows(&self, folder: &Path) -> bool {
        let scope = self.index.tree.relative(folder);
        scope.is_some_and(|scope| self.snapshot.folders.get(&scope).is_some())
    }

    /// `None` if the index is damaged.
    pub fn sift(&self, folder: &Path) -> Option<Sifted<'_>> {
        let scope = self.index.tree.relative(folder)?;
        let mut files = Vec::new();
        let mut may_match_before_nul = false;
        for (shard, admitted) in self.snapshot.shards.iter().zip(&self.admitted) {
            let segment = &shard.segment;
            let admit = || self.requirement.admitted(segment, &Cancel::default()).ok();
            let mut inside = shard
                .live_files()
                .filter(|&(file, _)| {
                    scope.is_empty() || below(segment.path(file), &scope).is_some()
                })
                .peekable();
            if inside.peek().is_none() {
                continue;
            }
            let admitted = admitted.get_or_init(admit).as_ref()?;
            let stamps = segment.stamps().ok()?;
            files.extend(inside.map(|(file, record)| {
                let (is_admitted, coverage) = (admitted[file].is_some(), record.coverage());
                may_match_before_nul |= is_admitted && coverage == Coverage::UpToNul;
                let is_ruled_out = !is_admitted && coverage == Coverage::Whole;
                Known {
                    path: segment.path(file),
                    stamp: is_ruled_out.then(|| &stamps[file]),
                }
            }));
        }
        Some(Sifted {
            sieve: self,
            scope,
            files,
            unread: Vec::new(),
            may_match_before_nul,
        })
    }
}

impl Sifted<'_> {
    /// The folder that the index is of.
    pub fn top(&self) -> &Path {
        &self.sieve.index.tree.folder
    }

    /// Whether these are all the folder's files, as far as the index last knew.
    pub fn is_whole(&self) -> bool {
        let snapshot = &self.sieve.snapshot;
        snapshot.is_complete && self.is_wholly_in(&snapshot.folders)
    }

    /// Catches up with the folder as it is now. Fails, changing nothing, if that takes a walk.
    pub fn catch_up(&mut self) -> bool {
        let Changes {
            outdated,
            unread,
            folders,
        } = find_changes(
            &self.sieve.index.tree,
            &self.sieve.snapshot.folders,
            &self.files,
            &Focus::Below(self.scope.clone()),
        );
        if folders.is_some_and(|folders| !self.is_wholly_in(&folders)) {
            return false;
        }
        // Positions come in order, so going backwards moves no file that is yet to be removed.
        for &position in outdated.iter().rev() {
            self.files.swap_remove(position);
        }
        self.unread = unread.into_iter().map(|entry| entry.path).collect();
        true
    }

    /// Each file's path below the folder and, if it is ruled out, the stamp for which that holds.
    pub fn files(&self) -> impl Iterator<Item = (&[u8], Option<&Stamp>)> {
        let known = self.files.iter().map(|file| (file.path, file.stamp));
        let unread = self.unread.iter().map(|path| (path.as_slice(), None));
        known
            .chain(unread)
            .filter_map(|(path, stamp)| Some((below(path, &self.scope)?, stamp)))
    }

    /// A folder that is ignored may still be named, and one that can't be read must be reported.
    fn is_wholly_in(&self, folders: &Folders) -> bool {
        let mut unreadable = folders.all.iter().filter(|folder| !folder.is_readable);
        folders.get(&self.scope).is_some()
            && !unreadable.any(|folder| below(&folder.path, &self.scope).is_some())
    }
}
