//! The modules of TypeScript and JavaScript: relative paths, `tsconfig.json` and workspaces.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::infer::{Resolution, Resolver};
use crate::resolve::symbols::{FILE_SCOPE, Kind, Namespace};
use crate::resolve::unit::Unit;
use crate::resolve::workspace::Memo;

const EXTENSIONS: [&str; 9] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "d.ts"];

/// Where builds put what they make of `src`.
const BUILD_FOLDERS: [&str; 6] = ["dist", "lib", "build", "out", "esm", "cjs"];

/// A longer chain of `extends` is a cycle.
const MAX_EXTENDS: usize = 8;

/// How many files are parsed for a global that needs no import.
const MAX_GLOBAL_FILES: usize = 4;

/// A package's folder, and its `package.json`.
type Manifest = (PathBuf, Arc<Value>);

#[derive(Default)]
pub struct Packages {
    json: Memo<PathBuf, Option<Arc<Value>>>,
    all: Memo<(), Arc<[Manifest]>>,
    modules: Memo<(PathBuf, String), Option<FileRef>>,
}

pub fn module(resolver: &mut Resolver, from: &Arc<Unit>, path: &str) -> Resolution {
    let workspace = resolver.workspace;
    let locate = || match path.starts_with('.') {
        true => file_at(workspace, &from.folder().join(path)),
        false => by_tsconfig(workspace, from, path).or_else(|| by_package(workspace, from, path)),
    };
    match workspace
        .projects
        .script
        .modules
        .get((from.folder().into(), path.into()), locate)
    {
        Some(file) => Resolution::of_symbols(resolver.unit(file).map(|unit| unit.as_module())),
        // An alias that only a bundler's configuration explains may well lead into the roots.
        None if path.starts_with(['.', '~', '#', '$']) || path.starts_with("@/") => {
            Resolution::Unknown
        }
        None => Resolution::outside(path, path),
    }
}

/// A name that a script or an ambient declaration gives to every file.
pub fn global(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    let workspace = resolver.workspace;
    let is_module = |text: &[u8]| {
        ["export", "import ", "require("]
            .iter()
            .any(|it| memchr::memmem::find(text, it.as_bytes()).is_some())
    };
    let mut files = Vec::from_iter(
        workspace
            .defining(name, from.family)
            .into_iter()
            .map(|it| it.0),
    );
    files.retain(|&file| {
        !workspace.is_auxiliary(file)
            && (!is_module(&from.document.text)
                || workspace.corpus.file(file).path.ends_with(b".d.ts"))
    });
    workspace.rank(&mut files, &from.path);
    let mut found = Vec::new();
    for file in files.into_iter().take(MAX_GLOBAL_FILES) {
        if let Some(unit) = resolver
            .unit(file)
            .filter(|it| !is_module(&it.document.text))
        {
            let declared = unit
                .named_in(FILE_SCOPE, name)
                .iter()
                .map(|&id| unit.symbol(id));
            found.extend(declared.filter(|it| it.kind != Kind::Import && namespace.accepts(it)));
        }
    }
    resolver.is_guess |= !found.is_empty();
    Resolution::of_symbols(found).or_else(|| Resolution::outside("", name))
}

/// The source that a path stands for, with any extension or none, or as a folder.
fn file_at(workspace: &Workspace, path: &Path) -> Option<FileRef> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    let has_extension = plain
        .extension()
        .is_some_and(|it| EXTENSIONS.iter().any(|known| it == *known));
    let stem = if has_extension {
        plain.with_extension("")
    } else {
        plain.clone()
    };
    let stem = if stem.extension() == Some("d".as_ref()) {
        stem.with_extension("")
    } else {
        stem
    };
    let with_each = |stem: &Path| EXTENSIONS.map(|it| stem.with_added_extension(it));
    let all = [with_each(&stem), with_each(&plain.join("index"))].concat();
    let direct = all.iter().find_map(|it| workspace.corpus.locate(it));
    direct.or_else(|| all.iter().find_map(|it| workspace.locate(it)))
}

fn json(workspace: &Workspace, from: &Path, path: &Path) -> Option<Arc<Value>> {
    workspace.projects.script.json.get(path.into(), || {
        let document = workspace
            .reach
            .leads(from, path)
            .then(|| workspace.files.whole(path).ok())??;
        let text = String::from_utf8_lossy(&document.text);
        jsonc_parser::parse_to_serde_value::<Value>(&text, &Default::default())
            .ok()
            .map(Arc::new)
    })
}

