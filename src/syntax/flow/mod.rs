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

use super::{Document, Node};
use crate::text::Cancel;
use builder::StepBuilder;
use mlir::MlirStepBuilder;
use table::FlowTable;

/// `None` where nothing in the node bears on control flow. Functions that do not cover `focus` may
/// be passed over.
fn read_steps(
    document: &Document,
    table: &FlowTable,
    node: Node,
    focus: Option<usize>,
    cancel: &Cancel,
) -> Option<Step> {
    let text = &document.text[..];
    if document.language.name() == "mlir" {
        let builder = MlirStepBuilder {
            text,
            table,
            cancel,
        };
        return Some(builder.read(node, 0));
    }
    StepBuilder::new(text, table, focus, cancel).read(node)
}
