//! Reads loops and comprehensions.

use super::builder::{BreakTarget, StepBuilder, children};
use super::table::Role;
use super::{Kind, Step};
use crate::syntax::Node;

impl StepBuilder<'_> {
    pub fn repetition(&mut self, node: Node) -> Option<Step> {
        let body = self.loop_body(node)?;
        let afterwards = node.child_by_field_name("alternative");
        let condition = self.loop_condition(node, body);
        let mut inside = children(node);
        inside.retain(|&child| Some(child) != afterwards);
        if self.repeats_block(node) {
            // The block runs in place, and is no function of its own.
            inside.pop();
            inside.push(body);
        }
        let start = node.start_byte();
        let label = self.own_label(node);
        let mut parts = self.within(label, |builder| {
            builder.within(Some(BreakTarget::Loop(start)), |builder| {
                builder.read_all(&inside)
            })
        });
        parts.extend(condition.map(|test| Step::new(test.byte_range(), Kind::Test, Vec::new())));

        let tested_last = condition.filter(|test| test.start_byte() >= body.end_byte());
        let trailer = tested_last.map(|test| body.end_byte()..test.end_byte());
        let runs_once = tested_last
            .is_some_and(|test| matches!(&self.text[test.byte_range()], b"(0)" | b"(false)"));
        let header = match condition.filter(|_| body.start_byte() == start) {
            // As in `work while busy`.
            Some(test) => body.end_byte()..test.end_byte(),
            None => start..body.start_byte(),
        };
        let trailer = trailer.filter(|trailer| *trailer != header);
        let kind = if runs_once {
            Kind::Uncertain
        } else {
            Kind::Loop {
                header: if self.repeats_block(node) {
                    header.start..header.start + self.text[header].trim_ascii_end().len()
                } else {
                    self.before_body(node, header)
                },
                trailer,
            }
        };
        let end = afterwards.map_or(node.end_byte(), |_| body.end_byte());
        let mut steps = vec![Step::new(start..end, kind, parts)];
        steps.extend(afterwards.and_then(|clause| self.read(clause)));
        Some(Step::new(node.byte_range(), Kind::Uncertain, steps))
    }

    /// Whether a call runs its block once for each item.
    pub fn repeats_block(&self, call: Node) -> bool {
        let is_listed = |name: Node| {
            str::from_utf8(&self.text[name.byte_range()])
                .is_ok_and(|name| self.table.loop_methods.contains(name))
        };
        !self.table.loop_methods.is_empty()
            && call.child_by_field_name("block").is_some()
            && call.child_by_field_name("method").is_some_and(is_listed)
    }

    fn loop_body<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        let holder = node.child_by_field_name("block").unwrap_or(node);
        let unnamed = || {
            children(node)
                .into_iter()
                .find(|&part| self.role(part) == Some(Role::Else))
        };
        holder.child_by_field_name("body").or_else(unnamed)
    }

    fn loop_condition<'t>(&self, node: Node<'t>, body: Node<'t>) -> Option<Node<'t>> {
        node.child_by_field_name("condition").or_else(|| {
            // Go's and Kotlin's grammars give the header no field name.
            let has_fields = [
                "left",
                "right",
                "value",
                "initializer",
                "initialize",
                "update",
                "init",
                "block",
            ]
            .iter()
            .any(|field| node.child_by_field_name(field).is_some());
            let goes_over_items = node
                .children(&mut node.walk())
                .any(|word| matches!(word.kind(), "in" | "as"));
            let header = children(node)
                .into_iter()
                .find(|&part| part != body)
                .filter(|_| !has_fields && !goes_over_items)?;
            match self.role(header) {
                Some(Role::LoopClause) => header.child_by_field_name("condition"),
                Some(Role::OwnLabel) => None,
                _ => Some(header),
            }
        })
    }

    pub fn comprehension(&mut self, node: Node) -> Option<Step> {
        let clauses = children(node);
        let header = clauses.get(1)?.start_byte()..clauses.last()?.end_byte();
        Some(self.whole(
            node,
            Kind::Loop {
                header,
                trailer: None,
            },
        ))
    }
}
