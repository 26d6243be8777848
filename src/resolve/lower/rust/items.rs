//! Rust's items.

use itertools::Itertools;

use super::path;
use super::patterns::{bind, is_variable};
use crate::resolve::imports::platform;
use crate::resolve::lower::Builder;
use crate::resolve::lower::declarations::MAX_LOOK_BACK;
use crate::resolve::lower::nodes::{child, field, fields, first, parts, parts_of, parts_of_child};
use crate::resolve::symbols::{
    Declaration, DeclarationId, Expression, ExpressionId, Kind, Name, Namespace, Role, UNKNOWN,
};
use crate::sort::MergeSort;
use crate::syntax::Node;

pub fn item(b: &mut Builder, node: Node) -> Option<()> {
    let name = field(node, "name");
    match node.kind() {
        "attribute_item" => {
            let text = b.text(node).replace(' ', "");
            let condition = text
                .strip_prefix("#[cfg(")
                .and_then(|rest| rest.strip_suffix(")]"));
            if condition.is_some_and(|condition| platform::rust_cfg(condition) == Some(false)) {
                let mut following = std::iter::successors(Some(node), Node::next_named_sibling);
                let span = b.span(following.find(|sibling| sibling.kind() != "attribute_item")?);
                b.out.inactive.push(span);
            }
        }
        "use_declaration" => import(b, field(node, "argument")?, None, node),
        "extern_crate_declaration" => {
            let value = match &*b.text(name?) {
                "self" => b.module("crate"),
                name => b.module(&format!("::{name}")),
            };
            b.import(field(node, "alias").or(name)?, node, value);
        }
        "mod_item" if field(node, "body").is_some() => {
            let id = b.declare(name, Kind::Module, node);
            b.members(id, |b| b.body(node));
        }
        "mod_item" => {
            let value = b.module(&module_files(b, node, name?));
            b.import(name?, node, value);
        }
        "function_item" | "function_signature_item" => drop(function(b, node, UNKNOWN)),
        "struct_item" | "union_item" | "enum_item" | "trait_item" => {
            let kind = match node.kind() {
                "trait_item" => Kind::Interface,
                _ => Kind::Type,
            };
            let id = b.declare(name, kind, node);
            b.generic(id, |b| {
                declare_self(b, id);
                generics(b, node);
                b.out[id].bases = b.all(parts_of(node, "bounds"));
                members(b, id, node);
            });
        }
        "enum_variant" => {
            let id = b.declare(name, Kind::Variant, node);
            b.field(node, "value");
            members(b, id, node);
        }
        "impl_item" => {
            let id = b.declare(None, Kind::Impl, node);
            b.generic(id, |b| {
                declare_self(b, id);
                generics(b, node);
                b.out[id].ty = b.field(node, "type");
                b.out[id].bases = b.all(fields(node, "trait"));
                members(b, id, node);
            });
        }
        "field_declaration" | "const_item" | "static_item" => {
            let ty = b.field(node, "type");
            let value = b.field(node, "value");
            b.variable(name?, node, ty, value);
        }
        "type_item" => {
            let id = b.declare(name, Kind::Alias, node);
            b.out[id].ty = b.generic(id, |b| {
                generics(b, node);
                b.field(node, "type")
            });
        }
        "associated_type" => {
            let id = b.declare(name, Kind::TypeParameter, node);
            b.out[id].bases = b.all(parts_of(node, "bounds"));
        }
        _ => return None,
    }
    Some(())
}

/// Where a `mod`'s file may be, one place to a line and this platform's first: the value of each
/// `#[path]`, and the module's name unless one of them always applies.
fn module_files(b: &Builder, item: Node, name: Node) -> String {
    let before = std::iter::successors(item.prev_named_sibling(), Node::prev_named_sibling);
    let attributes = before.take_while(|sibling| sibling.kind() == "attribute_item");
    let mut files = Vec::new();
    for attribute in attributes {
        let text = b.text(attribute);
        let Some((head, file)) = path_attribute(&text) else {
            continue;
        };
        let Some(condition) = head.strip_prefix("#[cfg_attr(") else {
            return file.into();
        };
        let holds = platform::rust_cfg(&format!("all({condition})"));
        files.push((holds, file.to_owned()));
    }
    files.reverse();
    files.push((None, b.text(name).into()));
    files.merge_sort_by_key(|(holds, _)| (*holds == Some(false), holds.is_none()));
    files.into_iter().map(|(_, file)| file).join("\n")
}

/// What stands before `path = "file"` in an attribute, without spaces, and the file.
fn path_attribute(text: &str) -> Option<(String, &str)> {
    text.match_indices("path").find_map(|(at, key)| {
        let head: String = text[..at].split_whitespace().collect();
        let value = text[at + key.len()..].trim_start().strip_prefix('=')?;
        let is_key = head == "#[" || (head.starts_with("#[cfg_attr(") && head.ends_with(','));
        Some((head, value.split('"').nth(1)?)).filter(|_| is_key)
    })
}

