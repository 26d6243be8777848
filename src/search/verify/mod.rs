//! Finds the matches in a file's real text.

mod highlights;
mod identical;
pub mod large_file;
mod matcher;
mod matches;

pub use highlights::highlights;
pub use identical::{IdenticalFiles, Verdict};
pub use matcher::{FileMatcher, Need, VerifiedFile};
pub use matches::{FileMatches, Match};
