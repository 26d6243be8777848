//! The tree of a crate's modules: from a `mod` to its file, and from a file back to its `mod`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;

use super::cargo::package_of;
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::imports::located::{first_module, module_at};
use crate::resolve::infer::{Resolution, Resolver};
use crate::resolve::symbols::{Expression, FILE, ScopeId, ScopeKind};
use crate::resolve::unit::{Symbol, Unit};

/// Modules are nested less deeply than this.
const MAX_DEPTH: usize = 32;

/// How many files are read in search of a `mod` that is not where the layout would put it.
const MAX_DECLARERS: usize = 32;

/// The module that a scope is in.
pub fn module_around(unit: &Arc<Unit>, scope: ScopeId) -> Symbol {
    let mut outwards = unit.outwards(scope);
    let module = outwards.find(|&outer| unit[outer].kind == ScopeKind::Module);
    unit.symbol(module.and_then(|scope| unit[scope].owner).unwrap_or(FILE))
}

/// The file of a `mod`. Each line is the value of a `#[path]`, or the module's name.
pub fn declared(resolver: &mut Resolver, module: &Symbol, lines: &str) -> Resolution {
    let open = |line: &str| match line.contains('.') {
        true => module_at(
            resolver,
            &attribute_folder(resolver.workspace, module).join(line),
        ),
        false => submodule(resolver, module, line),
    };
    let all: Vec<_> = lines
        .lines()
        .map(open)
        .filter(Resolution::is_found)
        .collect();
    resolver.one_of(all)
}

/// The file of a plain `mod`. It is found even where a macro hides the declaration.
pub fn submodule(resolver: &mut Resolver, module: &Symbol, name: &str) -> Resolution {
    let workspace = resolver.workspace;
    let unit = &module.unit;
    // A file that `#[path]` names keeps its modules beside it, as a `mod.rs` does.
    let beside = files_of(&unit.folder().join(inline_path(module)), name);
    let is_beside = owns_folder(workspace, &unit.path)
        || (beside
            .iter()
            .any(|path| workspace.corpus.locate(path).is_some())
            && unit.path != beside[0]
            && conventional_parents(workspace, unit).0.is_empty()
            && declarations(resolver, unit)
                .iter()
                .any(|(_, has_path)| *has_path));
    match is_beside {
        true => first_module(resolver, beside),
        false => first_module(resolver, files_of(&usual_folder(workspace, module), name)),
    }
}

fn files_of(folder: &Path, name: &str) -> [PathBuf; 2] {
    let module = folder.join(name.trim_start_matches("r#"));
    [module.with_added_extension("rs"), module.join("mod.rs")]
}

/// The names of the modules that lead to this one within its file.
fn inline_path(module: &Symbol) -> PathBuf {
    let unit = &module.unit;
    let scopes = unit.outwards(module.members.unwrap_or_default());
    let owners = scopes.filter_map(|scope| unit[scope].owner.filter(|&id| id != FILE));
    let names: Vec<_> = owners
        .map(|id| unit[id].name.trim_start_matches("r#"))
        .collect();
    names.into_iter().rev().collect()
}

fn usual_folder(workspace: &Workspace, module: &Symbol) -> PathBuf {
    match owns_folder(workspace, &module.unit.path) {
        true => module.unit.folder().join(inline_path(module)),
        false => module
            .unit
            .path
            .with_extension("")
            .join(inline_path(module)),
    }
}

/// What a `#[path]` in this module is relative to.
fn attribute_folder(workspace: &Workspace, module: &Symbol) -> PathBuf {
    match module.id {
        FILE => module.unit.folder().into(),
        _ => usual_folder(workspace, module),
    }
}

fn owns_folder(workspace: &Workspace, path: &Path) -> bool {
    path.ends_with("mod.rs") || is_root(workspace, path)
}

/// Whether a file is the top of a crate. Its name tells, where no manifest does.
fn is_root(workspace: &Workspace, path: &Path) -> bool {
    let is_named_so = path.ends_with("lib.rs") || path.ends_with("main.rs");
    match package_of(workspace, path) {
        Some(package) if package.roots.iter().any(|root| root == path) => true,
        Some(_) => is_named_so && !path.with_file_name("mod.rs").exists(),
        None => {
            is_named_so
                || path
                    .parent()
                    .is_some_and(|folder| folder.ends_with("src/bin"))
        }
    }
}

