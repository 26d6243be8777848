//! What goes into `update`, and what comes out.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashSet;
use ratatui::layout::{Position, Size};

use super::git_jobs::{GitEvent, GitQuestion};
use super::key::Key;
use super::keymap::Direction;
use super::layout::ListLayout;
use super::state::{
    Entry, FilteredOutline, IndexedOutline, Item, LineInsight, Listing, Marks, MatchCount,
    Question, SiteList, Total,
};
use crate::engine::insight::Annotation;
use crate::engine::navigation::Subject;
use crate::engine::{
    Answer, Completions, Counts, Diagnostic, Hit, IndexEvent, Location, Place, Preview, ReadAs,
    Totals,
};
use crate::query::Query;
use crate::syntax::Document;

/// Tells an answer to the latest request from an answer to an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Generation(u64);

impl Generation {
    pub fn advance(&mut self) -> Generation {
        self.0 += 1;
        *self
    }
}

pub enum Event {
    /// The query from the command line.
    Start(String),
    Key(Key),
    Paste(String),
    Mouse(Gesture, Position),
    Resize(Size),
    /// A wait has gone on for another moment.
    Tick,
    /// A signal or a worker calls for this, whatever the state.
    Perform(Effect),
    /// An effect failed, for this reason.
    Failed(String),
    Index(IndexEvent, Totals),
    /// Something was committed, fetched or checked out.
    RefsMoved,
    Found(Generation, Page),
    Answered(Generation, Answer),
    Counted(Generation, Counts),
    Completed(Generation, Completions),
    Previewed(Generation, Result<Preview, String>),
    Outlined(Generation, PathBuf, Arc<IndexedOutline>),
    OutlineFiltered(Generation, FilteredOutline),
    Marked(Generation, Marks),
    Evaluated(Generation, PathBuf, Vec<Annotation>),
    Explained(Generation, LineInsight),
    MatchesCounted(Generation, PathBuf, MatchCount),
    Described(Generation, Vec<Entry>),
    Navigated(Generation, Result<SiteList, String>),
    Unfolded(Generation, Result<SiteList, String>),
    Git(GitEvent),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Click,
    RightClick,
    Wheel(Direction),
}

/// All the hits of a search so far.
#[derive(Default)]
pub struct Page {
    pub items: Arc<Vec<Item>>,
    /// For the lists that count for themselves.
    pub total: Option<Total>,
    pub diagnostics: Vec<Diagnostic>,
    pub read_as: ReadAs,
    pub progress: Progress,
    pub files_read: usize,
    pub took: Duration,
}

impl Page {
    pub fn new(items: Arc<Vec<Item>>, progress: Progress) -> Page {
        Page {
            items,
            progress,
            ..Page::default()
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    /// A worker is still on it.
    Searching,
    /// The first page is final, and the worker is adding to its end.
    Growing,
    /// As many as were asked for; there may be more.
    Paused,
    #[default]
    Exhausted,
}

pub enum Effect {
    Work(Job),
    Edit(Location),
    Export(Destination, Vec<Arc<Hit>>),
    CopyLocations(Vec<Location>),
    CopyText(String),
    Remember(String),
    /// Stops the shell's job.
    Suspend,
    /// Stops this process alone.
    Stop,
    Redraw,
    /// Ends the browser with these locations chosen.
    Quit(Vec<Location>),
    /// Ends the process as this signal would.
    Terminate(i32),
}

/// Where passages go.
#[derive(Clone, Copy)]
pub enum Destination {
    Editor,
    Clipboard,
}

/// Work for another thread. A job cancels the last one of its kind.
pub enum Job {
    /// Cancels everything that was being done for an earlier query.
    CancelAll,
    Search(SearchJob),
    /// Asks the servers for enough files to give this many results.
    Ask(Generation, Arc<Query>, usize),
    Count(Generation, Arc<Query>, ReadAs),
    Complete(Generation, String, usize),
    Preview(Generation, Place, u64, Arc<Query>),
    Outline(Generation, Vec<PathBuf>),
    FilterOutline(Generation, Arc<IndexedOutline>, String),
    /// Finds every line that matches the query, or failing that takes these results.
    MarkAll(Generation, Arc<Query>, Vec<Arc<Hit>>),
    /// Reads the passages that have no lines yet, and then exports them all.
    ReadPassages(Destination, Vec<Arc<Hit>>, Arc<Query>),
    Evaluate(Generation, Vec<PathBuf>),
    Explain(Generation, Place, Arc<Document>, usize),
    CountMatches(Generation, Vec<Place>, Arc<Query>),
    /// Finds the signature of a name.
    Describe(Generation, Subject),
    /// With `None`, these two only cancel the last.
    Navigate(Generation, Option<Arc<Question>>),
    Unfold(Generation, Option<Subject>),
    /// Finds a file's changed lines and their commits, this line's first.
    Annotate(Generation, PathBuf, usize),
    AskGit(Generation, GitQuestion),
}

pub struct SearchJob {
    /// A job of the same generation as the last continues its search.
    pub generation: Generation,
    pub query: Arc<Query>,
    pub listing: Listing,
    pub unfolded: HashSet<PathBuf>,
    pub near: Option<Place>,
    /// At least this many hits are wanted, and enough to fill a pane of this shape.
    pub count: usize,
    pub shape: ListLayout,
}
