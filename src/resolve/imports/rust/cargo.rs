//! Packages, their targets and their dependencies, as `Cargo.toml` describes them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cargo_toml::{Dependency, Edition, Manifest, OptionalFile};
use itertools::Itertools;

use crate::resolve::Workspace;
use crate::resolve::imports::located::Located;
use crate::resolve::imports::manifest;
use crate::resolve::imports::standard::STANDARD;
use crate::resolve::memo::Memo;

#[derive(Default)]
pub struct Crates {
    /// By folder, as they are written.
    manifests: Memo<PathBuf, Option<Arc<Manifest>>>,
    packages: Memo<PathBuf, Option<Arc<CargoPackage>>>,
    /// The names in the roots' manifests, each with its folder.
    names: Memo<(), Arc<[(String, PathBuf)]>>,
    /// By the importer's folder and a crate's name.
    libraries: Memo<(PathBuf, String), Located>,
}

pub struct CargoPackage {
    pub folder: PathBuf,
    name: String,
    /// The name of its library, and that one's root.
    library: Option<(String, PathBuf)>,
    /// The root file of each target.
    pub roots: Vec<PathBuf>,
    pub is_edition_2015: bool,
    dependencies: Vec<Requirement>,
}

struct Requirement {
    package: String,
    /// What it is called in place of its library's name.
    alias: Option<String>,
    /// Where it is, unless it is fetched.
    folder: Option<PathBuf>,
}

/// The package that a file is in.
pub fn package_of(workspace: &Workspace, path: &Path) -> Option<Arc<CargoPackage>> {
    let mut above = path.ancestors().skip(1);
    let folder = above.find(|folder| manifest_in(workspace, folder).is_some())?;
    package_in(workspace, folder)
}

fn manifest_in(workspace: &Workspace, folder: &Path) -> Option<Arc<Manifest>> {
    let manifests = &workspace.learnt.projects.rust.manifests;
    manifests.get(folder.into(), || {
        let text = manifest::read(workspace.reach, &folder.join("Cargo.toml"))?;
        Manifest::from_str(&text).ok().map(Arc::new)
    })
}

fn package_in(workspace: &Workspace, folder: &Path) -> Option<Arc<CargoPackage>> {
    let read = || CargoPackage::read(workspace, folder).map(Arc::new);
    let packages = &workspace.learnt.projects.rust.packages;
    packages.get(folder.into(), read)
}

impl CargoPackage {
    fn read(workspace: &Workspace, folder: &Path) -> Option<CargoPackage> {
        let written = manifest_in(workspace, folder)?;
        let named_top = written.package.as_ref()?.workspace.as_ref();
        let named_top = named_top.and_then(|top| folder.join(top).canonicalize().ok());
        let above = named_top.as_deref().unwrap_or(folder).ancestors();
        let mut manifests = above.filter_map(|top| Some((manifest_in(workspace, top)?, top)));
        let top = manifests.find(|(manifest, _)| manifest.workspace.is_some());
        let (top, top_folder) = top.unwrap_or((written.clone(), folder));

        // If something can't be inherited, what is written still holds.
        let mut own = Manifest::clone(&written);
        let path = folder.join("Cargo.toml");
        _ = own.complete_from_path_and_workspace(&path, Some((&*top, top_folder)));
        let package = own.package.as_ref()?;

        let lib = own.lib.clone().unwrap_or_default();
        let library_root = folder.join(lib.path.as_deref().unwrap_or("src/lib.rs"));
        let library_name = lib.name.as_ref().unwrap_or(&package.name).replace('-', "_");
        let library = library_root.canonicalize().ok();
        let targets = [&own.bin, &own.example, &own.test, &own.bench];
        let paths = targets.into_iter().flatten();
        let paths = paths.filter_map(|target| target.path.as_ref().map(Path::new));
        let paths = paths.chain(package.build.as_ref().and_then(OptionalFile::as_path));
        let roots = paths.filter_map(|path| folder.join(path).canonicalize().ok());

        let requirement = |(key, dependency): (&String, &Dependency)| {
            let package = dependency.package().unwrap_or(key);
            let mut patches = top.patch.values().flatten();
            let patch = patches.find(|(key, patch)| patch.package().unwrap_or(key) == package);
            let patched = || local_folder(top_folder, patch?.1);
            Requirement {
                package: package.into(),
                alias: dependency.package().map(|_| key.replace('-', "_")),
                folder: local_folder(folder, dependency).or_else(patched),
            }
        };
        let for_all = [
            &own.dependencies,
            &own.dev_dependencies,
            &own.build_dependencies,
        ];
        let for_some = own.target.values().flat_map(|target| {
            [
                &target.dependencies,
                &target.dev_dependencies,
                &target.build_dependencies,
            ]
        });
        let dependencies = for_all.into_iter().chain(for_some).flatten();
        Some(CargoPackage {
            folder: folder.into(),
            name: package.name.clone(),
            roots: library.clone().into_iter().chain(roots).collect(),
            library: library.map(|root| (library_name, root)),
            is_edition_2015: matches!(package.edition.get(), Ok(Edition::E2015)),
            dependencies: dependencies.map(requirement).collect(),
        })
    }

