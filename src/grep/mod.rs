//! Finds every matching line, as ripgrep would. An index may spare some work, but never changes
//! the answer, and nothing here knows how the answer is shown.

mod filter;
mod haystack;
mod haystacks;
mod order;
mod pattern;
mod prefilter;
mod scanner;
mod selection;
mod worker_pool;

pub use filter::{Filter, TypeChange};
pub use haystack::{Finding, Haystack};
pub use haystacks::Haystacks;
pub use order::{Order, SortKey};
pub use pattern::{Boundary, Case, Pattern};
pub use scanner::{Binary, Decoding, ReadOptions, Scanner};
pub use selection::{Purpose, STDIN, Selection};
pub use worker_pool::Visitor;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Filter(#[from] ignore::Error),
    #[error("the current folder: {0}")]
    CurrentFolder(std::io::Error),
}
