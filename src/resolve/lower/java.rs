//! Java's declarations, statements and expressions.

use super::Builder;
use super::nodes::{child, field, fields, first, parts, parts_of, parts_of_child};
use crate::resolve::symbols::{
    DeclarationId, Expression, ExpressionId, FILE_SCOPE, Kind, Namespace, Operator, Role, UNKNOWN,
};
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    match node.kind() {
        "package_declaration" => b.out.package = b.text(parts(node).pop()?),
        "import_declaration" => {
            let path = first(node)?;
            let top = b.module("");
            let value = imported(b, top, path);
            match child(node, "asterisk") {
                Some(_) => b.out[FILE_SCOPE].globs.push(value),
                None => drop(b.import(field(path, "name")?, node, value)),
            }
        }
        "class_declaration" | "enum_declaration" | "record_declaration" => {
            class(b, node, Kind::Type)
        }
        "interface_declaration" | "annotation_type_declaration" => class(b, node, Kind::Interface),
        "method_declaration" | "annotation_type_element_declaration" => {
            function(b, node, Kind::Function, UNKNOWN);
        }
        "constructor_declaration" | "compact_constructor_declaration" => {
            function(b, node, Kind::Constructor, UNKNOWN);
        }
        "lambda_expression" => return Some(function(b, node, Kind::Function, expected)),
        "field_declaration" | "constant_declaration" | "local_variable_declaration" => {
            b.optional(child(node, "modifiers"));
            let ty = b.field(node, "type");
            for declarator in fields(node, "declarator") {
                let id = variable(b, declarator, ty)?;
                b.out[id].is_private = has_modifier(node, "private");
                b.out[id].extent.start = b.span(node).start;
            }
        }
        "resource" | "formal_parameter" if field(node, "name").is_some() => {
            let ty = b.field(node, "type");
            variable(b, node, ty);
        }
        "catch_formal_parameter" => {
            let ty = b.optional(child(node, "catch_type"));
            variable(b, node, ty);
        }
        "enhanced_for_statement" => b.block(node, |b| {
            let ty = b.field(node, "type");
            let items = b.field(node, "value");
            let item = b.operator(Operator::Item, items);
            let id = b.variable(field(node, "name")?, node, ty, item);
            b.visible_from(id, b.span(field(node, "value")?).end);
            b.field(node, "body");
            Some(())
        })?,
        "instanceof_expression" | "type_pattern" | "record_pattern_component" => {
            let mut all = parts(node);
            let is_pattern =
                node.kind() != "instanceof_expression" || field(node, "name").is_some();
            let name = all.pop_if(|_| is_pattern);
            let ty = b.all(all).pop()?;
            if let Some(name) = name {
                let id = b.variable(name, node, ty, UNKNOWN);
                b.visible_from(id, b.span(name).start);
            }
            return Some(b.literal("boolean"));
        }
        "enum_constant" => {
            let this = b.receiver(Expression::This);
            let ty = b.wrap(this, Expression::TypeOf);
            b.variable(field(node, "name")?, node, ty, UNKNOWN);
            let callee = b.constructor_word(this, field(node, "name")?);
            b.call(callee, parts_of(node, "arguments"));
            if let Some(body) = field(node, "body") {
                b.anonymous_class(body, ty);
            }
        }
        "object_creation_expression" => {
            let ty = b.field(node, "type");
            b.call(ty, parts_of(node, "arguments"));
            let body = child(node, "class_body");
            let ty = body.map_or(ty, |body| b.anonymous_class(body, ty));
            return Some(b.instance(ty));
        }
        "explicit_constructor_invocation" => {
            let this = b.field(node, "constructor");
            let callee = b.constructor_word(this, field(node, "constructor")?);
            b.call(callee, parts_of(node, "arguments"));
        }
        "method_invocation" => {
            let receiver = field(node, "object").map(|object| b.lower(object));
            let name = b.reference(receiver, field(node, "name")?, Namespace::Method);
            let types = b.all(parts_of(node, "type_arguments"));
            let callee = b.apply(name, types);
            return Some(b.call(callee, parts_of(node, "arguments")));
        }
        "method_reference" => {
            let receiver = b.optional(first(node));
            let all = parts(node);
            if let Some(word) = child(node, "new") {
                return Some(b.constructor_word(receiver, word));
            }
            let name = all[1..].last().filter(|name| name.kind() == "identifier");
            return Some(name.map_or(UNKNOWN, |name| {
                b.reference(Some(receiver), *name, Namespace::Method)
            }));
        }
        "field_access" => {
            let receiver = b.field(node, "object");
            let name = field(node, "field")?;
            return Some(match name.kind() {
                "this" => b.instance(receiver),
                _ => b.reference(Some(receiver), name, Namespace::Field),
            });
        }
        "switch_expression" => b.block(node, |b| {
            let subject = b.field(node, "condition");
            for part in parts_of(node, "body").into_iter().flat_map(parts) {
                let labels = if part.kind() == "switch_label" {
                    parts(part)
                } else {
                    vec![part]
                };
                for label in labels {
                    match label.kind() {
                        // An enum's constant needs no qualifier here.
                        "identifier" => b.reference(Some(subject), label, Namespace::Key),
                        _ => b.lower(label),
                    };
                }
            }
        }),
        "element_value_pair" => {
            let annotation = node
                .parent()?
                .parent()
                .and_then(|annotation| field(annotation, "name"))?;
            let ty = b.implied(None, &b.text(annotation));
            b.keyed(ty, field(node, "key")?, field(node, "value"));
        }
        "type_identifier" if &*b.text(node) == "var" => {}
        "type_identifier" => return Some(b.reference(None, node, Namespace::Type)),
        "scoped_type_identifier" => {
            let receiver = b.optional(first(node));
            return Some(b.reference(Some(receiver), parts(node).pop()?, Namespace::Type));
        }
        "generic_type" => {
            let generic = b.optional(first(node));
            let arguments = b.children(child(node, "type_arguments")?);
            return Some(b.apply(generic, arguments));
        }
        "array_type" => {
            let item = b.field(node, "element");
            return Some(with_dimensions(b, node, item));
        }
        "array_creation_expression" => {
            let item = b.children(node).first().copied()?;
            let ty = with_dimensions(b, node, item);
            return Some(b.instance(ty));
        }
        "binary_expression" => {
            let left = b.field(node, "left");
            let right = b.field(node, "right");
            return Some(match field(node, "operator")?.kind() {
                "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => b.literal("boolean"),
                _ if field(node, "right")?.kind() == "string_literal" => right,
                "<<" | ">>" | ">>>" => b.add(Expression::Arithmetic(left, left)),
                _ => b.add(Expression::Arithmetic(left, right)),
            });
        }
        "this" => return Some(b.receiver(Expression::This)),
        "super" => return Some(b.receiver(Expression::Super)),
        _ => return None,
    }
    Some(UNKNOWN)
}

