//! The versions of a file, and their copies in the cache.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use bstr::ByteVec;

use super::rule::Sieve;
use super::{Error, History, Located};
use crate::git::{self, COMMIT_FORMAT, Commit, ObjectId, Part, PatchReader, Repository, Row};
use crate::text::{Cancel, WINDOW_BYTES};

pub(super) const FILES: &str = "files";
pub(super) const TREES: &str = "trees";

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

    pub(super) fn id(&self) -> Option<&ObjectId> {
        match self {
            Version::Working => None,
            Version::Tree(id) | Version::Of(id, _) => Some(id),
        }
    }

    /// From a path within a repository's folder in the cache. Also gives the rest of the path.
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

/// A commit's changes. Those of a merge are against its first parent.
pub(super) fn patch_of(repository: &Repository, id: &ObjectId) -> git::Command {
    let options = ["-p", "-M", "--root", "--diff-merges=first-parent"];
    repository.diff_tree().options(&options).id(id)
}

/// As `git show` lays it out. The message is indented, so only lines of the diff start with a sign.
fn commit_view(
    repository: &Repository,
    id: &ObjectId,
    sieve: &Sieve,
    cancel: &Cancel,
) -> Result<Vec<u8>, Error> {
    let patch = patch_of(repository, id).options(&COMMIT_FORMAT);
    let mut reader = PatchReader::new(patch.spawn(cancel)?);
    let mut view = Vec::new();
    let mut is_left_out = false;
    while let Some(row) = reader.next_row()? {
        is_left_out &= !matches!(row, Row::File);
        if matches!(row, Row::Hunk(_)) && !is_left_out {
            let paths = [&reader.old_path, &reader.new_path].into_iter();
            let mut paths = paths.filter(|path| !path.is_empty());
            if let Some(reason) = paths.find_map(|path| sieve.check(path).err()) {
                let reason = reason.map_or("outside the root".into(), |reason| reason.to_string());
                writeln!(view, "(not shown: the file is {reason})")?;
                is_left_out = true;
            }
        }
        if is_left_out {
            continue;
        } else if let Row::Commit {
            mut commit,
            message,
            ..
        } = row
        {
            repository.correct_authors([&mut commit], cancel)?;
            write_message(&mut view, &commit, &message)?;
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

pub(super) fn write_message(view: &mut Vec<u8>, commit: &Commit, message: &[u8]) -> io::Result<()> {
    writeln!(
        view,
        "commit {}\nAuthor: {} <{}>",
        commit.id, commit.author, commit.email
    )?;
    write!(view, "Date:   {}\n\n    ", commit.date.in_full())?;
    view.push_str(bstr::ByteSlice::replace(message, "\n", "\n    "));
    writeln!(view)
}

/// For each line of a commit's view, its number in its file: before the commit if it was removed, and else after.
pub fn numbers_in_view(view: &[u8]) -> Vec<Option<usize>> {
    let mut reader = PatchReader::new(view);
    let number = |row| match row {
        Row::Line {
            part: Some(Part::Removed),
            old,
            ..
        } => Some(old),
        Row::Line { new, .. } => Some(new),
        _ => None,
    };
    std::iter::from_fn(|| reader.next_row().ok().flatten())
        .map(number)
        .collect()
}

/// Whether a path from a commit is safe to write below a folder. A forged tree can have any names.
pub(super) fn is_plain(path: &Path) -> bool {
    path.components()
        .all(|component| matches!(component, Component::Normal(name) if !name.eq_ignore_ascii_case(".git")))
}

/// So that an editor does not take changes that would be lost.
pub(super) fn make_read_only(file: &fs::File) -> io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(true);
    file.set_permissions(permissions)
}
