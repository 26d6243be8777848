//! Finding a repository, and naming its commits.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Command, Commit, Error, ObjectId};
use crate::text::{Cancel, read_whole, visible};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Repository {
    top: PathBuf,
    store: PathBuf,
}

/// What makes a commit's ancestors other than it says. Each is a list of ids, and mostly empty.
#[derive(Clone, PartialEq, Eq)]
pub struct Grafts {
    /// Where a shallow clone ends.
    pub shallow: Vec<u8>,
    pub replacements: Vec<u8>,
}

impl Repository {
    /// The innermost repository that has this file or folder, and its path from the top of that.
    /// The path need not exist any more.
    pub fn containing(path: &Path, cancel: &Cancel) -> Result<(Repository, PathBuf), Error> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path
            .ancestors()
            .find(|ancestor| ancestor.is_dir())
            .unwrap_or(&path);
        // Not `--show-toplevel`, which fails in a bare repository and follows `core.worktree`.
        let prefix = Command::new(folder, "rev-parse").options(&["--show-prefix"]);
        let prefix = super::path(&prefix.answer(cancel)?.unwrap_or_default());
        let top = folder.ancestors().nth(prefix.components().count());
        let top = top.unwrap_or(folder).to_owned();
        let below = path.strip_prefix(&top).unwrap_or(&prefix).to_owned();
        let mut store = top.join(".git");
        if !store.is_dir() {
            let common = Command::new(&top, "rev-parse").options(&["--git-common-dir"]);
            store = top.join(super::path(&common.answer(cancel)?.unwrap_or_default()));
        }
        let store = store.canonicalize()?;
        Ok((Repository { top, store }, below))
    }

    /// The top of the working tree, or the folder of a bare repository.
    pub fn top(&self) -> &Path {
        &self.top
    }

    pub fn git(&self, subcommand: &'static str) -> Command {
        Command::new(&self.top, subcommand)
    }

    /// The folder with its objects, which all of its working trees share.
    pub fn store(&self) -> &Path {
        &self.store
    }

    /// Compares commits where no `.gitattributes` is seen, or `-diff` would hide a text file's changes.
    pub fn diff_tree(&self) -> Command {
        Command::new(&self.store, "diff-tree")
    }

    /// No plumbing command traces lines, so this one has all that it could run turned off.
    pub fn log(&self) -> Command {
        Command::new(&self.store, "log")
    }

    /// Those of these objects that it no longer has.
    pub fn missing(&self, ids: &[ObjectId], cancel: &Cancel) -> Result<Vec<ObjectId>, Error> {
        let input: String = ids.iter().map(|id| format!("{id}\n")).collect();
        let check = self.git("cat-file").options(&["--batch-check"]);
        let answers = check.input(input.into()).output(cancel)?;
        let missing = answers
            .lines()
            .filter_map(|line| line.strip_suffix(b" missing"));
        Ok(missing.filter_map(ObjectId::parse).collect())
    }

    /// What the mailmap makes of each name and address.
    pub fn proper_names(
        &self,
        authors: &[(&str, &str)],
        cancel: &Cancel,
    ) -> Result<Vec<(String, String)>, Error> {
        let input: String = authors
            .iter()
            .map(|(name, email)| format!("{name} <{email}>\n"))
            .collect();
        let check = self.git("check-mailmap").options(&["--stdin"]);
        let answers = check.input(input.into()).output(cancel)?;
        let proper = answers.lines().map(|line| {
            let line = line.to_str_lossy();
            let (name, email) = line.rsplit_once('<').unwrap_or((&line, ""));
            (
                name.trim_end().to_owned(),
                email.trim_end_matches('>').to_owned(),
            )
        });
        Ok(proper.collect())
    }

    pub fn correct_authors<'c>(
        &self,
        commits: impl IntoIterator<Item = &'c mut Commit>,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let commits: Vec<_> = commits.into_iter().collect();
        let authors: Vec<_> = commits
            .iter()
            .map(|commit| (&*commit.author, &*commit.email))
            .collect();
        let proper = if authors.is_empty() {
            Vec::new()
        } else {
            self.proper_names(&authors, cancel)?
        };
        for (commit, (author, email)) in commits.into_iter().zip(proper) {
            commit.author = author;
            commit.email = email;
        }
        Ok(())
    }

    pub fn head(&self, cancel: &Cancel) -> Result<ObjectId, Error> {
        self.find("HEAD", cancel)?.ok_or(Error::NoCommits)
    }

    /// The commit that a revision, as the user gave it, stands for.
    pub fn resolve(&self, revision: &str, cancel: &Cancel) -> Result<ObjectId, Error> {
        // In two steps, since a suffix would become part of the text in `:/text`.
        let commit = match self.find(revision, cancel)? {
            Some(object) => self.find(&format!("{object}^{{commit}}"), cancel)?,
            None => None,
        };
        commit.ok_or_else(|| Error::UnknownRevision(visible(revision.as_bytes())))
    }

    pub fn grafts(&self, cancel: &Cancel) -> Result<Grafts, Error> {
        let options = ["--glob=refs/replace", "--git-path", "shallow"];
        let answer = self
            .git("rev-parse")
            .options(&options)
            .answer(cancel)?
            .unwrap_or_default();
        let ids = answer
            .lines_with_terminator()
            .take_while(|line| ObjectId::parse(line.trim_end()).is_some());
        let (replacements, file) = answer.split_at(ids.map(<[u8]>::len).sum());
        Ok(Grafts {
            shallow: read_whole(&self.top.join(super::path(file))).unwrap_or_default(),
            replacements: replacements.into(),
        })
    }

    /// The object of this name, if there is one.
    pub fn find(&self, name: &str, cancel: &Cancel) -> Result<Option<ObjectId>, Error> {
        let command = self.git("rev-parse").options(&["--verify", "--quiet"]);
        let answer = command.name(name).answer(cancel)?;
        Ok(answer.and_then(|id| ObjectId::parse(&id)))
    }
}