/// The tops of the crates that a file is part of.
pub fn roots(resolver: &mut Resolver, unit: &Arc<Unit>) -> Vec<Symbol> {
    let mut roots = Vec::new();
    let mut pending = vec![unit.as_module()];
    for _ in 0..MAX_DEPTH {
        let Some(module) = pending.pop() else { break };
        let above = parents(resolver, &module);
        if above.is_empty() && !roots.contains(&module) {
            roots.push(module);
        }
        pending.extend(above.into_iter().rev());
    }
    roots
}

/// More than one if several crates include the file.
pub fn parents(resolver: &mut Resolver, module: &Symbol) -> Vec<Symbol> {
    let unit = &module.unit;
    if module.id != FILE {
        return vec![module_around(unit, module.scope)];
    }
    if is_root(resolver.workspace, &unit.path) {
        return Vec::new();
    }
    let (mut files, others) = conventional_parents(resolver.workspace, unit);
    if files.is_empty() {
        let declarations = declarations(resolver, unit);
        if !declarations.is_empty() {
            return declarations.into_iter().map(|(parent, _)| parent).collect();
        }
        // A macro may make the declaration.
        files.extend(others.first());
    }
    let units = files.into_iter().filter_map(|file| resolver.unit(file));
    units.map(|unit| unit.as_module()).collect()
}

/// A module's file without its extension, or its folder.
fn module_path(unit: &Unit) -> PathBuf {
    match unit.path.ends_with("mod.rs") {
        true => unit.folder().into(),
        false => unit.path.with_extension(""),
    }
}

/// The files that the layout puts above this one: those that declare it, and the others.
fn conventional_parents(workspace: &Workspace, unit: &Unit) -> (Vec<FileRef>, Vec<FileRef>) {
    let module = module_path(unit);
    let folder = module.parent().unwrap_or(&module);
    let name = module.file_name().unwrap_or_default().to_string_lossy();
    let package = package_of(workspace, &unit.path);
    let targets = package.iter().flat_map(|package| package.roots.clone());
    let usual = [
        folder.join("mod.rs"),
        folder.with_added_extension("rs"),
        folder.join("lib.rs"),
        folder.join("main.rs"),
    ];
    let paths = usual
        .into_iter()
        .chain(targets.filter(|root| root.parent() == Some(folder)));
    let files = paths.filter_map(|path| workspace.corpus.locate(&path));
    let files = files.unique().filter(|&file| Some(file) != unit.file());
    files.partition(|&file| {
        let document = workspace.document(file);
        document.is_some_and(|document| has_mod(&document.text, &name))
    })
}

/// The text is searched, since a declaration may be inside a macro.
fn has_mod(text: &[u8], name: &str) -> bool {
    text.contains_str(format!("mod {name};")) || text.contains_str(format!("mod r#{name};"))
}

/// The modules that have a `mod` for this file, each with whether that has a `#[path]`.
fn declarations(resolver: &mut Resolver, unit: &Unit) -> Vec<(Symbol, bool)> {
    let workspace = resolver.workspace;
    let module = module_path(unit);
    let name = module.file_name().unwrap_or_default().to_string_lossy();
    let file_name = unit.path.file_name().unwrap_or_default().to_string_lossy();
    let mut files = workspace.files_mentioning(&name);
    files.retain(|&file| workspace.family(file) == Some(unit.family) && Some(file) != unit.file());
    workspace.rank(&mut files, &unit.path);
    files.truncate(MAX_DECLARERS);
    files.retain(|&file| {
        workspace.document(file).is_some_and(|document| {
            has_mod(&document.text, &name) || document.text.contains_str(format!("{file_name}\""))
        })
    });
    let mut found = Vec::new();
    for declarer in files.into_iter().filter_map(|file| resolver.unit(file)) {
        for expression in &declarer.expressions {
            let Expression::Import(lines, scope) = expression else {
                continue;
            };
            let parent = module_around(&declarer, *scope);
            for line in lines.lines() {
                let has_path = line.ends_with(&*file_name);
                let is_ours = match has_path {
                    true => {
                        workspace.locate(&attribute_folder(workspace, &parent).join(line))
                            == unit.file()
                    }
                    false => *line == name && usual_folder(workspace, &parent).join(line) == module,
                };
                found.extend(is_ours.then(|| (parent.clone(), has_path)));
            }
        }
    }
    found
}
