//! The jobs that no one pane owns.

mod counts;
mod each_file;
mod git;
mod insight;
mod lists;
mod marks;
mod page;
mod preview;
mod review;
mod search;
mod sites;

pub use counts::{Complete, Count};
pub use each_file::{EachFile, FileQuestion, MatchCounts, Outlines, Values};
pub use git::{Annotate, AskGit, GitQuestion, MakeLinks};
pub use insight::{Describe, Explain};
pub use marks::{MarkAll, ReadQuotes};
pub use page::{Page, Progress};
pub use preview::ReadPreview;
pub use review::{FindImpacts, LoadReview, NarrowReview, SetSeen};
pub use search::{AskServers, Search};
pub use sites::{Navigate, Unfold};
