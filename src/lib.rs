//! forage is a terminal browser for large codebases. `ARCHITECTURE.md` is the code map.

mod cli;
mod engine;
mod insight;
mod query;
mod search;
mod syntax;
mod text;
mod tui;

pub use cli::run;
