//! Which of a commit's files may be stored and shown: those that a search would cover today.

use std::path::{Path, PathBuf};

use crate::git::{self, Repository};
use crate::walk::{Inclusion, LeftOut, Scope, Tree};

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Rule {
    /// What the rules start from. It is the top of the repository unless the root has other files
    /// than the top has there, so that most roots share one index of commits.
    tree: Tree,
    top: PathBuf,
}

/// A rule, with the ignore files and the tracked files of one moment.
pub(super) struct Sieve<'a> {
    rule: &'a Rule,
    scope: Scope,
}

impl Rule {
    /// `root` lies in the repository, or the repository in it.
    pub fn new(repository: &Repository, root: &Path, inclusion: &Inclusion) -> Rule {
        let top = repository.top();
        let from = |tree: Tree| Rule {
            tree: Tree {
                inclusion: inclusion.clone(),
                ..tree
            },
            top: top.into(),
        };
        let shared = from(Tree::of_folder(top.into()));
        let is_left_out = || {
            Scope::of(&shared.tree)
                .covers(root)
                .is_some_and(|found| found.is_err())
        };
        match root != top && (inclusion.has_anchored_exclusion() || is_left_out()) {
            true if root.is_file() => from(Tree::of_file(root)),
            true => from(Tree::of_folder(root.into())),
            false => shared,
        }
    }

    /// The name of its folder in the repository's cache. `exclude` is no part of the name, so that
    /// a new one purges what was stored before.
    pub fn variant(&self) -> String {
        let Inclusion {
            hidden, no_ignore, ..
        } = self.tree.inclusion;
        let start = self.tree.start();
        let own =
            (start != self.top).then(|| crc32fast::hash(start.as_os_str().as_encoded_bytes()));
        format!(
            "{}{}-{:08x}",
            u8::from(hidden),
            u8::from(no_ignore),
            own.unwrap_or(0)
        )
    }

    pub fn exclusion_digest(&self) -> u32 {
        crc32fast::hash(self.tree.inclusion.exclude().join("\0").as_bytes())
    }

    pub fn sieve(&self) -> Sieve<'_> {
        Sieve {
            rule: self,
            scope: Scope::of(&self.tree),
        }
    }
}

impl Sieve<'_> {
    /// `path` is from the top of the repository. The inner `None` is a file outside the root.
    pub fn check(&self, path: &[u8]) -> Result<(), Option<LeftOut>> {
        let absolute = self.rule.top.join(git::path(path));
        let below = self.rule.tree.relative(&absolute);
        let below = below.filter(|_| self.scope.holds(&absolute)).ok_or(None)?;
        self.scope.check(&below, false).map_err(Some)
    }

    pub fn admits(&self, path: &[u8]) -> bool {
        self.check(path).is_ok()
    }
}
