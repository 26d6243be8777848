//! The structs, enums, classes, templates and namespaces of C and C++.

use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{child, field, first, parts, parts_of, parts_of_child};
use crate::resolve::symbols::{
    Expression, ExpressionId, FILE_SCOPE, Kind, Namespace, Scope, ScopeKind, UNKNOWN,
};
use crate::syntax::Node;

pub fn ty(b: &mut Builder, node: Node) -> Option<ExpressionId> {
    match node.kind() {
        "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
            return match (field(node, "body"), field(node, "name")) {
                (Some(_), _) => Some(definition(b, node)),
                (None, Some(name)) if name.kind() == "type_identifier" => {
                    Some(b.reference(None, name, Namespace::Tag))
                }
                (None, name) => Some(b.optional(name)),
            };
        }
        "type_descriptor" => {
            let ty = b.field(node, "type");
            b.field(node, "declarator");
            return Some(ty);
        }
        "decltype" => {
            let value = b.optional(first(node));
            return Some(b.wrap(value, Expression::TypeOf));
        }
        "template_declaration" => drop(b.optional(parts(node).pop())),
        "alias_declaration" => {
            let id = b.declare(field(node, "name"), Kind::Alias, node);
            b.out[id].ty = b.generic(id, |b| {
                template_parameters(b, node);
                b.field(node, "type")
            });
        }
        "namespace_definition" => {
            let names = field(node, "name").map(|name| match name.kind() {
                "nested_namespace_specifier" => parts(name),
                _ => vec![name],
            });
            // The names of an unnamed or inline namespace are those of the one around it.
            let names = names.filter(|_| child(node, "inline").is_none());
            namespace(b, node, &names.unwrap_or_default());
        }
        "namespace_alias_definition" => {
            let path = parts(node).pop()?;
            let names = Some(parts(path))
                .filter(|names| !names.is_empty())
                .unwrap_or(vec![path]);
            let value = (names.into_iter()).fold(None, |left, name| {
                Some(b.reference(left, name, Namespace::Type))
            });
            b.import(field(node, "name")?, node, value?);
        }
        "using_declaration" => {
            let mut last = parts(node).pop()?;
            let scope = b.scope;
            let value = b.lower(last);
            while let Some(inner) = field(last, "name") {
                last = inner;
            }
            match child(node, "namespace") {
                Some(_) => {
                    if let Expression::Reference(name) = &mut b.out[value] {
                        name.namespace = Namespace::Type;
                    }
                    b.out[scope].globs.push(value);
                }
                // Among members it only uncovers what is inherited anyway.
                None if b.out[scope].kind == ScopeKind::Members => {}
                None => drop(b.import(last, node, value)),
            }
        }
        _ => return None,
    }
    Some(UNKNOWN)
}

fn namespace(b: &mut Builder, node: Node, names: &[Node]) {
    let Some((name, inner)) = names.split_first() else {
        b.body(node);
        return;
    };
    let id = b.declare(Some(*name), Kind::Module, node);
    b.members(id, |b| b.nested(|b| namespace(b, node, inner)));
}

/// Declares the parameters of the `template<...>` before a declaration, if there is one.
pub fn template_parameters(b: &mut Builder, node: Node) {
    // Finding a parent is slow, and C has no templates.
    let template = b.out.is_cpp.then(|| node.parent()).flatten();
    let template = template.filter(|parent| parent.kind() == "template_declaration");
    for parameter in template
        .map(|template| parts_of(template, "parameters"))
        .unwrap_or_default()
    {
        let name = field(parameter, "name").or(field(parameter, "declarator"));
        if let Some(name) = name.or(child(parameter, "type_identifier")) {
            let id = b.type_parameter(name);
            b.out[id].ty = b.field(parameter, "default_type");
        }
    }
}

fn definition(b: &mut Builder, node: Node) -> ExpressionId {
    let mut name = field(node, "name");
    let is_specialisation = name.is_some_and(|name| name.kind() == "template_type");
    while let Some(inner) = name.and_then(|name| field(name, "name")) {
        name = Some(inner);
    }
    // C has no nested types: a tag inside a struct belongs to the scope around that.
    let is_hoisted = |scope: &Scope| {
        scope.kind == ScopeKind::Members
            || (scope.kind == ScopeKind::Block && scope.owner.is_some())
    };
    let scope = b
        .out
        .outwards(b.scope)
        .find(|&scope| b.out.is_cpp || !is_hoisted(&b.out[scope]));
    let scope = scope.unwrap_or(FILE_SCOPE);
    let id = b.within(scope, |b| b.declare(name, Kind::Type, node));
    b.out[id].is_tag = !b.out.is_cpp;
    b.out[id].is_prototype = is_specialisation;
    let ty = b.add(Expression::Declared(id));
    if node.kind() == "enum_specifier" {
        let is_scoped = child(node, "class").or(child(node, "struct")).is_some();
        let members = b.members(id, |b| b.scope);
        for variant in parts_of(node, "body") {
            b.field(variant, "value");
            for scope in [Some(members), Some(scope).filter(|_| !is_scoped)]
                .into_iter()
                .flatten()
            {
                b.within(scope, |b| {
                    b.declare(field(variant, "name"), Kind::Variant, variant)
                });
            }
        }
        return ty;
    }
    b.generic(id, |b| {
        template_parameters(b, node);
        b.out[id].bases = b.all(parts_of_child(node, "base_class_clause"));
        b.out[id].bases.retain(|&base| base != UNKNOWN);
        b.members(id, |b| b.body(node));
    });
    ty
}
