//! A commit's view: its message and diff, as one file to read.

use std::io::{self, Write};

use bstr::{ByteSlice, ByteVec};

use super::Error;
use super::objects::patch_of;
use super::rule::Sieve;
use crate::git::{COMMIT_FORMAT, Commit, ObjectId, Part, PatchReader, Repository, Row};
use crate::text::{Cancel, WINDOW_BYTES};

/// The line of a commit's view on which its message starts.
pub(super) const MESSAGE_LINE: usize = 5;

/// Leaves room in one window for a last line.
const MAX_VIEW_BYTES: usize = WINDOW_BYTES - 1024;

/// As `git show` lays it out. The message is indented, so only lines of the diff start with a sign.
pub(super) fn commit_view(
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
    view.push_str(message.replace("\n", "\n    "));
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
