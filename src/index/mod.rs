//! The word index of one tree: immutable segments on disk, and the maintenance that keeps them true.
//!
//! The index only rules files out. Whatever it can't cover stays a candidate, and the real
//! matcher on the real bytes decides.

mod build;
mod encode;
mod format;
pub mod fuzz;
mod handle;
mod imports;
mod index_query;
mod interner;
mod manifest;
mod merge;
mod pack;
mod pages;
mod passage;
#[cfg(test)]
mod pinned;
mod posting;
mod refresh;
mod segment;
mod segment_builder;
mod snapshot;
mod stem_builder;
mod stems;
mod store;
mod trigrams;
mod update;
mod vocabulary;
mod work_queues;
mod writer;

pub use format::{Coverage, FileRecord, MAX_LOOKUP_BYTES};
pub use handle::Index;
pub use imports::ImportKey;
pub use index_query::{Edges, IndexQuery};
pub use pack::{CommitKey, LivePack, Pack, PackWriter};
pub use pages::Corruption;
pub use passage::{NameHash, PassageFiles, PassageId, PassageRecord, Passages};
pub use posting::{OccurrenceKind, PathRole, Posting, for_each_path_word};
pub use segment::{FileId, Segment};
pub use snapshot::{LiveSegment, Snapshot};
pub use stems::{Stem, StemPosting};
pub use store::Store;
pub use update::{Progress, RefreshMode};
pub use vocabulary::{Postings, TermQuery};
