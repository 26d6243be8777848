//! The one place that runs the user's `git`.
//!
//! The repository may be a stranger's, so every command keeps four rules: nothing that its
//! configuration or attributes name is run, nothing in it is written, no connection is made, and no
//! text from outside becomes an option. `command.rs` holds the means.

mod command;
mod commit;
mod object_id;
mod patch;
mod process;
mod repository;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

use bstr::{ByteSlice, ByteVec};

use crate::text::{Cancel, Cancelled};
pub use command::Command;
pub use commit::{Commit, Date, Part};
pub use object_id::ObjectId;
pub use patch::{COMMIT_FORMAT, Hunk, PatchReader, Row, unquoted};
pub use process::Output;
pub use repository::{Grafts, Repository};

/// Each is one line, and safe to show on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("history needs git, which is not on the PATH")]
    NotInstalled,
    #[error("{0} is not in a git repository")]
    NoRepository(String),
    #[error("the branch has no commits yet")]
    NoCommits,
    #[error("no commit is called `{0}`")]
    UnknownRevision(String),
    #[error("this partial clone lacks objects that are needed, and forage does not fetch them")]
    NotFetched,
    #[error("git: {0}")]
    Failed(String),
    #[error("cancelled")]
    Cancelled,
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Error {
        Error::Cancelled
    }
}

impl From<io::Error> for Error {
    /// An [`Output`] reports git's failure inside an I/O error.
    fn from(error: io::Error) -> Error {
        error
            .downcast()
            .unwrap_or_else(|other: io::Error| Error::Failed(other.to_string()))
    }
}

/// The files below `folder` that git tracks, relative to it. Some may be gone from the disk. A
/// submodule is one entry: ask in its folder for its files.
pub fn tracked_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let command = Command::new(folder, "ls-files").options(&["--cached", "-z"]);
    let mut files: Vec<_> = paths(&command.output(&Cancel::default())?).collect();
    // A file in conflict is listed once for each side.
    files.dedup();
    Ok(files)
}

/// The paths that a command printed with `-z`.
pub fn paths(output: &[u8]) -> impl Iterator<Item = PathBuf> {
    let names = output.split_str("\0").filter(|name| !name.is_empty());
    names.map(path)
}

pub fn path(bytes: &[u8]) -> PathBuf {
    // Only Unix has names that aren't Unicode.
    bytes
        .to_path()
        .map_or_else(|_| bytes.to_path_lossy().into_owned(), Path::to_owned)
}

/// A path as git spells it.
pub fn bytes(path: &Path) -> Vec<u8> {
    let names = path.iter().map(Vec::from_os_str_lossy);
    bstr::join("/", names)
}
