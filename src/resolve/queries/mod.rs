//! The questions that can be asked about a name.

mod aliases;
mod callers;
mod cursor;
mod definition;
mod guess;
mod implementations;
mod meaning;
mod qualified;
mod scan;
mod signature;
mod sites;
mod use_search;
mod uses;
mod verdict;

pub use callers::callers;
pub use definition::definition;
pub use implementations::implementations;
pub use signature::signature;
pub use uses::uses;
