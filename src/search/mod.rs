//! Turns a query into ranked passages. Each folder is a stage, and uses only those above it:
//!
//! | Stage | Does |
//! |---|---|
//! | `plan` | Gives each term of the query a matcher |
//! | `verify` | Finds the matches in a file's real text, and has the last word on them |
//! | `snippet` | Cuts the lines around a match, and makes a hit of them |
//! | `score` | Weighs files and matches, by named signals |
//! | `retrieve` | Chooses the candidate files from the index, opening none |
//! | `collect` | Orders hits, folds their copies, and counts |
//! | `strategy` | Drives the stages for one kind of query |
//!
//! The `executor` runs a query's strategies in turn.

mod collect;
mod complete;
mod context;
mod executor;
mod file_list;
mod hit;
mod plan;
mod retrieve;
mod score;
mod snippet;
mod strategy;
mod verify;

pub use collect::{AbsentFrame, Counts, Facet, FacetGroup, ReadAs, count, matching_files};
pub use complete::completions;
pub use context::{Context, Interrupt, Unreadable};
pub use executor::Executor;
pub use file_list::{FileList, list_files};
pub use hit::{Hit, Location, MatchKind, Signal};
pub use plan::{Finding, Lookup, MatchTier, Plan};
pub use snippet::MAX_LINE_BYTES;
pub use strategy::paste::{Substitution, marks as paste_marks};
pub use strategy::{each_line, question_marks};
pub use verify::highlights;
