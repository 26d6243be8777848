//! Tests of the real binary, by behaviour. One test binary keeps the build short.

mod browser;
mod constants;
mod dot_files;
mod editor;
mod explain;
mod file_names;
mod freshness;
mod grep;
mod imports;
mod languages;
mod manual;
mod mcp;
mod messages;
mod odd_files;
mod outline;
mod paste;
mod pty;
mod read_errors;
mod recipes;
mod recovery;
mod remote;
mod sandbox;
mod search;
mod status;
mod terminal;
mod upgrade;
