//! The package that an import means: by its module's rules, or else in any other root.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::manifest::Manifest;
use super::module::{Module, vendored_above};
use crate::resolve::Workspace;
use crate::resolve::imports::located::Located;
use crate::resolve::imports::standard::is_standard;
use crate::resolve::memo::Memo;
use crate::resolve::rules::Family;

#[derive(Default)]
pub struct PackageFolders {
    /// For each importer's folder, that of its `go.mod`.
    tops: Memo<PathBuf, Arc<Path>>,
    /// By the folder of the `go.mod`.
    modules: Memo<PathBuf, Arc<Module>>,
    manifests: Memo<PathBuf, Option<Arc<Manifest>>>,
    /// By the importer's folder and the import path.
    located: Memo<(PathBuf, String), Located>,
}

impl PackageFolders {
    pub fn locate(&self, workspace: &Workspace, importer: &Path, import: &str) -> Located {
        let search = || self.search(workspace, importer, import);
        self.located.get((importer.into(), import.into()), search)
    }

    fn search(&self, workspace: &Workspace, importer: &Path, import: &str) -> Located {
        let top = &*self.tops.get(importer.into(), || {
            let top = importer.ancestors().find(|top| top.join("go.mod").exists());
            top.unwrap_or(importer).into()
        });
        let may_read = |path: &Path| workspace.reach.may_consult(importer, path);
        let read = || Module::around(top, &may_read).into();
        let module = self.modules.get(top.into(), read);
        let in_folder = |folder: PathBuf| match workspace.covers(&folder) {
            true => Located::among([folder], false),
            false => Located::Outside,
        };
        if let Some(folder) = module.locate(import, importer) {
            return in_folder(folder);
        }
        let is_required = module.requires(import);
        let open = self.in_any_root(workspace, import);
        if let Some(first) = open.first() {
            let is_guess = is_required && !workspace.is_opened_beside(first, importer);
            return Located::among(open, is_guess);
        }
        // A module inside another is often built only as part of that, with its `vendor` folder.
        match vendored_above(import, importer) {
            Some(folder) => in_folder(folder),
            None if is_required || is_standard(Family::Go, import) => Located::Outside,
            None => Located::unknown(),
        }
    }

    /// The packages of this path in the other modules that are open, the standard library included.
    fn in_any_root(&self, workspace: &Workspace, import: &str) -> Vec<PathBuf> {
        let mut folders = workspace.folders_with("go.mod");
        folders.retain(|folder| {
            let mut roots = workspace.corpus.origins.iter();
            let below = roots.find_map(|root| folder.strip_prefix(&root.absolute).ok());
            !below.is_some_and(|below| below.iter().any(|part| part == "testdata"))
        });
        if is_standard(Family::Go, import) {
            folders.retain(|folder| folder.join(import).is_dir());
        }
        let provides = |folder: PathBuf| {
            let read = || Manifest::read(&folder.join("go.mod")).map(Arc::new);
            self.manifests.get(folder.clone(), read)?.provides(import)
        };
        folders.into_iter().filter_map(provides).collect()
    }
}
