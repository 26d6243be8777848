//! The expressions of TypeScript and JavaScript.

mod declarations;
mod modules;
mod types;

use declarations::{bind, function};
pub use modules::hide_unexported;

use super::Builder;
use super::nodes::{child, field, fields, first, parts, parts_of};
use crate::resolve::symbols::{
    DeclarationId, Expression, ExpressionId, Kind, Operator, Role, ScopeKind, UNKNOWN,
};
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    match node.kind() {
        "this" | "this_type" => return Some(this(b)),
        "super" => return Some(b.receiver(Expression::Super)),
        "call_expression" | "new_expression" => {
            if let Some(module) = modules::required(b, node) {
                return Some(module);
            }
            let word = field(node, "function").or(field(node, "constructor"))?;
            let mut callee = b.lower(word);
            if matches!(b.out[callee], Expression::Super(_)) {
                callee = b.constructor_word(callee, word);
            }
            let types = b.all(parts_of(node, "type_arguments"));
            let callee = b.apply(callee, types);
            let call = b.call(callee, parts_of(node, "arguments"));
            // `Object.assign` gives the members of all its arguments.
            return Some(match b.out.head(callee) {
                "assign" => b.union(b.out.arguments(call).to_vec()),
                _ => call,
            });
        }
        "assignment_expression" => return assignment(b, node),
        "as_expression" | "satisfies_expression" | "type_assertion" => {
            let mut all = parts(node);
            if node.kind() == "type_assertion" {
                all = vec![*all.last()?, first(*all.first()?)?];
            }
            let ty = b.optional(all.get(1).copied());
            let asserted = b.instance(ty);
            let value = b.expect(
                *all.first()?,
                if ty == UNKNOWN { expected } else { asserted },
            );
            let keeps_value = all.len() == 1 || node.kind() == "satisfies_expression";
            return Some(if keeps_value { value } else { asserted });
        }
        "object" => return Some(object(b, node, expected)),
        "array" => {
            let item = b.operator(Operator::Item, expected);
            let items: Vec<_> = parts(node)
                .into_iter()
                .map(|element| b.expect(element, item))
                .collect();
            return Some(b.collection("Array", items.first().copied().unwrap_or_default()));
        }
        "binary_expression" => {
            let operator = field(node, "operator")?.kind();
            let left = b.expect_field(node, "left", expected);
            let right = b.expect_field(node, "right", expected);
            return Some(match operator {
                "||" | "??" => b.union(vec![left, right]),
                "&&" => right,
                _ => UNKNOWN,
            });
        }
        "if_statement" => {
            b.children(node);
            let mut test = field(node, "condition").and_then(first);
            while let Some(both) = test.filter(|test| child(*test, "&&").is_some()) {
                test = field(both, "left");
            }
            if let Some(test) = test.filter(|test| child(*test, "instanceof").is_some()) {
                let ty = field(test, "right").map(|class| b.implied(None, &b.text(class)));
                let branch = field(node, "consequence");
                if let (Some(name), Some(ty), Some(branch)) = (field(test, "left"), ty, branch) {
                    b.narrow(name, ty, branch);
                }
            }
        }
        "for_in_statement" => b.block(node, |b| {
            let items = b.field(node, "right");
            let item = child(node, "of").map_or(UNKNOWN, |_| b.operator(Operator::Item, items));
            match field(node, "kind") {
                Some(_) => bind(b, field(node, "left")?, node, UNKNOWN, item),
                None => drop(b.field(node, "left")),
            }
            b.field(node, "body");
            Some(())
        })?,
        "catch_clause" => b.block(node, |b| {
            let ty = b.field(node, "type");
            if let Some(pattern) = field(node, "parameter") {
                bind(b, pattern, pattern, ty, UNKNOWN);
            }
            b.body(node);
        }),
        "jsx_opening_element" | "jsx_self_closing_element" | "jsx_closing_element" => {
            element(b, node)
        }
        _ => {
            return modules::statement(b, node)
                .or_else(|| declarations::declaration(b, node, expected))
                .or_else(|| types::ty(b, node));
        }
    }
    Some(UNKNOWN)
}

