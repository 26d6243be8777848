//! The variables, functions and classes of TypeScript and JavaScript.

use super::modules::is_from_module;
use super::types::type_parameters;
use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{child, field, fields, first, parts, parts_of, parts_of_child};
use crate::resolve::symbols::{
    DeclarationId, Expression, ExpressionId, Kind, Name, Operator, Role, ScopeId, UNKNOWN,
};
use crate::syntax::Node;

pub fn declaration(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    match node.kind() {
        "variable_declarator" => {
            let ty = b.field(node, "type");
            let declared = b.instance(ty);
            let value = b.expect_field(node, "value", declared);
            let is_hoisted = node.parent()?.kind() == "variable_declaration";
            let scope = if is_hoisted {
                b.function_scope()
            } else {
                b.scope
            };
            let name = field(node, "name")?;
            let start = b.out.declarations.len();
            b.within(scope, |b| bind(b, name, node, ty, value));
            if is_from_module(b, value) {
                for id in (start as u32..b.out.declarations.len() as u32).map(DeclarationId) {
                    b.out[id].kind = Kind::Import;
                    b.mark(b.out[id].value, Role::Import, UNKNOWN);
                }
            }
        }
        "function_declaration" if is_constructor(b, node) => {
            let class = b.declare(field(node, "name"), Kind::Type, node);
            let constructor = b.members(class, |b| function(b, node, UNKNOWN));
            if let Expression::Declared(id) = b.out[constructor] {
                b.out[id].kind = Kind::Constructor;
                b.out[id].name = Name::default();
            }
            return Some(b.add(Expression::Declared(class)));
        }
        "function_expression" | "generator_function" => {
            return Some(b.block(node, |b| function(b, node, expected)));
        }
        "function_declaration"
        | "generator_function_declaration"
        | "function_signature"
        | "arrow_function"
        | "method_definition"
        | "method_signature"
        | "abstract_method_signature"
        | "function_type"
        | "constructor_type"
        | "call_signature"
        | "construct_signature" => {
            return Some(function(b, node, expected));
        }
        "class" | "class_declaration" | "abstract_class_declaration" => {
            return Some(class(b, node));
        }
        "public_field_definition" | "property_signature" => {
            b.all(fields(node, "decorator"));
            let name = field(node, "name")?;
            let ty = b.field(node, "type");
            let declared = b.instance(ty);
            let value = b.expect_field(node, "value", declared);
            if name.kind() == "computed_property_name" {
                b.lower(name);
            }
            let id = b.variable(name, node, ty, value);
            b.out[id].name = b.unquoted(name);
            b.out[id].is_optional = child(node, "?").is_some();
        }
        "enum_declaration" => {
            let id = b.declare(field(node, "name"), Kind::Type, node);
            b.members(id, |b| {
                for variant in parts_of(node, "body") {
                    b.field(variant, "value");
                    b.declare(
                        field(variant, "name").or(Some(variant)),
                        Kind::Variant,
                        variant,
                    );
                }
            });
        }
        "internal_module" | "module" => {
            // A namespace is a value and a type at once, as a class is.
            let id = b.declare(field(node, "name"), Kind::Module, node);
            b.members(id, |b| b.body(node));
            b.out[id].kind = Kind::Type;
        }
        _ => return None,
    }
    Some(UNKNOWN)
}

/// Before JavaScript had classes, a function with a capital that sets up `this` stood for one.
fn is_constructor(b: &Builder, function: Node) -> bool {
    b.document.language.name() == "javascript"
        && field(function, "name").is_some_and(|name| b.text(name).starts_with(char::is_uppercase))
        && b.text(function).contains("this.")
}

