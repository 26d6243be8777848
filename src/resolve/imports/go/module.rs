//! From an import path to a folder, by way of `go.mod`.

use std::path::{Component, Path, PathBuf};

use crate::text::read_whole;

#[derive(Debug, Default)]
pub struct Module {
    root: PathBuf,
    /// Module paths with their local folders: the module's own, and those that it replaces.
    sources: Vec<(String, PathBuf)>,
    /// Where the standard library is, for a file in Go's own tree.
    standard_library: Option<PathBuf>,
}

impl Module {
    /// The module that this folder is part of. Outside any, no import is found.
    pub fn around(folder: &Path, may_read: &dyn Fn(&Path) -> bool) -> Module {
        let at = |root: &Path| may_read(&root.join("go.mod")).then(|| Module::at(root))?;
        let mut module = folder.ancestors().find_map(at).unwrap_or_default();
        module.standard_library = folder
            .ancestors()
            .map(|ancestor| ancestor.join("src"))
            .find(|src| {
                at(src).is_some_and(|module| module.sources.iter().any(|(path, _)| path == "std"))
            });
        module
    }

    pub(super) fn at(root: &Path) -> Option<Module> {
        let text = read_whole(&root.join("go.mod")).ok()?;
        let text = String::from_utf8_lossy(&text);
        let directives = directives(&text);
        let is_required = |path, version| {
            directives
                .iter()
                .any(|words| words[..] == ["require", path, version])
        };
        let sources = directives
            .iter()
            .filter_map(|words| match words[..] {
                ["module", path] => Some((path.to_owned(), root.to_owned())),
                ["replace", path, "=>", folder] => Some((path.to_owned(), root.join(folder))),
                ["replace", path, version, "=>", folder] if is_required(path, version) => {
                    Some((path.to_owned(), root.join(folder)))
                }
                _ => None,
            })
            .collect();
        Some(Module {
            root: root.to_owned(),
            sources,
            standard_library: None,
        })
    }

    /// The folder of the package that a file in `importer` means by this path.
    pub fn locate(&self, import: &str, importer: &Path) -> Option<PathBuf> {
        if !Path::new(import)
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
        {
            return None;
        }
        let standard = self.standard_library.as_ref();
        // The standard library has its own vendored packages, whoever is importing it.
        let vendor_root = standard
            .filter(|src| importer.starts_with(src) && !importer.starts_with(&self.root))
            .unwrap_or(&self.root);
        let vendored = vendor_root
            .is_absolute()
            .then(|| vendor_root.join("vendor").join(import));
        [
            standard.map(|src| src.join(import)),
            vendored,
            self.locate_in_sources(import),
        ]
        .into_iter()
        .flatten()
        .find(|folder| folder.is_dir())?
        .canonicalize()
        .ok()
    }

    /// The folder of one of this module's own packages, for an importer in another module.
    pub(super) fn provides(&self, import: &str) -> Option<PathBuf> {
        let (name, _) = self
            .sources
            .iter()
            .find(|(_, folder)| *folder == self.root)?;
        let is_standard = name == "std" && !import.split('/').next()?.contains('.');
        let below = if is_standard {
            Path::new(import)
        } else {
            Path::new(import).strip_prefix(name).ok()?
        };
        Some(self.root.join(below))
            .filter(|folder| folder.is_dir())?
            .canonicalize()
            .ok()
    }

    fn locate_in_sources(&self, import: &str) -> Option<PathBuf> {
        let (root, below) = self
            .sources
            .iter()
            .filter_map(|(path, root)| Some((root, Path::new(import).strip_prefix(path).ok()?)))
            .min_by_key(|(_, below)| below.as_os_str().len())?;
        // A folder with a `go.mod` of its own is another module, which may be at any version.
        let is_nested = below
            .ancestors()
            .any(|part| part != Path::new("") && root.join(part).join("go.mod").exists());
        (!is_nested).then(|| root.join(below))
    }
}

/// The words of each directive, with those of a parenthesised block given its verb.
fn directives(text: &str) -> Vec<Vec<&str>> {
    let mut directives = Vec::new();
    let mut block = None;
    for line in text.lines() {
        let line = line.split("//").next().unwrap_or_default().trim();
        if let Some(verb) = line.strip_suffix('(') {
            block = Some(verb.trim());
        } else if line == ")" {
            block = None;
        } else {
            let words = line.split_whitespace().map(|word| word.trim_matches('"'));
            directives.push(block.into_iter().chain(words).collect());
        }
    }
    directives
}
