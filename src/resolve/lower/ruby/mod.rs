//! Ruby's statements and expressions. A name keeps its `@`, `?` or `!`.

mod declarations;
mod declarers;

use super::Builder;
use super::declarations::MAX_LOOK_BACK;
use super::nodes::{child, field, first, parts, parts_of};
use crate::resolve::symbols::{
    Expression, ExpressionId, Namespace, Role, ScopeId, ScopeKind, UNKNOWN,
};
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    if let Some(declared) = declarations::node(b, node) {
        return Some(declared);
    }
    Some(match node.kind() {
        "identifier" | "hash_key_symbol" => match scope_of_local(b, &b.text(node)) {
            Some(_) => b.reference(None, node, Namespace::Field),
            None => send(b, None, node, Vec::new()),
        },
        "constant" => b.reference(None, node, Namespace::Field),
        "scope_resolution" => {
            let receiver = match field(node, "scope") {
                Some(scope) => b.lower(scope),
                None => b.module(""),
            };
            b.reference(Some(receiver), field(node, "name")?, Namespace::Field)
        }
        "instance_variable" | "class_variable" => {
            let this = Some(b.receiver(Expression::This)).filter(|&this| this != UNKNOWN);
            b.reference(this, node, Namespace::Field)
        }
        "self" => this(b),
        "super" => {
            let method = b.enclosing(ScopeKind::Function).next()?;
            let name = b.out[method].name.clone();
            let base = b.receiver(Expression::Super);
            let base = if b.out[method].is_static {
                b.wrap(base, Expression::TypeOf)
            } else {
                base
            };
            let callee = b.respelt(Some(base), &name, b.span(node).start, Namespace::Any);
            b.call(callee, Vec::new())
        }
        "call" => call(b, node)?,
        "body_statement" | "block_body" => {
            let (body, clauses) = parts(node)
                .into_iter()
                .partition(|part| !matches!(part.kind(), "rescue" | "else" | "ensure"));
            let value = b.last_of(body, expected);
            b.all(clauses);
            value
        }
        "block" | "do_block" | "lambda" => block(b, node, UNKNOWN),
        // `key:` alone has the value of its name.
        "pair" => {
            let key = field(node, "key")?;
            let is_lowered = key.kind() != "hash_key_symbol" || field(node, "value").is_none();
            b.optional(is_lowered.then_some(key));
            b.field(node, "value")
        }
        "assignment" | "operator_assignment" => {
            let value = b.field(node, "right");
            let target = field(node, "left")?;
            let is_update = field(node, "operator").is_some_and(|sign| sign.kind() != "||=");
            match is_update {
                true => write(b, target, UNKNOWN),
                false => assign(b, target, node, value),
            }
            value
        }
        "for" => {
            b.field(node, "value");
            assign(b, field(node, "pattern")?, field(node, "value")?, UNKNOWN);
            b.field(node, "body")
        }
        "rescue" => {
            let classes = b.all(parts_of(node, "exceptions"));
            let class = b.union(classes);
            let caught = b.instance(class);
            if let Some(variable) = field(node, "variable") {
                assign(b, variable, variable, caught)
            }
            b.field(node, "body")
        }
        "in_clause" | "match_pattern" | "test_pattern" => {
            let pattern = field(node, "pattern")?;
            bind_pattern(b, pattern);
            b.last_of(
                parts(node)
                    .into_iter()
                    .filter(|part| *part != pattern)
                    .collect(),
                expected,
            )
        }
        "binary" if matches!(field(node, "operator")?.kind(), "||" | "or") => {
            let arms = b.children(node);
            b.union(arms)
        }
        _ => return None,
    })
}

/// The class itself in its body and in its own methods, and else an instance.
fn this(b: &mut Builder) -> ExpressionId {
    let instance = b.receiver(Expression::This);
    let scope = &b.out[b.function_scope()];
    let is_static = scope.kind != ScopeKind::Function
        || scope.owner.is_some_and(|method| b.out[method].is_static);
    if is_static {
        b.wrap(instance, Expression::TypeOf)
    } else {
        instance
    }
}

/// A bare name is a variable only if one has been assigned above it, in its method.
fn scope_of_local(b: &Builder, name: &str) -> Option<ScopeId> {
    let outermost = b.function_scope();
    let visible: Vec<_> = b
        .out
        .outwards(b.scope)
        .take_while(|&scope| scope >= outermost)
        .collect();
    let mut latest = b.out.declarations.iter().rev().take(MAX_LOOK_BACK);
    let found = latest.find(|local| {
        local.kind.is_variable() && *local.name == *name && visible.contains(&local.scope)
    });
    found.map(|local| local.scope)
}

