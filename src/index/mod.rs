//! The word index of one tree: immutable segments on disk, and the upkeep that keeps them true.
//!
//! The index only rules files out. Whatever it can't cover stays a candidate, and the real
//! matcher on the real bytes decides.

mod build;
mod draft;
mod encode;
mod format;
pub mod fuzz;
mod lexicon;
mod manifest;
mod mention;
mod merge;
mod pages;
mod refresh;
mod requirement;
mod segment;
mod shares;
mod signatures;
mod snapshot;
mod store;
mod update;
mod vocabulary;
mod writer;

pub use format::{Coverage, FileRecord, MAX_LOOKUP_BYTES};
pub use mention::{Mention, PathRole, Standing, for_each_path_word};
pub use pages::Damage;
pub use refresh::{Index, Pace, Progress};
pub use requirement::{Edges, Requirement};
pub use segment::{FileId, Segment};
pub use snapshot::{Shard, Snapshot};
pub use store::Store;
pub use vocabulary::{Postings, Probe};
