//! The jobs that run git, and their answers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::event::Generation;
use super::state::{BlameState, FileHistory};
use crate::engine::history::{Destination, Error, History, Link, Reading};
use crate::engine::{Hit, Location, Place};
use crate::text::Cancel;

/// Each file takes several runs of git.
pub const MAX_LINKED_FILES: usize = 200;

/// Each takes one.
const MAX_FETCHED_FILES: usize = 1000;

/// What a key asks.
pub enum GitQuestion {
    Commit(Place, usize),
    /// The commit that takes this line out of an old file.
    Removal(Place, usize),
    Before(Place, usize),
    Links(Vec<(PathBuf, RangeInclusive<usize>)>),
}

pub enum GitEvent {
    Reading(Reading),
    Annotated(Generation, FileHistory),
    Answered(Generation, Result<GitAnswer, String>),
}

pub enum GitAnswer {
    Go(Location),
    /// With them, why each of the others has none.
    Links(Vec<Link>, Vec<String>),
}

/// Reports the file again whenever it knows more: its changed lines, this line's commit, and then
/// every line's.
pub fn annotate(
    history: &History,
    path: PathBuf,
    line: usize,
    cancel: &Cancel,
    report: impl Fn(FileHistory),
) {
    let mut file = FileHistory {
        version: history.version(&path),
        changes: Vec::new(),
        blame: BlameState::Awaited,
        path,
    };
    if !history.may_know(&file.path) {
        file.blame = BlameState::Failed("this file is not in a git repository".into());
        return report(file);
    }
    // Whatever keeps git from telling these keeps it from blaming too, which says why.
    file.changes = (history.changed_lines(&file.path, cancel)).unwrap_or_default();
    report(file.clone());
    if let Ok(blame) = history.blame(&file.path, &[line], cancel) {
        file.blame = BlameState::OfLine(line, blame);
        report(file.clone());
    }
    file.blame = match history.blame(&file.path, &[], cancel) {
        Ok(blame) => BlameState::Whole(blame),
        Err(error) => BlameState::Failed(error.to_string()),
    };
    report(file);
}

/// Writes the old files that these results are in, for an editor to open.
pub fn fetch_all(history: &History, hits: &[Arc<Hit>], cancel: &Cancel) -> Result<(), String> {
    let old = hits.iter().filter(|hit| hit.hunk.is_some());
    let files = BTreeSet::from_iter(old.map(|hit| &hit.location.place.absolute));
    if files.len() > MAX_FETCHED_FILES {
        return Err(format!(
            "up to {MAX_FETCHED_FILES} old files can go to the editor; narrow the query"
        ));
    }
    let fetched = files
        .iter()
        .try_for_each(|file| history.fetch(file, cancel));
    fetched.map_err(|error| error.to_string())
}

pub fn answer(
    history: &History,
    question: GitQuestion,
    cancel: &Cancel,
) -> Result<GitAnswer, Error> {
    let (place, destination) = match &question {
        GitQuestion::Commit(place, line) => (
            place,
            history.commit_of(&place.absolute, *line, false, cancel),
        ),
        GitQuestion::Removal(place, line) => (
            place,
            history.commit_of(&place.absolute, *line, true, cancel),
        ),
        GitQuestion::Before(place, line) => (place, history.before(&place.absolute, *line, cancel)),
        GitQuestion::Links(lines) => return Ok(links(history, lines, cancel)),
    };
    Ok(GitAnswer::Go(location_of(destination?, place)))
}

fn links(
    history: &History,
    lines: &[(PathBuf, RangeInclusive<usize>)],
    cancel: &Cancel,
) -> GitAnswer {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for (file, run) in lines {
        by_file.entry(file).or_default().push(run.clone());
    }
    let (mut links, mut failures) = (Vec::new(), Vec::new());
    for (file, runs) in by_file {
        let found = history.links(file, &runs, cancel);
        for link in found.unwrap_or_else(|error| vec![Err(error); runs.len()]) {
            match link {
                Ok(link) => links.push(link),
                Err(error) => failures.push(error.to_string()),
            }
        }
    }
    GitAnswer::Links(links, failures)
}

/// A file keeps the names that it has in the roots, unless it has been renamed.
fn location_of(
    Destination {
        absolute,
        path,
        line,
    }: Destination,
    from: &Place,
) -> Location {
    let mut place = Place {
        absolute,
        ..from.clone()
    };
    if !path.ends_with(&from.relative) {
        (place.shown, place.relative) = (path.clone(), path);
    }
    Location {
        place,
        line,
        offset: 0,
        start_line: line,
        end_line: line,
    }
}
