//! The versions of a file, and their copies in the cache.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use bstr::ByteVec;

use super::{Error, History, Located, create_folder};
use crate::git::{self, COMMIT_FORMAT, ObjectId, Part, PatchReader, Repository, Row};
use crate::text::{Cancel, WINDOW_BYTES};

pub(super) const FILES: &str = "files";
pub(super) const TREES: &str = "trees";

/// An editor may still have a copy open after the browser has gone.
const COPY_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// The line of a commit's view on which its message starts.
pub(super) const MESSAGE_LINE: usize = 5;

/// Leaves room in one window for a last line.
const MAX_VIEW_BYTES: usize = WINDOW_BYTES - 1024;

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

    /// From a path within a repository's folder in the cache. Also gives the rest of the path.
    pub(super) fn of_copy(path: &Path) -> Option<(Version, PathBuf)> {
        let mut names = path.iter();
        let (kind, name) = (names.next()?, names.next()?.to_str()?);
        let (id, suffix) = name.split_at(name.find(['^', '.']).unwrap_or(name.len()));
        let id = ObjectId::parse(id.as_bytes())?;
        let version = if kind == TREES {
            Version::Tree(id)
        } else {
            let mut parts = Part::NAMED.into_iter().map(|(_, part)| part);
            Version::Of(id, parts.find(|part| part.suffix() == suffix)?)
        };
        Some((version, names.as_path().into()))
    }
}

impl Located {
    /// The commit whose tree has it. `None` for the working tree.
    pub(super) fn commit(&self, cancel: &Cancel) -> Result<Option<ObjectId>, Error> {
        Ok(match &self.version {
            Version::Working => None,
            Version::Of(id, Part::Removed) => {
                Some(self.repository.resolve(&format!("{id}^"), cancel)?)
            }
            Version::Tree(id) | Version::Of(id, _) => Some(id.clone()),
        })
    }
}

impl History {
    /// Does no I/O.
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
        create_folder(&self.cached(&copy.repository)?.folder, folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        if *part == Part::Message {
            file.write_all(&commit_view(&copy.repository, id, cancel)?)?;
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

/// A commit's changes. Those of a merge are against its first parent.
pub(super) fn patch_of(repository: &Repository, id: &ObjectId) -> git::Command {
    let options = ["-p", "-M", "--root", "--diff-merges=first-parent"];
    repository.git("diff-tree").options(&options).id(id)
}

/// As `git show` lays it out. The message is indented, so only lines of the diff start with a sign.
fn commit_view(repository: &Repository, id: &ObjectId, cancel: &Cancel) -> Result<Vec<u8>, Error> {
    let patch = patch_of(repository, id).options(&COMMIT_FORMAT);
    let (mut reader, mut view) = (PatchReader::new(patch.spawn(cancel)?), Vec::new());
    while let Some(row) = reader.next_row()? {
        if let Row::Commit {
            commit, message, ..
        } = row
        {
            let (author, email, date) = (commit.author, commit.email, commit.date.in_full());
            writeln!(view, "commit {id}\nAuthor: {author} <{email}>")?;
            write!(view, "Date:   {date}\n\n    ")?;
            view.push_str(bstr::ByteSlice::replace(&message[..], "\n", "\n    "));
            view.push(b'\n');
        } else if view.len() + reader.line.len() > MAX_VIEW_BYTES {
            writeln!(view, "(the diff is cut at {} MiB)", WINDOW_BYTES >> 20)?;
            break;
        } else if reader.line != b"\n" || !view.ends_with(b"\n\n") {
            view.push_str(&reader.line);
        }
    }
    // A NUL would end the text there.
    view.retain(|byte| *byte != 0);
    Ok(view)
}

/// Whether a path from a commit is safe to write below a folder. A forged tree can have any names.
pub(super) fn is_plain(path: &Path) -> bool {
    path.components()
        .all(|it| matches!(it, Component::Normal(name) if !name.eq_ignore_ascii_case(".git")))
}

/// So that an editor does not take changes that would be lost.
pub(super) fn make_read_only(file: &fs::File) -> io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(true);
    file.set_permissions(permissions)
}

pub(super) fn remove_old_copies(repository_folder: &Path) {
    let entries = fs::read_dir(repository_folder.join(FILES));
    for entry in entries.into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if age().is_some_and(|age| age > COPY_LIFETIME) {
            // What stays costs only space.
            _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
        }
    }
}
