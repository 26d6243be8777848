//! C macros that head a statement, such as `for_each(x) { … }`, which no grammar expects.

use bstr::ByteSlice;

use super::builder::{BreakTarget, StepBuilder};
use super::{Kind, Step};
use crate::syntax::Node;
use crate::text::{Span, is_ascii_word};

impl StepBuilder<'_> {
    /// The parser mostly takes the macro for a call without its semicolon.
    pub fn macro_head<'t>(&self, statement: Node<'t>) -> Option<Node<'t>> {
        if !self.table.has_macros || !statement.has_error() {
            return None;
        }
        let last_child = |node: &Node<'t>| node.children(&mut node.walk()).last();
        std::iter::successors(Some(statement), last_child)
            .find(|node| last_child(node).is_some_and(|last| last.is_missing()))
    }

    pub fn macro_statement(&mut self, header: Span, body: Node) -> Step {
        let is_loop = self.is_loop_macro(header.clone());
        // Even a macro of unknown meaning may be what a `break` in its body ends.
        let parts = self.within(Some(BreakTarget::Loop(header.start)), |builder| {
            builder.read_all(&[body])
        });
        let span = header.start..body.end_byte();
        let kind = if is_loop {
            Kind::Loop {
                header,
                trailer: None,
            }
        } else {
            Kind::Uncertain
        };
        Step::new(span, kind, parts)
    }

    /// Sometimes it takes the macro and a simple statement together for a declaration.
    pub fn loop_parsed_as_declaration(&self, statement: Node) -> Option<Span> {
        let span = statement.byte_range();
        if !self.table.has_macros
            || statement.kind() == "function_definition"
            || !self.is_loop_macro(span.clone())
        {
            return None;
        }
        let mut open = 0;
        let close = self.text[span.clone()].iter().position(|&byte| {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            byte == b')' && open == 0
        })?;
        let header = span.start..span.start + close + 1;
        let next = self.text[header.end..span.end].trim_ascii_start().first()?;
        (next.is_ascii_alphabetic() || *next == b'_').then_some(header)
    }

    fn is_loop_macro(&self, call: Span) -> bool {
        let name = self.callee(call).to_ascii_lowercase();
        name.iter().copied().all(is_ascii_word)
            && self
                .table
                .loop_macros
                .iter()
                .any(|piece| name.contains_str(piece))
    }
}
