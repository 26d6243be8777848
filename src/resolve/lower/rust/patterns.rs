//! The variables that a pattern binds, each with its part of the matched value.

use super::path;
use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{field, of_kind, parts};
use crate::resolve::symbols::{Expression, ExpressionId, Namespace, Operator, UNKNOWN};
use crate::syntax::Node;

/// The variables are visible from `from` on.
pub fn bind(b: &mut Builder, pattern: Node, value: ExpressionId, from: usize) {
    b.nested(|b| bind_parts(b, pattern, value, from));
}

/// Only the convention tells a variable from a constant or a variant, short of a lookup.
pub fn is_variable(b: &Builder, pattern: Node) -> bool {
    pattern.kind() == "identifier" && !b.text(pattern).starts_with(char::is_uppercase)
}

fn bind_parts(b: &mut Builder, pattern: Node, value: ExpressionId, from: usize) {
    let variable = |b: &mut Builder, name, value| {
        let id = b.variable(name, name, UNKNOWN, value);
        b.visible_from(id, from);
    };
    let named = field(pattern, "type");
    let downcast = |b: &mut Builder, namespace| {
        let to = named.map_or(UNKNOWN, |name| path(b, name, namespace));
        b.add(Expression::Downcast { value, to })
    };
    match pattern.kind() {
        _ if is_variable(b, pattern) => variable(b, pattern, value),
        "identifier" | "scoped_identifier" | "macro_invocation" => drop(b.lower(pattern)),
        "tuple_pattern" | "tuple_struct_pattern" => {
            let mut whole = named.map_or(value, |_| downcast(b, Namespace::Value));
            let mut cursor = pattern.walk();
            let all = pattern.children(&mut cursor);
            let elements = all.filter(|part| {
                Some(*part) != named && !part.is_extra() && !"(,)".contains(part.kind())
            });
            for (position, part) in elements.enumerate() {
                // After `..`, positions count from an end that is not known here.
                if part.kind() == "remaining_field_pattern" {
                    whole = UNKNOWN;
                }
                let element = match named {
                    Some(_) => b.implied(Some(whole), &position.to_string()),
                    None => b.element(whole, position),
                };
                bind(b, part, element, from);
            }
        }
        "struct_pattern" => {
            let whole = downcast(b, Namespace::Type);
            for part in of_kind(pattern, "field_pattern") {
                let Some(name) = field(part, "name") else {
                    continue;
                };
                let member = b.reference(Some(whole), name, Namespace::Field);
                match field(part, "pattern") {
                    Some(inner) => bind(b, inner, member, from),
                    None => variable(b, name, member),
                }
            }
        }
        kind => {
            let value = if kind == "slice_pattern" {
                b.operator(Operator::Item, value)
            } else {
                value
            };
            for part in parts(pattern) {
                bind(b, part, value, from);
            }
        }
    }
}
