//! Rust's modules and crates, by the layout of files and by `Cargo.toml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cargo::{crate_of, crates};
use super::first_module;
use crate::resolve::Workspace;
use crate::resolve::infer::{Environment, Resolution, Resolver};
use crate::resolve::symbols::{DeclarationId, FILE, Kind, Namespace, ScopeId, ScopeKind};
use crate::resolve::unit::{Symbol, Unit};

use crate::syntax::DefinitionKind;

/// Modules are nested less deeply than this.
const MAX_DEPTH: usize = 32;

/// How many files are parsed for a macro, which needs no import.
const MAX_MACRO_FILES: usize = 3;

/// `path` is a keyword, `::` and a crate, the name of a `mod`, or the value of its `#[path]`.
pub fn module(resolver: &mut Resolver, from: &Arc<Unit>, path: &str, scope: ScopeId) -> Resolution {
    let mut modules = from
        .outwards(scope)
        .filter(|&it| from[it].kind == ScopeKind::Module);
    let own = from.symbol(modules.next().and_then(|it| from[it].owner).unwrap_or(FILE));
    match path {
        "self" => Resolution::of_symbols([own]),
        "super" => Resolution::of_symbols(parent(resolver, &own)),
        "crate" => {
            let mut root = from.as_module();
            for _ in 0..MAX_DEPTH {
                let Some(above) = parent(resolver, &root) else {
                    break;
                };
                root = above;
            }
            Resolution::of_symbols([root])
        }
        _ if path.ends_with(".rs") => first_module(resolver, [from.folder().join(path)]),
        _ => match path.strip_prefix("::") {
            Some(name) => {
                dependency(resolver, from, name).or_else(|| Resolution::outside(name, name))
            }
            None => submodule(resolver, &own, path),
        },
    }
}

/// The file of a `mod`. It is found even where a macro hides the declaration.
pub fn submodule(resolver: &mut Resolver, module: &Symbol, name: &str) -> Resolution {
    if name == "super" {
        return Resolution::of_symbols(parent(resolver, module));
    }
    let unit = &module.unit;
    let around = unit
        .outwards(module.members.unwrap_or_default())
        .filter_map(|it| unit[it].owner);
    let inline = Vec::from_iter(around.filter(|&it| it != FILE).map(|it| &*unit[it].name));
    let own = if is_root(resolver.workspace, &unit.path) || unit.path.ends_with("mod.rs") {
        unit.folder().into()
    } else {
        unit.path.with_extension("")
    };
    let folder = own.join(PathBuf::from_iter(inline.into_iter().rev()));
    first_module(
        resolver,
        [
            folder.join(format!("{name}.rs")),
            folder.join(name).join("mod.rs"),
        ],
    )
}

/// Whether a file is the top of a crate, by Cargo's conventions.
fn is_root(workspace: &Workspace, path: &Path) -> bool {
    let holder = path.parent().unwrap_or(path);
    let is_target = ["tests", "examples", "benches"]
        .iter()
        .any(|it| holder.ends_with(it))
        && holder.with_file_name("Cargo.toml").exists();
    ["lib.rs", "main.rs"].iter().any(|it| path.ends_with(it))
        || (path.ends_with("build.rs") && path.with_file_name("Cargo.toml").exists())
        || ((is_target || holder.ends_with("src/bin")) && !path.ends_with("mod.rs"))
        || crates(workspace).iter().any(|it| it.library == path)
}

