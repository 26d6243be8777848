//! Turns a query into ranked passages.

mod census;
mod hit;

pub use census::{Census, Facet, FacetGroup};
pub use hit::{Hit, Location, MatchKind, Place, Signal};
