//! Whether a search would cover a path, which need not be on disk, and why not.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

use super::judge::{Judge, Verdict};
use super::rules::RuleFiles;
use super::{Tree, file_name, parent};
use crate::sort::MergeSort;

/// A tree's rules, for many paths: each folder's ignore files are read once, and git is asked once.
/// So it does not see later changes to either. It judges names alone, and follows no links.
pub struct Scope {
    own: Rulings,
    /// With more flags, the fewest first, and what it means if only they bring a path in.
    wider: [(Rulings, LeftOut); 3],
}

/// Why a search leaves a path out. It reads on from "the path is".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LeftOut {
    #[error("a repository's own data, which is never searched")]
    Repository,
    #[error("left out by `exclude` in the configuration")]
    Excluded,
    #[error("left out by an ignore file, and needs --no-ignore")]
    Ignored,
    #[error("hidden and not tracked by git, and needs --hidden")]
    Hidden,
    #[error("hidden and left out by an ignore file, and needs --hidden and --no-ignore")]
    HiddenAndIgnored,
}

/// The rule under one choice of flags.
struct Rulings {
    tree: Tree,
    folders: Mutex<HashMap<Vec<u8>, Entered>>,
}

/// The judge of a folder's names, or why a walk does not enter it.
type Entered = Result<Arc<Judge>, LeftOut>;

impl Scope {
    pub fn of(tree: &Tree) -> Scope {
        let adding = |hidden: bool, no_ignore: bool| {
            let mut tree = tree.clone();
            tree.inclusion.hidden |= hidden;
            tree.inclusion.no_ignore |= no_ignore;
            Rulings {
                tree,
                folders: Mutex::default(),
            }
        };
        Scope {
            own: adding(false, false),
            wider: [
                (adding(true, false), LeftOut::Hidden),
                (adding(false, true), LeftOut::Ignored),
                (adding(true, true), LeftOut::HiddenAndIgnored),
            ],
        }
    }

    /// Whether a canonical path lies in the tree, covered or not.
    pub fn holds(&self, real: &Path) -> bool {
        real.starts_with(self.own.tree.start())
    }

    /// The rest of a canonical path that lies in the tree.
    pub fn below<'p>(&self, real: &'p Path) -> Option<&'p Path> {
        real.strip_prefix(self.own.tree.start()).ok()
    }

    /// Whether no flag could bring a canonical path in. `exclude` is asked outside the tree too.
    pub fn bars(&self, real: &Path) -> bool {
        match self.covers(real) {
            Some(verdict) => matches!(verdict, Err(LeftOut::Excluded | LeftOut::Repository)),
            None => self.own.tree.inclusion.excludes_anywhere(real),
        }
    }

    /// [`Scope::check`] for a canonical path on disk. `None` if it lies outside the tree.
    pub fn covers(&self, real: &Path) -> Option<Result<(), LeftOut>> {
        let path = self.own.tree.relative(real).filter(|_| self.holds(real))?;
        Some(self.check(&path, real.is_dir()))
    }

    /// The tops of the submodules and other repositories that lie in the tree, below its own top.
    pub fn inner_repositories(&self) -> Vec<PathBuf> {
        let mut tops = Vec::new();
        if self.own.tree.only_file.is_some() {
            return tops;
        }
        let mut pending = vec![Vec::new()];
        while let Some(path) = pending.pop() {
            let folder = self.own.tree.absolute(&path);
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                if entry.file_name() == ".git" {
                    tops.extend((!path.is_empty()).then(|| folder.clone()));
                } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    let inner = self.own.tree.relative(&entry.path());
                    pending.extend(inner.filter(|inner| self.own.check(inner, true).is_ok()));
                }
            }
        }
        tops.merge_sort();
        tops
    }

    /// `path` lies below the tree's folder, and has no `.` or `..` among its names. A folder is
    /// covered if a walk enters it, though it may then take only some of the files.
    pub fn check(&self, path: &[u8], is_folder: bool) -> Result<(), LeftOut> {
        let Err(mut reason) = self.own.check(path, is_folder) else {
            return Ok(());
        };
        for (rulings, remedy) in &self.wider {
            match rulings.check(path, is_folder) {
                Ok(()) => return Err(*remedy),
                Err(remaining) => reason = remaining,
            }
        }
        Err(reason)
    }
}

impl Rulings {
    fn check(&self, path: &[u8], is_folder: bool) -> Result<(), LeftOut> {
        // A root was named, so it is subject to no rule.
        if path.is_empty() || self.tree.only_file.is_some() {
            return Ok(());
        }
        let judge = self.judge_of(parent(path))?;
        self.admit(&judge, path, is_folder).map(drop)
    }

