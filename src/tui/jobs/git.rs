//! The jobs that run git.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use itertools::Itertools;

use crate::engine::history::{Destination, Link};
use crate::engine::{Location, Place};
use crate::text::Cancelled;
use crate::tui::generation::Generation;
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::{BlameState, FileHistory, State};
use crate::tui::update::Update;

/// Reports the file again whenever it knows more: its changed lines, this line's commit, and then every line's.
#[derive(Clone)]
pub struct Annotate {
    pub path: PathBuf,
    pub line: usize,
    /// The generation of the preview's request.
    pub preview: Generation,
}

#[derive(Clone)]
pub struct AskGit {
    pub question: GitQuestion,
    pub place: Place,
    pub line: usize,
}

#[derive(Clone, Copy)]
pub enum GitQuestion {
    Commit,
    /// The commit that takes the line out of an old file.
    Removal,
    Before,
}

#[derive(Clone)]
pub struct MakeLinks(pub BTreeMap<PathBuf, Vec<RangeInclusive<usize>>>);

impl Job for Annotate {
    type Answer = FileHistory;
    const POLICY: Policy = Policy::Detail;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let history = worker.engine.history();
        let cancel = worker.cancel;
        worker.tools.refs.cover(&self.path, cancel);
        let mut file = FileHistory {
            version: history.version(&self.path),
            changes: Vec::new(),
            blame: BlameState::Awaited,
            path: self.path,
        };
        if !history.may_know(&file.path) {
            file.blame = BlameState::Failed("this file is not in a git repository".into());
            return Ok(file);
        }
        // Whatever keeps git from telling these keeps it from blaming too, which says why.
        file.changes = history
            .changed_lines(&file.path, cancel)
            .unwrap_or_default();
        (worker.report)(file.clone());
        if let Ok(blame) = history.blame(&file.path, &[self.line], cancel) {
            file.blame = BlameState::OfLine(self.line, blame);
            (worker.report)(file.clone());
        }
        file.blame = match history.blame(&file.path, &[], cancel) {
            Ok(blame) => BlameState::Whole(blame),
            Err(error) => BlameState::Failed(error.to_string()),
        };
        Ok(file)
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.git.annotations)
    }

    fn take(update: &mut Update, file: Self::Answer) {
        update.take_annotations(file);
    }
}

impl Job for AskGit {
    type Answer = Result<Location, String>;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let history = worker.engine.history();
        let path = &self.place.absolute;
        let found = match self.question {
            GitQuestion::Commit => history.commit_of(path, self.line, false, worker.cancel),
            GitQuestion::Removal => history.commit_of(path, self.line, true, worker.cancel),
            GitQuestion::Before => history.before(path, self.line, worker.cancel),
        };
        Ok(found
            .map(|destination| location_of(destination, self.place))
            .map_err(|error| error.to_string()))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.git.question)
    }

    fn take(update: &mut Update, answer: Self::Answer) {
        match answer {
            // The message says why, so it comes first.
            Ok(location)
                if update
                    .state
                    .git
                    .question
                    .job()
                    .is_some_and(|job| !matches!(job.question, GitQuestion::Before)) =>
            {
                update.state.git.asked_line =
                    Some((location.place.absolute.clone(), location.line));
                update.take_detour(Location::of_line(location.place, 1));
            }
            Ok(location) => update.take_detour(location),
            Err(problem) => update.show_error(problem),
        }
    }
}

impl Job for MakeLinks {
    type Answer = (Vec<Link>, Vec<String>);
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let links = self.0.iter().flat_map(|(file, runs)| {
            let found = worker.engine.history().links(file, runs, worker.cancel);
            found.unwrap_or_else(|error| vec![Err(error); runs.len()])
        });
        Ok(links
            .map(|link| link.map_err(|error| error.to_string()))
            .partition_result())
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.git.links)
    }

    fn take(update: &mut Update, (links, failures): Self::Answer) {
        update.copy_links(&links, &failures);
    }
}

/// A file keeps the names that it has in the roots, unless it has been renamed.
fn location_of(
    Destination {
        absolute,
        path,
        line,
    }: Destination,
    from: Place,
) -> Location {
    let mut place = Place { absolute, ..from };
    if !path.ends_with(&place.relative) {
        place.shown = path.clone();
        place.relative = path;
    }
    Location::of_line(place, line)
}