    fn library_named(&self, name: &str) -> Option<PathBuf> {
        let (own, root) = self.library.as_ref()?;
        (own == name).then(|| root.clone())
    }
}

fn local_folder(base: &Path, dependency: &Dependency) -> Option<PathBuf> {
    let folder = base.join(dependency.detail()?.path.as_ref()?);
    Some(folder.canonicalize().unwrap_or(folder))
}

/// The root of the library that a file knows by this name.
pub fn library(workspace: &Workspace, from: &Path, name: &str) -> Located {
    let key = (from.parent().unwrap_or(from).into(), name.into());
    let libraries = &workspace.learnt.projects.rust.libraries;
    libraries.get(key, || search(workspace, from, name))
}

fn search(workspace: &Workspace, from: &Path, name: &str) -> Located {
    let is_standard = STANDARD.rust_modules.has(name);
    let own = package_of(workspace, from);
    let mut roots = Vec::new();
    let mut is_guess = false;
    let mut is_outside = is_standard;
    for requirement in own.iter().flat_map(|own| &own.dependencies) {
        let usual_name = requirement.package.replace('-', "_");
        let is_named = *requirement.alias.as_ref().unwrap_or(&usual_name) == name;
        let root_of = |package: Arc<CargoPackage>| match &requirement.alias {
            Some(_) => package
                .library
                .clone()
                .filter(|_| is_named)
                .map(|(_, root)| root),
            None => package.library_named(name),
        };
        match &requirement.folder {
            Some(folder) if workspace.covers(folder) => {
                roots.extend(package_in(workspace, folder).and_then(root_of));
            }
            _ if is_named => {
                let mut namesakes = named_like(workspace, &usual_name);
                namesakes.retain(|package| package.name == requirement.package);
                is_guess |= namesakes
                    .iter()
                    .any(|package| !workspace.is_opened_beside(&package.folder, from));
                roots.extend(namesakes.into_iter().filter_map(root_of));
                is_outside = true;
            }
            _ => {}
        }
    }
    if roots.is_empty() && !is_outside {
        roots.extend(own.as_ref().and_then(|own| own.library_named(name)));
    }
    // The standard library may be open, and a manifest that is missing or broken rules nothing out.
    if roots.is_empty() && (is_standard || own.is_none()) {
        let namesakes = named_like(workspace, name);
        roots.extend(
            namesakes
                .iter()
                .filter_map(|package| package.library_named(name)),
        );
    }
    match roots.is_empty() && is_outside {
        true => Located::Outside,
        false => Located::among(roots.into_iter().unique(), is_guess),
    }
}

/// The packages in the roots whose manifests have a `name` line with this value. Only those are
/// parsed, since reading lines is much quicker.
fn named_like(workspace: &Workspace, name: &str) -> Vec<Arc<CargoPackage>> {
    let names = workspace.learnt.projects.rust.names.get((), || {
        let mut names = Vec::new();
        for folder in workspace.folders_with("Cargo.toml") {
            let text = manifest::read(workspace.reach, &folder.join("Cargo.toml"));
            let lines = text.iter().flat_map(|text| text.lines());
            let naming = lines.filter(|line| line.trim_start().starts_with("name"));
            let values = naming.filter_map(|line| line.split(['"', '\'']).nth(1));
            names.extend(values.map(|value| (value.replace('-', "_"), folder.clone())));
        }
        names.into()
    });
    let named = names.iter().filter(|(known, _)| known == name);
    let packages = named.map(|(_, folder)| package_in(workspace, folder));
    packages.flatten().collect()
}
