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
pub use constants::{Constant, Constants, Value, flags_adding_up_to};
pub use explanation::{Exit, ExitKind, Explanation, Guard, Link, Loop, Scope};
pub use opcodes::{Architecture, Instruction, OpcodeError, OpcodeQuery, parse_hex};

use crate::syntax::flow::{Assembly, Surroundings};
use crate::syntax::{BuildConditions, Document, Outline};
use crate::text::{Cancel, Cancelled};
use jumps::Jumps;

/// All that can be said of a line.
pub fn explain(
    constants: &Constants,
    path: &Path,
    document: &Document,
    line: usize,
    cancel: &Cancel,
) -> Result<Explanation, Cancelled> {
    let outline = Outline::parsed(document, cancel)?;
    let mut explanation = Explanation {
        scopes: scopes::around(document, &outline, line),
        built_under: BuildConditions::of(document)
            .around(line)
            .cloned()
            .collect(),
        constants: constants.on_line(path, document, line, cancel),
        ..Explanation::default()
    };
    let assembly = Assembly::of(document);
    match &assembly {
        Some(assembly) => explanation.loops = loops::in_assembly(document, assembly, line),
        None => explain_flow(document, line, cancel, &mut explanation),
    }
    let (instructions, problem) = opcodes::on_line(path, document, assembly.as_ref(), line);
    explanation.instructions = instructions;
    explanation
        .notes
        .extend(problem.map(|problem| problem.to_string()));
    cancel.check().map(|()| explanation)
}

fn explain_flow(document: &Document, line: usize, cancel: &Cancel, explanation: &mut Explanation) {
    match Surroundings::of(document, document.tree(cancel).as_ref(), line, cancel) {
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

/// The condition or the loop that a line is directly under, such as `if err != nil`.
pub fn condition_of(document: &Document, line: usize, cancel: &Cancel) -> Option<String> {
    let mut explanation = Explanation::default();
    explain_flow(document, line, cancel, &mut explanation);
    let indentation =
        |line| document.line(line).len() - document.line(line).trim_ascii_start().len();
    // An early exit also leaves a condition, but one that stands beside the line and not around it.
    let around = explanation
        .guards
        .iter()
        .filter(|guard| guard.line == line || indentation(guard.line) < indentation(line));
    let guards = around.map(|guard| {
        let word = if guard.holds { "if" } else { "unless" };
        (guard.line, format!("{word} {}", guard.text))
    });
    let loops = explanation
        .loops
        .iter()
        .map(|found| (found.line, found.text.clone()));
    loops
        .chain(guards)
        .max_by_key(|(line, _)| *line)
        .map(|(_, text)| text)
}
