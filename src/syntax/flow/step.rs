//! What is left of a syntax tree when only its control flow is kept.

use crate::text::Span;

#[derive(Debug)]
pub struct Step {
    pub span: Span,
    pub kind: Kind,
    pub parts: Vec<Step>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Kind {
    /// Its parts run in order.
    Sequence,
    /// Any of its parts may run, or none.
    Uncertain,
    /// Like [`Kind::Uncertain`], and it may catch what its parts throw.
    Try,
    /// Its parts run when it is called, and their jumps stay inside it.
    Function,
    /// Runs one of its [`Kind::Arm`]s.
    Choice {
        /// `switch x`. `None` where each arm has a condition of its own, tried in order.
        header: Option<Span>,
        /// Whether some arm always runs.
        exhaustive: bool,
    },
    /// Its last part is its body.
    Arm(Arm),
    Loop {
        header: Span,
        /// The `while (x)` after a `do`.
        trailer: Option<Span>,
    },
    /// A tested expression or a case label.
    Test,
    /// A test that ends the loop around it, as a statement of its own.
    ExitTest,
    /// A place that a `goto` may name.
    Label,
    /// A case label buried in some statement, which the switch at this offset jumps to.
    BuriedCase {
        switch: usize,
    },
    Jump(Jump),
    /// Nested too deeply to follow.
    TooDeep,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Arm {
    /// The offset of the `if` or `case`.
    pub keyword: usize,
    /// The condition or the case label. `None` for an `else`.
    pub label: Option<Span>,
    /// Whether the end of its body leads into the next arm.
    pub falls_through: bool,
}

/// A `target` is the offset at which the loop, switch or block starts.
#[derive(Debug, PartialEq, Eq)]
pub enum Jump {
    Return,
    Throw,
    /// A call that never returns.
    Halt,
    Break {
        target: Option<usize>,
    },
    Continue {
        target: Option<usize>,
    },
    Goto {
        label: Span,
    },
}

impl Step {
    pub(super) fn new(span: Span, kind: Kind, parts: Vec<Step>) -> Step {
        Step { span, kind, parts }
    }

    /// This step and all those inside it, each before its parts.
    pub fn all(&self) -> impl Iterator<Item = &Step> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let step = waiting.pop()?;
            waiting.extend(step.parts.iter().rev());
            Some(step)
        })
    }

    /// The steps around an offset, from this one inwards.
    pub fn around(&self, offset: usize) -> impl Iterator<Item = &Step> {
        std::iter::successors(Some(self), move |step| {
            step.parts.iter().find(|part| part.span.contains(&offset))
        })
    }
}
