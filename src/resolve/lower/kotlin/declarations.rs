//! Kotlin's imports, classes, functions and properties.

use super::type_in;
use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{child, field, first, of_kind, parts, parts_of_child};
use crate::resolve::symbols::{
    DeclarationId, Expression, ExpressionId, FILE_SCOPE, Kind, Namespace, Role, ScopeId, ScopeKind,
    UNKNOWN,
};
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    match node.kind() {
        "package_header" => {
            b.out.package = b.text(child(node, "identifier")?);
            b.out[FILE_SCOPE].path = Some(b.out.package.clone());
        }
        "import_header" => import(b, node)?,
        "type_alias" => {
            b.optional(child(node, "modifiers"));
            let id = b.declare(child(node, "type_identifier"), Kind::Alias, node);
            b.out[id].ty = b.generic(id, |b| {
                type_parameters(b, node);
                b.optional(type_in(node))
            });
        }
        "class_declaration" | "object_declaration" | "companion_object" => drop(class(b, node)),
        "object_literal" => {
            let id = class(b, node);
            let class = b.add(Expression::Declared(id));
            return Some(b.instance(class));
        }
        "enum_entry" => enum_entry(b, node)?,
        "function_declaration" | "anonymous_function" => {
            return Some(function(b, node, Kind::Function, expected));
        }
        "secondary_constructor" => drop(function(b, node, Kind::Constructor, UNKNOWN)),
        "constructor_delegation_call" => b.delegation(node, "super", "value_arguments")?,
        "lambda_literal" => return Some(lambda(b, node, expected)),
        "property_declaration" => property(b, node, b.scope)?,
        "getter" | "setter" => {
            let is_property =
                |&id: &DeclarationId| b.out[id].scope == b.scope && b.out[id].kind.is_variable();
            let count = b.out.declarations.len() as u32;
            let property = (0..count).rev().map(DeclarationId).find(is_property)?;
            b.out[property].extent.end = b.span(node).end;
            accessor(b, node, property);
        }
        _ => return None,
    }
    Some(UNKNOWN)
}

fn has_modifier(b: &Builder, node: Node, word: &str) -> bool {
    let all = parts_of_child(node, "modifiers");
    all.into_iter()
        .any(|modifier| modifier.kind() != "annotation" && &*b.text(modifier) == word)
}

fn import(b: &mut Builder, node: Node) -> Option<()> {
    let mut names = parts(child(node, "identifier")?);
    let last = names.pop_if(|_| child(node, "wildcard_import").is_none());
    let top = b.module("");
    let package = names.into_iter().fold(top, |receiver, name| {
        let member = b.member(receiver, name);
        b.mark(member, Role::Import, UNKNOWN)
    });
    let Some(last) = last else {
        b.out[FILE_SCOPE].globs.push(package);
        return Some(());
    };
    let value = b.reference(Some(package), last, Namespace::Ordinary);
    let name = child(node, "import_alias").and_then(first).unwrap_or(last);
    b.import(name, node, value);
    Some(())
}

fn type_parameters(b: &mut Builder, node: Node) {
    let constraints = parts_of_child(node, "type_constraints");
    for parameter in parts_of_child(node, "type_parameters") {
        let id = b.type_parameter(child(parameter, "type_identifier").unwrap_or(parameter));
        let is_own = |constraint: &&Node| {
            first(**constraint).is_some_and(|name| b.text(name) == b.out[id].name)
        };
        let bounds = constraints
            .iter()
            .filter(is_own)
            .chain([&parameter])
            .filter_map(|&node| type_in(node));
        b.out[id].bases = b.all(bounds.collect());
    }
}

fn class(b: &mut Builder, node: Node) -> DeclarationId {
    b.optional(child(node, "modifiers"));
    let kind = if child(node, "interface").is_some() {
        Kind::Interface
    } else {
        Kind::Type
    };
    let id = b.declare(child(node, "type_identifier"), kind, node);
    let is_open = ["open", "abstract", "sealed"]
        .iter()
        .any(|word| has_modifier(b, node, word));
    b.out[id].is_final = kind == Kind::Type && !is_open && child(node, "enum").is_none();
    b.out[id].is_private = has_modifier(b, node, "private");
    b.out[id].is_prototype = has_modifier(b, node, "expect");
    let own = b.add(Expression::Declared(id));
    if node.kind() == "companion_object" {
        let lender = b.declare_named("Companion".into(), b.out[id].at, Kind::Field, 0..0);
        b.out[lender].ty = own;
    }
    b.generic(id, |b| {
        type_parameters(b, node);
        let specifiers: Vec<_> = of_kind(node, "delegation_specifier")
            .into_iter()
            .filter_map(first)
            .collect();
        let written = specifiers.iter().map(|&base| {
            if base.kind().ends_with("_type") {
                Some(base)
            } else {
                first(base)
            }
        });
        b.out[id].bases = b.all(written.flatten().collect());
        b.members(id, |b| {
            let initializers = primary_constructor(b, node, id);
            for (specifier, base) in specifiers.iter().zip(b.out[id].bases.clone()) {
                b.within(initializers, |b| match specifier.kind() {
                    "constructor_invocation" => {
                        b.call(base, parts_of_child(*specifier, "value_arguments"))
                    }
                    "explicit_delegation" => b.optional(parts(*specifier).pop()),
                    _ => UNKNOWN,
                });
            }
            let body = child(node, "class_body").or(child(node, "enum_class_body"));
            for member in body.map(parts).unwrap_or_default() {
                match member.kind() {
                    "property_declaration" => drop(property(b, member, initializers)),
                    "anonymous_initializer" => {
                        drop(b.within(initializers, |b| b.block(member, |b| b.children(member))))
                    }
                    _ => drop(b.lower(member)),
                }
            }
        });
    });
    id
}

