//! Kotlin's statements, expressions and types. Its grammar names few fields, so parts go by their kinds.

mod declarations;

use super::Builder;
use super::nodes::{child, field, first, of_kind, parts, parts_of_child};
use crate::resolve::symbols::{
    Expression, ExpressionId, Kind, Namespace, Operator, Role, ScopeId, UNKNOWN,
};
use crate::syntax::Node;
use crate::text::Span;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    if let Some(declared) = declarations::node(b, node, expected) {
        return Some(declared);
    }
    Some(match node.kind() {
        "user_type" => parts(node)
            .into_iter()
            .fold(None, |receiver, part| match part.kind() {
                "type_arguments" => {
                    let arguments = b.children(part);
                    Some(b.apply(receiver?, arguments))
                }
                _ => Some(b.reference(receiver, part, Namespace::Type)),
            })?,
        "nullable_type" | "not_nullable_type" => b.optional(type_in(node)),
        "function_type" => function_type(b, node),
        "statements" | "function_body" => b.last_of(parts(node), expected),
        "control_structure_body" => b.block(node, |b| b.last_of(parts(node), expected)),
        "navigation_expression" | "directly_assignable_expression" => {
            let mut all = parts(node).into_iter();
            let head = b.optional(all.next());
            all.fold(head, |receiver, suffix| {
                match child(suffix, "simple_identifier") {
                    Some(name) if suffix.kind() == "navigation_suffix" => {
                        b.reference(Some(receiver), name, Namespace::Field)
                    }
                    _ if suffix.kind() == "indexing_suffix" => {
                        b.children(suffix);
                        b.operator(Operator::Index, receiver)
                    }
                    _ => UNKNOWN,
                }
            })
        }
        "call_expression" => call(b, node)?,
        "constructor_invocation" => {
            let class = b.optional(first(node));
            b.call(class, parts(child(node, "value_arguments")?));
            class
        }
        "infix_expression" => {
            let [left, name, right] = parts(node)[..] else {
                return None;
            };
            let receiver = b.lower(left);
            let callee = b.reference(Some(receiver), name, Namespace::Ordinary);
            b.call(callee, vec![right])
        }
        "value_argument" => match child(node, "=") {
            Some(_) => b.named_argument(
                child(node, "simple_identifier")?,
                parts(node).pop(),
                expected,
            ),
            None => b.last_of(parts(node), expected),
        },
        "callable_reference" => {
            let receiver = child(node, "type_identifier")
                .map(|name| b.reference(None, name, Namespace::Field));
            child(node, "simple_identifier").map_or(UNKNOWN, |name| {
                b.reference(receiver, name, Namespace::Ordinary)
            })
        }
        "assignment" => {
            let target = b.optional(first(node));
            let value = b.expect(parts(node).pop()?, target);
            b.mark(target, Role::Write, value);
            UNKNOWN
        }
        "postfix_expression" => {
            let operand = b.optional(first(node));
            match b.text(node).ends_with('!') {
                true => operand,
                false => b.mark(operand, Role::Write, UNKNOWN),
            }
        }
        "as_expression" => {
            let written = b.children(node).pop()?;
            b.instance(written)
        }
        "additive_expression" | "multiplicative_expression" => {
            let operands = b.children(node);
            b.add(Expression::Arithmetic(
                *operands.first()?,
                *operands.last()?,
            ))
        }
        "if_expression" => {
            b.field(node, "condition");
            smart_casts(b, field(node, "condition")?, node);
            let arms =
                ["consequence", "alternative"].map(|arm| b.expect_field(node, arm, expected));
            b.union(arms.into())
        }
        "when_expression" => b.block(node, |b| when(b, node, expected)),
        "for_statement" => b.block(node, |b| {
            let all = parts(node);
            let position = all
                .iter()
                .position(|part| part.kind().ends_with("variable_declaration"))?;
            let items = b.optional(all.get(position + 1).copied());
            let item = b.operator(Operator::Item, items);
            declarations::bind(b, all[position], item, b.span(*all.get(position + 1)?).end);
            b.optional(child(node, "control_structure_body"));
            Some(UNKNOWN)
        })?,
        "try_expression" | "catch_block" | "finally_block" => {
            let value = b.block(node, |b| {
                if let Some(name) = child(node, "simple_identifier") {
                    let caught = b.optional(type_in(node));
                    b.variable(name, name, caught, UNKNOWN);
                }
                child(node, "statements").map_or(UNKNOWN, |body| b.expect(body, expected))
            });
            b.all(
                parts(node)
                    .into_iter()
                    .filter(|part| part.kind().ends_with("_block"))
                    .collect(),
            );
            value
        }
        "jump_expression" => {
            let value = b.last_of(parts(node), b.expected_result);
            b.returned.extend(child(node, "return").map(|_| value));
            UNKNOWN
        }
        "this_expression" => this(b, child(node, "type_identifier")),
        "super_expression" => match child(node, "user_type") {
            Some(base) => {
                let base = b.lower(base);
                b.instance(base)
            }
            None => b.receiver(Expression::Super),
        },
        _ => return None,
    })
}