fn send(
    b: &mut Builder,
    receiver: Option<ExpressionId>,
    name: Node,
    arguments: Vec<Node>,
) -> ExpressionId {
    let receiver = receiver.or_else(|| Some(this(b)).filter(|&this| this != UNKNOWN));
    if let Some(class) = receiver.filter(|_| &*b.text(name) == "new") {
        b.constructor_word(class, name);
        b.call(class, arguments);
        return b.instance(class);
    }
    let callee = b.reference(receiver, name, Namespace::Method);
    b.call(callee, arguments)
}

fn call(b: &mut Builder, node: Node) -> Option<ExpressionId> {
    let method = field(node, "method").filter(|method| method.kind() != "super");
    let Some(method) = method else {
        return b.children(node).first().copied();
    };
    if field(node, "receiver").is_none() && declarers::declare(b, node, method).is_some() {
        return Some(UNKNOWN);
    }
    let receiver = field(node, "receiver").map(|receiver| b.lower(receiver));
    let call = send(b, receiver, method, parts_of(node, "arguments"));
    let item = match receiver.filter(|_| b.rules.iterators.contains(&*b.text(method))) {
        Some(items) => {
            let callee = b.implied(Some(items), "first");
            b.call(callee, Vec::new())
        }
        None => UNKNOWN,
    };
    // `&:name` calls that method of each item.
    let passed = field(node, "arguments").and_then(|list| child(list, "block_argument"));
    if let Some(symbol) = passed.and_then(|passed| child(passed, "simple_symbol")) {
        let callee = b.respelt(
            Some(item),
            &b.text(symbol)[1..],
            b.span(symbol).start + 1,
            Namespace::Method,
        );
        b.call(callee, Vec::new());
    }
    if let Some(body) = field(node, "block") {
        block(b, body, item);
    }
    Some(call)
}

fn block(b: &mut Builder, node: Node, item: ExpressionId) -> ExpressionId {
    b.block(node, |b| {
        let first_new = b.out.declarations.len();
        declarations::parameters(b, field(node, "parameters"));
        if let Some(parameter) = b.out.declarations.get_mut(first_new) {
            parameter.value = item;
        }
        let outer = b.branch_end.replace(b.span(node).end);
        let value = b.field(node, "body");
        b.branch_end = outer;
        value
    })
}

fn assign(b: &mut Builder, target: Node, whole: Node, value: ExpressionId) {
    let scope = match target.kind() {
        "identifier" | "hash_key_symbol" => scope_of_local(b, &b.text(target)).unwrap_or(b.scope),
        "constant" => b.function_scope(),
        "instance_variable" | "class_variable" => declarations::home(b),
        "left_assignment_list"
        | "destructured_left_assignment"
        | "rest_assignment"
        | "exception_variable" => {
            let value = if target.kind() == "exception_variable" {
                value
            } else {
                UNKNOWN
            };
            for inner in parts(target) {
                b.nested(|b| assign(b, inner, whole, value));
            }
            return;
        }
        _ => {
            write(b, target, value);
            return;
        }
    };
    let id = b.within(scope, |b| b.variable(target, whole, UNKNOWN, value));
    if target.kind() != "constant" {
        b.out[id].visible_from = b.span(whole).end;
    }
}

fn write(b: &mut Builder, target: Node, value: ExpressionId) {
    let written = match field(target, "method") {
        Some(setter) => {
            let receiver = b.field(target, "receiver");
            b.reference(Some(receiver), setter, Namespace::Method)
        }
        None => b.lower(target),
    };
    b.mark(written, Role::Write, value);
}

fn bind_pattern(b: &mut Builder, pattern: Node) {
    match (pattern.kind(), field(pattern, "value")) {
        ("identifier", _) => assign(b, pattern, pattern, UNKNOWN),
        ("keyword_pattern", None) => {
            if let Some(key) = first(pattern) {
                assign(b, key, key, UNKNOWN);
            }
        }
        ("keyword_pattern", Some(inner)) => b.nested(|b| bind_pattern(b, inner)),
        (kind, _) if kind.ends_with("_pattern") || kind.ends_with("_parameter") => {
            for inner in parts(pattern) {
                b.nested(|b| bind_pattern(b, inner));
            }
        }
        _ => drop(b.lower(pattern)),
    }
}
