//! What goes into `update`, and what comes out.

use std::any::TypeId;

use ratatui::layout::{Position, Size};

use super::key::Key;
use super::keymap::Direction;
use super::request::{Reply, Work};
use super::state::Quote;
use crate::engine::history::IndexingProgress;
use crate::engine::{IndexEvent, Location, Totals};

pub enum Event {
    /// What the command line asks for: a query, and a place to read.
    Start(String, Option<(Location, usize)>),
    Key(Key),
    Paste(String),
    Mouse(Gesture, Position),
    Resize(Size),
    /// A wait has gone on for another moment.
    Tick,
    /// A signal calls for this, whatever the state.
    Perform(Effect),
    /// An effect failed, for this reason.
    Failed(String),
    Index(IndexEvent, Totals),
    /// Something was committed, fetched or checked out.
    RefsMoved,
    CommitsRead(IndexingProgress),
    Reply(Reply),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Click,
    RightClick,
    Wheel(Direction),
}

pub enum Effect {
    Work(Work),
    CancelJob(TypeId),
    /// Cancels everything that was being done for an earlier query.
    CancelQuery,
    Edit(Location),
    Export(ExportTo, Vec<Quote>),
    CopyLocations(Vec<Location>),
    CopyText(String),
    Remember(String),
    RememberPlace(Location),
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
pub enum ExportTo {
    Editor,
    Clipboard,
}
