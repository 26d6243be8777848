//! Rust's expressions and types.

mod items;
mod macros;
mod patterns;

use patterns::bind;

use super::Builder;
use super::nodes::{field, first, parts, parts_of};
use crate::resolve::symbols::{Expression, ExpressionId, Kind, Namespace, Operator, UNKNOWN};
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    match node.kind() {
        "block" => return Some(b.block(node, |b| b.last_of(parts(node), expected))),
        "let_declaration" | "let_condition" => {
            let ty = b.field(node, "type");
            let declared = b.instance(ty);
            let value = b.expect_field(node, "value", declared);
            b.field(node, "alternative");
            let is_partial = field(node, "type").is_none_or(|ty| b.text(ty).contains("<_"));
            let value = if is_partial { value } else { declared };
            bind(b, field(node, "pattern")?, value, b.span(node).end);
        }
        "if_expression" | "while_expression" => {
            let value = b.block(field(node, "condition")?, |b| {
                b.field(node, "condition");
                let branch = field(node, "consequence").or(field(node, "body"))?;
                b.here().span.end = b.span(branch).end;
                Some(b.expect(branch, expected))
            });
            let other = b.expect_field(node, "alternative", expected);
            return value.filter(|&id| id != UNKNOWN).or(Some(other));
        }
        "for_expression" => b.block(node, |b| {
            let items = b.field(node, "value");
            let item = b.operator(Operator::Item, items);
            let from = b.span(field(node, "value")?).end;
            bind(b, field(node, "pattern")?, item, from);
            b.field(node, "body");
            Some(())
        })?,
        "match_expression" => {
            let subject = b.field(node, "value");
            let arm = |arm: Node| {
                b.block(arm, |b| {
                    let pattern = field(arm, "pattern")?;
                    let guard = field(pattern, "condition");
                    if let Some(pattern) = first(pattern).filter(|part| Some(*part) != guard) {
                        bind(b, pattern, subject, 0);
                    }
                    b.optional(guard);
                    Some(b.expect_field(arm, "value", expected))
                })
            };
            let arms = parts_of(node, "body").into_iter().filter_map(arm).collect();
            return Some(b.union(arms));
        }
        "unary_expression" => {
            // In an `impl` for a pointer, `**self` is what it points to.
            let operand = b.optional(first(node));
            let block = b.enclosing_type();
            let target = block
                .filter(|_| &*b.text(node) == "**self")
                .map_or(UNKNOWN, |owner| b.out[owner].ty);
            let target = b.out.arguments(target).first().copied().unwrap_or(target);
            return Some(if target == UNKNOWN {
                operand
            } else {
                b.instance(target)
            });
        }
        "closure_expression" => return Some(items::function(b, node, expected)),
        "call_expression" => {
            let callee = b.field(node, "function");
            let name = match b.out[callee] {
                Expression::Apply(name, _) => name,
                _ => callee,
            };
            if let Expression::Reference(name) = &mut b.out[name]
                && name.namespace == Namespace::Field
            {
                name.namespace = Namespace::Method;
            }
            return Some(b.call(callee, parts_of(node, "arguments")));
        }
        "field_expression" => {
            let receiver = b.field(node, "value");
            let name = field(node, "field")?;
            return Some(b.reference(Some(receiver), name, Namespace::Field));
        }
        "identifier" | "self" | "scoped_identifier" => {
            return Some(path(b, node, Namespace::Value));
        }
        "type_identifier" | "scoped_type_identifier" => {
            return Some(path(b, node, Namespace::Type));
        }
        "struct_expression" => {
            let to = b.field(node, "name");
            let literal = b.add(Expression::Downcast { value: UNKNOWN, to });
            for part in parts_of(node, "body") {
                match (part.kind(), field(part, "field"), first(part)) {
                    (_, Some(key), _) => drop(b.keyed(literal, key, field(part, "value"))),
                    ("shorthand_field_initializer", _, Some(name)) => {
                        b.lower(name);
                        b.keyed(literal, name, None);
                    }
                    _ => drop(b.lower(part)),
                }
            }
            return Some(literal);
        }
        "array_expression" => {
            let item = b.children(node).first().copied().unwrap_or_default();
            return Some(b.collection("Vec", item));
        }
        "function_type" => {
            let id = b.declare(None, Kind::Function, node);
            b.field(node, "trait");
            let head = |b: &mut Builder| {
                for parameter in parts_of(node, "parameters") {
                    let ty = b.lower(field(parameter, "type").unwrap_or(parameter));
                    b.parameter(None, parameter, ty, UNKNOWN);
                }
                b.field(node, "return_type")
            };
            return Some(b.function(id, UNKNOWN, head, |_, _| UNKNOWN));
        }
        "macro_invocation" => return macros::invocation(b, node),
        "macro_definition" => macros::definition(b, node),
        _ => return items::item(b, node).map(|()| UNKNOWN),
    }
    Some(UNKNOWN)
}

/// A path, whose last name is in this namespace. Those before it are modules and types.
fn path(b: &mut Builder, node: Node, namespace: Namespace) -> ExpressionId {
    match (node.kind(), field(node, "name")) {
        ("self", _) if namespace == Namespace::Value => b.reference(None, node, namespace),
        ("self" | "crate" | "super", _) => b.module(node.kind()),
        // What `$crate` is turned into, so that a macro's body parses.
        ("identifier", _) if &*b.text(node) == "_crate" => b.module("crate"),
        ("identifier" | "type_identifier", _) if &*b.text(node) == "Self" => {
            b.reference(None, node, Namespace::Type)
        }
        ("identifier" | "type_identifier", _) => b.reference(None, node, namespace),
        ("scoped_identifier" | "scoped_type_identifier", Some(name)) => {
            let qualifier =
                field(node, "path").map(|other| b.nested(|b| path(b, other, Namespace::Type)));
            b.reference(qualifier, name, namespace)
        }
        _ => b.lower(node),
    }
}