/// The innermost class, or the object literal that the enclosing method belongs to.
fn this(b: &mut Builder) -> ExpressionId {
    let mut inner = None;
    let owner = b.out.outwards(b.scope).find_map(|scope| {
        let scope = &b.out[scope];
        let is_in_method =
            inner.is_some_and(|function: DeclarationId| !b.out[function].name.is_empty());
        inner = scope.owner.filter(|_| scope.kind == ScopeKind::Function);
        let owner = scope.owner.filter(|_| scope.kind == ScopeKind::Members)?;
        (is_in_method || !b.out[owner].is_final).then_some(owner)
    });
    owner.map_or(UNKNOWN, |owner| b.add(Expression::This(owner)))
}

/// In JavaScript, to assign to a property of `this` or of a prototype is to declare it.
fn assignment(b: &mut Builder, node: Node) -> Option<ExpressionId> {
    let left = field(node, "left")?;
    let target = b.lower(left);
    let receiver = b
        .out
        .reference(target)
        .and_then(|reference| reference.receiver);
    let (members, scope) = match &b.out[receiver.unwrap_or_default()] {
        _ if b.document.language.name() != "javascript" => (None, b.scope),
        Expression::This(owner) if b.out[*owner].kind != Kind::Impl => {
            (b.out[*owner].members, b.scope)
        }
        Expression::Reference(inner) if &*inner.name == "prototype" => {
            let class = inner.receiver.unwrap_or_default();
            let id = b.declare(None, Kind::Impl, node);
            b.out[id].ty = class;
            let members = b.members(id, |b| b.scope);
            (Some(members), members)
        }
        _ => (None, b.scope),
    };
    let value = b.within(scope, |b| b.expect_field(node, "right", target));
    b.mark(target, Role::Write, value);
    modules::assigned(b, left, node, value);
    if left.kind() == "identifier" {
        let id = b.declare(Some(left), Kind::Assignment, node);
        b.out[id].value = value;
        b.out[id].visible_from = b.span(node).end;
    }
    if let Some((members, name)) = members.zip(field(left, "property")) {
        b.within(members, |b| b.variable(name, node, UNKNOWN, value));
    }
    Some(value)
}

/// Each key declares a property of the literal, and is a use of that of the expected type.
fn object(b: &mut Builder, node: Node, expected: ExpressionId) -> ExpressionId {
    let id = b.declare(None, Kind::Type, node);
    b.out[id].is_final = true;
    b.members(id, |b| {
        for part in parts(node) {
            let is_shorthand = part.kind() == "shorthand_property_identifier";
            let key = field(part, "key").or(field(part, "name"));
            let Some(key) = key.or(is_shorthand.then_some(part)) else {
                let spread = b.expect(first(part).unwrap_or(part), expected);
                b.out[id].bases.insert(0, spread);
                continue;
            };
            let shorthand = is_shorthand.then(|| b.lower(part));
            let member = match key.kind() {
                "computed_property_name" | "string" | "number" => {
                    b.lower(key);
                    b.operator(Operator::Index, expected)
                }
                _ if expected == UNKNOWN => UNKNOWN,
                _ => b.member(expected, key),
            };
            let value = match field(part, "value") {
                None if !is_shorthand => function(b, part, member),
                value => {
                    let value = shorthand
                        .unwrap_or_else(|| value.map_or(UNKNOWN, |value| b.expect(value, member)));
                    let property = b.variable(key, part, UNKNOWN, value);
                    b.out[property].name = b.unquoted(key);
                    value
                }
            };
            b.mark(member, Role::Write, value);
        }
    });
    let ty = b.add(Expression::Declared(id));
    b.instance(ty)
}

/// A component's attributes are properties of its first parameter. A lower-case tag names nothing.
fn element(b: &mut Builder, node: Node) {
    let is_component =
        |name: &Node| name.kind() != "identifier" || b.text(*name).starts_with(char::is_uppercase);
    let component = b.optional(field(node, "name").filter(is_component));
    if node.kind() != "jsx_closing_element" {
        b.mark(component, Role::Call, UNKNOWN);
    }
    let properties = b.wrap(component, |component| Expression::Parameter(component, 0));
    for attribute in fields(node, "attribute") {
        match child(attribute, "property_identifier") {
            Some(key) => b.keyed(properties, key, parts(attribute).get(1).copied()),
            None => b.lower(attribute),
        };
    }
}
