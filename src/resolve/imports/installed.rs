//! The files of an installed dependency, found from manifests, lock files and the environment.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::Deserialize;

use super::go::manifest::{Manifest, below};
use super::script::{package_name, types_package};
use super::standard::is_standard;
use crate::files::installed::{self, ENVIRONMENT, children, python_folders};
use crate::resolve::Workspace;
use crate::resolve::rules::Family;
use crate::sort::MergeSort;
use crate::syntax::Language;
use crate::syntax::directives::includes;

/// More than the largest packages have.
const MAX_FILES: usize = 6000;
const MAX_HEADERS: usize = 400;

const VIRTUAL_ENVIRONMENTS: [&str; 3] = [".venv", "venv", "env"];
const RUST_CRATES: [&str; 3] = ["std", "alloc", "core"];

#[derive(Default)]
pub struct InstalledSources {
    /// The shallowest first.
    pub files: Vec<PathBuf>,
    /// Another version or place was possible too.
    pub is_guess: bool,
}

#[derive(Deserialize)]
struct CargoLock {
    package: Vec<LockedCrate>,
}

#[derive(Deserialize)]
struct LockedCrate {
    name: String,
    version: String,
}

/// The files of a module that `from` imports or, with no module, of the package that it lies in.
pub fn installed_sources(
    workspace: &Workspace,
    from: &Path,
    family: Family,
    module: Option<&str>,
) -> InstalledSources {
    // The project's versions are the ones in use, also for a dependency's own dependencies.
    let roots = workspace.corpus.origins.iter().map(|root| &*root.absolute);
    let is_own = workspace.covers(from);
    let starts: Vec<_> = is_own
        .then_some(from)
        .into_iter()
        .chain(roots)
        .chain([from])
        .collect();
    let folders = || starts.iter().flat_map(|start| start.ancestors());
    let places = match (family, module) {
        (Family::C, _) => {
            return InstalledSources {
                files: headers(workspace, from),
                is_guess: false,
            };
        }
        (Family::CSharp | Family::Java | Family::Kotlin | Family::Php | Family::Ruby, _) => {
            Vec::new()
        }
        (_, None) => package_around(from, family).into_iter().collect(),
        (Family::Go, Some(import)) => go_package(folders(), import).into_iter().collect(),
        (Family::Python, Some(name)) => python_module(folders(), name).into_iter().collect(),
        (Family::Rust, Some(name)) => rust_crate(workspace, folders(), name),
        (Family::Script, Some(specifier)) => node_package(from, specifier),
    };
    let is_source = |path: &PathBuf| {
        Family::of(Language::of_path(path.as_os_str().as_encoded_bytes())) == Some(family)
            && !path.to_string_lossy().ends_with("_test.go")
    };
    let files_below = |place: &PathBuf| {
        let mut walk = ignore::WalkBuilder::new(place);
        walk.standard_filters(false)
            .max_depth((family == Family::Go).then_some(1))
            .sort_by_file_name(Ord::cmp);
        walk.filter_entry(|entry| {
            entry.depth() == 0
                || !["node_modules", "tests", "test", "site-packages"]
                    .iter()
                    .any(|name| entry.file_name() == *name)
        });
        let mut files: Vec<_> = walk
            .build()
            .flatten()
            .map(|entry| entry.into_path())
            .filter(is_source)
            .take(MAX_FILES)
            .collect();
        files.merge_sort_by_key(|file| file.components().count());
        files
    };
    let places: Vec<_> = places
        .iter()
        .filter_map(|place| place.canonicalize().ok())
        .collect();
    InstalledSources {
        files: places.iter().flat_map(files_below).collect(),
        is_guess: places.len() > 1
            && family == Family::Rust
            && !module.is_some_and(is_rust_library),
    }
}

fn package_around(file: &Path, family: Family) -> Option<PathBuf> {
    let mut folders = file.ancestors().skip(1);
    let top = match family {
        Family::Python => folders
            .take_while(|folder| folder.join("__init__.py").exists())
            .last()
            .or(Some(file)),
        Family::Rust => folders.find(|folder| folder.join("Cargo.toml").exists()),
        Family::Script => folders.find(|folder| folder.join("package.json").exists()),
        _ => folders.next(),
    };
    top.map(PathBuf::from)
}