    /// Returns whether the name is there only because git tracks it.
    fn admit(&self, judge: &Judge, path: &[u8], is_folder: bool) -> Result<bool, LeftOut> {
        let absolute = self.tree.absolute(path);
        match judge.verdict(&absolute, is_folder) {
            Verdict::In => Ok(false),
            Verdict::Ignored => Err(LeftOut::Ignored),
            Verdict::Excluded => Err(LeftOut::Excluded),
            Verdict::Repository => Err(LeftOut::Repository),
            Verdict::IfTracked => {
                let tracker = judge.tracker.as_ref().filter(|_| self.tree.has_tracked);
                let (tracking, _) = tracker
                    .ok_or(LeftOut::Hidden)?
                    .tracking(std::iter::once(absolute));
                let is_tracked = tracking.has(file_name(path));
                is_tracked.then_some(true).ok_or(LeftOut::Hidden)
            }
        }
    }

    fn judge_of(&self, folder: &[u8]) -> Result<Arc<Judge>, LeftOut> {
        let mut folders = self.folders.lock();
        // A loop, as a path from a stranger's commit may be deeper than the stack.
        let mut unknown = Vec::new();
        let mut next = Some(folder);
        while let Some(path) = next.filter(|path| !folders.contains_key(*path)) {
            unknown.push(path);
            next = (!path.is_empty()).then(|| parent(path));
        }
        let mut judge = match next {
            Some(known) => folders[known].clone()?,
            None => Judge::above(&self.tree, &mut RuleFiles::above(&self.tree.folder)).into(),
        };
        for path in unknown.into_iter().rev() {
            let entered = self.enter(&judge, path);
            folders.insert(path.into(), entered.clone());
            judge = entered?;
        }
        Ok(judge)
    }

    fn enter(&self, outer: &Judge, folder: &[u8]) -> Result<Arc<Judge>, LeftOut> {
        let is_hidden = !folder.is_empty() && self.admit(outer, folder, true)?;
        let mut judge = outer.clone();
        judge.is_hidden = is_hidden;
        judge.add(&mut RuleFiles::within(&self.tree.absolute(folder)));
        Ok(judge.into())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::Command;

    use super::*;
    use crate::walk::{Focus, Folders, Inclusion, find_changes};

    const FILES: [(&str, Result<(), LeftOut>); 12] = [
        ("src/a.py", Ok(())),
        (".github/ci.yml", Ok(())),
        ("src/kept.log", Ok(())),
        ("src/run.log", Err(LeftOut::Ignored)),
        ("built/deep/a.py", Err(LeftOut::Ignored)),
        (".github/draft.yml", Err(LeftOut::Hidden)),
        (".aws/credentials", Err(LeftOut::Hidden)),
        (".env", Err(LeftOut::HiddenAndIgnored)),
        ("built/.token", Err(LeftOut::HiddenAndIgnored)),
        ("private/key", Err(LeftOut::Excluded)),
        ("built/private/key", Err(LeftOut::Excluded)),
        (".git/token", Err(LeftOut::Repository)),
    ];

    fn repository(hidden: bool, no_ignore: bool) -> (tempfile::TempDir, Tree) {
        let folder = tempfile::tempdir().unwrap();
        let tree = Tree {
            inclusion: Inclusion::new(hidden, no_ignore, vec!["private/".into()]).unwrap(),
            ..Tree::of_folder(folder.path().canonicalize().unwrap())
        };
        let rules = [
            (".gitignore", "built/\n.env\n*.log\n!.git/\n"),
            ("src/.gitignore", "!kept.log\n"),
        ];
        for (path, text) in FILES.map(|(path, _)| (path, "")).into_iter().chain(rules) {
            let path = tree.folder.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        for arguments in [&["init"][..], &["add", ".github/ci.yml"]] {
            let mut git = Command::new("git");
            let output = git.args(arguments).current_dir(&tree.folder).output();
            assert!(output.unwrap().status.success());
        }
        (folder, tree)
    }

    #[test]
    fn it_tells_why_a_path_is_left_out_even_once_it_has_gone() {
        let (_folder, tree) = repository(false, false);
        for (path, expected) in FILES {
            assert_eq!(Scope::of(&tree).check(path.as_bytes(), false), expected);
            fs::remove_file(tree.folder.join(path)).unwrap();
        }
        fs::remove_dir_all(tree.folder.join("built")).unwrap();
        let scope = Scope::of(&tree);
        for (path, expected) in FILES {
            assert_eq!(scope.check(path.as_bytes(), false), expected, "{path}");
        }
        assert_eq!(scope.check(b"private", true), Err(LeftOut::Excluded));
        assert_eq!(scope.check(b"private", false), Ok(()));
    }

    #[test]
    fn it_agrees_with_a_walk_under_every_flag() {
        for (hidden, no_ignore) in [(false, false), (true, false), (false, true), (true, true)] {
            let (_folder, tree) = repository(hidden, no_ignore);
            let walked = find_changes(&tree, &Folders::default(), &[], &Focus::EVERYWHERE).unread;
            let scope = Scope::of(&tree);
            for (path, _) in FILES {
                let is_walked = walked.iter().any(|entry| entry.path == path.as_bytes());
                let is_covered = scope.check(path.as_bytes(), false).is_ok();
                assert_eq!(is_covered, is_walked, "{path} {hidden} {no_ignore}");
            }
        }
    }
}