fn declare_self(b: &mut Builder, owner: DeclarationId) {
    let id = b.declare_named("Self".into(), b.out[owner].at, Kind::Alias, 0..0);
    let this = b.add(Expression::This(owner));
    b.out[id].ty = b.add(Expression::TypeOf(this));
}

fn members(b: &mut Builder, id: DeclarationId, node: Node) {
    b.members(id, |b| match field(node, "body") {
        Some(tuple) if tuple.kind() == "ordered_field_declaration_list" => {
            for (position, ty) in fields(tuple, "type").into_iter().enumerate() {
                let span = b.span(ty);
                let field =
                    b.declare_named(position.to_string().into(), span.start, Kind::Field, 0..0);
                b.out[field].ty = b.lower(ty);
                b.out[id].parameters.push(field);
            }
        }
        _ => drop(b.body(node)),
    });
}

fn generics(b: &mut Builder, node: Node) {
    let mut declared = Vec::new();
    for parameter in parts_of(node, "type_parameters") {
        if let Some(name) = field(parameter, "name").filter(|name| name.kind() != "lifetime") {
            let id = b.type_parameter(name);
            b.out[id].bases = b.all(parts_of(parameter, "bounds"));
            b.field(parameter, "default_type");
            declared.push(id);
        }
    }
    for predicate in parts_of_child(node, "where_clause") {
        let bounded = b.field(predicate, "left");
        let bounds = b.all(parts_of(predicate, "bounds"));
        let name = Name::from(b.out.head(bounded));
        match declared.iter().find(|&&id| b.out[id].name == name) {
            Some(&id) => b.out[id].bases.extend(bounds),
            // A method may bound a parameter of its `impl`.
            None => {
                let is_bounded = |outer: &&mut Declaration| {
                    outer.kind == Kind::TypeParameter && outer.name == name
                };
                let mut latest = b.out.declarations.iter_mut().rev().take(MAX_LOOK_BACK);
                if let Some(outer) = latest.find(is_bounded) {
                    outer.bases.extend(bounds);
                }
            }
        }
    }
}

pub fn function(b: &mut Builder, node: Node, expected: ExpressionId) -> ExpressionId {
    let id = b.declare(field(node, "name"), Kind::Function, node);
    b.out[id].is_prototype = field(node, "body").is_none();
    let head = |b: &mut Builder| {
        generics(b, node);
        let list = field(node, "parameters");
        let all = list.map_or(Vec::new(), |list| list.children(&mut list.walk()).collect());
        for parameter in all
            .into_iter()
            .filter(|token| token.is_named() || token.kind() == "_")
        {
            let pattern = field(parameter, "pattern").unwrap_or(parameter);
            let ty = field(parameter, "type").filter(|_| parameter.kind() == "parameter");
            let ty = b.optional(ty);
            if let Some(name) = child(parameter, "self") {
                let this = b.receiver(Expression::This);
                b.variable(name, parameter, UNKNOWN, this);
            } else if is_variable(b, pattern) {
                b.parameter(Some(pattern), parameter, ty, expected);
            } else if parameter.kind() != "attribute_item" {
                let id = b.parameter(None, parameter, ty, expected);
                let value = b.add(Expression::Declared(id));
                bind(b, pattern, value, 0);
            }
        }
        b.field(node, "return_type")
    };
    b.function(id, expected, head, |b, result| {
        b.expect_field(node, "body", result)
    })
}

/// One tree of a `use`, after the path `prefix`.
fn import(b: &mut Builder, tree: Node, prefix: Option<ExpressionId>, whole: Node) {
    let follow = |b: &mut Builder, path: Option<Node>, namespace| {
        path.map(|path| joined(b, prefix, path, namespace))
            .or(prefix)
    };
    match tree.kind() {
        "use_list" | "scoped_use_list" => {
            let prefix = follow(b, field(tree, "path"), Namespace::Type);
            for inner in parts(field(tree, "list").unwrap_or(tree)) {
                b.nested(|b| import(b, inner, prefix, whole));
            }
        }
        "use_wildcard" => {
            let module = follow(b, first(tree), Namespace::Type);
            b.here().globs.extend(module);
        }
        _ => {
            let renamed = field(tree, "path").filter(|_| tree.kind() == "use_as_clause");
            let value = follow(b, renamed.or(Some(tree)), Namespace::Any);
            let name = field(tree, "alias").or(field(tree, "name")).unwrap_or(tree);
            let id = b.import(name, whole, value.unwrap_or_default());
            if name.kind() == "self" {
                b.out[id].name = b.out.head(b.out[id].value).into();
            }
        }
    }
}

fn joined(
    b: &mut Builder,
    prefix: Option<ExpressionId>,
    node: Node,
    namespace: Namespace,
) -> ExpressionId {
    let value = match (prefix, field(node, "name")) {
        (_, Some(name)) => {
            let qualifier = field(node, "path")
                .map(|path| b.nested(|b| joined(b, prefix, path, Namespace::Type)));
            b.reference(qualifier, name, namespace)
        }
        (Some(prefix), None) if node.kind() == "self" => prefix,
        (Some(_), None) => b.reference(prefix, node, namespace),
        (None, None) => path(b, node, namespace),
    };
    b.mark(value, Role::Import, UNKNOWN)
}
