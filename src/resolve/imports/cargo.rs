//! The crates in the roots, as their `Cargo.toml` describes them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::workspace::Memo;

#[derive(Default)]
pub struct Crates {
    all: Memo<(), Arc<[Crate]>>,
}

pub struct Crate {
    pub name: String,
    pub folder: PathBuf,
    pub library: PathBuf,
    /// The name that each dependency goes by, and its own.
    pub dependencies: Vec<(String, String)>,
}

pub fn crate_of<'a>(all: &'a [Crate], path: &Path) -> Option<&'a Crate> {
    let around = all.iter().filter(|it| path.starts_with(&it.folder));
    around.max_by_key(|it| it.folder.as_os_str().len())
}

pub fn crates(workspace: &Workspace) -> Arc<[Crate]> {
    let read = |&file: &FileRef| {
        let manifest: toml::Table = toml::from_slice(&workspace.document(file)?.text).ok()?;
        let string = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let folder = workspace.path(file).parent()?.to_owned();
        let targets = manifest
            .get("target")
            .and_then(|it| it.as_table())
            .into_iter()
            .flatten();
        let holders = targets
            .filter_map(|(_, it)| it.as_table())
            .chain([&manifest]);
        let lists = holders
            .flatten()
            .filter(|(key, _)| key.ends_with("dependencies"));
        let dependencies =
            lists
                .filter_map(|(_, list)| list.as_table())
                .flatten()
                .map(|(name, details)| {
                    let package = details
                        .get("package")
                        .and_then(|it| it.as_str())
                        .unwrap_or(name);
                    (name.replace('-', "_"), package.replace('-', "_"))
                });
        Some(Crate {
            name: string("lib", "name")
                .or(string("package", "name"))?
                .replace('-', "_"),
            library: folder.join(string("lib", "path").unwrap_or("src/lib.rs")),
            dependencies: dependencies.collect(),
            folder,
        })
    };
    (workspace.projects.rust.all).get((), || {
        workspace
            .ending_with("Cargo.toml")
            .iter()
            .filter_map(read)
            .collect()
    })
}
