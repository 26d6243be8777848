//! The questions that can be asked about a name.

mod aliases;
mod callees;
mod callers;
mod chains;
mod constructors;
mod cursor;
mod dangling;
mod definition;
mod guess;
mod hierarchy;
mod holders;
mod implementations;
mod installed;
mod lexical;
mod locals;
mod meaning;
mod named_file;
mod occurrences;
mod plain_calls;
mod qualified;
mod scan;
mod signature;
mod sites;
mod target;
mod use_search;
mod uses;
mod visibility;

pub use callees::callees;
pub use callers::callers;
pub use chains::chains;
pub use dangling::dangling;
pub use definition::definition;
pub use implementations::{implementations, relatives};
pub use installed::installed_definition;
pub use signature::signature;
pub use uses::uses;
