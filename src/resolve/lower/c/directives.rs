//! The preprocessor's lines. They are taken out before the parse, which they would only confuse.

use bstr::ByteSlice;

use crate::resolve::imports::platform;
use crate::syntax::directives::{Directive, Keyword, Test};
use crate::syntax::{Context, Document};
use crate::text::Span;

/// Each level reads its text once more, and the standard promises no more than this.
const MAX_NESTING: usize = 63;

/// The branches of conditionals, by what becomes of them.
#[derive(Default)]
pub struct Branches {
    /// Those that this platform does not compile.
    pub inactive: Vec<Span>,
    /// Those after the first whose brackets don't balance. Parsed after it, they would count twice.
    pub unbalanced: Vec<Span>,
}

pub fn branches(document: &Document, directives: &[Directive]) -> Branches {
    struct OpenBranch {
        start: usize,
        is_first: bool,
        holds: Option<bool>,
        /// An earlier branch, or this one, is sure to be taken.
        is_settled: bool,
    }
    let mut open = Vec::<OpenBranch>::new();
    let mut branches = Branches::default();
    for directive in directives {
        let condition =
            || platform::c_condition(&document.text[directive.rest.clone()].to_str_lossy());
        let holds = match directive.keyword {
            Keyword::If(test) | Keyword::ElseIf(test) => {
                condition().map(|holds| holds != (test == Test::Undefined))
            }
            Keyword::Else | Keyword::EndIf => None,
            _ => continue,
        };
        let last = open.pop_if(|_| directive.keyword.ends_branch());
        if let Some(last) = &last {
            let span = last.start..directive.span.start;
            if !last.is_first && !is_balanced(document, &span) {
                branches.unbalanced.push(span.clone());
            }
            if last.holds == Some(false) {
                branches.inactive.push(span);
            }
        }
        let was_settled = last.as_ref().is_some_and(|last| last.is_settled);
        if directive.keyword != Keyword::EndIf && open.len() < MAX_NESTING {
            open.push(OpenBranch {
                start: directive.span.end,
                is_first: last.is_none(),
                holds: if was_settled { Some(false) } else { holds },
                is_settled: was_settled || holds == Some(true),
            });
        }
    }
    branches
}

fn is_balanced(document: &Document, span: &Span) -> bool {
    let count = |open, close| {
        let all = memchr::memchr2_iter(open, close, &document.text[span.clone()])
            .map(|at| span.start + at);
        let code = all.filter(|&at| document.markup().context_at(at) == Context::Code);
        code.map(|at| if document.text[at] == open { 1 } else { -1 })
            .sum::<i64>()
    };
    count(b'{', b'}') == 0 && count(b'(', b')') == 0
}
