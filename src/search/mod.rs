//! Turns a query into ranked passages, in two stages. The first orders files by their postings and
//! paths, opening none. The second reads the best few, and has the last word on what matches.

mod candidates;
mod census;
mod complete;
mod corpus;
mod counts;
mod documents;
mod evidence;
mod examine;
mod facets;
mod file;
mod fit;
mod fold;
mod gather;
pub mod grep;
mod hit;
mod judge;
mod ledger;
mod literal;
mod lookup;
mod passage;
pub mod paste;
mod plan;
mod pool;
mod rank;
mod reader;
mod sheet;
mod stream;
mod word;

pub use census::census;
pub use complete::completions;
pub use corpus::{Corpus, Source};
pub use counts::{Census, Facet, FacetGroup};
pub use documents::Documents;
pub use examine::highlights;
pub use file::Origin;
pub use fit::Level;
pub use hit::{Hit, Location, MatchKind, Place, Signal};
pub use lookup::{Finding, Lookup};
pub use plan::Plan;
pub use stream::Stream;