fn imported(b: &mut Builder, top: ExpressionId, path: Node) -> ExpressionId {
    let receiver = field(path, "scope").map_or(top, |scope| b.nested(|b| imported(b, top, scope)));
    let value = b.member(receiver, field(path, "name").unwrap_or(path));
    b.mark(value, Role::Import, UNKNOWN)
}

fn has_modifier(node: Node, keyword: &str) -> bool {
    child(node, "modifiers").is_some_and(|modifiers| child(modifiers, keyword).is_some())
}

fn with_dimensions(b: &mut Builder, node: Node, ty: ExpressionId) -> ExpressionId {
    let count = |dimensions: Node| match dimensions.kind() {
        "dimensions_expr" => 1,
        _ => b.text(dimensions).matches('[').count(),
    };
    let depth: usize = fields(node, "dimensions").into_iter().map(count).sum();
    (0..depth).fold(ty, |item, _| b.builtin("Array", vec![item]))
}

fn variable(b: &mut Builder, node: Node, ty: ExpressionId) -> Option<DeclarationId> {
    let ty = with_dimensions(b, node, ty);
    let expected = b.instance(ty);
    let value = b.expect_field(node, "value", expected);
    let id = b.variable(field(node, "name")?, node, ty, value);
    b.visible_from(id, b.out[id].at);
    Some(id)
}

fn type_parameters(b: &mut Builder, node: Node) {
    for parameter in parts_of(node, "type_parameters") {
        if let Some(name) = child(parameter, "type_identifier") {
            let id = b.type_parameter(name);
            b.out[id].bases = b.all(parts_of_child(parameter, "type_bound"));
        }
    }
}

fn class(b: &mut Builder, node: Node, kind: Kind) {
    b.optional(child(node, "modifiers"));
    let id = b.declare(field(node, "name"), kind, node);
    b.out[id].is_final = has_modifier(node, "final");
    b.out[id].is_private = has_modifier(node, "private");
    b.generic(id, |b| {
        type_parameters(b, node);
        let mut bases = parts_of(node, "superclass");
        let lists = field(node, "interfaces").or(child(node, "extends_interfaces"));
        bases.extend(lists.and_then(first).into_iter().flat_map(parts));
        b.out[id].bases = b.all(bases);
        if node.kind() == "enum_declaration" {
            let this = b.add(Expression::Declared(id));
            let base = b.builtin("Enum", vec![this]);
            b.out[id].bases.push(base);
        }
        b.field(node, "permits");
        b.members(id, |b| {
            // A record's components are its fields and their accessors too.
            for component in parts_of(node, "parameters") {
                b.lower(component);
                let ty = b
                    .out
                    .declarations
                    .last()
                    .map_or(UNKNOWN, |declaration| declaration.ty);
                let accessor = b.declare(field(component, "name"), Kind::Function, component);
                b.out[accessor].ty = ty;
            }
            b.body(node)
        });
    });
}

fn function(b: &mut Builder, node: Node, kind: Kind, expected: ExpressionId) -> ExpressionId {
    b.optional(child(node, "modifiers"));
    let id = b.declare(field(node, "name"), kind, node);
    b.out[id].is_prototype = field(node, "body").is_none();
    b.out[id].is_private = has_modifier(node, "private");
    let head = |b: &mut Builder| {
        type_parameters(b, node);
        let lone = field(node, "parameters").filter(|parameter| parameter.kind() == "identifier");
        for parameter in lone.into_iter().chain(parts_of(node, "parameters")) {
            b.optional(child(parameter, "modifiers"));
            if let Some(rest) = child(parameter, "variable_declarator") {
                let written = parts(parameter)
                    .into_iter()
                    .find(|part| part.kind() != "modifiers");
                let item = b.optional(written);
                let ty = b.builtin("Array", vec![item]);
                let id = b.parameter(field(rest, "name"), parameter, ty, UNKNOWN);
                b.out[id].is_variadic = true;
            } else if parameter.kind() != "receiver_parameter" {
                let ty = b.field(parameter, "type");
                let ty = with_dimensions(b, parameter, ty);
                let name = field(parameter, "name").unwrap_or(parameter);
                b.parameter(Some(name), parameter, ty, expected);
            }
        }
        b.optional(child(node, "throws"));
        b.field(node, "type")
    };
    b.function(id, expected, head, |b, result| {
        b.expect_field(node, "body", result)
    })
}
