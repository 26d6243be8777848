//! Which files a tree holds, by ripgrep's rules and with the hidden ones that git tracks, and which
//! of them have changed.
//!
//! Paths below a tree are `/`-separated bytes, and the empty path is the tree's own folder.

mod changes;
mod cores;
mod error;
mod flags;
mod focus;
mod folder;
mod globs;
mod inclusion;
mod judge;
mod kinds;
mod listing;
mod matcher;
mod omissions;
mod rules;
mod scope;
mod stale;
mod stat;
mod tracked;
mod translations;
mod tree;

pub use changes::{Changes, Known, Relisting, find_changes};
pub use cores::cores;
pub use error::{ReadError, is_absent};
pub use flags::FileFlags;
pub use focus::Focus;
pub use folder::{Folder, Folders};
pub use inclusion::Inclusion;
pub use kinds::KindRules;
pub use listing::{Entry, Omission};
pub use omissions::omissions;
pub use rules::{RGIGNORE, Rules, rule_files, rule_files_above};
pub use scope::{LeftOut, Scope};
pub use stat::{FileStat, SETTLING_TIME, Timestamp};
pub use translations::untranslated;
pub use tree::{Tree, below, depth, file_name, module_name, parent, stands_for_folder};
