//! A listing, stat or read that failed. It says nothing about the tree, so nothing is learnt from it.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use crate::system::is_link_loop;

#[derive(Debug, thiserror::Error)]
#[error("could not read {}: {cause}", path.display())]
pub struct ReadError {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl ReadError {
    pub fn new(path: impl Into<PathBuf>, cause: io::Error) -> ReadError {
        let path = path.into();
        ReadError { path, cause }
    }

    /// Whether it may clear with no change to any file, as a disk's error or a lack of
    /// descriptors may.
    pub fn is_transient(&self) -> bool {
        use ErrorKind::{InvalidFilename, InvalidInput, PermissionDenied};
        !matches!(
            self.cause.kind(),
            PermissionDenied | InvalidFilename | InvalidInput
        )
    }
}

/// Whether the error is an answer: that the path leads to nothing.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) || is_link_loop(error)
}
