//! C#'s statements and expressions.

mod declarations;

use super::Builder;
use super::nodes::{child, field, first, parts, parts_of_child};
use crate::resolve::symbols::{Expression, ExpressionId, Kind, Namespace, Operator, Role, UNKNOWN};
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    declarations::node(b, node, expected)
        .or_else(|| binding(b, node, expected).map(|()| UNKNOWN))
        .or_else(|| expression(b, node, expected))
}

fn expression(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    Some(match node.kind() {
        "identifier" | "generic_name" => name(b, None, node, Namespace::Ordinary),
        "qualified_name" | "alias_qualified_name" | "array_type" | "tuple_type" => {
            ty(b, Some(node))
        }
        "member_access_expression" => {
            let receiver = b.field(node, "expression");
            name(b, Some(receiver), field(node, "name")?, Namespace::Ordinary)
        }
        "conditional_access_expression" => {
            let receiver = b.field(node, "condition");
            b.with_subject(receiver, |b| b.optional(parts(node).pop()))
        }
        "member_binding_expression" => name(
            b,
            Some(b.subject),
            field(node, "name")?,
            Namespace::Ordinary,
        ),
        "element_binding_expression" => {
            b.children(node);
            b.operator(Operator::Index, b.subject)
        }
        "argument" | "attribute_argument" => {
            let value = parts(node).pop();
            match field(node, "name") {
                Some(key) => b.named_argument(key, value, expected),
                None => b.expect(value?, expected),
            }
        }
        "attribute" => {
            let written = field(node, "name")?;
            let class = ty(b, Some(written));
            if let Some(short) = b.out.reference(class).cloned() {
                let long = format!("{}Attribute", short.name);
                b.respelt(short.receiver, &long, short.at?, Namespace::Type);
            }
            b.optional(child(node, "attribute_argument_list"))
        }
        "object_creation_expression" | "implicit_object_creation_expression" => {
            let class = match field(node, "type") {
                Some(written) => ty(b, Some(written)),
                None => b.constructor_word(expected, child(node, "new")?),
            };
            b.call(class, parts_of_child(node, "argument_list"));
            let object = if field(node, "type").is_some() {
                b.instance(class)
            } else {
                expected
            };
            if let Some(list) = child(node, "initializer_expression") {
                b.expect(list, object);
            }
            object
        }
        "initializer_expression" => {
            let item = b.operator(Operator::Item, expected);
            let values = parts(node)
                .into_iter()
                .map(|part| match field(part, "left") {
                    Some(key)
                        if key.kind() == "identifier" && part.kind() == "assignment_expression" =>
                    {
                        b.keyed(expected, key, field(part, "right"))
                    }
                    _ => b.expect(part, item),
                });
            values.collect::<Vec<_>>().pop().unwrap_or_default()
        }
        "with_expression" => {
            let record = b.optional(first(node));
            for change in parts(node).into_iter().skip(1) {
                b.keyed(record, first(change)?, parts(change).pop());
            }
            record
        }
        "anonymous_object_creation_expression" => anonymous_object(b, node),
        "array_creation_expression" | "default_expression" | "cast_expression" => {
            let written = ty(b, field(node, "type"));
            b.all(parts(node).into_iter().skip(1).collect());
            if written == UNKNOWN {
                expected
            } else {
                b.instance(written)
            }
        }
        "implicit_array_creation_expression" => {
            let item = b.optional(first(node));
            b.collection("Array", item)
        }
        "as_expression" => {
            b.field(node, "left");
            let written = ty(b, field(node, "right"));
            b.instance(written)
        }
        "typeof_expression" => {
            ty(b, field(node, "type"));
            b.literal("Type")
        }
        "postfix_unary_expression" => {
            let operand = b.optional(first(node));
            match child(node, "!") {
                Some(_) => operand,
                None => b.mark(operand, Role::Write, UNKNOWN),
            }
        }
        "tuple_expression" => {
            let elements = b.children(node);
            b.add(Expression::Tuple(elements.into()))
        }
        "is_pattern_expression" => {
            let subject = b.field(node, "expression");
            b.with_subject(subject, |b| b.field(node, "pattern"));
            b.literal("bool")
        }
        "switch_expression" | "switch_statement" => {
            let subject = b.optional(first(node));
            let arms = parts(node).into_iter().skip(1);
            let values = b.with_subject(subject, |b| {
                arms.map(|arm| b.expect(arm, expected)).collect()
            });
            b.union(values)
        }
        "switch_expression_arm" => b.block(node, |b| b.last_of(parts(node), expected)),
        "binary_expression" => {
            let left = b.field(node, "left");
            let right = b.expect_field(node, "right", left);
            match field(node, "operator")?.kind() {
                "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => b.literal("bool"),
                "??" => left,
                _ => b.add(Expression::Arithmetic(left, right)),
            }
        }
        "this" => b.receiver(Expression::This),
        "base" => b.receiver(Expression::Super),
        _ => return None,
    })
}