fn go_package<'a>(folders: impl Iterator<Item = &'a Path>, import: &str) -> Option<PathBuf> {
    if import.split('/').any(|name| name == "..") {
        return None;
    }
    if !import.split('/').next()?.contains('.') {
        let package = if import.is_empty() { "builtin" } else { import };
        return Some(ENVIRONMENT.go_sources.as_ref()?.join(package));
    }
    let mut manifests = folders.filter_map(|folder| Manifest::read(&folder.join("go.mod")));
    manifests.find_map(|manifest| {
        let required = manifest.requires.iter();
        let providing = required
            .filter_map(|(module, version)| Some((module, version, below(module, import)?)));
        let (module, version, package) = providing.max_by_key(|(module, ..)| module.len())?;
        // The cache may well hold the version that was replaced.
        let mut replacements = manifest.replaces.iter();
        if replacements.any(|replacement| replacement.module == *module) {
            return None;
        }
        let cache = ENVIRONMENT.go_modules.as_ref()?;
        Some(cache.join(go_cache_name(module, version)).join(package))
    })
}

/// The module cache writes a capital as `!` and the small letter.
fn go_cache_name(module: &str, version: &str) -> String {
    let mut name = String::new();
    for letter in format!("{module}@{version}").chars() {
        name.extend(letter.is_ascii_uppercase().then_some('!'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}

fn python_module<'a>(folders: impl Iterator<Item = &'a Path>, name: &str) -> Option<PathBuf> {
    let mut prefixes =
        folders.flat_map(|folder| VIRTUAL_ENVIRONMENTS.map(|name| folder.join(name)));
    let own = prefixes
        .find(|prefix| prefix.join("pyvenv.cfg").is_file())
        .map(|prefix| python_folders(&prefix));
    let name = name.split('.').next().filter(|name| !name.is_empty())?;
    let mut places = own
        .as_ref()
        .unwrap_or(&ENVIRONMENT.python)
        .iter()
        .flat_map(|folder| [folder.join(name), folder.join(format!("{name}.py"))]);
    places.find(|place| place.exists())
}

fn is_rust_library(name: &str) -> bool {
    name.is_empty() || RUST_CRATES.contains(&name)
}

fn rust_crate<'a>(
    workspace: &Workspace,
    mut folders: impl Iterator<Item = &'a Path>,
    name: &str,
) -> Vec<PathBuf> {
    if is_rust_library(name) {
        return ENVIRONMENT
            .rust_sources
            .iter()
            .flat_map(|library| RUST_CRATES.map(|name| library.join(name).join("src")))
            .collect();
    }
    let read = |folder: &Path| {
        toml::from_slice::<CargoLock>(&workspace.files.whole(&folder.join("Cargo.lock")).ok()?.text)
            .ok()
    };
    let locked = folders
        .find_map(read)
        .into_iter()
        .flat_map(|lock| lock.package)
        .filter(|locked| locked.name.replace('-', "_") == name);
    let unpacked = |locked: LockedCrate| {
        let folder = format!("{}-{}", locked.name, locked.version);
        ENVIRONMENT
            .cargo_registries
            .iter()
            .flat_map(|registry| children(registry))
            .find(|path| path.ends_with(&folder))
    };
    locked.rev().filter_map(unpacked).collect()
}

/// The package, and then its types if those come apart.
fn node_package(from: &Path, specifier: &str) -> Vec<PathBuf> {
    let Some(name) = package_name(specifier) else {
        return Vec::new();
    };
    let find = |name: &str| {
        from.ancestors()
            .map(|folder| folder.join("node_modules").join(name))
            .find(|package| package.is_dir())
    };

    if is_standard(Family::Script, specifier) {
        return find("@types/node")
            .map(|types| types.join(format!("{}.d.ts", specifier.trim_start_matches("node:"))))
            .into_iter()
            .collect();
    }
    find(name)
        .into_iter()
        .chain(find(&types_package(name)))
        .collect()
}

/// The system's headers that a file includes, itself or through others, the nearest first.
fn headers(workspace: &Workspace, from: &Path) -> Vec<PathBuf> {
    let mut files = vec![from.to_owned()];
    let mut seen = HashSet::default();
    let mut position = 0;
    while let Some(file) = files
        .get(position)
        .filter(|_| position < MAX_HEADERS)
        .cloned()
    {
        position += 1;
        for include in workspace
            .files
            .whole(&file)
            .map(|document| includes(&document.text))
            .unwrap_or_default()
        {
            let beside = file.parent().filter(|_| include.is_quoted);
            let mut folders = beside
                .into_iter()
                .chain(ENVIRONMENT.c_headers.iter().map(PathBuf::as_path));
            let found = folders.find_map(|folder| folder.join(&include.path).canonicalize().ok());
            files.extend(found.filter(|header| seen.insert(header.clone())));
        }
    }
    files.retain(|file| file != from && installed::holds(file));
    files
}
