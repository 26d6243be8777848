//! `go.mod` and `go.work`, which share their syntax.

use std::path::{Path, PathBuf};

use crate::text::read_whole;

#[derive(Debug, Default)]
pub struct Manifest {
    pub folder: PathBuf,
    /// The path of its module. A workspace has none.
    pub module: String,
    /// Module paths, each with its version.
    pub requires: Vec<(String, String)>,
    pub replaces: Vec<Replacement>,
    /// The folders of a workspace's modules.
    pub uses: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct Replacement {
    pub module: String,
    /// The only version that is replaced, if not all are.
    pub version: Option<String>,
    /// `None` if another published module takes its place.
    pub folder: Option<PathBuf>,
}

impl Manifest {
    pub fn read(path: &Path) -> Option<Manifest> {
        let text = read_whole(path).ok()?;
        let text = String::from_utf8_lossy(&text);
        let mut manifest = Manifest {
            folder: path.parent()?.into(),
            ..Manifest::default()
        };
        let mut block = None;
        for line in text.lines() {
            let line = line.split("//").next().unwrap_or_default().trim();
            if let Some(verb) = line.strip_suffix('(') {
                block = Some(verb.trim());
            } else if line == ")" {
                block = None;
            } else {
                let words: Vec<_> = block.into_iter().chain(words(line)).collect();
                manifest.add(&words);
            }
        }
        Some(manifest)
    }

    fn add(&mut self, directive: &[&str]) {
        match *directive {
            ["module", path] => self.module = path.into(),
            ["require", path, version] => self.requires.push((path.into(), version.into())),
            ["use", folder] => self.uses.extend(self.folder.join(folder).canonicalize()),
            ["replace", path, "=>", ref target @ ..] => self.replace(path, None, target),
            ["replace", path, version, "=>", ref target @ ..] => {
                self.replace(path, Some(version), target)
            }
            _ => {}
        }
    }

    fn replace(&mut self, module: &str, version: Option<&str>, target: &[&str]) {
        self.replaces.push(Replacement {
            module: module.into(),
            version: version.map(String::from),
            folder: match target {
                [folder] => Some(self.folder.join(folder)),
                _ => None,
            },
        });
    }

    /// The folder of one of this module's own packages.
    pub fn provides(&self, import: &str) -> Option<PathBuf> {
        let is_standard = self.module == "std" && !import.split('/').next()?.contains('.');
        match is_standard {
            true => package_in(&self.folder, Path::new(import)),
            false => package_in(&self.folder, below(&self.module, import)?),
        }
    }
}

/// The rest of an import path, if it starts with this module's.
pub fn below<'a>(module: &str, import: &'a str) -> Option<&'a Path> {
    let rest = Path::new(import).strip_prefix(module).ok();
    rest.filter(|_| !module.is_empty())
}

/// A folder with a `go.mod` of its own is another module, which may be at any version.
pub fn package_in(module: &Path, below: &Path) -> Option<PathBuf> {
    let folder = module.join(below).canonicalize().ok()?;
    let mut between = below.ancestors().filter(|part| *part != Path::new(""));
    let is_nested = between.any(|part| module.join(part).join("go.mod").exists());
    (!is_nested && folder.is_dir()).then_some(folder)
}

/// Quotes keep a word's spaces.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let pieces = line.split(['"', '`']).enumerate();
    let words = pieces.flat_map(|(position, piece)| {
        piece.split(move |letter: char| position % 2 == 0 && letter.is_whitespace())
    });
    words.filter(|word| !word.is_empty())
}