/// Declares the variables of a pattern, each with its part of `value`. A known `ty` overrides that.
pub fn bind(b: &mut Builder, pattern: Node, whole: Node, ty: ExpressionId, value: ExpressionId) {
    if pattern.kind() == "identifier" {
        b.variable(pattern, whole, ty, value);
        return;
    }
    let value = if ty == UNKNOWN { value } else { b.instance(ty) };
    let inner = |b: &mut Builder, part: Option<Node>, value| {
        b.nested(|b| part.map(|part| bind(b, part, part, UNKNOWN, value)));
    };
    match pattern.kind() {
        "shorthand_property_identifier_pattern" => {
            let member = b.member(value, pattern);
            b.variable(pattern, pattern, UNKNOWN, member);
        }
        "pair_pattern" => {
            let member = match field(pattern, "key") {
                Some(key) if key.kind() == "property_identifier" => b.member(value, key),
                key => {
                    b.optional(key);
                    b.operator(Operator::Index, value)
                }
            };
            inner(b, field(pattern, "value"), member);
        }
        "assignment_pattern" | "object_assignment_pattern" => {
            b.field(pattern, "right");
            inner(b, field(pattern, "left"), value);
        }
        "array_pattern" => {
            let mut position = 0;
            for part in pattern.children(&mut pattern.walk()) {
                position += usize::from(part.kind() == ",");
                if part.is_named() {
                    let element = b.element(value, position);
                    let is_rest = part.kind() == "rest_pattern";
                    inner(b, Some(part), if is_rest { value } else { element });
                }
            }
        }
        _ => {
            for part in parts(pattern) {
                inner(b, Some(part), value);
            }
        }
    }
}

pub fn function(b: &mut Builder, node: Node, expected: ExpressionId) -> ExpressionId {
    let id = b.declare(field(node, "name"), Kind::Function, node);
    let members = b.scope;
    b.out[id].is_prototype = field(node, "body").is_none();
    b.out[id].is_optional = child(node, "?").is_some();
    b.out[id].is_property = child(node, "get").or(child(node, "set")).is_some();
    if matches!(node.kind(), "call_signature" | "construct_signature") {
        b.out[id].name = "__call__".into();
    } else if &*b.out[id].name == "constructor" {
        b.out[id].kind = Kind::Constructor;
    }
    let head = |b: &mut Builder| {
        type_parameters(b, node);
        for parameter in field(node, "parameter")
            .into_iter()
            .chain(parts_of(node, "parameters"))
        {
            self::parameter(b, parameter, members, expected);
        }
        b.optional(field(node, "return_type").or(field(node, "type")))
    };
    b.function(id, expected, head, |b, result| match field(node, "body") {
        Some(block) if block.kind() == "statement_block" => b.body(node),
        _ => b.expect_field(node, "body", result),
    })
}

fn parameter(b: &mut Builder, node: Node, members: ScopeId, expected: ExpressionId) {
    b.all(fields(node, "decorator"));
    let pattern = field(node, "pattern").unwrap_or(node);
    let ty = b.field(node, "type");
    if pattern.kind() == "this" {
        return;
    }
    let is_variadic = pattern.kind() == "rest_pattern";
    let pattern = first(pattern).filter(|_| is_variadic).unwrap_or(pattern);
    let name = Some(pattern).filter(|pattern| pattern.kind() == "identifier");
    let id = b.parameter(name, node, ty, if is_variadic { UNKNOWN } else { expected });
    let declared = b.instance(ty);
    let default = b.expect_field(node, "value", declared);
    if expected == UNKNOWN {
        b.out[id].value = default;
    }
    b.out[id].is_variadic = is_variadic;
    b.out[id].is_optional = node.kind() == "optional_parameter" || field(node, "value").is_some();
    if name.is_none() {
        let value = b.add(Expression::Declared(id));
        bind(b, pattern, node, UNKNOWN, value);
    } else if child(node, "accessibility_modifier")
        .or(child(node, "readonly"))
        .is_some()
    {
        b.within(members, |b| b.variable(pattern, node, ty, default));
    }
}

fn class(b: &mut Builder, node: Node) -> ExpressionId {
    b.all(fields(node, "decorator"));
    let id = b.declare(field(node, "name"), Kind::Type, node);
    b.generic(id, |b| {
        type_parameters(b, node);
        for clause in parts_of_child(node, "class_heritage") {
            let bases = match field(clause, "value") {
                Some(base) => {
                    let base = b.lower(base);
                    let arguments = b.all(parts_of(clause, "type_arguments"));
                    b.mark(base, Role::Type, UNKNOWN);
                    vec![b.apply(base, arguments)]
                }
                None => b.children(clause),
            };
            b.out[id].bases.extend(bases);
        }
        b.members(id, |b| b.body(node));
    });
    b.add(Expression::Declared(id))
}
