//! The questions that can be asked about a name.

mod aliases;
mod callers;
mod constructors;
mod cursor;
mod definition;
mod guess;
mod hierarchy;
mod implementations;
mod lexical;
mod meaning;
mod named_file;
mod occurrences;
mod qualified;
mod scan;
mod signature;
mod sites;
mod target;
mod use_search;
mod uses;
mod visibility;

pub use callers::callers;
pub use definition::definition;
pub use implementations::implementations;
pub use signature::signature;
pub use uses::uses;
