//! TypeScript's types. Computed ones are approximated by the types that they are computed from.

use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{child, field, first, parts, parts_of, parts_of_child};
use crate::resolve::symbols::{
    Expression, ExpressionId, Kind, Operator, ScopeId, ScopeKind, UNKNOWN,
};
use crate::syntax::Node;

pub fn ty(b: &mut Builder, node: Node) -> Option<ExpressionId> {
    Some(match node.kind() {
        "interface_declaration" => {
            let id = b.declare(field(node, "name"), Kind::Interface, node);
            b.generic(id, |b| {
                type_parameters(b, node);
                b.out[id].bases = b.all(parts_of_child(node, "extends_type_clause"));
                b.members(id, |b| b.body(node))
            })
        }
        "type_alias_declaration" => {
            let id = b.declare(field(node, "name"), Kind::Alias, node);
            b.out[id].ty = b.generic(id, |b| {
                type_parameters(b, node);
                b.field(node, "value")
            });
            UNKNOWN
        }
        "object_type" => {
            let id = b.declare(None, Kind::Interface, node);
            b.members(id, |b| b.children(node));
            b.add(Expression::Declared(id))
        }
        "index_signature" => index_signature(b, node),
        "array_type" => {
            let item = b.children(node);
            b.builtin("Array", item)
        }
        "type_query" => {
            let value = b.optional(first(node));
            b.wrap(value, Expression::TypeOf)
        }
        "lookup_type" => {
            let all = b.children(node);
            let object = b.instance(*all.first()?);
            let key = parts(node).pop()?;
            let value = match (
                first(key).map(|mapped| mapped.kind()),
                b.unquoted(key).parse(),
            ) {
                (Some("string"), _) => b.implied(Some(object), &b.unquoted(key)),
                (_, Ok(position)) => b.element(object, position),
                _ => b.operator(Operator::Index, object),
            };
            b.wrap(value, Expression::TypeOf)
        }
        "conditional_type" => {
            let subject = b.field(node, "left");
            let (pattern, result) = b.block(node, |b| {
                (b.field(node, "right"), b.field(node, "consequence"))
            });
            let matched = b.wrap(result, |result| Expression::Matched {
                subject,
                pattern,
                result,
            });
            let otherwise = b.field(node, "alternative");
            b.union(vec![matched, otherwise])
        }
        "infer_type" => {
            // It belongs to the conditional type, however deep in the pattern it stands.
            let is_conditional = |&scope: &ScopeId| {
                b.out[scope].kind == ScopeKind::Block && b.out[scope].owner.is_none()
            };
            let scope = b.out.outwards(b.scope).find(is_conditional)?;
            let name = first(node)?;
            let id = b.within(scope, |b| b.type_parameter(name));
            b.out[id].bases = b.all(parts(node)[1..].into());
            b.add(Expression::Declared(id))
        }
        _ => return None,
    })
}

pub fn type_parameters(b: &mut Builder, node: Node) {
    for parameter in parts_of(node, "type_parameters") {
        if let Some(name) = field(parameter, "name") {
            let id = b.type_parameter(name);
            b.out[id].bases = vec![b.field(parameter, "constraint")];
            b.out[id].ty = b.field(parameter, "value");
        }
    }
}

/// `[key: string]: T` gives what an index yields, and `[K in keyof T]` has the members of `T`.
fn index_signature(b: &mut Builder, node: Node) -> ExpressionId {
    let owner = b.out[b.scope].owner;
    let span = b.span(node);
    let id = b.declare_named(
        Operator::Index.field().into(),
        span.start,
        Kind::Field,
        0..0,
    );
    b.block(node, |b| {
        if let Some(clause) = child(node, "mapped_type_clause") {
            if let Some(name) = field(clause, "name") {
                b.type_parameter(name);
            }
            b.field(clause, "alias");
            match field(clause, "type").filter(|keys| keys.kind() == "index_type_query") {
                Some(keys) => {
                    let source = b.optional(first(keys));
                    if let Some(owner) = owner {
                        b.out[owner].bases.push(source);
                    }
                }
                None => drop(b.field(clause, "type")),
            }
        }
        b.field(node, "index_type");
        b.out[id].ty = b.field(node, "type");
    });
    UNKNOWN
}
