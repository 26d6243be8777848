//! Turns a query into ranked passages.

mod census;
pub mod grep;
mod hit;

pub use census::{Census, Facet, FacetGroup};
pub use hit::{Hit, Location, MatchKind, Place, Signal};
