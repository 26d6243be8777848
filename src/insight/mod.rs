//! Explains code from its source alone: constants, conditions, loops and opcodes. What cannot be
//! established is left out or noted, never guessed.

mod annotation;
mod constants;
mod explanation;
mod guards;
mod jumps;
mod links;
mod loops;
mod opcodes;
mod quote;
mod scopes;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use annotation::Annotation;
pub use constants::{Constant, Constants, Reach, Value, flags_adding_up_to};
pub use explanation::{Exit, ExitKind, Explanation, Guard, Link, Loop, Scope};
pub use opcodes::{Architecture, Instruction, OpcodeError, OpcodeQuery, parse_hex};

use crate::syntax::flow::{Assembly, Surroundings};
use crate::syntax::{Document, Tree};
use crate::text::Cancel;
use jumps::Jumps;
use scopes::Scopes;

/// Share one between threads: it remembers the files that constants have led to.
#[derive(Default)]
pub struct Insight {
    pub constants: Constants,
    scopes: Scopes,
}

impl Insight {
    pub fn reaching(reach: Reach) -> Insight {
        Insight {
            constants: Constants::reaching(reach),
            ..Insight::default()
        }
    }

    /// All that can be said of a line. `tree` is what [`crate::syntax::parse`] gave for the
    /// document. The answer is incomplete once cancelled.
    pub fn explain(
        &self,
        path: &Path,
        document: &Document,
        tree: Option<&Tree>,
        line: usize,
        cancel: &Cancel,
    ) -> Explanation {
        let mut explanation = Explanation {
            scopes: self.scopes.around(document, tree, line),
            constants: self.constants.on_line(path, document, line, cancel),
            ..Explanation::default()
        };
        let assembly = Assembly::of(document);
        match &assembly {
            Some(assembly) => explanation.loops = loops::in_assembly(document, assembly, line),
            None => explain_flow(document, tree, line, cancel, &mut explanation),
        }
        let (instructions, problem) = opcodes::on_line(path, document, assembly.as_ref(), line);
        explanation.instructions = instructions;
        explanation
            .notes
            .extend(problem.map(|problem| problem.to_string()));
        explanation
    }
}

fn explain_flow(
    document: &Document,
    tree: Option<&Tree>,
    line: usize,
    cancel: &Cancel,
    explanation: &mut Explanation,
) {
    match Surroundings::of(document, tree, line, cancel) {
        Ok(Some(surroundings)) => {
            let jumps = Jumps::of(document, &surroundings);
            explanation.guards = guards::of(document, &surroundings, &jumps);
            explanation.loops = loops::around(document, &surroundings, &jumps);
            // A comment borrows the code after it, but is not inside what that code opens.
            if document.line_of(surroundings.code.start) > line {
                explanation.guards.retain(|guard| guard.line <= line);
                explanation.loops.retain(|found| found.line <= line);
            }
        }
        Ok(None) => {}
        Err(reason) => explanation
            .notes
            .push(format!("conditions and loops are unknown: {reason}")),
    }
}
