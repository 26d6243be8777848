//! PHP's statements and expressions. A variable goes by its name without the `$`.

mod comments;
mod declarations;

use super::Builder;
use super::nodes::{child, field, first, parts, parts_of};
use crate::resolve::symbols::{Expression, ExpressionId, Kind, Namespace, Operator, Role, UNKNOWN};
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    if let Some(declared) = declarations::node(b, node, expected) {
        return Some(declared);
    }
    Some(match node.kind() {
        "variable_name" if &*b.text(node) == "$this" => b.receiver(Expression::This),
        "variable_name" => b.reference(None, first(node)?, Namespace::Field),
        "name" | "qualified_name" => name(b, node, Namespace::Field),
        "named_type" => class(b, first(node)),
        "attribute" | "object_creation_expression" => {
            let written = first(node)?;
            let made = class(b, Some(written));
            let list = child(node, "arguments").or(child(written, "arguments"));
            b.call(made, list.map(parts).unwrap_or_default());
            b.instance(made)
        }
        "function_call_expression" => {
            let callee = match field(node, "function")? {
                written if is_name(written) => name(b, written, Namespace::Method),
                value => b.lower(value),
            };
            b.call(callee, parts_of(node, "arguments"))
        }
        "member_access_expression" | "nullsafe_member_access_expression" => {
            let receiver = b.field(node, "object");
            member(b, receiver, field(node, "name")?, Namespace::Field)
        }
        "member_call_expression" | "nullsafe_member_call_expression" | "scoped_call_expression" => {
            let receiver = match field(node, "object") {
                Some(object) => b.lower(object),
                None => class(b, field(node, "scope")),
            };
            let method = field(node, "name")?;
            let namespace = match &*b.text(method) {
                "__construct" => Namespace::Any,
                _ => Namespace::Method,
            };
            let callee = member(b, receiver, method, namespace);
            b.call(callee, parts_of(node, "arguments"))
        }
        "scoped_property_access_expression" => {
            let receiver = class(b, field(node, "scope"));
            member(b, receiver, first(field(node, "name")?)?, Namespace::Field)
        }
        "class_constant_access_expression" => {
            let receiver = class(b, first(node));
            match parts(node).pop()? {
                word if &*b.text(word) == "class" => receiver,
                constant => member(b, receiver, constant, Namespace::Field),
            }
        }
        "argument" => match field(node, "name") {
            Some(key) => b.named_argument(key, parts(node).pop(), expected),
            None => b.last_of(parts(node), expected),
        },
        "assignment_expression" | "reference_assignment_expression" => {
            let value = b.field(node, "right");
            assign(b, field(node, "left")?, node, value);
            value
        }
        "static_variable_declaration" | "catch_clause" => {
            let caught = b.field(node, "type");
            let given = b.field(node, "value");
            let value = if caught == UNKNOWN {
                given
            } else {
                b.instance(caught)
            };
            if let Some(variable) = field(node, "name") {
                assign(b, variable, variable, value)
            }
            b.field(node, "body")
        }
        "foreach_statement" => foreach(b, node)?,
        "binary_expression" => {
            let left = b.field(node, "left");
            match field(node, "operator")?.kind() {
                "instanceof" => drop(class(b, field(node, "right"))),
                "??" => {
                    let right = b.field(node, "right");
                    return Some(b.union(vec![left, right]));
                }
                _ => drop(b.field(node, "right")),
            }
            UNKNOWN
        }
        "if_statement" => {
            b.children(node);
            narrow(b, first(field(node, "condition")?)?, field(node, "body")?);
            UNKNOWN
        }
        _ => return None,
    })
}

fn is_name(node: Node) -> bool {
    matches!(node.kind(), "name" | "qualified_name" | "relative_name")
}

fn member(
    b: &mut Builder,
    receiver: ExpressionId,
    name: Node,
    namespace: Namespace,
) -> ExpressionId {
    match name.kind() {
        "name" => b.reference(Some(receiver), name, namespace),
        _ => {
            b.lower(name);
            UNKNOWN
        }
    }
}

fn name(b: &mut Builder, node: Node, namespace: Namespace) -> ExpressionId {
    let receiver = qualifier(b, &b.text(node));
    b.reference(receiver, parts(node).pop().unwrap_or(node), namespace)
}

/// The namespace that the start of a name stands for, which this file alone decides.
fn qualifier(b: &mut Builder, name: &str) -> Option<ExpressionId> {
    let written = name.rsplit_once('\\')?.0.replace('\\', ".");
    let (head, rest) = written.split_at(written.find('.').unwrap_or(written.len()));
    let imported = b
        .out
        .declarations
        .iter()
        .find(|import| import.kind == Kind::Import && *import.name == *head);
    let target = imported.and_then(|import| b.out.reference(import.value));
    let path =
        match target.map(|target| (&b.out[target.receiver.unwrap_or_default()], &target.name)) {
            _ if head.is_empty() => rest.into(),
            Some((Expression::Import(outer, _), last)) => format!("{outer}.{last}{rest}").into(),
            _ => b.path_to(&written),
        };
    Some(b.module(path.trim_start_matches('.')))
}

/// `self`, `static` and `parent`.
fn relative_class(b: &mut Builder, word: &str) -> Option<ExpressionId> {
    match word {
        "self" | "static" | "$this" => Some(b.own_type()),
        "parent" => Some(b.receiver(Expression::Super)),
        _ => None,
    }
}

/// A node that stands where a class must.
fn class(b: &mut Builder, node: Option<Node>) -> ExpressionId {
    match node {
        Some(node) if is_name(node) || node.kind() == "relative_scope" => {
            relative_class(b, &b.text(node)).unwrap_or_else(|| name(b, node, Namespace::Type))
        }
        other => b.optional(other),
    }
}

fn assign(b: &mut Builder, target: Node, whole: Node, value: ExpressionId) {
    match (target.kind(), first(target)) {
        ("variable_name", Some(name)) => {
            let documented = comments::tagged(
                b,
                whole.parent().unwrap_or(whole),
                "var",
                Some(&b.text(name)),
            );
            let id = b.within(b.function_scope(), |b| {
                b.variable(name, whole, documented, value)
            });
            b.out[id].visible_from = b.span(whole).end;
        }
        ("list_literal" | "by_ref", _) => {
            for inner in parts(target) {
                b.nested(|b| assign(b, inner, whole, UNKNOWN));
            }
        }
        _ => {
            let written = b.lower(target);
            b.mark(written, Role::Write, value);
            declarations::assigned_property(b, target, value);
        }
    }
}

fn foreach(b: &mut Builder, node: Node) -> Option<ExpressionId> {
    let [source, names, body @ ..] = &parts(node)[..] else {
        return None;
    };
    let items = b.lower(*source);
    let item = b.operator(Operator::Item, items);
    match parts(*names)[..] {
        [key, value] if names.kind() == "pair" => {
            assign(b, key, key, UNKNOWN);
            assign(b, value, value, item);
        }
        _ => assign(b, *names, *names, item),
    }
    b.all(body.into());
    Some(UNKNOWN)
}

fn narrow(b: &mut Builder, condition: Node, branch: Node) -> Option<()> {
    let left = field(condition, "left")?;
    let right = field(condition, "right")?;
    match field(condition, "operator")?.kind() {
        "&&" => {
            for operand in [left, right] {
                b.nested(|b| narrow(b, operand, branch));
            }
        }
        "instanceof" if left.kind() == "variable_name" => {
            let ty = b.unwritten(|b| class(b, Some(right)));
            b.narrow(first(left)?, ty, branch);
        }
        _ => {}
    }
    Some(())
}
