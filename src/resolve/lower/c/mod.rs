//! The expressions of C and C++.

mod declarations;
mod directives;
mod macros;
mod repair;
mod types;

use std::path::Path;

use super::nodes::{child, field, fields, first, parts, parts_of};
use super::{Builder, ParserInput};
use crate::resolve::symbols::{Expression, ExpressionId, Namespace, Role, UNKNOWN};
use crate::syntax::{self, Language, Node};
use crate::text::merged;

/// Any other file, such as a `.h`, is C unless its text says otherwise.
const CPP_EXTENSIONS: [&str; 8] = ["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++"];

pub fn file(b: &mut Builder, path: &Path) {
    let directives = syntax::directives::directives(b.document);
    let branches = directives::branches(b.document, &directives);
    b.out.inactive = branches.inactive;
    let mut cuts = std::mem::take(&mut b.cuts);
    cuts.extend(branches.unbalanced);
    cuts.extend(directives.iter().map(|directive| directive.span.clone()));
    let mut source = ParserInput::new(
        b.document,
        0..b.document.text.len(),
        &merged(cuts),
        ["", "\n"],
    );
    let is_cpp_by_name = path
        .extension()
        .and_then(|extension| extension.to_str())
        .is_some_and(|extension| CPP_EXTENSIONS.contains(&extension));
    b.out.is_cpp = b.grammar.name() == "cpp"
        && (is_cpp_by_name || repair::is_cpp(&b.document.text, b.document.markup()));
    if !b.out.is_cpp {
        b.grammar = Language::named("c").unwrap_or(b.grammar);
    }
    repair::repair(&mut source.text, b.rules);
    macros::define_all(b, &directives);
    b.parse(source, |b, root| drop(b.children(root)));
}

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    match node.kind() {
        "identifier"
        | "type_identifier"
        | "namespace_identifier"
        | "field_identifier"
        | "qualified_identifier"
        | "template_type"
        | "template_function" => return Some(name(b, None, node)),
        "field_expression" => {
            let receiver = b.field(node, "argument");
            return Some(name(b, Some(receiver), field(node, "field")?));
        }
        "call_expression" => return call(b, node),
        "new_expression" => {
            let ty = b.field(node, "type");
            return Some(b.call(ty, parts_of(node, "arguments")));
        }
        "offsetof_expression" | "compound_literal_expression" => {
            let ty = b.field(node, "type");
            let value = b.instance(ty);
            if let Some(member) = field(node, "member") {
                b.member(value, member);
            }
            b.expect_field(node, "value", value);
            return Some(value);
        }
        "initializer_list" => initializers(b, node, expected),
        "field_initializer" => {
            let this = b.receiver(Expression::This);
            let member = name(b, Some(this), first(node)?);
            b.mark(member, Role::Write, UNKNOWN);
            b.all(parts(node)[1..].into());
        }
        "binary_expression" => {
            let left = b.field(node, "left");
            let right = b.field(node, "right");
            return Some(match field(node, "operator")?.kind() {
                "+" | "-" | "*" | "/" if b.out.is_cpp => b.add(Expression::Arithmetic(left, right)),
                "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => b.literal("bool"),
                _ => left,
            });
        }
        "this" => return Some(b.receiver(Expression::This)),
        _ => return declarations::declaration(b, node, expected).or_else(|| types::ty(b, node)),
    }
    Some(UNKNOWN)
}

/// A name with its qualifiers and template arguments.
fn name(b: &mut Builder, receiver: Option<ExpressionId>, node: Node) -> ExpressionId {
    let inner = |b: &mut Builder, receiver, inner: Option<Node>| {
        inner.map_or(UNKNOWN, |inner| b.nested(|b| name(b, receiver, inner)))
    };
    match node.kind() {
        "qualified_identifier" => {
            let qualifier = match field(node, "scope") {
                None => b.module(""),
                scope => inner(b, receiver, scope),
            };
            inner(b, Some(qualifier), field(node, "name"))
        }
        "template_type" | "template_function" | "template_method" => {
            let generic = inner(b, receiver, field(node, "name"));
            let arguments = b.all(parts_of(node, "arguments"));
            b.apply(generic, arguments)
        }
        "dependent_name" | "destructor_name" => inner(b, receiver, first(node)),
        "namespace_identifier" => b.reference(receiver, node, Namespace::Type),
        // The keyword may have been blanked out, to let a macro's arguments parse.
        _ if follows_tag_keyword(b, node) => b.reference(receiver, node, Namespace::Tag),
        kind => {
            let id = b.reference(receiver, node, Namespace::Ordinary);
            let role = match kind {
                "type_identifier" => Role::Type,
                _ => Role::Read,
            };
            b.mark(id, role, UNKNOWN)
        }
    }
}

fn follows_tag_keyword(b: &Builder, node: Node) -> bool {
    let before = &b.document.text[..b.span(node).start];
    before.ends_with(b" struct ") || before.ends_with(b" union ")
}

fn call(b: &mut Builder, node: Node) -> Option<ExpressionId> {
    let callee = b.field(node, "function");
    let call = b.call(callee, parts_of(node, "arguments"));
    let Expression::Call(_, arguments) = b.out[call].clone() else {
        return None;
    };
    // A macro that is given a struct and then a name, as `container_of` is, yields that struct.
    let is_tag = |&id: &ExpressionId| {
        b.out
            .reference(id)
            .is_some_and(|reference| reference.namespace == Namespace::Tag)
    };
    if let Some(position) = arguments.iter().position(is_tag) {
        let value = b.instance(arguments[position]);
        if let Some(Expression::Reference(member)) = arguments
            .get(position + 1)
            .map(|&argument| &mut b.out[argument])
        {
            member.receiver.get_or_insert(value);
        }
        return Some(value);
    }
    let name = b.out.head(callee);
    if (b.rules.exporting_macros.iter()).any(|start| name.starts_with(start)) {
        b.mark(*arguments.first()?, Role::Import, UNKNOWN);
    } else if name.starts_with("make_")
        && let Some(&ty) = b.out.arguments(callee).first()
    {
        b.mark(ty, Role::Type, call);
    }
    Some(match &b.out[callee] {
        Expression::Apply(_, types) if b.out.head(callee).ends_with("cast") => b.instance(types[0]),
        _ => call,
    })
}

fn initializers(b: &mut Builder, list: Node, expected: ExpressionId) {
    for part in parts(list) {
        let mut target = expected;
        for designator in fields(part, "designator") {
            match child(designator, "field_identifier") {
                Some(name) => target = b.member(target, name),
                None => drop(b.children(designator)),
            }
        }
        let value = field(part, "value").filter(|_| part.kind() == "initializer_pair");
        let value = b.expect(value.unwrap_or(part), target);
        if target != expected {
            b.mark(target, Role::Write, value);
        }
    }
}