/// The nodes that bring in local variables.
fn binding(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<()> {
    match node.kind() {
        "declaration_expression" | "declaration_pattern" | "var_pattern" | "catch_declaration" => {
            let written = ty(b, field(node, "type"));
            let value = if node.kind() == "var_pattern" {
                b.subject
            } else {
                expected
            };
            let names = field(node, "name").or(child(node, "parenthesized_variable_designation"));
            if let Some(names) = names {
                bind(b, names, written, value);
            }
        }
        "recursive_pattern" => {
            let written = ty(b, field(node, "type"));
            let subject = if written == UNKNOWN {
                b.subject
            } else {
                b.instance(written)
            };
            let clauses = parts(node)
                .into_iter()
                .filter(|part| part.kind().ends_with("_clause"));
            b.with_subject(subject, |b| b.all(clauses.collect()));
            if let Some(name) = field(node, "name") {
                bind(b, name, written, subject);
            }
        }
        "subpattern" => {
            let key = first(node).filter(|key| key.kind() == "identifier")?;
            let member = b.member(b.subject, key);
            b.with_subject(member, |b| b.optional(parts(node).pop()));
        }
        "foreach_statement" => b.block(node, |b| {
            let written = ty(b, field(node, "type"));
            let items = b.field(node, "right");
            let item = b.operator(Operator::Item, items);
            match field(node, "left") {
                Some(left) if field(node, "type").is_some() => bind(b, left, written, item),
                _ => drop(b.expect_field(node, "left", item)),
            }
            b.field(node, "body");
        }),
        "from_clause" | "join_clause" | "let_clause" => {
            let name = field(node, "name")?;
            let mut rest = parts(node)
                .into_iter()
                .skip_while(|part| *part != name)
                .skip(1);
            let source = b.optional(rest.next());
            let value = if node.kind() == "let_clause" {
                source
            } else {
                b.operator(Operator::Item, source)
            };
            bind(b, name, UNKNOWN, value);
            b.all(rest.collect());
        }
        "labeled_statement" => drop(b.optional(parts(node).pop())),
        _ => return None,
    }
    Some(())
}

fn bind(b: &mut Builder, names: Node, ty: ExpressionId, value: ExpressionId) {
    if names.kind() == "identifier" {
        let id = b.variable(names, names, ty, value);
        return b.visible_from(id, b.span(names).start);
    }
    for (position, inner) in parts(names).into_iter().enumerate() {
        let element = b.element(value, position);
        b.nested(|b| bind(b, inner, UNKNOWN, element));
    }
}

fn anonymous_object(b: &mut Builder, node: Node) -> ExpressionId {
    let mut members = Vec::new();
    let mut rest = parts(node).into_iter();
    while let Some(part) = rest.next() {
        let is_key = part.next_sibling().is_some_and(|next| next.kind() == "=");
        let value = b.optional(if is_key { rest.next() } else { Some(part) });
        members.extend(is_key.then_some((part, value)));
    }
    let class = b.declare(None, Kind::Type, node);
    b.members(class, |b| {
        for (key, value) in members {
            b.variable(key, key, UNKNOWN, value);
        }
    });
    let class = b.add(Expression::Declared(class));
    b.instance(class)
}

/// A name with any type arguments.
fn name(
    b: &mut Builder,
    receiver: Option<ExpressionId>,
    node: Node,
    namespace: Namespace,
) -> ExpressionId {
    let Some(list) = child(node, "type_argument_list") else {
        return b.reference(receiver, node, namespace);
    };
    let generic = b.reference(receiver, first(node).unwrap_or(node), namespace);
    let mut arguments: Vec<_> = parts(list)
        .into_iter()
        .map(|argument| ty(b, Some(argument)))
        .collect();
    if arguments.is_empty() {
        // As in `typeof(Pair<,>)`.
        arguments.resize(list.child_count() as usize - 1, UNKNOWN);
    }
    b.apply(generic, arguments)
}

/// A node that stands where a type must.
fn ty(b: &mut Builder, node: Option<Node>) -> ExpressionId {
    let Some(node) = node else {
        return UNKNOWN;
    };
    b.nested(|b| match node.kind() {
        "identifier" | "generic_name" => name(b, None, node, Namespace::Type),
        "qualified_name" | "alias_qualified_name" => {
            let receiver = match field(node, "qualifier") {
                None => b.module(""),
                qualifier => ty(b, qualifier),
            };
            field(node, "name").map_or(UNKNOWN, |last| {
                name(b, Some(receiver), last, Namespace::Type)
            })
        }
        "array_type" => {
            let item = ty(b, field(node, "type"));
            b.field(node, "rank");
            b.builtin("Array", vec![item])
        }
        "tuple_type" => {
            let elements = parts(node)
                .into_iter()
                .map(|element| ty(b, field(element, "type")))
                .collect();
            b.add(Expression::Tuple(elements))
        }
        "nullable_type" | "ref_type" | "scoped_type" | "pointer_type" => ty(b, field(node, "type")),
        _ => b.lower(node),
    })
}
