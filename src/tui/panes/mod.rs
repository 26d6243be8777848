//! One file for each pane: its keys, its hints and its drawing, and the state and jobs that only it needs.

mod confirm;
mod find;
mod help;
mod insight;
mod list;
mod map;
mod narrow;
mod note_input;
mod note_list;
mod outline;
mod palette;
mod query;
mod reading;
mod review;
mod revisions;
mod trail;

pub use confirm::ConfirmQuit;
pub use find::Finder;
pub use help::Help;
pub use insight::InsightPane;
pub use list::ListPane;
pub use map::MapFolder;
pub use narrow::Narrow;
pub use note_input::NoteInput;
pub use note_list::{LoadNotes, NoteList};
pub use outline::OutlinePane;
pub use palette::Palette;
pub use query::QueryPane;
pub use reading::ReadingPane;
pub use review::ReviewPane;
pub use revisions::Revisions;
pub use trail::Trail;
