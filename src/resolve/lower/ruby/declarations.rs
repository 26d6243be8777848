//! Ruby's classes, modules and methods.

use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{field, parts};
use crate::resolve::symbols::{ExpressionId, Kind, Name, ScopeId, UNKNOWN};
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node) -> Option<ExpressionId> {
    match node.kind() {
        "class" | "module" => class(b, node)?,
        "singleton_class" => drop(b.field(node, "body")),
        "method" | "singleton_method" => method(b, node)?,
        "alias" => {
            let (name, at) = bare(b, field(node, "name")?);
            b.declare_named(name, at, Kind::Function, b.span(node));
            b.field(node, "alias");
        }
        _ => return None,
    }
    Some(UNKNOWN)
}

/// The name that a symbol or a string holds, and where it starts.
pub fn bare(b: &Builder, node: Node) -> (Name, usize) {
    let text = b.text(node);
    let name = text.trim_start_matches([':', '"', '\'']);
    (
        name.trim_end_matches(['"', '\'']).into(),
        b.span(node).start + text.len() - name.len(),
    )
}

/// Whether a node is in `class << self`, or in the block that gives a concern its class's methods.
pub fn is_for_class(b: &Builder, node: Node) -> bool {
    let mut around = std::iter::successors(node.parent(), Node::parent).take(5);
    around.any(|outer| {
        outer.kind() == "singleton_class"
            || field(outer, "method").is_some_and(|name| &*b.text(name) == "class_methods")
    })
}

/// The scope for a member that is defined here: its class's, or the current one outside any class.
pub fn home(b: &Builder) -> ScopeId {
    b.enclosing_members().unwrap_or(b.scope)
}

fn class(b: &mut Builder, node: Node) -> Option<()> {
    let written = field(node, "name")?;
    let base = b.field(node, "superclass");
    let outer = match field(written, "scope") {
        Some(qualifier) => {
            b.lower(qualifier);
            let path = b.text(qualifier).replace("::", ".");
            let path = path.strip_prefix('.').map_or(b.path_to(&path), Name::from);
            b.namespace(path, b.span(node))
        }
        None => b.scope,
    };
    b.within(outer, |b| {
        let id = b.declare(field(written, "name").or(Some(written)), Kind::Type, node);
        b.out[id].bases.extend((base != UNKNOWN).then_some(base));
        let path = b.path_to(&b.out[id].name);
        b.members(id, |b| {
            b.here().path = Some(path);
            b.field(node, "body")
        });
    });
    Some(())
}

fn method(b: &mut Builder, node: Node) -> Option<()> {
    let written = field(node, "name")?;
    let name = field(written, "name").unwrap_or(written);
    let kind = if &*b.text(name) == "initialize" {
        Kind::Constructor
    } else {
        Kind::Function
    };
    let id = b.within(home(b), |b| b.declare(Some(name), kind, node));
    b.out[id].is_property = written.kind() == "setter";
    b.out[id].is_static = node.kind() == "singleton_method" || is_for_class(b, node);
    let head = |b: &mut Builder| {
        parameters(b, field(node, "parameters"));
        UNKNOWN
    };
    b.function(id, UNKNOWN, head, |b, _| b.field(node, "body"));
    Some(())
}

pub fn parameters(b: &mut Builder, list: Option<Node>) {
    for written in list.map(parts).unwrap_or_default() {
        if written.kind() == "destructured_parameter" {
            b.nested(|b| parameters(b, Some(written)));
            continue;
        }
        b.field(written, "value");
        let name = field(written, "name").or((written.kind() == "identifier").then_some(written));
        let id = b.parameter(name, written, UNKNOWN, UNKNOWN);
        b.out[id].is_optional = written.kind() != "identifier";
        b.out[id].is_variadic = written.kind() == "splat_parameter";
    }
}
