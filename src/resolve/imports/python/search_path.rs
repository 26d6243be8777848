//! The folders that an interpreter is likely to search for a top-level module.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::project::Project;
use crate::resolve::Workspace;
use crate::resolve::imports::located::Located;
use crate::resolve::imports::standard::STANDARD;
use crate::resolve::memo::Memo;

#[derive(Default)]
pub struct Paths {
    projects: Memo<PathBuf, Arc<Project>>,
    /// The folders of all the projects in the roots.
    all: Memo<(), Arc<[PathBuf]>>,
    /// By the importer's folder and a top-level name.
    modules: Memo<(PathBuf, String), Located>,
}

/// The files that can be the module at this path, which has no extension.
pub fn files_of(module: &Path) -> [PathBuf; 4] {
    [
        module.join("__init__.py"),
        module.with_added_extension("py"),
        module.join("__init__.pyi"),
        module.with_added_extension("pyi"),
    ]
}

/// The search path of the files in one folder.
pub struct ModuleSearch<'a> {
    pub workspace: &'a Workspace<'a>,
    pub folder: &'a Path,
}

impl ModuleSearch<'_> {
    /// Each path is that of a module, without its extension.
    pub fn locate(&self, name: &str) -> Located {
        let modules = &self.workspace.learnt.projects.python.modules;
        modules.get((self.folder.into(), name.into()), || self.search(name))
    }

    fn search(&self, name: &str) -> Located {
        let is_module = |module: &PathBuf| {
            let mut files = files_of(module).into_iter();
            files.any(|file| self.workspace.corpus.locate(&file).is_some())
        };
        if let Some(module) = self.near().map(|folder| folder.join(name)).find(is_module) {
            return Located::among([module], false);
        }
        if STANDARD.python_modules.has(name) {
            // The interpreter's own library may be open.
            let libraries = self.workspace.folders_with("os.py").into_iter();
            let libraries = libraries.filter(|folder| is_module(&folder.join("runpy")));
            let module = libraries.map(|folder| folder.join(name)).find(is_module);
            return module.map_or(Located::Outside, |module| Located::among([module], false));
        }
        let elsewhere: Vec<_> = self.elsewhere(name).filter(is_module).unique().collect();
        if !elsewhere.is_empty() {
            return Located::among(elsewhere, false);
        }
        // A folder with no `__init__.py` is a package only if nothing else has the name.
        let is_required = self.tops().any(|top| self.project(top).requires(name));
        let is_own = |folder: &PathBuf| self.project(folder).provides(name);
        match self.portions(Path::new(name)).into_iter().next() {
            Some(namespace) => Located::among([namespace], is_required),
            None if is_required && !self.all_projects().iter().any(is_own) => Located::Outside,
            None => Located::unknown(),
        }
    }

    /// The folders above that are not packages.
    fn tops(&self) -> impl Iterator<Item = &Path> {
        self.folder.ancestors().filter(|folder| !is_package(folder))
    }

    /// In the order of the search. No manifest is read if the first folder will do.
    fn near(&self) -> impl Iterator<Item = PathBuf> {
        let first = self.tops().take(1).map(PathBuf::from);
        first.chain(self.tops().flat_map(|top| self.folders_of(top)))
    }

    fn folders_of(&self, top: &Path) -> Vec<PathBuf> {
        let usual = [top.into(), top.join("src"), top.join("lib")];
        [&self.project(top).search_path[..], &usual].concat()
    }

    /// Where another project, once installed, would supply the module from.
    fn elsewhere(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let workspace = self.workspace;
        let mut files = workspace
            .ending_with(&format!("{name}/__init__.py"))
            .to_vec();
        files.retain(|&file| !workspace.is_auxiliary(file));
        workspace.rank(&mut files, self.folder);
        let folder = |file| Some(workspace.path(file).parent()?.to_owned());
        let mut modules: Vec<_> = files.into_iter().filter_map(folder).collect();
        modules.retain(|module| module.parent().is_some_and(|top| !is_package(top)));
        for top in self.all_projects().iter() {
            let project = self.project(top);
            let renamed = project
                .renamed
                .iter()
                .filter(|(package, _)| package == name);
            modules.extend(renamed.filter_map(|(_, folder)| folder.canonicalize().ok()));
            modules.extend(self.folders_of(top).iter().map(|folder| folder.join(name)));
        }
        modules.into_iter()
    }

    fn whole(&self) -> Vec<PathBuf> {
        let projects = self.all_projects();
        let others = projects.iter().flat_map(|top| self.folders_of(top));
        self.near().chain(others).unique().collect()
    }

    /// The folders that make up a namespace package, whose name is given as a path.
    fn portions(&self, package: &Path) -> Vec<PathBuf> {
        let folders = self.whole().into_iter().map(|top| top.join(package));
        folders
            .filter(|folder| has_python(self.workspace, folder))
            .collect()
    }

    /// This folder, and the others that add modules to the same package.
    pub fn portions_like(&self, portion: &Path) -> Vec<PathBuf> {
        let tops = self.whole();
        let packages = tops.iter().filter_map(|top| portion.strip_prefix(top).ok());
        let named = packages.filter(|package| package.file_name().is_some());
        let others = named.min_by_key(|package| package.as_os_str().len());
        let others = others
            .map(|package| self.portions(package))
            .unwrap_or_default();
        [portion.into()]
            .into_iter()
            .chain(others)
            .unique()
            .collect()
    }

    fn project(&self, folder: &Path) -> Arc<Project> {
        let read = || Project::read(self.workspace.reach, folder).into();
        let projects = &self.workspace.learnt.projects.python.projects;
        projects.get(folder.into(), read)
    }

    fn all_projects(&self) -> Arc<[PathBuf]> {
        let workspace = self.workspace;
        workspace.learnt.projects.python.all.get((), || {
            let names = ["pyproject.toml", "setup.cfg", "setup.py"].into_iter();
            let manifests = names.flat_map(|name| workspace.ending_with(name).to_vec());
            let products = manifests.filter(|&file| !workspace.is_auxiliary(file));
            let folders = products.filter_map(|file| Some(workspace.path(file).parent()?.into()));
            let tops = folders.filter(|folder: &PathBuf| !is_package(folder));
            tops.sorted().dedup().collect()
        })
    }
}

fn is_package(folder: &Path) -> bool {
    folder.join("__init__.py").exists()
}

/// Whether the roots have a module in this folder, at any depth.
fn has_python(workspace: &Workspace, folder: &Path) -> bool {
    let is_python = |entry: ignore::DirEntry| {
        let extension = entry.path().extension().unwrap_or_default();
        extension == "py" || extension == "pyi"
    };
    let entries = || ignore::Walk::new(folder).flatten();
    workspace.covers(folder) && folder.is_dir() && entries().any(is_python)
}
