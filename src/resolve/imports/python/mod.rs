//! Python's modules and packages.

mod project;
mod search_path;

use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;

pub use search_path::Paths;
use search_path::{ModuleSearch, files_of};

use super::located::first_module;
use crate::resolve::infer::{Package, Resolution, Resolver};
use crate::resolve::unit::Unit;

/// The package that the dots of a relative import stand for. With none, it is the search path.
pub fn module(resolver: &mut Resolver, from: &Arc<Unit>, dots: &str) -> Resolution {
    let Some(levels) = dots.matches('.').count().checked_sub(1) else {
        return Resolution::Package(Package::Named(String::new()));
    };
    let Some(folder) = from.folder().ancestors().nth(levels) else {
        return Resolution::Unknown;
    };
    let files = ["__init__.py", "__init__.pyi"].map(|name| folder.join(name));
    first_module(resolver, files).or_else(|| namespace(resolver, folder))
}

pub fn top_level(resolver: &mut Resolver, from: &Arc<Unit>, name: &str) -> Resolution {
    let search = ModuleSearch {
        workspace: resolver.workspace,
        folder: from.folder(),
    };
    search.locate(name).resolve(resolver, name, module_at)
}

/// A module of the package that this `__init__.py` stands for.
pub fn submodule(resolver: &mut Resolver, package: &Unit, name: &str) -> Resolution {
    let text = &package.document.text;
    match text.contains_str("extend_path") || text.contains_str("declare_namespace") {
        true => in_namespace(resolver, package.folder(), name),
        false => module_at(resolver, &package.folder().join(name)),
    }
}

/// A module of a package that several folders may add to.
pub fn in_namespace(resolver: &mut Resolver, portion: &Path, name: &str) -> Resolution {
    first_module(resolver, files_of(&portion.join(name))).or_else(|| {
        let focus = resolver.focus.clone();
        let search = ModuleSearch {
            workspace: resolver.workspace,
            folder: focus.folder(),
        };
        let portions = search.portions_like(portion);
        let paths: Vec<_> = portions.iter().map(|folder| folder.join(name)).collect();
        let modules = paths
            .iter()
            .map(|path| first_module(resolver, files_of(path)));
        let modules: Vec<_> = modules.filter(Resolution::is_found).collect();
        resolver.one_of(modules).or_else(|| {
            let mut namespaces = paths.iter().map(|path| namespace(resolver, path));
            namespaces.find(Resolution::is_found).unwrap_or_default()
        })
    })
}

fn module_at(resolver: &mut Resolver, path: &Path) -> Resolution {
    first_module(resolver, files_of(path)).or_else(|| namespace(resolver, path))
}

fn namespace(resolver: &Resolver, folder: &Path) -> Resolution {
    match resolver.workspace.covers(folder) && folder.is_dir() {
        true => Resolution::Package(Package::Folder(folder.into())),
        false => Resolution::Unknown,
    }
}
