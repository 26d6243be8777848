//! What git says of the file in the preview.

use std::path::PathBuf;
use std::sync::Arc;

use super::State;
use crate::engine::history::{Blame, Blamed, IndexingProgress, LineChange, Version};
use crate::git::{Commit, Part};
use crate::tui::jobs::{Annotate, AskGit, MakeLinks};
use crate::tui::layout::inside;
use crate::tui::request::Request;

/// The gutter's columns: the author, the day, the commit and its subject.
const BLAME_WIDTHS: [usize; 4] = [13, 11, 9, 28];

#[derive(Default)]
pub struct GitState {
    /// As it was typed after `--rev`.
    pub revision: Option<String>,
    /// While commits are being indexed.
    pub indexing: Option<IndexingProgress>,
    pub shows_blame: bool,
    /// The line of a commit's view that it was opened for. It counts as a match there.
    pub asked_line: Option<(PathBuf, usize)>,
    pub question: Request<AskGit>,
    pub links: Request<MakeLinks>,
    pub annotations: Request<Annotate>,
}

#[derive(Clone)]
pub struct FileHistory {
    pub path: PathBuf,
    pub version: Version,
    pub changes: Vec<LineChange>,
    pub blame: BlameState,
}

#[derive(Clone)]
pub enum BlameState {
    Awaited,
    /// The cursor's line comes first, since it takes far less time than the file.
    OfLine(usize, Arc<Blame>),
    Whole(Arc<Blame>),
    Failed(String),
}

impl FileHistory {
    /// `None` while it is not known. The inner `None` is a line that is not committed.
    pub fn blamed(&self, line: usize) -> Option<Option<&Blamed>> {
        match &self.blame {
            BlameState::Whole(blame) => Some(blame.at(line)),
            BlameState::OfLine(own, blame) if *own == line => Some(blame.at(line)),
            _ => None,
        }
    }

    pub fn change_at(&self, line: usize) -> Option<&LineChange> {
        let next = self
            .changes
            .partition_point(|change| change.lines().end <= line);
        self.changes
            .get(next)
            .filter(|change| change.lines().contains(&line))
    }
}

impl State {
    /// The commit that a search found to remove the cursor's line. The screen names it in place of
    /// the one that wrote the line, unless the blame gutter is on.
    pub fn removing_commit(&self) -> Option<&Commit> {
        let hit = self.results.selected_item()?.hit()?;
        let hunk = hit
            .hunk
            .as_ref()
            .filter(|hunk| hunk.part == Part::Removed)?;
        let line = self.preview_pane.position.cursor.line;
        let is_removed = hit.diff_sign(line) == Some('-')
            || self
                .file_history()
                .is_some_and(|file| file.change_at(line).is_some());
        let is_shown = self.previewed() == Some(&hit.location);
        (is_removed && is_shown && !self.git.shows_blame).then_some(&hunk.commit)
    }

    /// The noun that the results are counted by.
    pub fn searched_noun(&self) -> &'static str {
        match &self.prompt.query.settings.parts[..] {
            [] => "file",
            [Part::Message] => "commit",
            _ => "change",
        }
    }

    pub fn shows_commit(&self) -> bool {
        self.preview_pane
            .preview()
            .is_some_and(|preview| preview.version.is_commit_view())
    }

    /// Those of the gutter's columns that leave most of the preview to the code.
    pub fn blame_widths(&self) -> &'static [usize] {
        if !self.git.shows_blame || self.shows_commit() {
            return &[];
        }
        let room = usize::from(inside(self.layout().detail).width) * 2 / 5;
        let starts = (0..=BLAME_WIDTHS.len()).map(|count| &BLAME_WIDTHS[..count]);
        starts
            .rev()
            .find(|widths| widths.iter().sum::<usize>() <= room)
            .unwrap_or_default()
    }

    /// The history of the file in the preview.
    pub fn file_history(&self) -> Option<&FileHistory> {
        let shown = &self.preview_pane.location()?.place.absolute;
        self.git
            .annotations
            .answer
            .as_ref()
            .filter(|file| file.path == *shown)
    }
}
