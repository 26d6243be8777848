//! From an import path to a folder, by way of `go.mod`, `go.work`, `vendor` or a GOPATH.

use std::path::{Component, Path, PathBuf};

use super::manifest::{Manifest, Replacement, below, package_in};

#[derive(Debug, Default)]
pub struct Module {
    /// Its own manifest, and then those of the other modules of its workspace. Outside any
    /// module, there are none.
    members: Vec<Manifest>,
    workspace: Option<Manifest>,
    /// Where the standard library is, for a file in Go's own tree.
    standard_library: Option<PathBuf>,
}

impl Module {
    /// The module that this folder is part of.
    pub fn around(folder: &Path, may_read: &dyn Fn(&Path) -> bool) -> Module {
        let read = |path: PathBuf| may_read(&path).then(|| Manifest::read(&path))?;
        let nearest = |name| folder.ancestors().find_map(|top| read(top.join(name)));
        let Some(own) = nearest("go.mod") else {
            return Module::default();
        };
        let workspace = nearest("go.work").filter(|work| work.uses.contains(&own.folder));
        let used = workspace.iter().flat_map(|work| &work.uses);
        let others = used.filter(|folder| **folder != own.folder);
        let mut members: Vec<_> = others.filter_map(|top| read(top.join("go.mod"))).collect();
        members.insert(0, own);
        let mut libraries = folder
            .ancestors()
            .filter_map(|top| read(top.join("src/go.mod")));
        Module {
            members,
            workspace,
            standard_library: libraries
                .find(|src| src.module == "std")
                .map(|src| src.folder),
        }
    }

    /// The folder of the package that a file in `importer` means by this path.
    pub fn locate(&self, import: &str, importer: &Path) -> Option<PathBuf> {
        let mut parts = Path::new(import).components();
        let is_plain = parts.all(|part| matches!(part, Component::Normal(_)));
        let Some(own) = self.members.first() else {
            return match is_plain {
                true => in_gopath(import, importer),
                false => existing(importer.join(import)).filter(|_| import.starts_with('.')),
            };
        };
        if !is_plain {
            return None;
        }
        let standard = self.standard_library.as_ref();
        // The standard library has its own vendored packages, whoever is importing it.
        let vendor_root = standard
            .filter(|src| importer.starts_with(src) && !importer.starts_with(&own.folder))
            .unwrap_or(&self.workspace.as_ref().unwrap_or(own).folder);
        let in_member =
            |member: &Manifest| package_in(&member.folder, below(&member.module, import)?);
        standard
            .and_then(|src| existing(src.join(import)))
            .or_else(|| self.members.iter().find_map(in_member))
            .or_else(|| existing(vendor_root.join("vendor").join(import)))
            .or_else(|| {
                let (replacement, below) = self.replacement(import)?;
                package_in(replacement.folder.as_ref()?, below)
            })
    }

    /// The longest module path wins, then `go.work` over `go.mod`, then one that names a version.
    fn replacement<'a>(&self, import: &'a str) -> Option<(&Replacement, &'a Path)> {
        let applies = |replacement: &&Replacement| {
            replacement.version.as_ref().is_none_or(|replaced| {
                let mut required = self.members.iter().flat_map(|member| &member.requires);
                required.any(|(path, version)| *path == replacement.module && version == replaced)
            })
        };
        let manifests = self.workspace.iter().chain(&self.members).enumerate();
        let all = manifests.flat_map(|(position, manifest)| {
            let applying = manifest.replaces.iter().filter(applies);
            applying.filter_map(move |replacement| {
                Some((position, replacement, below(&replacement.module, import)?))
            })
        });
        let best = all.min_by_key(|(position, replacement, below)| {
            (
                below.as_os_str().len(),
                *position,
                replacement.version.is_none(),
            )
        });
        best.map(|(_, replacement, below)| (replacement, below))
    }

    /// Whether the package comes from a published module.
    pub(super) fn requires(&self, import: &str) -> bool {
        let length = |module: &String| below(module, import).map(|_| module.len());
        let required = self.members.iter().flat_map(|member| &member.requires);
        let required = required.filter_map(|(module, _)| length(module)).max();
        let own = self
            .members
            .iter()
            .filter_map(|member| length(&member.module));
        let replacement = self.replacement(import);
        required > own.max()
            && replacement.is_none_or(|(replacement, _)| replacement.folder.is_none())
    }
}

/// Before modules, packages were in the nearest `vendor`, or else below a folder named `src`.
fn in_gopath(import: &str, importer: &Path) -> Option<PathBuf> {
    let mut sources = importer.ancestors().filter(|top| top.ends_with("src"));
    vendored_above(import, importer).or_else(|| sources.find_map(|src| existing(src.join(import))))
}

pub(super) fn vendored_above(import: &str, importer: &Path) -> Option<PathBuf> {
    let mut above = importer.ancestors();
    above.find_map(|top| existing(top.join("vendor").join(import)))
}

fn existing(folder: PathBuf) -> Option<PathBuf> {
    folder.is_dir().then(|| folder.canonicalize().ok())?
}
