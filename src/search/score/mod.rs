//! Weighs files and matches. A score is a sum of named signals.

mod bm25;
pub mod priors;
pub mod question;
mod reranker;
mod scorer;
pub mod signals;
pub mod usage;

pub use reranker::{PassageCursor, PassagePage, Reranker};
pub use signals::Score;
