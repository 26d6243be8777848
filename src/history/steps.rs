//! Following a line back: to its commit, and to its file as it was before that.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::diff::line_before;
use super::version::FILES;
use super::{Error, History, Located, Version};
use crate::git::{self, ObjectId, Part, PatchReader, Row};
use crate::text::{Cancel, read_whole};

const UNCOMMITTED: Error = Error::NoAnswer("this line is not committed yet");
const ADDED_FILE: Error = Error::NoAnswer("the line is as old as the file: its commit added both");

/// A line of a copy in the cache.
#[derive(Clone, Debug)]
pub struct Destination {
    pub absolute: PathBuf,
    /// From the top of the repository. For a commit's view, just a name.
    pub path: PathBuf,
    pub line: usize,
}

impl History {
    /// The commit that last changed the line, at that line of its diff. With `wants_removal`, a line
    /// that a commit is about to remove leads to that commit.
    pub fn commit_of(
        &self,
        file: &Path,
        line: usize,
        wants_removal: bool,
        cancel: &Cancel,
    ) -> Result<Destination, Error> {
        let located = self.locate(file, cancel)?;
        let (id, part, path, line) = match &located.version {
            Version::Of(id, Part::Removed)
                if wants_removal && located.is_removed_by(id, line, cancel)? =>
            {
                (id.clone(), Part::Removed, located.path.clone(), line)
            }
            _ => {
                let (id, path, line) = self.origin(file, line, cancel)?.ok_or(UNCOMMITTED)?;
                (id, Part::Added, path, line)
            }
        };
        let mut view = self.destination(&located, &id, Part::Message, "".as_ref(), 1, cancel)?;
        view.path = format!("{}.diff", id.short()).into();
        let mut reader = view_reader(&view.absolute)?;
        let path = git::bytes(&path);
        for row_number in 1.. {
            match reader.next_row()? {
                None => break,
                Some(Row::Line {
                    part: own,
                    old,
                    new,
                }) if own == Some(part) => {
                    let number = if part == Part::Added { new } else { old };
                    if number <= line && reader.path(part) == path {
                        view.line = row_number;
                    }
                }
                Some(_) => {}
            }
        }
        Ok(view)
    }

    /// The file as it was before the line's last change, at the same place. From a commit's view it
    /// is the file of that line of the diff.
    pub fn before(&self, file: &Path, line: usize, cancel: &Cancel) -> Result<Destination, Error> {
        let located = self.locate(file, cancel)?;
        if let Version::Of(id, Part::Message) = &located.version {
            let (path, line) = old_place_in_view(file, line)?;
            return self.destination(&located, id, Part::Removed, &path, line, cancel);
        }
        let Some((id, path, line)) = self.origin(file, line, cancel)? else {
            let head = located.repository.head(cancel)?;
            let hunks = located.hunks_since(&head, cancel)?;
            if !located.is_in(&head, cancel)? {
                return Err(Error::NoAnswer("this file is not committed yet"));
            }
            let (Ok(line) | Err(line)) = line_before(&hunks, line);
            return self.destination(&located, &head, Part::Added, &located.path, line, cancel);
        };
        let after = Located { path, ..located };
        let (path, hunks) = after.hunks_of(&id, Part::Added, cancel)?;
        if path.as_os_str().is_empty() {
            let shallow = after.repository.grafts(cancel)?.shallow;
            return Err(match shallow.contains_str(id.to_string()) {
                true => Error::NoAnswer("this shallow clone has no older commits"),
                false => ADDED_FILE,
            });
        }
        let (Ok(line) | Err(line)) = line_before(&hunks, line);
        self.destination(&after, &id, Part::Removed, &path, line, cancel)
    }

    /// The line's last commit, with its path and number there.
    fn origin(
        &self,
        file: &Path,
        line: usize,
        cancel: &Cancel,
    ) -> Result<Option<(ObjectId, PathBuf, usize)>, Error> {
        Ok(self.blame(file, &[line], cancel)?.at(line).map(|run| {
            let line = run.first_line + (line - run.lines.start);
            (run.commit.id.clone(), run.path.clone(), line)
        }))
    }

    fn destination(
        &self,
        near: &Located,
        commit: &ObjectId,
        part: Part,
        path: &Path,
        line: usize,
        cancel: &Cancel,
    ) -> Result<Destination, Error> {
        let files = self.cached(near, cancel)?.folder.join(FILES);
        let absolute = part.copy_path(&files, commit, path);
        self.fetch(&absolute, cancel)?;
        Ok(Destination {
            absolute,
            path: path.into(),
            line,
        })
    }
}

impl Located {
    fn is_removed_by(&self, id: &ObjectId, line: usize, cancel: &Cancel) -> Result<bool, Error> {
        let (_, hunks) = self.hunks_of(id, Part::Removed, cancel)?;
        Ok(hunks.iter().any(|hunk| hunk.old.contains(&line)))
    }
}

fn view_reader(view: &Path) -> Result<PatchReader<Cursor<Vec<u8>>>, Error> {
    Ok(PatchReader::new(Cursor::new(read_whole(view)?)))
}

/// The old path and line number for the first line of the view's diff at or below `line`.
fn old_place_in_view(view: &Path, line: usize) -> Result<(PathBuf, usize), Error> {
    let mut reader = view_reader(view)?;
    for row_number in 1.. {
        match reader.next_row()? {
            None => break,
            Some(Row::Line { old, .. }) if row_number >= line => {
                let place =
                    (!reader.old_path.is_empty()).then(|| (git::path(&reader.old_path), old));
                return place.ok_or(ADDED_FILE);
            }
            Some(_) => {}
        }
    }
    Err(Error::NoAnswer("there is no diff from here on"))
}
