//! What differs between Linux, macOS and the rest. No other module asks which one it runs on.

mod files;
mod names;
mod process;
#[cfg(unix)]
pub mod terminal;

pub use files::{
    OpenFolder, Stat, create_private_folder, folder_size, has_hard_links, is_link_loop,
    is_on_other_volume, make_read_only, open_without_waiting, private_file_options,
    tells_changes_in_order, time_since_written,
};
pub use names::{NameRules, slash_separated};
pub use process::{
    advise_huge_pages, allow_huge_pages, lower_thread_priority, raise_open_file_limit,
    return_freed_memory,
};

pub const IS_MACOS: bool = cfg!(target_os = "macos");

/// Whether one watch covers a whole tree. FSEvents takes only a twelfth as many watches as a process
/// may open files, so it can't give each folder its own, as inotify must.
pub const WATCHES_WHOLE_TREES: bool = cfg!(any(target_os = "macos", windows));