/// Gives the scope of the initializers, which see its parameters.
fn primary_constructor(b: &mut Builder, node: Node, class: DeclarationId) -> ScopeId {
    let Some(list) = child(node, "primary_constructor") else {
        return b.new_scope(ScopeKind::Block, None, 0..0);
    };
    let id = b.declare_named(
        b.out[class].name.clone(),
        b.out[class].at,
        Kind::Constructor,
        b.span(list),
    );
    let scope = b.new_scope(ScopeKind::Function, Some(id), b.span(list));
    b.within(scope, |b| {
        for written in of_kind(list, "class_parameter") {
            let default = parts(written)
                .pop()
                .filter(|_| child(written, "=").is_some());
            b.optional(child(written, "modifiers"));
            let is_variadic = has_modifier(b, written, "vararg");
            let id = parameter(b, written, is_variadic, default, UNKNOWN);
            if child(written, "binding_pattern_kind").is_some()
                && let Some(field) = b.promote(id)
            {
                b.out[field].is_private = has_modifier(b, written, "private");
                b.out[id].visible_from = usize::MAX;
            }
        }
    });
    scope
}

fn enum_entry(b: &mut Builder, node: Node) -> Option<()> {
    let name = child(node, "simple_identifier")?;
    let own = b.own_type();
    b.variable(name, node, own, UNKNOWN);
    b.optional(child(node, "value_arguments"));
    if let Some(body) = child(node, "class_body") {
        b.anonymous_class(body, own);
    }
    Some(())
}

fn parameter(
    b: &mut Builder,
    node: Node,
    is_variadic: bool,
    default: Option<Node>,
    expected: ExpressionId,
) -> DeclarationId {
    let mut ty = b.optional(type_in(node));
    if is_variadic {
        ty = b.builtin("Array", vec![ty]);
    }
    let wanted = b.instance(ty);
    if let Some(value) = default {
        b.expect(value, wanted);
    }
    let id = b.parameter(child(node, "simple_identifier"), node, ty, expected);
    b.out[id].is_variadic = is_variadic;
    b.out[id].is_optional = default.is_some();
    id
}

fn function(b: &mut Builder, node: Node, kind: Kind, expected: ExpressionId) -> ExpressionId {
    b.optional(child(node, "modifiers"));
    let id = b.declare(
        child(node, "simple_identifier").or(child(node, "constructor")),
        kind,
        node,
    );
    let body = child(node, "function_body").or(child(node, "statements"));
    b.out[id].is_prototype = body.is_none() && kind == Kind::Function;
    b.out[id].is_private = has_modifier(b, node, "private");
    // An override takes its defaults from what it overrides.
    let may_inherit_defaults = has_modifier(b, node, "override") || has_modifier(b, node, "actual");
    let head = |b: &mut Builder| {
        type_parameters(b, node);
        b.out[id].receiver = b.field(node, "receiver");
        let list = child(node, "function_value_parameters").unwrap_or(node);
        for written in of_kind(list, "parameter") {
            let modifiers = written
                .prev_named_sibling()
                .filter(|before| before.kind() == "parameter_modifiers");
            b.optional(modifiers);
            let is_variadic =
                modifiers.is_some_and(|modifiers| b.text(modifiers).contains("vararg"));
            let default = written
                .next_sibling()
                .filter(|next| next.kind() == "=")
                .and_then(|sign| sign.next_named_sibling());
            let declared = parameter(b, written, is_variadic, default, expected);
            b.out[declared].is_optional |= may_inherit_defaults;
        }
        b.optional(type_in(node))
    };
    b.function(id, expected, head, |b, result| {
        with_receiver(b, id, |b| {
            b.optional(child(node, "constructor_delegation_call"));
            let value = body.map_or(UNKNOWN, |body| b.expect(body, result));
            if body.is_some_and(|body| child(body, "=").is_some()) {
                value
            } else {
                UNKNOWN
            }
        })
    })
}

