//! The control flow of a text, in terms that are the same for every language.
//!
//! A syntax tree is read into [`Step`]s by its language's table in `assets/flow/`. Assembly has no
//! tree, and is read line by line into an [`Assembly`].

mod assembly;
mod assembly_loops;
mod builder;
mod choices;
mod macros;
mod mlir;
mod repetition;
mod spans;
mod step;
mod surroundings;
mod table;

pub use assembly::{Assembly, Effect, Statement};
pub use spans::{condition_spans, is_known, loop_spans};
pub use step::{Arm, Jump, Kind, Step};
pub use surroundings::Surroundings;
