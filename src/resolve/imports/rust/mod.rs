//! Rust's paths: modules, crates, and the names that need no import.

mod cargo;
mod tree;

use std::path::Path;
use std::sync::Arc;

pub use cargo::Crates;
use cargo::package_of;

use super::located::module_at;
use super::standard::STANDARD;
use crate::resolve::infer::{Environment, Resolution, Resolver};
use crate::resolve::symbols::{DeclarationId, Expression, Kind, Namespace, Role, ScopeId};
use crate::resolve::unit::{Symbol, Unit};
use crate::syntax::DefinitionKind;

/// How many files are parsed for a macro, which needs no import.
const MAX_MACRO_FILES: usize = 3;

/// `path` is a keyword, `::` and a crate, or the places of a `mod`'s file, one to a line.
pub fn module(resolver: &mut Resolver, from: &Arc<Unit>, path: &str, scope: ScopeId) -> Resolution {
    let own = tree::module_around(from, scope);
    match path {
        "self" => Resolution::of_symbols([own]),
        "super" => submodule(resolver, &own, path),
        "crate" => {
            let roots = tree::roots(resolver, from);
            any_module(resolver, roots)
        }
        _ => match path.strip_prefix("::") {
            Some(name) => dependency(resolver, from, name),
            None => tree::declared(resolver, &own, path),
        },
    }
}

pub fn submodule(resolver: &mut Resolver, module: &Symbol, name: &str) -> Resolution {
    if name != "super" {
        return tree::submodule(resolver, module, name);
    }
    let parents = tree::parents(resolver, module);
    any_module(resolver, parents)
}

fn any_module(resolver: &mut Resolver, modules: Vec<Symbol>) -> Resolution {
    let each = modules
        .into_iter()
        .map(|module| Resolution::of_symbols([module]));
    resolver.one_of(each)
}

pub fn global(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    if namespace == Namespace::Macro {
        return exported_macro(resolver, from, name);
    }
    let is_path = matches!(namespace, Namespace::Type | Namespace::Any)
        && name.starts_with(char::is_lowercase);
    let in_root = match starts_at_root(resolver, from, name) {
        true => {
            let root = module(resolver, from, "crate", ScopeId::default());
            let root = resolver.type_of_any(root);
            resolver.member(&root, name, namespace)
        }
        false => Resolution::Unknown,
    };
    in_root
        .or_else(|| match is_path {
            true => dependency(resolver, from, name).or_else(|| extern_crate(resolver, from, name)),
            false => Resolution::Unknown,
        })
        .or_else(|| STANDARD.rust_globals.global(name))
}

/// In the edition of 2015, a `use` starts at the top of the crate, and so does a leading `::`.
fn starts_at_root(resolver: &Resolver, from: &Unit, name: &str) -> bool {
    let is_absolute = |expression: &Expression| match expression {
        Expression::Reference(path) if path.receiver.is_none() && *path.name == *name => {
            let before = &from.document.text[..path.at.unwrap_or_default()];
            path.role == Role::Import || before.ends_with(b"::")
        }
        _ => false,
    };
    let package = package_of(resolver.workspace, &from.path);
    package.is_some_and(|package| package.is_edition_2015)
        && from.expressions.iter().any(is_absolute)
}

fn exported_macro(resolver: &mut Resolver, from: &Arc<Unit>, name: &str) -> Resolution {
    let workspace = resolver.workspace;
    let defining = workspace.defining(name, from.family).into_iter();
    let defining = defining.filter(|(_, kind)| *kind >= DefinitionKind::Macro);
    let mut files: Vec<_> = defining.map(|(file, _)| file).collect();
    workspace.rank(&mut files, &from.path);
    files.truncate(MAX_MACRO_FILES);
    let mut found = Vec::new();
    for unit in files.into_iter().filter_map(|file| resolver.unit(file)) {
        let named = unit.symbols_named(name);
        found.extend(named.filter(|symbol| symbol.kind == Kind::MacroRules));
    }
    let folder = |path: &Path| package_of(workspace, path).map(|package| package.folder.clone());
    let is_own = |symbol: &Symbol| folder(&symbol.unit.path) == folder(&from.path);
    if found.iter().any(is_own) {
        found.retain(is_own);
        resolver.is_guess |= found.len() > 1;
    } else {
        resolver.is_guess |= !found.is_empty();
    }
    Resolution::of_symbols(found).or_else(|| STANDARD.rust_macros.global(name))
}

/// The library that a crate knows by this name.
fn dependency(resolver: &mut Resolver, from: &Unit, name: &str) -> Resolution {
    let name = name.trim_start_matches("r#");
    cargo::library(resolver.workspace, &from.path, name).resolve(resolver, name, module_at)
}

/// An `extern crate` at the top gives its name to every module.
fn extern_crate(resolver: &mut Resolver, from: &Arc<Unit>, name: &str) -> Resolution {
    let roots = tree::roots(resolver, from);
    let Some(root) = roots
        .first()
        .map(|root| &root.unit)
        .filter(|root| root.id != from.id)
    else {
        return Resolution::Unknown;
    };
    let is_extern =
        |id: &DeclarationId| root.document.text[root[*id].extent.clone()].starts_with(b"extern");
    let ids: Vec<_> = root.named(name).iter().copied().filter(is_extern).collect();
    resolver.bind(root, &ids, Namespace::Type, &Environment::default())
}
