//! Finds the matches in a file's real text.

mod highlights;
pub mod large_file;
mod matcher;
mod matches;

pub use highlights::highlights;
pub use matcher::{FileMatcher, Need, VerifiedFile};
pub use matches::{FileMatches, Match};
