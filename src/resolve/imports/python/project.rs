//! What a Python project's manifests say: where its modules are, and what it requires.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use configparser::ini::Ini;
use toml::Value;

use crate::files::Reach;
use crate::resolve::imports::manifest;
use crate::resolve::imports::standard::STANDARD;

/// The keys of `pyproject.toml` that hold folders of modules. `*` stands for any key.
const FOLDER_KEYS: [&str; 16] = [
    "tool.pytest.ini_options.pythonpath",
    "tool.pytest.pythonpath",
    "tool.setuptools.packages.find.where",
    "tool.poetry.packages.from",
    "tool.poetry.dependencies.*.path",
    "tool.poetry.group.*.dependencies.*.path",
    "tool.hatch.build.sources",
    "tool.hatch.build.targets.wheel.sources",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
    "tool.uv.sources.*.path",
    "tool.pyright.extraPaths",
    "tool.pyright.executionEnvironments.extraPaths",
    "tool.mypy.mypy_path",
    "tool.ty.environment.extra-paths",
];

/// Those that hold the folders of packages themselves.
const PACKAGE_KEYS: [&str; 2] = [
    "tool.hatch.build.packages",
    "tool.hatch.build.targets.wheel.packages",
];

/// Those that hold lists of requirements.
const REQUIREMENT_LISTS: [&str; 5] = [
    "project.dependencies",
    "project.optional-dependencies.*",
    "dependency-groups.*",
    "build-system.requires",
    "tool.uv.dev-dependencies",
];

/// Those that hold tables whose keys are requirements.
const REQUIREMENT_TABLES: [&str; 3] = [
    "tool.poetry.dependencies",
    "tool.poetry.dev-dependencies",
    "tool.poetry.group.*.dependencies",
];

/// The sections and keys of INI files that hold folders of modules.
const INI_FOLDER_KEYS: [(&str, &str); 4] = [
    ("pytest", "pythonpath"),
    ("tool:pytest", "pythonpath"),
    ("options.packages.find", "where"),
    ("mypy", "mypy_path"),
];

#[derive(Default)]
pub struct Project {
    folder: PathBuf,
    /// Folders that its tools put on the search path.
    pub search_path: Vec<PathBuf>,
    /// Packages that are kept in a folder of another name.
    pub renamed: Vec<(String, PathBuf)>,
    /// Its own distribution and those that it requires, as [`normalized`] names.
    name: Option<String>,
    requirements: Vec<String>,
}

impl Project {
    /// A folder with no manifest has an empty one.
    pub fn read(reach: &Reach, folder: &Path) -> Project {
        let mut project = Project {
            folder: folder.into(),
            ..Project::default()
        };
        let read = |name: &str| manifest::read(reach, &folder.join(name));
        let read_toml = |name| Some(Value::Table(read(name)?.parse().ok()?));
        if let Some(pyproject) = read_toml("pyproject.toml") {
            project.add_pyproject(&pyproject);
        }
        if let Some(pytest) = read_toml("pytest.toml") {
            project.add_folders(strings(&pytest, &["pytest.pythonpath"]));
        }
        if let Some(pipfile) = read_toml("Pipfile") {
            project.add_requirements(keys(&pipfile, &["packages", "dev-packages"]));
        }
        for name in [
            "pytest.ini",
            ".pytest.ini",
            "tox.ini",
            "setup.cfg",
            "mypy.ini",
        ] {
            project.add_ini(read(name).unwrap_or_default());
        }
        for path in requirement_files(folder) {
            let text = manifest::read(reach, &path).unwrap_or_default();
            project.add_requirements(text.lines());
        }
        project
    }

    fn add_pyproject(&mut self, pyproject: &Value) {
        let names = strings(pyproject, &["project.name", "tool.poetry.name"]);
        self.name = names.first().copied().map(normalized);
        let folders = strings(pyproject, &FOLDER_KEYS).into_iter();
        self.add_folders(folders.flat_map(|list| list.split([' ', ':', ','])));
        let packages = strings(pyproject, &PACKAGE_KEYS).into_iter();
        self.add_folders(packages.filter_map(|package| Path::new(package).parent()?.to_str()));
        let tables = values(pyproject, "tool.setuptools.package-dir").into_iter();
        for (package, folder) in tables.filter_map(Value::as_table).flatten() {
            self.add_package_folder(package, folder.as_str().unwrap_or_default());
        }
        self.add_requirements(strings(pyproject, &REQUIREMENT_LISTS));
        self.add_requirements(keys(pyproject, &REQUIREMENT_TABLES));
    }