/// Lowers the body of what may be an extension, in a scope that has just been opened for it.
fn with_receiver(
    b: &mut Builder,
    id: DeclarationId,
    lower: impl FnOnce(&mut Builder) -> ExpressionId,
) -> ExpressionId {
    // The receiver gets a scope of its own, or its type's name would be sought among its members.
    let extended = b.instance(b.out[id].receiver);
    let parameters = b.scope;
    if extended == UNKNOWN {
        return lower(b);
    }
    let scope = b.new_scope(ScopeKind::Block, Some(id), b.out[parameters].span.clone());
    b.out[scope].receiver = extended;
    b.within(scope, lower)
}

fn lambda(b: &mut Builder, node: Node, expected: ExpressionId) -> ExpressionId {
    let id = b.declare(None, Kind::Function, node);
    let head = |b: &mut Builder| {
        let Some(list) = child(node, "lambda_parameters") else {
            let at = b.span(node).start;
            let implicit = b.parameter(None, node, UNKNOWN, expected);
            b.out[implicit].name = "it".into();
            b.out[implicit].extent = at..at + 1;
            b.out[implicit].is_optional = true;
            return UNKNOWN;
        };
        for written in parts(list) {
            let declared = parameter(b, written, false, None, expected);
            if written.kind() == "multi_variable_declaration" {
                bind(b, written, b.out[declared].value, 0);
            }
        }
        UNKNOWN
    };
    b.function(id, expected, head, |b, result| {
        b.here().receiver = b.wrap(expected, Expression::ReceiverOf);
        child(node, "statements").map_or(UNKNOWN, |body| b.block(body, |b| b.expect(body, result)))
    })
}

/// Declares one variable, or one for each component of a value.
pub fn bind(
    b: &mut Builder,
    names: Node,
    value: ExpressionId,
    from: usize,
) -> Option<DeclarationId> {
    if names.kind() == "multi_variable_declaration" {
        for name in parts(names) {
            bind(b, name, UNKNOWN, from);
        }
        return None;
    }
    let written = b.optional(type_in(names));
    let id = b.variable(child(names, "simple_identifier")?, names, written, value);
    b.visible_from(id, from);
    Some(id)
}

fn property(b: &mut Builder, node: Node, initializers: ScopeId) -> Option<()> {
    b.optional(child(node, "modifiers"));
    let names = parts(node)
        .into_iter()
        .find(|part| part.kind().ends_with("variable_declaration"))?;
    let given = child(node, "=").and_then(|sign| {
        parts(node)
            .into_iter()
            .find(|part| part.start_byte() >= sign.end_byte())
    });
    let Some(id) = bind(b, names, UNKNOWN, b.span(node).end) else {
        b.optional(given);
        return Some(());
    };
    b.out[id].extent = b.span(node);
    b.out[id].is_private = has_modifier(b, node, "private");
    b.out[id].is_prototype = has_modifier(b, node, "expect");
    let expected = b.instance(b.out[id].ty);
    b.out[id].value = b.within(initializers, |b| match child(node, "property_delegate") {
        Some(delegate) => {
            // A lazy value or a state is read through its `value`.
            let holder = b.optional(first(delegate));
            b.implied(Some(holder), "value")
        }
        None => given.map_or(UNKNOWN, |given| b.expect(given, expected)),
    });
    if field(node, "receiver").is_some() {
        b.out[id].receiver = b.generic(id, |b| {
            type_parameters(b, node);
            b.field(node, "receiver")
        });
    }
    for part in of_kind(node, "getter")
        .into_iter()
        .chain(of_kind(node, "setter"))
    {
        accessor(b, part, id);
    }
    Some(())
}

fn accessor(b: &mut Builder, node: Node, property: DeclarationId) {
    let id = b.declare(None, Kind::Function, node);
    let own = b.add(Expression::Declared(property));
    let head = |b: &mut Builder| {
        if let Some(name) = child(node, "parameter_with_optional_type").and_then(first) {
            let given = b.parameter(Some(name), name, UNKNOWN, UNKNOWN);
            b.out[given].value = own;
        }
        let backing = b.declare_named("field".into(), b.out[property].at, Kind::Variable, 0..0);
        b.out[backing].value = own;
        b.out[property].ty
    };
    b.function(id, UNKNOWN, head, |b, result| {
        with_receiver(b, property, |b| {
            child(node, "function_body").map_or(UNKNOWN, |body| b.expect(body, result))
        })
    });
    if node.kind() == "getter" && b.out[property].value == UNKNOWN {
        b.out[property].value = b.out[id].value;
    }
}
