//! The places that one root's index depends on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::root::{Root, View, resolved};
use crate::walk::{Folder, Folders, Rules, below, rule_files, rule_files_above};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub struct WatchSet {
    view: View,
    folders: Arc<Folders>,
    /// An index that a search is repairing knows no folders for a moment.
    pub is_complete: bool,
    /// Paths outside the indexed folders that bear on the whole root, whether or not they exist:
    /// the root's own, and those of rule files and git's indexes.
    pub dependencies: Vec<PathBuf>,
    pub store: Option<PathBuf>,
}

impl WatchSet {
    pub fn of(root: &Root) -> WatchSet {
        let view = root.view();
        let snapshot = view.index.snapshot();
        let mut watch_set = WatchSet {
            folders: snapshot.folders.clone(),
            is_complete: snapshot.is_complete,
            dependencies: vec![root.absolute.clone()],
            store: view.index.store().map(|store| resolved(store.folder())),
            view,
        };
        let mut rules = rule_files_above(&root.absolute);
        for folder in watch_set
            .own_folders()
            .filter(|folder| folder.rules != Rules::Absent)
        {
            let folder = watch_set.absolute(folder);
            let is_elsewhere = |rule: &PathBuf| rule.parent() != Some(&folder) || rule.is_symlink();
            rules.extend(rule_files(&folder).into_iter().filter(is_elsewhere));
        }
        let trackings = watch_set
            .own_folders()
            .filter_map(|folder| folder.tracking.as_ref());
        let git_indexes: BTreeSet<_> = trackings
            .map(|tracking| tracking.index().to_owned())
            .collect();
        rules.extend(git_indexes);
        for rule in rules {
            let is_in_ancestor = rule
                .parent()
                .is_some_and(|folder| root.absolute.starts_with(folder));
            if !is_in_ancestor || rule.is_symlink() {
                watch_set.dependencies.extend(resolution_steps(&rule));
            }
            watch_set
                .dependencies
                .extend(is_in_ancestor.then_some(rule));
        }
        watch_set
    }

    /// Whether the root has other folders or rules by now. Most edits change neither.
    pub fn is_outdated(&self, root: &Root) -> bool {
        let index = root.view().index;
        let then = &self.folders;
        let now = &index.snapshot().folders;
        let is_same = |(a, b): (&Folder, &Folder)| {
            a.path == b.path && a.rules == b.rules && a.tracking.is_some() == b.tracking.is_some()
        };
        let has_same_folders = Arc::ptr_eq(then, now)
            || (then.all().len() == now.all().len()
                && then.all().iter().zip(now.all()).all(is_same));
        !has_same_folders || !Arc::ptr_eq(&index, &self.view.index)
    }

    /// The indexed folders, the store, and the nearest folder above each dependency.
    pub fn folders_to_watch(&self) -> Vec<PathBuf> {
        let mut above: Vec<&Path> = self
            .dependencies
            .iter()
            .filter_map(|path| path.parent())
            .collect();
        above.dedup();
        let nearest = above
            .into_iter()
            .filter_map(|path| path.ancestors().find(|path| path.is_dir()));
        let indexed = self.own_folders().map(|folder| self.absolute(folder));
        indexed
            .chain(nearest.map(PathBuf::from))
            .chain(self.store.clone())
            .collect()
    }

    /// What the index calls this folder, if it has it.
    pub fn indexed(&self, folder: &Path) -> Option<Vec<u8>> {
        let path = self.view.index.tree.relative(folder)?;
        self.folders.get(&path).map(|_| path)
    }

    fn own_folders(&self) -> impl Iterator<Item = &Folder> {
        let all = self.folders.all().iter();
        all.filter(|folder| below(&folder.path, &self.view.scope).is_some())
    }

    fn absolute(&self, folder: &Folder) -> PathBuf {
        // Without the final slash that joining the empty path leaves.
        self.view
            .index
            .tree
            .absolute(&folder.path)
            .components()
            .collect()
    }
}

/// Each link that opening `path` would follow, and then where it would end, even if nothing is there.
fn resolution_steps(path: &Path) -> Vec<PathBuf> {
    let mut steps = Vec::new();
    let mut path = path.to_path_buf();
    while steps.len() < MAX_LINKS
        && let Some(link) = path
            .ancestors()
            .filter(|ancestor| ancestor.is_symlink())
            .last()
        && let (Some(folder), Some(name)) = (link.parent(), link.file_name())
        && let (Ok(target), Ok(rest)) = (link.read_link(), path.strip_prefix(link))
    {
        steps.push(resolved(folder).join(name));
        path = folder
            .join(target)
            .components()
            .chain(rest.components())
            .collect();
    }
    steps.push(resolved(&path));
    steps
}
