//! The user's notes on lines: how they are kept, and how each finds its line again.

mod anchor;
mod repository;
mod store;

pub use anchor::Anchor;
pub use repository::Repository;
pub use store::{NoteId, Store, StoredNote};
