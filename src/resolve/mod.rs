//! Which definition a name means, worked out on demand from declarations alone.
//!
//! `lower` turns one file into `symbols`, the model that all languages share. `infer` binds a name
//! by scope and by the type of its receiver, and asks `imports` where other files are. `queries`
//! builds the answers on that. Nothing is stored that an edit to another file could make stale.

mod answer;
mod candidates;
pub mod imports;
mod infer;
mod lower;
mod memo;
mod mentions;
mod queries;
mod rules;
pub mod symbols;
mod unit;
mod workspace;

pub use answer::{Answer, Callee, Chains, Error, Kinship, LeftOut, Signature, Site, Subject};
pub use imports::platform;
pub use lower::{Extent, lower};
pub use queries::{
    callees, callers, chains, dangling, definition, implementations, installed_definition,
    relatives, signature, uses,
};
pub use symbols::Role;
pub use workspace::{Learnt, Workspace};
