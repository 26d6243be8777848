//! Python's classes, functions and variables.

use super::annotation;
use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{field, first, parts, parts_of};
use crate::resolve::symbols::{
    Expression, ExpressionId, Kind, Name, Role, ScopeId, ScopeKind, UNKNOWN,
};
use crate::syntax::Node;

pub fn class(b: &mut Builder, node: Node) {
    let id = b.declare(field(node, "name"), Kind::Type, node);
    b.out[id].visible_from = b.span(node).end;
    b.generic(id, |b| {
        type_parameters(b, node);
        for base in parts_of(node, "superclasses") {
            let lowered = annotation(b, base);
            if base.kind() != "keyword_argument" {
                b.out[id].bases.push(lowered);
            }
        }
        b.members(id, |b| b.body(node));
    });
}

pub fn function(
    b: &mut Builder,
    node: Node,
    decorators: &[Name],
    expected: ExpressionId,
) -> ExpressionId {
    let has = |suffix: &str| decorators.iter().any(|name| name.ends_with(suffix));
    let id = b.declare(field(node, "name"), Kind::Function, node);
    let outer = b.scope;
    let class = b.out.owner(id);
    b.out[id].visible_from = b.span(node).end;
    b.out[id].is_property = has("property") || has("setter") || has("deleter");
    b.out[id].is_prototype = has("overload");
    if &*b.out[id].name == "__init__" {
        b.out[id].kind = Kind::Constructor;
    }
    let is_of_class = has("classmethod") || &*b.out[id].name == "__new__";
    let head = |b: &mut Builder| {
        type_parameters(b, node);
        let mut receiver = class.filter(|_| !has("staticmethod"));
        // Annotations and defaults are evaluated outside, unless there are type parameters.
        let outer = if b.out[id].type_parameters.is_empty() {
            outer
        } else {
            b.scope
        };
        for parameter in parts_of(node, "parameters") {
            let mut name = field(parameter, "name").unwrap_or(parameter);
            let mut is_variadic = false;
            while let Some(inner) = first(name) {
                is_variadic |= name.kind().ends_with("splat_pattern");
                name = inner;
            }
            if name.kind() != "identifier" {
                continue;
            }
            let ty = b.within(outer, |b| {
                b.field(parameter, "value");
                b.field(parameter, "type")
            });
            if let Some(class) = receiver.take().filter(|_| !is_variadic) {
                let id = b.declare(Some(name), Kind::Parameter, parameter);
                let this = b.add(Expression::This(class));
                b.out[id].value = if is_of_class {
                    b.add(Expression::TypeOf(this))
                } else {
                    this
                };
            } else {
                let ty = if is_variadic {
                    b.builtin("list", vec![ty])
                } else {
                    ty
                };
                let id = b.parameter(Some(name), parameter, ty, expected);
                b.out[id].is_variadic = is_variadic;
                b.out[id].is_optional = field(parameter, "value").is_some();
            }
        }
        b.within(outer, |b| b.field(node, "return_type"))
    };
    b.function(id, expected, head, |b, _| b.field(node, "body"))
}

/// Declares what an assignment's target names, from the end of `whole` on.
pub fn bind(b: &mut Builder, target: Node, whole: Node, ty: ExpressionId, value: ExpressionId) {
    let declare = |b: &mut Builder, name| {
        let id = b.variable(name, whole, ty, value);
        b.out[id].visible_from = b.span(whole).end;
        // A `TypeVar` goes by its variable's name, though only the variable is in scope.
        if let Expression::Declared(declared) = b.out[value]
            && b.out[declared].kind == Kind::TypeParameter
        {
            b.out[declared].scope = b.new_scope(ScopeKind::Block, None, 0..0);
            b.out[declared].name = b.out[id].name.clone();
        }
    };
    match target.kind() {
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
            for (position, part) in parts(target).into_iter().enumerate() {
                let element = b.element(value, position);
                b.nested(|b| bind(b, part, whole, UNKNOWN, element));
            }
            return;
        }
        "list_splat_pattern" => {
            if let Some(inner) = first(target) {
                declare(b, inner);
            }
            return;
        }
        "identifier" => declare(b, target),
        "attribute" => {
            let class =
                field(target, "object").and_then(|object| class_of_receiver(b, &b.text(object)));
            if let Some((members, name)) = class.zip(field(target, "attribute")) {
                b.within(members, |b| declare(b, name));
            }
        }
        _ => {}
    }
    let target = b.lower(target);
    b.mark(target, Role::Write, value);
}

fn type_parameters(b: &mut Builder, node: Node) {
    for mut name in parts_of(node, "type_parameters") {
        while let Some(inner) = first(name) {
            name = inner;
        }
        b.type_parameter(name);
    }
}

/// The members of the class whose method calls its receiver by this name.
fn class_of_receiver(b: &Builder, name: &str) -> Option<ScopeId> {
    b.enclosing(ScopeKind::Function).find_map(|function| {
        let members = b.out[b.out.owner(function)?].members;
        let mut after = b.out.declarations[function.0 as usize..].iter();
        let receiver = after.find(|declaration| declaration.kind == Kind::Parameter)?;
        members.filter(|_| &*receiver.name == name && receiver.value != UNKNOWN)
    })
}
