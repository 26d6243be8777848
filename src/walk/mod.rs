//! Which files a tree holds, by ripgrep's rules, and which of them have changed.
//!
//! Paths below a tree are `/`-separated bytes, and the empty path is the tree's own folder.

mod changes;
mod cores;
mod doubt;
mod listing;
mod omissions;
mod rules;
mod stamp;
mod traits;
mod tree;

pub use changes::{Changes, Focus, Known, Relisting, find_changes};
pub use cores::cores;
pub use listing::{Entry, Folder, Folders};
pub use omissions::{Omission, omissions};
pub use rules::{RGIGNORE, Rules, rule_files, rule_files_above};
pub use stamp::{Moment, SETTLING_TIME, Stamp};
pub use traits::Traits;
pub use tree::{Tree, below, file_name, parent};