/// The type that is written among a node's own parts, other than its receiver.
fn type_in(node: Node) -> Option<Node> {
    parts(node)
        .into_iter()
        .rfind(|part| part.kind().ends_with("_type") && part.kind() != "receiver_type")
}

fn function_type(b: &mut Builder, node: Node) -> ExpressionId {
    let id = b.declare(None, Kind::Function, node);
    b.out[id].receiver = b.field(node, "receiver");
    let head = |b: &mut Builder| {
        for parameter in parts_of_child(node, "function_type_parameters") {
            let written = match parameter.kind() {
                "parameter" => b.optional(type_in(parameter)),
                _ => b.lower(parameter),
            };
            b.parameter(None, parameter, written, UNKNOWN);
        }
        b.optional(type_in(node))
    };
    b.function(id, UNKNOWN, head, |_, _| UNKNOWN)
}

fn call(b: &mut Builder, node: Node) -> Option<ExpressionId> {
    let mut suffixes = parts(child(node, "call_suffix")?);
    let mut callee = first(node)?;
    // The grammar may read a trailing lambda as a call of its own.
    let inner =
        child(callee, "call_suffix").filter(|inner| child(*inner, "annotated_lambda").is_none());
    if let (Some(inner), [only]) = (inner, &suffixes[..])
        && only.kind() == "annotated_lambda"
    {
        suffixes.splice(..0, parts(inner));
        callee = first(callee)?;
    }
    let mut callee = b.lower(callee);
    if let Expression::Reference(name) = &mut b.out[callee] {
        name.namespace = Namespace::Ordinary;
    }
    let mut arguments = Vec::new();
    for suffix in suffixes.iter().copied() {
        match suffix.kind() {
            "type_arguments" => {
                let types = b.children(suffix);
                callee = b.apply(callee, types);
            }
            "value_arguments" => arguments.extend(parts(suffix)),
            _ => arguments.push(suffix),
        }
    }
    let call = b.call(callee, arguments);
    if suffixes.last()?.kind() == "annotated_lambda" {
        let lambda = *b.out.arguments(call).last()?;
        let trailing = b.add(Expression::Named("".into(), lambda));
        if let Expression::Call(_, arguments) = &mut b.out[call] {
            *arguments.last_mut()? = trailing;
        }
    }
    Some(call)
}

/// `this@label` names a class, an extension, or the function that a lambda is passed to.
fn this(b: &mut Builder, label: Option<Node>) -> ExpressionId {
    let mut scope = b.scope;
    if let Some(label) = label.map(|label| b.text(label)) {
        let is_named = |&scope: &ScopeId| {
            b.out[scope]
                .owner
                .is_some_and(|owner| b.out[owner].name == label)
        };
        let Some(named) = b.out.outwards(scope).find(is_named) else {
            return UNKNOWN;
        };
        scope = named;
    }
    b.add(Expression::Receiver(scope))
}

/// What `a is T` proves in a branch, and `a !is T` after one that leaves.
fn smart_casts(b: &mut Builder, condition: Node, choice: Node) -> Option<()> {
    if condition.kind() == "conjunction_expression" {
        for operand in parts(condition) {
            b.nested(|b| smart_casts(b, operand, choice));
        }
    }
    let name = first(condition)
        .filter(|name| is_narrowable(*name) && condition.kind() == "check_expression")?;
    let start = b.span(condition).end;
    let branch = field(choice, "consequence")?;
    let extent = match child(condition, "is") {
        Some(_) => start..b.span(branch).end,
        None => {
            let body = child(branch, "statements").unwrap_or(branch);
            parts(body)
                .pop()
                .filter(|last| last.kind() == "jump_expression")?;
            b.span(branch).end..b.here().span.end
        }
    };
    narrow(b, name, type_in(condition)?, extent);
    Some(())
}

fn is_narrowable(node: Node) -> bool {
    matches!(node.kind(), "simple_identifier" | "this_expression")
}

fn narrow(b: &mut Builder, name: Node, written: Node, extent: Span) {
    let ty = b.unwritten(|b| b.lower(written));
    let id = b.declare_named(b.text(name), b.span(name).start, Kind::Narrowing, extent);
    b.out[id].ty = ty;
}

fn when(b: &mut Builder, node: Node, expected: ExpressionId) -> ExpressionId {
    let mut name = None;
    if let Some(subject) = child(node, "when_subject") {
        let value = b.optional(parts(subject).pop());
        name = first(subject).filter(|name| is_narrowable(*name));
        if let Some(variable) = child(subject, "variable_declaration") {
            declarations::bind(b, variable, value, b.span(subject).end);
            name = first(variable);
        }
    }
    let mut arms = Vec::new();
    for entry in of_kind(node, "when_entry") {
        if let (Some(name), [condition]) = (name, &of_kind(entry, "when_condition")[..])
            && let Some(written) = child(*condition, "type_test")
                .filter(|test| child(*test, "is").is_some())
                .and_then(type_in)
        {
            narrow(b, name, written, b.span(entry));
        }
        arms.push(b.last_of(parts(entry), expected));
    }
    b.union(arms)
}