fn parent(resolver: &mut Resolver, module: &Symbol) -> Option<Symbol> {
    let unit = &module.unit;
    if module.id != FILE {
        let outer = unit
            .outwards(module.scope)
            .find(|&it| unit[it].kind == ScopeKind::Module)?;
        return Some(unit.symbol(unit[outer].owner?));
    }
    if is_root(resolver.workspace, &unit.path) {
        return None;
    }
    let own = if unit.path.ends_with("mod.rs") {
        unit.folder()
    } else {
        &unit.path
    };
    let (folder, name) = (own.parent()?, own.file_stem()?.to_str()?);
    let paths = [
        folder.join("mod.rs"),
        folder.with_extension("rs"),
        folder.join("lib.rs"),
        folder.join("main.rs"),
    ];
    let libraries = crates(resolver.workspace);
    let libraries = libraries
        .iter()
        .map(|it| &it.library)
        .filter(|it| it.parent() == Some(folder));
    let files = Vec::from_iter(
        paths
            .iter()
            .chain(libraries)
            .filter_map(|it| resolver.workspace.corpus.locate(it)),
    );
    let mut units = Vec::from_iter(files.into_iter().filter_map(|file| resolver.unit(file)));
    units.sort_by_key(|it| it.named(name).is_empty());
    Some(units.first()?.as_module())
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
    let found = if is_path {
        dependency(resolver, from, name)
    } else {
        Resolution::Unknown
    };
    // The standard prelude has types, variants and one function. Anything else is some macro's.
    found.or_else(
        || match name.starts_with(char::is_uppercase) || is_path || name == "drop" {
            true => Resolution::outside(if is_path { name } else { "" }, name),
            false => Resolution::Unknown,
        },
    )
}

fn exported_macro(resolver: &mut Resolver, from: &Arc<Unit>, name: &str) -> Resolution {
    let mut files = resolver.workspace.defining(name, from.family);
    files.retain(|it| it.1 >= DefinitionKind::Macro);
    let mut files = Vec::from_iter(files.into_iter().map(|it| it.0));
    resolver.workspace.rank(&mut files, &from.path);
    let all = crates(resolver.workspace);
    let folder = |path: &Path| crate_of(&all, path).map(|it| it.folder.clone());
    let mut found = Vec::new();
    for unit in Vec::from_iter(
        files
            .into_iter()
            .take(MAX_MACRO_FILES)
            .filter_map(|it| resolver.unit(it)),
    ) {
        found.extend(
            unit.named(name)
                .iter()
                .map(|&id| unit.symbol(id))
                .filter(|it| it.kind == Kind::MacroRules),
        );
    }
    if found
        .iter()
        .any(|it| folder(&it.unit.path) == folder(&from.path))
    {
        found.retain(|it| folder(&it.unit.path) == folder(&from.path));
        resolver.is_guess |= found.len() > 1;
    } else {
        resolver.is_guess |= !found.is_empty();
    }
    Resolution::of_symbols(found).or_else(|| Resolution::outside("", name))
}

/// The library that a crate knows by this name, if it is in the roots.
fn dependency(resolver: &mut Resolver, from: &Arc<Unit>, name: &str) -> Resolution {
    let all = crates(resolver.workspace);
    let package = match crate_of(&all, &from.path) {
        Some(own)
            if own.name != name && !from.rules().standard_modules.iter().any(|it| it == name) =>
        {
            own.dependencies
                .iter()
                .find(|it| it.0 == name)
                .map(|it| &*it.1)
        }
        _ => Some(name),
    };
    let mut named = Vec::from_iter(all.iter().filter(|it| Some(&*it.name) == package));
    named.sort_by_key(|it| {
        std::cmp::Reverse(
            it.folder
                .iter()
                .zip(&from.path)
                .take_while(|(one, other)| one == other)
                .count(),
        )
    });
    first_module(resolver, named.iter().map(|it| &it.library)).or_else(|| {
        // An `extern crate` at the top gives its name to every module.
        let root = module(resolver, from, "crate", ScopeId::default());
        let Some(root) = root
            .bindings()
            .first()
            .map(|it| &it.symbol.unit)
            .filter(|it| it.id != from.id)
        else {
            return Resolution::Unknown;
        };
        let is_extern = |id: &&DeclarationId| {
            root.document.text[root[**id].extent.clone()].starts_with(b"extern")
        };
        let ids = Vec::from_iter(root.named(name).iter().filter(is_extern).copied());
        resolver.bind(root, &ids, Namespace::Type, &Environment::default())
    })
}
