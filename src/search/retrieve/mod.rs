//! Chooses the files to read, the most promising first, from postings and paths alone.

mod candidates;
mod chosen_files;
mod estimator;
mod meant;
mod mentions;
mod paths;
mod postings_reader;
pub mod rare_terms;
mod recent_postings;
mod retriever;
mod shortlist;
mod stems;
mod term_postings;
mod top_k;

pub use candidates::{Candidate, Candidates, Likeness};
pub use estimator::TermEstimator;
pub use meant::spells_a_name;
pub use paths::{PathSearch, RankedPath};
pub use postings_reader::PostingsReader;
pub use retriever::{Bound, Retriever};
pub use shortlist::{LENGTH as SHORTLIST_LENGTH, Shortlisted, shortlist};
pub use stems::{Lookups, look_up};
