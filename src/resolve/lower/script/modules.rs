//! Imports and exports, those of CommonJS included.

use bstr::ByteSlice;

use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{child, field, fields, first, parts};
use crate::resolve::symbols::{
    EXPORTS, Expression, ExpressionId, FILE_SCOPE, Kind, Namespace, ScopeId, UNKNOWN, WHOLE_EXPORT,
};
use crate::syntax::Node;
use crate::text::merged;

pub fn statement(b: &mut Builder, node: Node) -> Option<ExpressionId> {
    if !matches!(node.kind(), "import_statement" | "export_statement") {
        return None;
    }
    let source = field(
        child(node, "import_require_clause").unwrap_or(node),
        "source",
    );
    let module = source.map(|path| b.module_at(path));
    match (node.kind(), module) {
        ("export_statement", _) => export(b, node, module),
        (_, Some(module)) => import(b, node, module),
        (_, None) => {}
    }
    Some(UNKNOWN)
}

fn import(b: &mut Builder, node: Node, module: ExpressionId) {
    let clause = child(node, "import_clause").or(child(node, "import_require_clause"));
    for part in clause.map(parts).unwrap_or_default() {
        match (part.kind(), first(part)) {
            ("identifier", _) => {
                let value = b.implied(Some(module), "default");
                b.import(part, node, value);
            }
            ("namespace_import", Some(name)) => drop(b.import(name, node, module)),
            ("named_imports", _) => specifiers(b, part, Some(module), b.scope),
            _ => {}
        }
    }
}

/// Declares each `name as alias` of a list in `scope`.
fn specifiers(b: &mut Builder, list: Node, module: Option<ExpressionId>, scope: ScopeId) {
    for specifier in parts(list) {
        if let Some(name) = field(specifier, "name") {
            let value = b.reference(module, name, Namespace::Any);
            b.within(scope, |b| {
                b.import(field(specifier, "alias").unwrap_or(name), specifier, value)
            });
        }
    }
}

fn export(b: &mut Builder, node: Node, module: Option<ExpressionId>) {
    b.all(fields(node, "decorator"));
    if let Some(list) = child(node, "export_clause") {
        return specifiers(b, list, module, EXPORTS);
    }
    if let Some(module) = module {
        return match child(node, "namespace_export").and_then(first) {
            Some(name) => drop(b.within(EXPORTS, |b| b.import(name, node, module))),
            None => b.out[EXPORTS].globs.push(module),
        };
    }
    let value = b.optional(parts(node).pop());
    match child(node, "default").or(child(node, "=")) {
        Some(keyword) => exported(b, "default", keyword, node, value),
        None => b.exported.push(b.span(node)),
    }
}

/// Marks the top-level names that no `export` stands before. A file of declarations exports all
/// that it declares, but not what it imports.
pub fn hide_unexported(b: &mut Builder) {
    let exported = merged(std::mem::take(&mut b.exported));
    let is_ambient = exported.is_empty() && b.document.text.contains_str("declare ");
    for declaration in &mut b.out.declarations {
        let next = exported.partition_point(|span| span.end <= declaration.at);
        let is_exported = (exported.get(next)).is_some_and(|span| span.start <= declaration.at)
            || (is_ambient && declaration.kind != Kind::Import);
        declaration.is_unexported = declaration.scope == FILE_SCOPE && !is_exported;
    }
}

/// An export that only passes a definition on is an import. Any other is the definition.
fn exported(b: &mut Builder, name: &str, at: Node, whole: Node, value: ExpressionId) {
    let passes_on = match b.out[value] {
        Expression::Declared(id) => !b.out[id].name.is_empty(),
        Expression::Reference(_) | Expression::Import(..) => true,
        _ => false,
    };
    let kind = if passes_on {
        Kind::Import
    } else {
        Kind::Variable
    };
    let at = b.span(at).start;
    let extent = b.span(whole);
    let id = b.within(EXPORTS, |b| b.declare_named(name.into(), at, kind, extent));
    b.out[id].value = value;
}

/// The module of `require("path")` or `import("path")`.
pub fn required(b: &mut Builder, call: Node) -> Option<ExpressionId> {
    let callee = field(call, "function").filter(|callee| callee.named_child_count() == 0)?;
    let path = first(field(call, "arguments")?).filter(|argument| argument.kind() == "string")?;
    match &*b.text(callee) {
        "import" => Some(b.module_at(path)),
        "require" => {
            let module = b.module_at(path);
            Some(b.implied(Some(module), WHOLE_EXPORT))
        }
        _ => None,
    }
}

/// Whether a value is a module or one of its members, so that a variable only imports it.
pub fn is_from_module(b: &Builder, value: ExpressionId) -> bool {
    let mut receivers = std::iter::successors(Some(value), |&id| b.out.reference(id)?.receiver);
    receivers.any(|id| matches!(b.out[id], Expression::Import(..)))
}

/// Records an assignment to `module.exports` or to one of its properties.
pub fn assigned(b: &mut Builder, target: Node, whole: Node, value: ExpressionId) {
    let Some((object, name)) = field(target, "object").zip(field(target, "property")) else {
        return;
    };
    match (&*b.text(object), &*b.text(name)) {
        ("module", "exports") => {
            // The members of a literal are the module's own.
            if !matches!(b.out[value], Expression::Instance(_)) {
                exported(b, WHOLE_EXPORT, name, whole, value);
            }
            b.out[EXPORTS].globs.push(value);
        }
        ("exports" | "module.exports", property) => exported(b, property, name, whole, value),
        _ => {}
    }
}
