//! Which files a tree holds, by ripgrep's rules, and which of them have changed.
//!
//! Paths below a tree are `/`-separated bytes, and the empty path is the tree's own folder.

mod changes;
mod listing;
mod rules;
mod stamp;
mod traits;
mod tree;

pub use changes::{Changes, Focus, Known, find_changes};
pub use listing::{Entry, Folder, Folders};
pub use rules::RGIGNORE;
pub use stamp::{Moment, Stamp};
pub use traits::Traits;
pub use tree::{Tree, below, file_name, parent};
