//! forage is a terminal browser for large codebases. As a library it offers the same ranked search,
//! which forgives another style, order or spelling of a name:
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("loop.go"), "package ssa\n\nfunc loopRotate() {}\n")?;
//!
//! let searcher = forage::Searcher::in_memory(&[folder.path()])?;
//! let passages = searcher.search("rotate_loop", 10)?;
//!
//! assert_eq!(passages[0].line, 3);
//! assert_eq!(passages[0].text, "func loopRotate() {}");
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]

#[doc(hidden)]
pub mod allocator;
mod cli;
mod config;
mod corpus;
mod engine;
mod files;
mod git;
mod grep;
#[doc(hidden)]
pub mod harness;
mod history;
mod index;
mod insight;
mod library;
mod mcp;
mod notes;
mod present;
mod query;
mod remote;
mod resolve;
mod search;
mod sort;
mod syntax;
mod system;
mod text;
mod tui;
mod walk;

pub use cli::run;
pub use library::{Error, Passage, Searcher};
