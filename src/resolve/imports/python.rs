//! Python's modules, without an interpreter's search path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::first_module;
use crate::resolve::Workspace;
use crate::resolve::infer::{Package, Resolution, Resolver};
use crate::resolve::unit::Unit;
use crate::resolve::workspace::Memo;

#[derive(Default)]
pub struct Paths {
    /// By the importer's folder and a top-level name: the folder that has it.
    holders: Memo<(PathBuf, String), Option<PathBuf>>,
}

/// The package that the dots of a relative import stand for. With none, it is the search path.
pub fn module(resolver: &mut Resolver, from: &Arc<Unit>, dots: &str) -> Resolution {
    let Some(levels) = dots.matches('.').count().checked_sub(1) else {
        return Resolution::Package(Package::Named(String::new()));
    };
    from.folder()
        .ancestors()
        .nth(levels)
        .map_or(Resolution::Unknown, |folder| package(resolver, folder))
}

fn package(resolver: &mut Resolver, folder: &Path) -> Resolution {
    let files = ["__init__.py", "__init__.pyi"].map(|name| folder.join(name));
    let is_namespace = resolver.workspace.covers(folder) && folder.is_dir();
    first_module(resolver, files).or_else(|| match is_namespace {
        true => Resolution::Package(Package::Folder(folder.into())),
        false => Resolution::Unknown,
    })
}

pub fn in_folder(resolver: &mut Resolver, folder: &Path, name: &str) -> Resolution {
    first_module(resolver, files_of(folder, name)).or_else(|| package(resolver, &folder.join(name)))
}

fn files_of(folder: &Path, name: &str) -> [PathBuf; 4] {
    ["/__init__.py", ".py", "/__init__.pyi", ".pyi"].map(|end| folder.join(format!("{name}{end}")))
}

pub fn top_level(resolver: &mut Resolver, from: &Arc<Unit>, name: &str) -> Resolution {
    let workspace = resolver.workspace;
    let key = (from.folder().into(), name.into());
    match workspace
        .projects
        .python
        .holders
        .get(key, || holder(workspace, from, name))
    {
        Some(folder) => in_folder(resolver, &folder, name),
        None => Resolution::outside(name, name),
    }
}

/// The search path is taken to be the folders above the importer that are not packages, their
/// `src` and `lib`, and then any other folder that holds a package of that name.
fn holder(workspace: &Workspace, from: &Unit, name: &str) -> Option<PathBuf> {
    let is_package = |folder: &Path| folder.join("__init__.py").exists();
    let has = |folder: &PathBuf| {
        files_of(folder, name)
            .iter()
            .any(|it| workspace.corpus.locate(it).is_some())
    };
    let above = from.folder().ancestors().filter(|it| !is_package(it));
    let near = Vec::from_iter(above.flat_map(|it| [it.into(), it.join("src"), it.join("lib")]));
    let anywhere = || {
        let mut files = workspace
            .ending_with(&format!("{name}/__init__.py"))
            .to_vec();
        files.retain(|&file| !workspace.is_auxiliary(file));
        workspace.rank(&mut files, &from.path);
        let folders = files
            .into_iter()
            .filter_map(|it| Some(workspace.path(it).parent()?.parent()?.to_owned()));
        folders.into_iter().find(|it| !is_package(it))
    };
    // A folder with no `__init__.py` is a package only if nothing else has the name.
    let is_namespace = |folder: &&PathBuf| {
        from.path.starts_with(folder.join(name)) && workspace.covers(&folder.join(name))
            || (workspace.covers(folder) && has_python(&folder.join(name)))
    };
    (near.iter().find(|it| has(it)).cloned())
        .or_else(anywhere)
        .or_else(|| near.iter().find(is_namespace).cloned())
}

fn has_python(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|it| {
        it.path().extension() == Some("py".as_ref()) || it.path().join("__init__.py").exists()
    })
}
