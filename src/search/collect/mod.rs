//! Orders hits, folds their copies, and counts all the files that match.

mod collector;
mod counter;
mod counts;
mod duplicates;
mod facets;
mod originals;
mod read_as;

pub use collector::{Collector, ScoredHit, Served};
pub use counter::{count, matching_files};
pub use counts::{Counts, Facet, FacetGroup};
pub use originals::Originals;
pub use read_as::{AbsentFrame, Offer, ReadAs};
