//! PHP's namespaces, imports, classes and functions.

use super::{class, comments, is_name};
use crate::resolve::lower::Builder;
use crate::resolve::lower::declarations::MAX_LOOK_BACK;
use crate::resolve::lower::nodes::{child, field, first, of_kind, parts, parts_of};
use crate::resolve::symbols::{Declaration, Expression, ExpressionId, FILE_SCOPE, Kind, UNKNOWN};
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    match node.kind() {
        "namespace_definition" => {
            let path = field(node, "name")
                .map(|name| b.text(name).replace('\\', "."))
                .unwrap_or_default();
            let span = match field(node, "body") {
                Some(_) => b.span(node),
                None => b.span(node).start..b.document.text.len(),
            };
            // Without a body, it lasts until the next.
            b.scope = FILE_SCOPE;
            b.scope = b.namespace(path.into(), span);
            b.body(node);
        }
        "namespace_use_declaration" => {
            let prefix = child(node, "namespace_name")
                .map(|name| b.text(name))
                .unwrap_or_default();
            for clause in of_kind(field(node, "body").unwrap_or(node), "namespace_use_clause") {
                import(b, clause, &prefix);
            }
        }
        "class_declaration" | "trait_declaration" | "enum_declaration" | "anonymous_class" => {
            return Some(declare_class(b, node, Kind::Type));
        }
        "interface_declaration" => return Some(declare_class(b, node, Kind::Interface)),
        "function_definition" | "method_declaration" | "anonymous_function" | "arrow_function" => {
            return Some(function(b, node, expected));
        }
        "property_declaration" => {
            let declared = b.field(node, "type");
            let documented = comments::tagged(b, node, "var", None);
            for element in of_kind(node, "property_element") {
                let value = b.field(element, "default_value");
                let id = b.variable(
                    first(field(element, "name")?)?,
                    node,
                    either(documented, declared),
                    value,
                );
                b.out[id].is_private = is_private(b, node);
            }
        }
        "const_element" | "enum_case" => {
            let value = b.optional(parts(node).get(1).copied());
            let own = if node.kind() == "enum_case" {
                b.receiver(Expression::This)
            } else {
                value
            };
            b.variable(child(node, "name")?, node, UNKNOWN, own);
        }
        // A class has lowered its traits with its bases.
        "use_declaration" => {}
        _ => return None,
    }
    Some(UNKNOWN)
}

fn either(preferred: ExpressionId, other: ExpressionId) -> ExpressionId {
    if preferred == UNKNOWN {
        other
    } else {
        preferred
    }
}

fn is_private(b: &Builder, node: Node) -> bool {
    child(node, "visibility_modifier").is_some_and(|word| &*b.text(word) == "private")
}

fn import(b: &mut Builder, clause: Node, prefix: &str) -> Option<()> {
    let written = first(clause)?;
    let last = parts(written).pop().unwrap_or(written);
    let full = format!("{prefix}\\{}", b.text(written)).replace('\\', ".");
    let package = b.module(full.rsplit_once('.')?.0.trim_start_matches('.'));
    let value = b.member(package, last);
    b.import(field(clause, "alias").unwrap_or(last), clause, value);
    Some(())
}

fn declare_class(b: &mut Builder, node: Node, kind: Kind) -> ExpressionId {
    b.field(node, "attributes");
    let id = b.declare(field(node, "name"), kind, node);
    b.out[id].is_final = child(node, "final_modifier").is_some();
    b.generic(id, |b| {
        comments::type_parameters(b, node, id);
        let uses = field(node, "body")
            .map(|body| of_kind(body, "use_declaration"))
            .unwrap_or_default();
        let lists = uses
            .into_iter()
            .chain(child(node, "base_clause"))
            .chain(child(node, "class_interface_clause"));
        for list in lists {
            for written in parts(list).into_iter().filter(|part| is_name(*part)) {
                let base = class(b, Some(written));
                b.out[id].bases.push(base);
                if list.kind() == "base_clause" {
                    b.out[id].ty = base;
                }
            }
        }
        b.members(id, |b| {
            b.body(node);
            comments::properties(b, node);
        });
    });
    b.add(Expression::Declared(id))
}

fn function(b: &mut Builder, node: Node, expected: ExpressionId) -> ExpressionId {
    b.field(node, "attributes");
    let name = field(node, "name");
    let kind = match name.map(|name| b.text(name)).as_deref() {
        Some("__construct") => Kind::Constructor,
        _ => Kind::Function,
    };
    let id = b.declare(name, kind, node);
    b.out[id].is_prototype = field(node, "body").is_none();
    // A trait's private members belong to each class that uses it.
    let is_in_trait = node
        .parent()
        .and_then(|list| list.parent())
        .is_some_and(|owner| owner.kind() == "trait_declaration");
    b.out[id].is_private = is_private(b, node) && !is_in_trait;
    b.optional(child(node, "anonymous_function_use_clause"));
    let head = |b: &mut Builder| {
        for written in parts_of(node, "parameters") {
            parameter(b, written, node, expected);
        }
        let declared = b.field(node, "return_type");
        either(comments::tagged(b, node, "return", None), declared)
    };
    b.function(id, expected, head, |b, result| match node.kind() {
        "arrow_function" => b.expect_field(node, "body", result),
        _ => b.body(node),
    })
}

fn parameter(b: &mut Builder, node: Node, function: Node, expected: ExpressionId) -> Option<()> {
    let variable = field(node, "name")?;
    let name = first(child(variable, "variable_name").unwrap_or(variable))?;
    b.field(node, "attributes");
    let declared = b.field(node, "type");
    let mut ty = either(
        comments::tagged(b, function, "param", Some(&b.text(name))),
        declared,
    );
    let is_variadic = node.kind() == "variadic_parameter";
    if is_variadic {
        ty = b.builtin("array", vec![ty]);
    }
    b.field(node, "default_value");
    let id = b.parameter(Some(name), node, ty, expected);
    b.out[id].is_variadic = is_variadic;
    b.out[id].is_optional = field(node, "default_value").is_some();
    if node.kind() == "property_promotion_parameter" {
        b.promote(id);
    }
    Some(())
}

/// A property with no type takes that of what is first assigned to it.
pub fn assigned_property(b: &mut Builder, target: Node, value: ExpressionId) -> Option<()> {
    field(target, "object").filter(|object| &*b.text(*object) == "$this")?;
    let name = b.text(field(target, "name")?);
    let members = b.enclosing_members()?;
    let is_bare = |field: &&mut Declaration| {
        field.scope == members
            && field.name == name
            && field.kind == Kind::Field
            && field.value == UNKNOWN
    };
    let mut latest = b.out.declarations.iter_mut().rev().take(MAX_LOOK_BACK);
    latest.find(is_bare)?.value = value;
    Some(())
}
