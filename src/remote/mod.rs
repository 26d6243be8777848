//! Zoekt servers, as a source of files. A server only chooses which of its files are worth a look:
//! they are copied here, and then matched, cut and ranked like any others.

mod address;
mod client;
mod condition;
mod copies;
mod pasted;
mod plan;
mod proxy;
mod question;
mod regex;
mod retrieval;
mod server;
mod spelling;
#[cfg(test)]
mod tests;
mod translate;

pub use address::{Address, BadSetting};
pub use copies::Copies;
pub use plan::Plan;
pub use retrieval::Response;
pub use server::Server;
