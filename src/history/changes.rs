//! What a branch and its working tree have changed.

use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use foldhash::HashMap;

use super::{Error, History, Located, Version};
use crate::git::{self, Hunk, ObjectId, Part};
use crate::text::Cancel;

/// The default branch is the first of these that exists.
const DEFAULT_BRANCHES: [&str; 11] = [
    "refs/remotes/upstream/HEAD",
    "refs/remotes/upstream/main",
    "refs/remotes/upstream/master",
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/trunk",
    "refs/heads/develop",
    "refs/heads/default",
];

/// Lines to mark in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LineChange {
    Added(Range<usize>),
    Modified(Range<usize>),
    /// Lines were removed just above this one.
    Gap(usize),
    /// The commit that follows this version removed them.
    Removed(Range<usize>),
}

impl LineChange {
    pub fn lines(&self) -> Range<usize> {
        match self {
            LineChange::Added(lines) | LineChange::Modified(lines) | LineChange::Removed(lines) => {
                lines.clone()
            }
            LineChange::Gap(line) => *line..line + 1,
        }
    }
}

/// What a root is compared with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base {
    pub(super) commit: Option<ObjectId>,
    /// A shallow clone can't show that its latest commit is not part of a branch.
    may_be_too_late: bool,
}

impl Base {
    pub fn caveat(&self) -> Option<&'static str> {
        self.may_be_too_late.then_some(
            "a shallow clone can't tell where its branch began, so only uncommitted changes count",
        )
    }

    pub(super) fn at(commit: Option<ObjectId>) -> Base {
        Base {
            commit,
            may_be_too_late: false,
        }
    }
}

impl History {
    /// Where the branch left the default branch. With no such place it is the latest commit, and
    /// before the first commit it is nothing.
    pub fn base(&self, root: &Path, cancel: &Cancel) -> Result<Base, Error> {
        self.locate(root, cancel)?
            .base(self.base.as_deref(), cancel)
    }

    /// The files at or below `root` that differ from `base`, by their absolute paths.
    pub fn changed_files(
        &self,
        root: &Path,
        base: &Base,
        cancel: &Cancel,
    ) -> Result<Vec<PathBuf>, Error> {
        let located = self.locate(root, cancel)?;
        let absolute = |path: PathBuf| {
            let below = path.strip_prefix(&located.path).ok()?.components();
            Some(root.components().chain(below).collect())
        };
        let files = located.changed_files(base, cancel)?.into_iter();
        Ok(files.filter_map(absolute).collect())
    }

    /// The line of each changed file at which its first change stands.
    pub fn first_changes(
        &self,
        root: &Path,
        cancel: &Cancel,
    ) -> Result<HashMap<PathBuf, usize>, Error> {
        let located = self.locate(root, cancel)?;
        let top = located.top_above(root);
        let pairs = located.tracked_pairs(&located.base(self.base.as_deref(), cancel)?, cancel)?;
        Ok(pairs
            .into_iter()
            .filter_map(|pair| Some((top.join(pair.path), pair.hunks.first()?.new.start)))
            .collect())
    }

    /// In order. In a working file they are the branch's changes, and in an old one its commit's.
    pub fn changed_lines(&self, file: &Path, cancel: &Cancel) -> Result<Vec<LineChange>, Error> {
        let file = self.locate(file, cancel)?;
        let hunks = match &file.version {
            Version::Of(_, Part::Message) => Vec::new(),
            Version::Of(id, Part::Removed) => {
                let hunks = file.hunks_of(id, Part::Removed, cancel)?.1.into_iter();
                let removed = hunks.map(|hunk| hunk.old).filter(|old| !old.is_empty());
                return Ok(removed.map(LineChange::Removed).collect());
            }
            Version::Of(id, part) => file.hunks_of(id, *part, cancel)?.1,
            Version::Working | Version::Tree(_) => {
                match file.base(self.base.as_deref(), cancel)?.commit {
                    Some(base) if file.untracked(cancel)?.is_empty() => {
                        file.hunks_since(&base, cancel)?
                    }
                    _ => return Ok(vec![LineChange::Added(1..usize::MAX)]),
                }
            }
        };
        let change = |Hunk { old, new }| match (old.is_empty(), new.is_empty()) {
            (true, _) => LineChange::Added(new),
            (_, true) => LineChange::Gap(new.start),
            _ => LineChange::Modified(new),
        };
        Ok(hunks.into_iter().map(change).collect())
    }
}

