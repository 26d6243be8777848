//! What is known of one line, as plain data. Each `text` is one line, and safe to print.

use serde::Serialize;

use super::{Constant, Instruction};
use crate::syntax::BuildCondition;

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// Outermost first.
    pub scopes: Vec<Scope>,
    /// Outermost first.
    pub built_under: Vec<BuildCondition>,
    /// Earliest first.
    pub guards: Vec<Guard>,
    /// Outermost first.
    pub loops: Vec<Loop>,
    /// Those defined or used on the line.
    pub constants: Vec<Constant>,
    pub instructions: Vec<Instruction>,
    /// What could not be established, and why.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Scope {
    pub line: usize,
    pub text: String,
    pub kind: &'static str,
}

/// A condition, and how it came out when it was tested on the way to the line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Guard {
    pub line: usize,
    pub text: String,
    pub holds: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Loop {
    pub line: usize,
    /// The header.
    pub text: String,
    /// 1 for the outermost.
    pub depth: usize,
    /// The loop's last line.
    pub end_line: usize,
    /// The ways out, other than through the header.
    pub exits: Vec<Exit>,
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Exit {
    pub line: usize,
    pub text: String,
    pub kind: ExitKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ExitKind {
    Break,
    /// Of an outer loop.
    Continue,
    /// A `goto`, or a branch in assembly.
    Goto,
    Return,
    Throw,
    /// A call that never returns.
    Halt,
    /// A test that decides whether to go round again.
    Test,
}

/// A function that serves as part of a loop: `cond = @f`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    pub text: String,
    /// Where the function is defined, if the file settles that.
    pub line: Option<usize>,
}
