//! Zoekt servers, as a source of files. A server only chooses which of its files are worth a look:
//! they are copied here, and then matched, cut and ranked like any others.

mod address;

mod client;
mod condition;
mod copies;
mod pasted;
mod questions;
mod regex;
mod server;
mod spelling;
#[cfg(test)]
mod tests;
mod translate;

pub use address::{Address, BadSetting};
pub use copies::Copies;
pub use questions::Questions;
pub use server::{Response, Server};