impl Located {
    /// `chosen` stands in place of the default branch.
    pub(super) fn base(&self, chosen: Option<&str>, cancel: &Cancel) -> Result<Base, Error> {
        let repository = &self.repository;
        let tip = match self.commit(cancel)? {
            None => repository.find("HEAD", cancel)?,
            commit => commit,
        };
        let Some(tip) = tip else {
            return Ok(Base::at(None));
        };
        if let Some(chosen) = chosen {
            let fork = repository
                .git("merge-base")
                .id(&tip)
                .id(&repository.resolve(chosen, cancel)?);
            let fork = fork.answer(cancel)?.and_then(|id| ObjectId::parse(&id));
            let apart = Error::NoAnswer(
                "the base has no commit in common with this branch; a shallow clone may lack it",
            );
            return Ok(Base::at(Some(fork.ok_or(apart)?)));
        }
        let format = ["--format=%(refname) %(objectname)"];
        let branches = repository.git("for-each-ref").options(&format);
        let branches = branches.options(&DEFAULT_BRANCHES).output(cancel)?;
        let defaults: Vec<_> = DEFAULT_BRANCHES
            .iter()
            .filter_map(|name| {
                let mut lines = branches.lines().filter_map(|line| line.split_once_str(" "));
                ObjectId::parse(lines.find(|(known, _)| *known == name.as_bytes())?.1)
            })
            .collect();
        if let Some(default) = defaults.first().filter(|default| **default != tip) {
            let fork = repository.git("merge-base").id(&tip).id(default);
            if let Some(fork) = fork.answer(cancel)?.and_then(|id| ObjectId::parse(&id)) {
                return Ok(Base::at(Some(fork)));
            }
        }
        let is_on_default = !defaults.is_empty() && defaults.iter().all(|default| *default == tip);
        Ok(Base {
            may_be_too_late: !is_on_default && !repository.grafts(cancel)?.shallow.is_empty(),
            commit: Some(tip),
        })
    }

    /// The paths are from the top of the repository.
    fn changed_files(&self, base: &Base, cancel: &Cancel) -> Result<Vec<PathBuf>, Error> {
        let mut files = self.untracked(cancel)?;
        let Some(commit) = &base.commit else {
            files.extend(git::tracked_files(self.repository.top())?);
            return Ok(files);
        };
        // Unlike `--name-only`, this leaves out a file that was only touched.
        let counts = self.diff_since(commit, cancel)?;
        let counts = counts.options(&["--numstat", "-z"]).output(cancel)?;
        let names = counts.split_str("\0");
        let names = names.filter_map(|line| line.splitn_str(3, "\t").nth(2));
        files.extend(names.map(git::path));
        for (submodule, inner, base) in self.submodules(base, cancel)? {
            files.extend(
                inner
                    .changed_files(&base, cancel)?
                    .into_iter()
                    .map(|file| submodule.join(file)),
            );
        }
        Ok(files)
    }

    pub(super) fn untracked(&self, cancel: &Cancel) -> Result<Vec<PathBuf>, Error> {
        if self.version != Version::Working {
            return Ok(Vec::new());
        }
        let options = ["--others", "--exclude-standard", "-z"];
        let others = self.repository.git("ls-files").options(&options);
        Ok(git::paths(&others.path(&self.path).output(cancel)?).collect())
    }
}