    fn add_ini(&mut self, text: String) {
        let mut ini = Ini::new();
        ini.set_multiline(true);
        if ini.read(text).is_err() {
            return;
        }
        let get = |section, key| ini.get(section, key).unwrap_or_default();
        for (section, key) in INI_FOLDER_KEYS {
            self.add_folders(get(section, key).split([' ', '\n', ':', ',']));
        }
        for line in get("options", "package_dir").lines() {
            if let Some((package, folder)) = line.split_once('=') {
                self.add_package_folder(package.trim(), folder.trim());
            }
        }
        self.add_requirements(get("options", "install_requires").lines());
        let extras = ini.get_map_ref().get("options.extras_require");
        let lists = extras
            .into_iter()
            .flat_map(|extras| extras.values().flatten());
        self.add_requirements(lists.flat_map(|list| list.lines()));
        let name = ini.get("metadata", "name").as_deref().map(normalized);
        self.name = self.name.take().or(name);
    }

    fn add_package_folder(&mut self, package: &str, folder: &str) {
        match package {
            "" => self.add_folders([folder]),
            _ => self
                .renamed
                .push((package.into(), self.folder.join(folder))),
        }
    }

    /// A folder may be another project's, with its modules in `src`.
    fn add_folders<'a>(&mut self, folders: impl IntoIterator<Item = &'a str>) {
        for folder in folders
            .into_iter()
            .map(str::trim)
            .filter(|name| !name.is_empty())
        {
            let folder = self.folder.join(folder);
            let both = [folder.canonicalize(), folder.join("src").canonicalize()];
            self.search_path.extend(both.into_iter().flatten());
        }
    }

    fn add_requirements<'a>(&mut self, lines: impl IntoIterator<Item = &'a str>) {
        for line in lines {
            let mut words = line.split_whitespace();
            let Some(first) = words.find(|word| !["-e", "--editable"].contains(word)) else {
                continue;
            };
            if first.starts_with(['.', '/']) {
                self.add_folders(first.split('[').next());
            } else if first.starts_with(char::is_alphanumeric) {
                self.requirements.push(normalized(first));
            }
        }
    }

    /// Whether its own distribution is likely to have this top-level module.
    pub fn provides(&self, module: &str) -> bool {
        self.name.as_ref().is_some_and(|own| provides(own, module))
    }

    pub fn requires(&self, module: &str) -> bool {
        let mut required = self.requirements.iter();
        required.any(|distribution| provides(distribution, module))
    }
}

fn provides(distribution: &str, module: &str) -> bool {
    let known = STANDARD.python_distributions.get(module);
    let module = normalized(module);
    let before = distribution.strip_suffix(&module);
    let after = distribution.strip_prefix(&module);
    matches!(before, Some("" | "py" | "python_"))
        || matches!(after, Some("_py" | "_python" | "_binary"))
        || known.is_some_and(|known| known.has(distribution))
}

/// The name that a requirement starts with, spelt as a module's would be.
fn normalized(requirement: &str) -> String {
    let is_in_name = |letter: &char| letter.is_alphanumeric() || "-_.".contains(*letter);
    let name: String = requirement.chars().take_while(is_in_name).collect();
    name.to_lowercase().replace(['-', '.'], "_")
}

fn requirement_files(folder: &Path) -> Vec<PathBuf> {
    let listed = |folder: &Path| folder.read_dir().into_iter().flatten().flatten();
    let is_named = |entry: &DirEntry| {
        let name = entry.file_name();
        name.to_string_lossy().contains("requirements")
    };
    let beside = listed(folder).filter(is_named);
    let all = beside.chain(listed(&folder.join("requirements")));
    let is_list = |path: &PathBuf| {
        path.extension()
            .is_some_and(|end| end == "txt" || end == "in")
    };
    all.map(|entry| entry.path()).filter(is_list).collect()
}

/// The values at a dotted key. An array stands for its items.
fn values<'a>(top: &'a Value, key: &str) -> Vec<&'a Value> {
    let mut found = vec![top];
    for part in key.split('.') {
        let entries = found.into_iter().filter_map(Value::as_table).flatten();
        let named = entries.filter(|(name, _)| part == "*" || *name == part);
        let items = named.flat_map(|(_, value)| match value {
            Value::Array(items) => items,
            _ => std::slice::from_ref(value),
        });
        found = items.collect();
    }
    found
}

fn strings<'a>(top: &'a Value, keys: &[&str]) -> Vec<&'a str> {
    let found = keys.iter().flat_map(|key| values(top, key));
    found.filter_map(Value::as_str).collect()
}

fn keys<'a>(top: &'a Value, tables: &[&str]) -> Vec<&'a str> {
    let found = tables.iter().flat_map(|key| values(top, key));
    let entries = found.filter_map(Value::as_table).flatten();
    entries.map(|(name, _)| name.as_str()).collect()
}
