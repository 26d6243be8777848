//! Reads loops and comprehensions.

use super::builder::{StepBuilder, Target, children};
use super::table::Role;
use super::{Kind, Step};
use crate::syntax::Node;

impl StepBuilder<'_> {
    pub fn repetition(&mut self, node: Node) -> Option<Step> {
        let body = node.child_by_field_name("body")?;
        let afterwards = node.child_by_field_name("alternative");
        let condition = self.loop_condition(node, body);
        let mut inside = children(node);
        inside.retain(|&child| Some(child) != afterwards);
        let start = node.start_byte();
        let label = self.own_label(node);
        let mut parts = self.within(label, |builder| {
            builder.within(Some(Target::Loop(start)), |builder| {
                builder.read_all(&inside)
            })
        });
        parts.extend(condition.map(|test| Step::new(test.byte_range(), Kind::Test, Vec::new())));

        let tested_last = condition.filter(|test| test.start_byte() >= body.end_byte());
        let trailer = tested_last.map(|test| body.end_byte()..test.end_byte());
        let runs_once = tested_last
            .is_some_and(|test| matches!(&self.text[test.byte_range()], b"(0)" | b"(false)"));
        let header = start..body.start_byte();
        let kind = if runs_once {
            Kind::Uncertain
        } else {
            Kind::Loop {
                header: self.before_body(node, header),
                trailer,
            }
        };
        let end = afterwards.map_or(node.end_byte(), |_| body.end_byte());
        let mut steps = vec![Step::new(start..end, kind, parts)];
        steps.extend(afterwards.and_then(|clause| self.read(clause)));
        Some(Step::new(node.byte_range(), Kind::Uncertain, steps))
    }

    fn loop_condition<'t>(&self, node: Node<'t>, body: Node<'t>) -> Option<Node<'t>> {
        node.child_by_field_name("condition").or_else(|| {
            // Go's grammar gives the header no field name.
            let has_fields = ["left", "right", "value", "initializer", "update", "init"]
                .iter()
                .any(|field| node.child_by_field_name(field).is_some());
            let header = *children(node)
                .first()
                .filter(|&&first| first != body && !has_fields)?;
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