/// What the `*` of a pattern stands for, if the pattern matches.
fn starred<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((before, after)) => name.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == name).then_some(""),
    }
}

/// Every string in the entries of a map of patterns that match a name, the closest match first.
fn mapped(map: &Value, name: &str) -> Vec<String> {
    let entries = map.as_object().into_iter().flatten();
    let mut matching = Vec::from_iter(
        entries.filter_map(|(pattern, targets)| Some((starred(pattern, name)?, targets))),
    );
    matching.sort_by_key(|(rest, _)| rest.len());
    let each = |(rest, targets)| {
        strings(targets)
            .into_iter()
            .map(move |it| it.replace('*', rest))
    };
    matching.into_iter().flat_map(each).collect()
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(all) => all.iter().flat_map(strings).collect(),
        Value::Object(all) => all.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn by_tsconfig(workspace: &Workspace, from: &Unit, name: &str) -> Option<FileRef> {
    let mut nearest = from
        .folder()
        .ancestors()
        .flat_map(|it| [it.join("tsconfig.json"), it.join("jsconfig.json")]);
    let mut pending = vec![nearest.find(|it| json(workspace, &from.path, it).is_some())?];
    let (mut base, mut paths) = (None, None);
    for _ in 0..MAX_EXTENDS {
        let Some((config, path)) = pending
            .pop()
            .and_then(|it| Some((json(workspace, &from.path, &it)?, it)))
        else {
            continue;
        };
        let (folder, options) = (path.parent()?, &config["compilerOptions"]);
        base = base.or(options["baseUrl"].as_str().map(|it| folder.join(it)));
        paths = paths.or(options
            .get("paths")
            .map(|it| (folder.to_owned(), mapped(it, name))));
        // A config that only refers to others leaves its options to them.
        let others = [strings(&config["references"]), strings(&config["extends"])].concat();
        let is_json = |it: &Path| it.extension() == Some("json".as_ref());
        pending.extend(others.iter().map(|it| folder.join(it)).map(|it| {
            if is_json(&it) {
                it
            } else {
                it.with_added_extension("json")
            }
        }));
    }
    let (folder, targets) = paths.unwrap_or_default();
    let by_paths = targets
        .iter()
        .map(|it| base.as_ref().unwrap_or(&folder).join(it));
    by_paths
        .chain(base.iter().map(|it| it.join(name)))
        .find_map(|it| file_at(workspace, &it))
}

/// A package of the workspace, by the name in its `package.json`, or an import that starts with `#`.
fn by_package(workspace: &Workspace, from: &Unit, name: &str) -> Option<FileRef> {
    let all = workspace.projects.script.all.get((), || {
        let mut files = workspace.ending_with("package.json").to_vec();
        workspace.rank(&mut files, &from.path);
        let read =
            |path: PathBuf| Some((path.parent()?.to_owned(), json(workspace, &path, &path)?));
        files
            .into_iter()
            .filter_map(|file| read(workspace.path(file)))
            .collect()
    });
    all.iter().find_map(|(folder, package)| {
        let mut targets = Vec::new();
        if name.starts_with('#') && from.path.starts_with(folder) {
            targets = mapped(&package["imports"], name);
        } else {
            let rest = name
                .strip_prefix(package["name"].as_str()?)
                .filter(|it| it.is_empty() || it.starts_with('/'))?;
            targets.extend(mapped(&package["exports"], &format!(".{rest}")));
            let entries = ["source", "module", "main", "types"]
                .iter()
                .filter(|_| rest.is_empty());
            targets.extend(entries.filter_map(|it| package[it].as_str().map(String::from)));
            targets.extend([format!("./src{rest}"), format!(".{rest}")]);
        }
        targets.iter().find_map(|target| {
            let parts = target
                .split('/')
                .skip_while(|it| *it == "." || BUILD_FOLDERS.contains(it));
            let source = folder.join("src").join(PathBuf::from_iter(parts));
            file_at(workspace, &source).or_else(|| file_at(workspace, &folder.join(target)))
        })
    })
}
