//! Orders hits, folds their copies, and counts all the files that match.

mod collector;
mod counter;
mod counts;
mod duplicates;
mod facets;

pub use collector::{AbsentFrame, Collector, Pasted, ScoredHit, Served};
pub use counter::{count, matching_files};
pub use counts::{Counts, Facet, FacetGroup};
