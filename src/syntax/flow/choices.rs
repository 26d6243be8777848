//! Reads `if`, `switch` and their kin, all as one kind of step: a choice among arms.

use super::builder::{BreakTarget, StepBuilder, children, is_comment};
use super::table::Role;
use super::{Arm, Jump, Kind, Step};
use crate::syntax::Node;
use crate::text::Span;

impl StepBuilder<'_> {
    /// An `if` with all its `else if`s, which are followed by a loop since a chain can be long.
    pub fn if_chain(&mut self, node: Node) -> Option<Step> {
        let mut arms: Vec<Step> = Vec::new();
        let mut waiting = vec![node];
        let mut exhaustive = false;
        while let Some(link) = waiting.pop() {
            let start = arms.last().map_or(node.start_byte(), |arm| arm.span.end);
            let content = children(link);
            match (self.role(link), link.child_by_field_name("condition")) {
                (Some(Role::Else), _) if content.len() == 1 => waiting.push(content[0]),
                (Some(Role::If), Some(condition)) => {
                    // GNU C allows `a ?: b`.
                    let body = link
                        .child_by_field_name("consequence")
                        .or(link.child_by_field_name("body"))
                        .unwrap_or(condition);
                    let initializer = link.child_by_field_name("initializer");
                    let mut parts = self.read_all(initializer.as_slice());
                    parts.push(self.test(condition));
                    parts.push(match body == condition {
                        true => self.sequence(body.end_byte()..body.end_byte(), &[]),
                        false => self.sequence(body.byte_range(), &[body]),
                    });
                    let tested = without_parentheses(condition);
                    let label =
                        initializer.map_or(tested.start, |first| first.start_byte())..tested.end;
                    arms.push(Step::arm(
                        start..body.end_byte().max(condition.end_byte()),
                        link.start_byte(),
                        Some(label),
                        parts,
                    ));
                    let mut cursor = link.walk();
                    let alternatives: Vec<_> = link
                        .children_by_field_name("alternative", &mut cursor)
                        .collect();
                    waiting.extend(alternatives.into_iter().rev());
                }
                _ => {
                    exhaustive = true;
                    let body = self.sequence(link.byte_range(), &[link]);
                    arms.push(Step::arm(
                        start..link.end_byte(),
                        link.start_byte(),
                        None,
                        vec![body],
                    ));
                }
            }
            if link == node && exhaustive {
                return None;
            }
        }
        Some(Step::conditions(node.byte_range(), exhaustive, arms))
    }

    /// An `if` with its arms the other way round.
    pub fn unless(&mut self, node: Node) -> Option<Step> {
        let condition = node.child_by_field_name("condition")?;
        let body = node
            .child_by_field_name("consequence")
            .or(node.child_by_field_name("body"))?;
        let alternative = node.child_by_field_name("alternative");
        let held = alternative.unwrap_or(condition).byte_range();
        let parts = vec![
            self.test(condition),
            self.sequence(
                alternative.map_or(held.end..held.end, |_| held.clone()),
                alternative.as_slice(),
            ),
        ];
        let first = Step::arm(
            held.clone(),
            node.start_byte(),
            Some(without_parentheses(condition)),
            parts,
        );
        let otherwise = self.sequence(body.byte_range(), &[body]);
        let second = Step::arm(body.byte_range(), node.start_byte(), None, vec![otherwise]);
        Some(Step::conditions(
            node.byte_range(),
            true,
            vec![first, second],
        ))
    }

    pub fn value_first_if(&mut self, node: Node) -> Option<Step> {
        let [value, condition, otherwise] = children(node)[..] else {
            return self.group(node, Kind::Uncertain);
        };
        let parts = vec![
            self.test(condition),
            self.sequence(value.byte_range(), &[value]),
        ];
        let middle = condition.end_byte();
        let first = Step::arm(
            node.start_byte()..middle,
            condition.start_byte(),
            Some(condition.byte_range()),
            parts,
        );
        let body = self.sequence(otherwise.byte_range(), &[otherwise]);
        let second = Step::arm(middle..node.end_byte(), middle, None, vec![body]);
        Some(Step::conditions(
            node.byte_range(),
            true,
            vec![first, second],
        ))
    }

    pub fn let_else(&mut self, node: Node) -> Option<Step> {
        let value = node.child_by_field_name("value")?;
        let Some(otherwise) = node.child_by_field_name("alternative") else {
            return Some(self.sequence(node.byte_range(), &[value]));
        };
        let start = node.start_byte();
        let middle = value.end_byte();
        let test = Step::new(start..middle, Kind::Test, self.read_all(&[value]));
        let parts = vec![test, self.sequence(middle..middle, &[])];
        let matched = Step::arm(start..middle, start, Some(start..middle), parts);
        // The compiler sees to it that this block leaves, whatever it calls.
        let mut body = self.sequence(otherwise.byte_range(), &[otherwise]);
        let end = otherwise.end_byte();
        body.parts
            .push(Step::new(end..end, Kind::Jump(Jump::Halt), Vec::new()));
        let unmatched = Step::arm(middle..end, middle, None, vec![body]);
        Some(Step::conditions(
            node.byte_range(),
            true,
            vec![matched, unmatched],
        ))
    }

    pub fn switch(&mut self, node: Node, role: Role) -> Step {
        let body = node.child_by_field_name("body");
        let opening = body.or_else(|| {
            node.children(&mut node.walk())
                .find(|&child| child.kind() == "{" || self.is_case(child))
        });
        let header_end = opening.map_or(node.end_byte(), |opening| opening.start_byte());
        let subject = ["condition", "value", "subject"]
            .iter()
            .find_map(|field| node.child_by_field_name(field))
            .or_else(|| {
                node.named_child(0)
                    .filter(|&first| self.role(first) == Some(Role::Test))
            });
        let tagless =
            subject.is_none() && self.table.tagless_switch.as_deref() == Some(node.kind());

        let mut parts = Vec::new();
        for child in children(node)
            .into_iter()
            .take_while(|child| child.end_byte() <= header_end)
        {
            match Some(child) == subject {
                true => parts.push(self.test(child)),
                false => parts.extend(self.read(child)),
            }
        }
        let mut members = children(body.unwrap_or(node));
        members.retain(|member| member.start_byte() >= header_end);
        let mut exhaustive = role == Role::ExhaustiveSwitch;
        let target = self
            .table
            .break_ends_switch
            .then_some(BreakTarget::Switch(node.start_byte()));
        // The parser ends a case at an `#if`, so what follows a case belongs to it too.
        let groups: Vec<_> = members.chunk_by(|_, &next| !self.is_case(next)).collect();
        self.within(target, |builder| {
            for group in groups {
                if builder.is_case(group[0]) {
                    let is_default = builder.is_default(group[0]);
                    exhaustive |= is_default;
                    parts.push(builder.case(group, tagless, is_default));
                } else {
                    parts.extend(builder.read_all(group));
                    exhaustive = false;
                }
            }
        });
        let header = (!tagless).then(|| self.before_body(node, node.start_byte()..header_end));
        Step::new(
            node.byte_range(),
            Kind::Choice { header, exhaustive },
            parts,
        )
    }

    fn case(&mut self, group: &[Node], tagless: bool, is_default: bool) -> Step {
        let case = group[0];
        let (label, mut statements) = self.case_parts(case);
        statements.extend(&group[1..]);
        let span = case.start_byte()..group[group.len() - 1].end_byte();
        let mut tested = children(case);
        tested.retain(|child| child.end_byte() <= label.end);
        let has_arrow = separator(case).is_some_and(|token| token.kind() != ":");
        let falls_through =
            self.table.cases_fall_through && !has_arrow || self.ends_in_fallthrough(&statements);
        let parts = vec![
            Step::new(label.clone(), Kind::Test, self.read_all(&tested)),
            self.sequence(span.clone(), &statements),
        ];
        let label = match (tagless, is_default) {
            (true, true) => None,
            (true, false) => Some(tested.first().map_or(label, Node::byte_range)),
            (false, _) => Some(label),
        };
        Step::new(
            span,
            Kind::Arm(Arm {
                keyword: case.start_byte(),
                label,
                falls_through,
            }),
            parts,
        )
    }

    /// A case's label, and the statements after it.
    pub fn case_parts<'t>(&self, case: Node<'t>) -> (Span, Vec<Node<'t>>) {
        let end = match (separator(case), case.child_by_field_name("body")) {
            (Some(token), _) => token.start_byte(),
            (None, Some(body)) => body.start_byte(),
            (None, None) if self.role(case) == Some(Role::Else) => {
                case.child(0).unwrap_or(case).end_byte()
            }
            (None, None) => case.end_byte(),
        };
        let mut statements = children(case);
        statements.retain(|child| child.start_byte() >= end);
        (case.start_byte()..end, statements)
    }

    fn is_case(&self, node: Node) -> bool {
        matches!(self.role(node), Some(Role::Case | Role::Else))
    }

    fn is_default(&self, case: Node) -> bool {
        let label = self.text[self.case_parts(case).0].trim_ascii();
        label == b"default"
            || label == b"else"
            || label == b"case _" && !self.table.break_ends_switch
    }

    fn ends_in_fallthrough(&self, statements: &[Node]) -> bool {
        let last_statement =
            |node: &Node<'_>| matches!(self.role(*node), Some(Role::Block | Role::GotoLabel));
        let mut last = statements.last().copied();
        while let Some(wrapper) = last.filter(last_statement) {
            last = children(wrapper).pop();
        }
        last.is_some_and(|last| self.role(last) == Some(Role::Fallthrough))
    }
}

impl Step {
    pub(super) fn arm(span: Span, keyword: usize, label: Option<Span>, parts: Vec<Step>) -> Step {
        Step::new(
            span,
            Kind::Arm(Arm {
                keyword,
                label,
                falls_through: false,
            }),
            parts,
        )
    }

    pub(super) fn conditions(span: Span, exhaustive: bool, arms: Vec<Step>) -> Step {
        Step::new(
            span,
            Kind::Choice {
                header: None,
                exhaustive,
            },
            arms,
        )
    }
}

fn separator(case: Node) -> Option<Node> {
    case.children(&mut case.walk())
        .filter(|child| matches!(child.kind(), ":" | "=>" | "->"))
        .last()
}

fn without_parentheses(condition: Node) -> Span {
    let mut cursor = condition.walk();
    let tokens: Vec<_> = condition
        .children(&mut cursor)
        .filter(|child| !is_comment(*child))
        .collect();
    let is_wrapper = matches!(
        condition.kind(),
        "parenthesized_expression" | "condition_clause"
    );
    match tokens[..] {
        [open, .., close] if is_wrapper => open.end_byte()..close.start_byte(),
        _ => condition.byte_range(),
    }
}
