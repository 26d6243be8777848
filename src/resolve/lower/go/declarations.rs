//! Go's functions and types.

use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{field, fields, first, parts, parts_of};
use crate::resolve::symbols::{DeclarationId, Expression, ExpressionId, Kind, UNKNOWN};
use crate::syntax::Node;

pub fn function(
    b: &mut Builder,
    node: Node,
    receiver: Option<(Node, ExpressionId)>,
) -> ExpressionId {
    let id = b.declare(field(node, "name"), Kind::Function, node);
    b.out[id].is_prototype = field(node, "body").is_none();
    let head = |b: &mut Builder| {
        type_parameters(b, node);
        // A parameter may take the name of a type or a package that the head goes on to use.
        let body = field(node, "body").map_or(b.span(node).end, |body| b.span(body).start);
        let mut locals: Vec<_> = receiver
            .map(|(name, ty)| b.variable(name, name, ty, UNKNOWN))
            .into_iter()
            .collect();
        for group in parts_of(node, "parameters") {
            let mut ty = b.field(group, "type");
            let is_variadic = group.kind() == "variadic_parameter_declaration";
            if is_variadic {
                ty = b.builtin("slice", vec![ty]);
            }
            for name in names_or_none(group) {
                let parameter = b.parameter(name, group, ty, UNKNOWN);
                b.out[parameter].is_variadic = is_variadic;
                locals.push(parameter);
            }
        }
        let mut results = Vec::new();
        match field(node, "result") {
            Some(list) if list.kind() == "parameter_list" => {
                for group in parts(list) {
                    let ty = b.field(group, "type");
                    for name in names_or_none(group) {
                        locals.extend(name.map(|name| b.variable(name, group, ty, UNKNOWN)));
                        results.push(ty);
                    }
                }
            }
            result => results.push(b.optional(result)),
        }
        for local in locals {
            b.visible_from(local, body);
        }
        match results[..] {
            [only] => only,
            _ => b.add(Expression::Tuple(results.into())),
        }
    };
    b.function(id, UNKNOWN, head, |b, _| b.body(node))
}

pub fn method(b: &mut Builder, node: Node) -> Option<()> {
    let receiver = first(field(node, "receiver")?)?;
    let mut ty = field(receiver, "type")?;
    while matches!(ty.kind(), "pointer_type" | "parenthesized_type") {
        ty = first(ty)?;
    }
    let id = b.declare(None, Kind::Impl, node);
    b.generic(id, |b| {
        for argument in parts_of(ty, "type_arguments") {
            b.type_parameter(argument);
        }
        b.out[id].ty = b.lower(ty);
        let receiver = field(receiver, "name").map(|name| (name, b.out[id].ty));
        b.members(id, |b| function(b, node, receiver));
    });
    Some(())
}

pub fn named_type(b: &mut Builder, node: Node) {
    let is_alias = node.kind() == "type_alias";
    let kind = if is_alias { Kind::Alias } else { Kind::Type };
    let id = b.declare(field(node, "name"), kind, node);
    b.generic(id, |b| {
        type_parameters(b, node);
        match field(node, "type") {
            ty if is_alias => b.out[id].ty = b.optional(ty),
            Some(ty) if matches!(ty.kind(), "struct_type" | "interface_type") => members(b, id, ty),
            ty => b.out[id].bases = vec![b.optional(ty)],
        }
    });
}

pub fn members(b: &mut Builder, id: DeclarationId, node: Node) {
    if node.kind() == "interface_type" {
        b.out[id].kind = Kind::Interface;
        return b.members(id, |b| {
            for element in parts(node) {
                let lowered = b.lower(element);
                if element.kind() == "type_elem" {
                    b.out[id].bases.push(lowered);
                }
            }
        });
    }
    b.members(id, |b| {
        for group in first(node).map(parts).unwrap_or_default() {
            let ty = b.field(group, "type");
            let mut names = fields(group, "name");
            if names.is_empty() {
                b.out[id].bases.push(ty);
                let inner = |node: &Node<'_>| node.kind() != "type_identifier";
                let mut name = field(group, "type");
                while let Some(outer) = name.filter(inner) {
                    name = field(outer, "name").or(field(outer, "type"));
                }
                names.extend(name);
            }
            for name in names {
                b.variable(name, group, ty, UNKNOWN);
            }
        }
    });
}

fn names_or_none(group: Node) -> Vec<Option<Node>> {
    match fields(group, "name") {
        names if names.is_empty() => vec![None],
        names => names.into_iter().map(Some).collect(),
    }
}

fn type_parameters(b: &mut Builder, node: Node) {
    for group in parts_of(node, "type_parameters") {
        let bound = b.field(group, "type");
        for name in fields(group, "name") {
            let id = b.type_parameter(name);
            b.out[id].bases.push(bound);
        }
    }
}
