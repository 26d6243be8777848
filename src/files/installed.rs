//! Where the user's environment says that toolchains and packages are installed. Nothing is run to
//! find out, and no repository has a say.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::sort::MergeSort;
use crate::text::read_whole;

/// A project's own packages lie below a folder of one of these names.
const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "dist-packages"];

/// Its paths are canonical.
pub struct Environment {
    pub go_sources: Option<PathBuf>,
    pub go_modules: Option<PathBuf>,
    /// The standard library and the packages of the active Python.
    pub python: Vec<PathBuf>,
    pub cargo_registries: Vec<PathBuf>,
    pub rust_sources: Option<PathBuf>,
    pub c_headers: Vec<PathBuf>,
}

pub static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    let go_path = paths_in("GOPATH")
        .into_iter()
        .next()
        .or_else(|| in_home("go"));
    let go_root = variable("GOROOT").or_else(|| prefix_of("go"));
    let cargo_home = variable("CARGO_HOME").or_else(|| in_home(".cargo"));
    let python = variable("VIRTUAL_ENV")
        .or_else(|| variable("CONDA_PREFIX"))
        .or_else(pyenv_prefix)
        .or_else(|| prefix_of("python3"));
    let system = variable("SDKROOT").unwrap_or("/".into());
    let machine = format!("usr/include/{}-linux-gnu", env::consts::ARCH);
    let system_headers =
        ["usr/local/include", &machine, "usr/include"].map(|folder| system.join(folder));
    let headers = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"]
        .into_iter()
        .flat_map(paths_in)
        .chain(system_headers);
    Environment {
        go_sources: go_root.and_then(|root| real(root.join("src"))),
        go_modules: variable("GOMODCACHE")
            .or(go_path.map(|path| path.join("pkg/mod")))
            .and_then(real),
        python: python
            .map(|prefix| python_folders(&prefix))
            .unwrap_or_default(),
        cargo_registries: cargo_home
            .map(|home| children(&home.join("registry/src")))
            .unwrap_or_default(),
        rust_sources: variable("RUST_SRC_PATH")
            .or_else(rustup_sources)
            .and_then(real),
        c_headers: headers
            .chain(children(&system.join("usr/include/c++")))
            .filter_map(real)
            .collect(),
    }
});

/// Whether a real path lies in a folder that the environment names.
pub fn is_in_environment(path: &Path) -> bool {
    let Environment {
        go_sources,
        go_modules,
        python,
        cargo_registries,
        rust_sources,
        c_headers,
    } = &*ENVIRONMENT;
    let mut folders = go_sources
        .iter()
        .chain(go_modules)
        .chain(python)
        .chain(cargo_registries)
        .chain(rust_sources)
        .chain(c_headers);
    folders.any(|folder| path.starts_with(folder))
}

pub fn is_in_package_folder(path: &Path) -> bool {
    path.iter()
        .any(|name| PACKAGE_FOLDERS.iter().any(|known| name == *known))
}

/// Whether a real path is a dependency's.
pub fn holds(path: &Path) -> bool {
    let is_python_library = |folder: &Path| {
        folder
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"python3."))
            && folder.join("os.py").exists()
    };
    is_in_package_folder(path) || is_in_environment(path) || path.ancestors().any(is_python_library)
}

/// For an installation or a virtual environment: its packages, and then its standard library.
pub fn python_folders(prefix: &Path) -> Vec<PathBuf> {
    let libraries = |prefix: &Path| {
        let mut all = children(&prefix.join("lib"));
        all.retain(|folder| {
            folder
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"python3"))
        });
        all
    };
    let own = libraries(prefix);
    let settings = read_whole(&prefix.join("pyvenv.cfg")).unwrap_or_default();
    let home = String::from_utf8_lossy(&settings).lines().find_map(|line| {
        Some(PathBuf::from(
            line.strip_prefix("home")?.split_once('=')?.1.trim(),
        ))
    });
    let mut base = home
        .and_then(|home| Some(libraries(home.parent()?)))
        .unwrap_or_default();
    base.retain(|folder| {
        own.iter()
            .any(|library| library.file_name() == folder.file_name())
    });
    let packages = own
        .iter()
        .flat_map(|library| PACKAGE_FOLDERS[1..].iter().map(|name| library.join(name)));
    packages
        .chain(own.clone())
        .chain(base)
        .filter_map(real)
        .collect()
}

/// The last by name comes first, which for versions is mostly the newest.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut all: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| real(entry.path()))
        .collect();
    all.merge_sort_by(|a, b| b.cmp(a));
    all
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .map(PathBuf::from)
        .filter(|path| path.is_absolute())
}

/// A relative entry would be the repository's to fill.
fn paths_in(name: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(name).unwrap_or_default())
        .filter(|path| path.is_absolute())
        .collect()
}

fn in_home(name: &str) -> Option<PathBuf> {
    Some(env::home_dir()?.join(name))
}

fn real(path: PathBuf) -> Option<PathBuf> {
    path.canonicalize().ok()
}

/// The folder above the `bin` that a program really lies in.
fn prefix_of(program: &str) -> Option<PathBuf> {
    let found = paths_in("PATH")
        .into_iter()
        .find_map(|folder| real(folder.join(program)))?;
    Some(found.parent()?.parent()?.into())
}

/// pyenv's programs are scripts, which lead nowhere.
fn pyenv_prefix() -> Option<PathBuf> {
    let root = prefix_of("python3").filter(|root| root.join("shims").is_dir())?;
    let chosen = env::var("PYENV_VERSION")
        .or_else(|_| fs::read_to_string(root.join("version")))
        .ok()?;
    real(
        root.join("versions")
            .join(chosen.split([':', '\n']).next()?.trim()),
    )
}

fn rustup_sources() -> Option<PathBuf> {
    let home = variable("RUSTUP_HOME").or_else(|| in_home(".rustup"))?;
    let settings = fs::read_to_string(home.join("settings.toml")).unwrap_or_default();
    let mut toolchains = children(&home.join("toolchains"));
    toolchains.merge_sort_by_key(|toolchain| {
        !toolchain
            .file_name()
            .is_some_and(|name| settings.contains(&*name.to_string_lossy()))
    });
    toolchains
        .into_iter()
        .map(|toolchain| toolchain.join("lib/rustlib/src/rust/library"))
        .find(|library| library.is_dir())
}
