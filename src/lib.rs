//! forage is a terminal browser for large codebases. `ARCHITECTURE.md` is the code map.

mod cli;
mod config;
mod engine;
#[doc(hidden)]
pub mod harness;
mod index;
mod insight;
mod query;
mod search;
mod syntax;
mod text;
mod tui;
mod walk;

pub use cli::run;
