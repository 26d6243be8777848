//! The versions of a file, and their copies in the cache.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use bstr::ByteVec;

use super::view::commit_view;
use super::{Error, History};
use crate::git::{self, ObjectId, Part};
use crate::system::make_read_only;
use crate::text::Cancel;

pub(super) const FILES: &str = "files";
pub(super) const TREES: &str = "trees";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Version {
    Working,
    /// In the tree that `--rev` names.
    Tree(ObjectId),
    /// The file after the commit, the file before it, or the commit's own view.
    Of(ObjectId, Part),
}

impl Version {
    pub fn is_commit_view(&self) -> bool {
        matches!(self, Version::Of(_, Part::Message))
    }

    pub(super) fn id(&self) -> Option<&ObjectId> {
        match self {
            Version::Working => None,
            Version::Tree(id) | Version::Of(id, _) => Some(id),
        }
    }

    /// Splits a copy's path, below its rule's folder, into its version and its path in the repository.
    pub(super) fn of_copy(path: &Path) -> Option<(Version, PathBuf)> {
        let mut names = path.iter();
        let kind = names.next()?;
        let name = names.next()?.to_str()?;
        let (id, suffix) = name.split_at(name.find(['^', '.']).unwrap_or(name.len()));
        let id = ObjectId::parse(id.as_bytes())?;
        let version = if kind == TREES {
            Version::Tree(id)
        } else if suffix.ends_with(Part::Message.suffix()) {
            // The view of a few lines has their digest in its name.
            Version::Of(id, Part::Message)
        } else {
            let mut parts = Part::NAMED.into_iter().map(|(_, part)| part);
            Version::Of(id, parts.find(|part| part.suffix() == suffix)?)
        };
        Some((version, names.as_path().into()))
    }
}

impl History {
    /// Which version a path is, by its name alone: this does no I/O.
    pub fn version(&self, absolute: &Path) -> Version {
        (self.locate_copy(absolute)).map_or(Version::Working, |copy| copy.version)
    }

    /// If this is the path of an old file or a commit's view, sees to it that it exists.
    pub fn fetch(&self, absolute: &Path, cancel: &Cancel) -> Result<(), Error> {
        let Some(copy) = self.locate_copy(absolute) else {
            return Ok(());
        };
        let Version::Of(id, part) = &copy.version else {
            return Ok(());
        };
        if !is_plain(&copy.path) {
            return Err(Error::NoAnswer(
                "the file's name leads out of its repository",
            ));
        }
        let Some(folder) = absolute.parent().filter(|_| !absolute.exists()) else {
            return Ok(());
        };
        let Some(cached) = self.cached_around(absolute) else {
            return Ok(());
        };
        let sieve = cached.rule.sieve();
        let is_admitted =
            || sieve.admits(&git::bytes(&copy.path)) || self.reviewed.lock().contains(absolute);
        if *part != Part::Message && !is_admitted() {
            return Err(Error::NoAnswer(
                "a search would leave out a file of that name",
            ));
        }
        cached.create_folder(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        if *part == Part::Message {
            file.write_all(&commit_view(&copy.repository, id, &sieve, cancel)?)?;
        } else {
            let mut name = Vec::from(format!("{id}{}:", part.suffix()));
            name.push_str(git::bytes(&copy.path));
            let blob = copy.repository.git("cat-file").name("blob");
            io::copy(&mut blob.name(git::path(&name)).spawn(cancel)?, &mut file)?;
        }
        make_read_only(file.as_file())?;
        file.persist(absolute).map_err(io::Error::from)?;
        Ok(())
    }
}

/// Whether a path from a commit is safe to write below a folder. A forged tree can have any names.
pub(super) fn is_plain(path: &Path) -> bool {
    path.components()
        .all(|component| matches!(component, Component::Normal(name) if !name.eq_ignore_ascii_case(".git")))
}
