//! `package.json` and the workspaces that package managers link together.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use itertools::Itertools;
use serde_json::Value;
use yaml_rust2::YamlLoader;

use crate::files::Reach;
use crate::resolve::imports::manifest;

const DEPENDENCY_LISTS: [&str; 4] = [
    "dependencies",
    "devDependencies",
    "optionalDependencies",
    "peerDependencies",
];

pub struct NodePackage {
    pub folder: PathBuf,
    /// Null if it does not parse.
    pub json: Value,
}

/// Where a dependency comes from.
pub enum Provenance<'a> {
    Folder(PathBuf),
    /// The member of the workspace that has this name.
    Workspace(&'a str),
    /// A range of versions, which a member of the workspace may satisfy.
    Range(&'a str),
    /// A repository, an archive, or a published package under another name.
    Remote,
}

impl NodePackage {
    pub fn read(reach: &Reach, folder: &Path) -> Option<NodePackage> {
        Some(NodePackage {
            json: read_json(reach, &folder.join("package.json"))?,
            folder: folder.into(),
        })
    }

    pub fn name(&self) -> Option<&str> {
        self.json["name"].as_str()
    }

    pub fn dependency<'a>(&'a self, name: &'a str) -> Option<Provenance<'a>> {
        let mut lists = DEPENDENCY_LISTS.iter();
        let wanted = lists.find_map(|list| self.json[list][name].as_str())?;
        let folder = |path| Provenance::Folder(self.folder.join(path));
        Some(match wanted.split_once(':') {
            Some(("file", path)) if path.ends_with(".tgz") => Provenance::Remote,
            Some(("file" | "link" | "portal", path)) => folder(path),
            Some(("workspace", path)) if path.starts_with('.') => folder(path),
            Some(("workspace", range)) => match range.rsplit_once('@') {
                Some(("", _)) => Provenance::Workspace(range),
                Some((alias, _)) => Provenance::Workspace(alias),
                None => Provenance::Workspace(name),
            },
            Some(("catalog", _)) => Provenance::Range("*"),
            Some(("npm", alias)) if alias == name => Provenance::Range("*"),
            Some(_) => Provenance::Remote,
            None if wanted.starts_with(['.', '/']) => folder(wanted),
            None if wanted.contains('/') => Provenance::Remote,
            None => Provenance::Range(wanted),
        })
    }

    /// Whether its major version is one that a range names. A range that is open allows any.
    pub fn may_satisfy(&self, range: &str) -> bool {
        let major = |version: &str| {
            let numbers = version.trim_start_matches(['^', '~', '=', 'v', ' ']);
            numbers.split('.').next()?.trim().parse::<u64>().ok()
        };
        let Some(own) = self.json["version"].as_str().and_then(major) else {
            return true;
        };
        let mut alternatives = range.split("||").map(major);
        alternatives.any(|wanted| wanted.is_none_or(|wanted| wanted == own))
    }

    /// Each set of conditions under which `exports` or `imports` gives some target.
    pub fn conditions(&self, field: &str) -> Vec<Vec<String>> {
        conditions(&self.json[field])
    }
}

fn conditions(target: &Value) -> Vec<Vec<String>> {
    let below = |(key, inner): (&String, &Value)| {
        let mut sets = conditions(inner);
        if !key.starts_with(['.', '#']) && key != "default" {
            sets.iter_mut().for_each(|set| set.push(key.clone()));
        }
        sets
    };
    match target {
        Value::Object(entries) => entries.iter().flat_map(below).unique().collect(),
        Value::Array(targets) => targets.iter().flat_map(conditions).unique().collect(),
        _ => vec![Vec::new()],
    }
}

/// Comments and trailing commas are allowed. A file that does not parse is null.
pub fn read_json(reach: &Reach, path: &Path) -> Option<Value> {
    let mut text = manifest::read(reach, path)?;
    let stripped = json_strip_comments::strip(&mut text).ok();
    let parsed = stripped.and_then(|()| serde_json::from_str(&text).ok());
    Some(parsed.unwrap_or_default())
}

/// The folders that npm, Yarn, Bun, pnpm or Lerna take for the members of a workspace.
pub struct Members {
    included: GlobSet,
    excluded: GlobSet,
}

impl Members {
    /// `None` if the folder is not the top of a workspace.
    pub fn of(reach: &Reach, folder: &Path, package: Option<&NodePackage>) -> Option<Members> {
        let lerna = read_json(reach, &folder.join("lerna.json")).unwrap_or_default();
        let own = package.map_or(&Value::Null, |package| &package.json["workspaces"]);
        let lists = [own, &own["packages"], &lerna["packages"]];
        let listed = lists.into_iter().filter_map(Value::as_array).flatten();
        let mut patterns: Vec<&str> = listed.filter_map(Value::as_str).collect();

        let pnpm = manifest::read(reach, &folder.join("pnpm-workspace.yaml"));
        let pnpm = pnpm.and_then(|text| YamlLoader::load_from_str(&text).ok()?.pop());
        let listed = pnpm.iter().filter_map(|yaml| yaml["packages"].as_vec());
        patterns.extend(listed.flatten().filter_map(|pattern| pattern.as_str()));

        let excluded = patterns.iter().filter_map(|glob| glob.strip_prefix('!'));
        let included = patterns.iter().filter(|glob| !glob.starts_with('!'));
        (!patterns.is_empty()).then(|| Members {
            included: manifests_in(included.copied()),
            excluded: manifests_in(excluded),
        })
    }

    /// The folder is relative to the top of the workspace.
    pub fn has(&self, folder: &Path) -> bool {
        let manifest = folder.join("package.json");
        self.included.is_match(&manifest) && !self.excluded.is_match(&manifest)
    }
}

fn manifests_in<'a>(patterns: impl Iterator<Item = &'a str>) -> GlobSet {
    let glob = |pattern: &str| {
        let parts = pattern.split('/').filter(|part| !["", "."].contains(part));
        let pattern = parts.chain(["package.json"]).join("/");
        let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
        glob.ok()
    };
    GlobSet::new(patterns.filter_map(glob)).unwrap_or_default()
}

/// `@scope/name` in `@scope/name/part`, unless the specifier is a path.
pub fn package_name(specifier: &str) -> Option<&str> {
    let slashes = usize::from(specifier.starts_with('@'));
    let end = specifier.match_indices('/').nth(slashes);
    let name = &specifier[..end.map_or(specifier.len(), |(at, _)| at)];
    (!name.is_empty() && !name.starts_with(['.', '#'])).then_some(name)
}

/// The package that has another's types, where those are published apart.
pub fn types_package(name: &str) -> String {
    format!("@types/{}", name.trim_start_matches('@').replace('/', "__"))
}
