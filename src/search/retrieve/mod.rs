//! Chooses the files to read, the most promising first, from postings and paths alone.

mod candidates;
mod paths;
mod postings_reader;
pub mod rare_terms;
mod retriever;
mod shortlist;
mod stems;
mod term_postings;

pub use candidates::{Candidate, Candidates};
pub use paths::{PathSearch, RankedPath};
pub use postings_reader::PostingsReader;
pub use retriever::{Bound, Retriever};
pub use shortlist::{Shortlist, Shortlisted};
pub use stems::{StemCache, StemPostings, spells_a_name};
