//! The files that one question reaches, each opened only when a name may be in it.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::file::{File, Import, Meaning};
use super::{scan, standard};
use crate::insight::constants::Request;
use crate::resolve::imports::Module;
use crate::sort::MergeSort;

pub struct SourceFile {
    pub path: PathBuf,
    pub file: Arc<File>,
    folder: PathBuf,
    /// Whether it can be in the same build as the file that was asked about.
    is_compatible: OnceCell<bool>,
}

/// One declaration of a name. Files with different build constraints may each have one.
pub type Variant = (Rc<SourceFile>, Meaning);

/// The importing folder, and the import path.
type ImportFrom = (PathBuf, String);

pub struct Packages<'a> {
    request: &'a Request<'a>,

    main_file: Rc<SourceFile>,
    module: OnceCell<Module>,
    folders: RefCell<HashMap<PathBuf, Rc<Folder>>>,
    imports: RefCell<HashMap<ImportFrom, Option<Rc<Folder>>>>,
}

/// A folder's Go files, smallest first, since the giants are generated code that few names need.
struct Folder {
    path: PathBuf,
    files: Vec<(PathBuf, OnceCell<Option<Rc<SourceFile>>>)>,
}

impl<'a> Packages<'a> {
    pub fn new(request: &'a Request, file: Arc<File>) -> Packages<'a> {
        Packages {
            request,
            main_file: Rc::new(SourceFile {
                path: request.path.to_owned(),
                file,
                folder: request.folder().unwrap_or_default(),
                is_compatible: true.into(),
            }),
            module: OnceCell::new(),
            folders: RefCell::default(),
            imports: RefCell::default(),
        }
    }

    pub fn main_file(&self) -> &Rc<SourceFile> {
        &self.main_file
    }

    /// A name from the other files of the source's package, or from one it imports with a dot.
    pub fn unqualified(&self, source: &SourceFile, name: &str) -> Vec<Variant> {
        let folder = self.folder(&source.folder);
        let with_tests = is_test(&source.path);
        let mut variants = self.variants(&folder, &source.file.package, with_tests, name);
        for import in &source.file.imports {
            if variants.is_empty() && import.alias.as_deref() == Some(".") {
                variants = self.exported(source, import, name);
            }
        }
        variants
    }

    /// `qualifier.name`, through the source's imports.
    pub fn qualified(&self, source: &SourceFile, qualifier: &str, name: &str) -> Vec<Variant> {
        let imports = &source.file.imports;
        let unnamed = || imports.iter().filter(|import| import.alias.is_none());
        // A package's name is nearly always in its path, so those are opened first.
        let likely = unnamed().filter(|import| import.path.contains(qualifier));
        let is_so_named = |import: &&Import| {
            let folder = self.import(source, import);
            folder
                .and_then(|folder| self.package_name(&folder))
                .as_deref()
                == Some(qualifier)
        };
        let is_obvious = unnamed().any(|import| import.path.rsplit('/').next() == Some(qualifier));
        imports
            .iter()
            .find(|import| import.alias.as_deref() == Some(qualifier))
            .or_else(|| {
                likely
                    .chain(unnamed().filter(|_| !is_obvious))
                    .find(is_so_named)
            })
            .map_or_else(Vec::new, |import| self.exported(source, import, name))
    }

    fn exported(&self, source: &SourceFile, import: &Import, name: &str) -> Vec<Variant> {
        if name.starts_with(char::is_uppercase)
            && let Some(folder) = self.import(source, import)
            && let Some(package) = self.package_name(&folder)
        {
            // An external test sees what the package's own tests export.
            let with_tests = is_test(&source.path) && folder.path == source.folder;
            return self.variants(&folder, &package, with_tests, name);
        }
        Vec::new()
    }

    fn variants(
        &self,
        folder: &Folder,
        package: &str,
        with_tests: bool,
        name: &str,
    ) -> Vec<Variant> {
        let mut variants = Vec::new();
        for source in self.sources(folder, with_tests) {
            if let Some(&meaning) = source.file.top_level.get(name)
                && source.file.package == package
                && self.is_compatible(&source)
            {
                let is_unconditional = source.file.constraint.always_holds();
                variants.push((source, meaning));
                if is_unconditional {
                    break;
                }
            }
        }
        variants
    }

    fn package_name(&self, folder: &Folder) -> Option<String> {
        self.sources(folder, false)
            .find(|source| source.file.package != "main" && self.is_compatible(source))
            .map(|source| source.file.package.clone())
    }

    fn is_compatible(&self, source: &SourceFile) -> bool {
        let check = || {
            source
                .file
                .constraint
                .can_accompany(&self.main_file.file.constraint)
        };
        *source.is_compatible.get_or_init(check)
    }

    fn sources(&self, folder: &Folder, with_tests: bool) -> impl Iterator<Item = Rc<SourceFile>> {
        folder
            .files
            .iter()
            .take_while(|_| self.request.budget.spend(1).is_some())
            .filter(move |(path, _)| with_tests || !is_test(path))
            .filter_map(|(path, source)| {
                source.get_or_init(|| self.open(&folder.path, path)).clone()
            })
    }

    fn open(&self, folder: &Path, path: &Path) -> Option<Rc<SourceFile>> {
        if folder == self.main_file.folder && path.file_name() == self.main_file.path.file_name() {
            return Some(self.main_file.clone());
        }
        Some(Rc::new(SourceFile {
            path: path.to_owned(),
            file: self
                .request
                .scanned(path, |source| scan::top_level(path, source))?,
            folder: folder.to_owned(),
            is_compatible: OnceCell::new(),
        }))
    }

    fn import(&self, source: &SourceFile, import: &Import) -> Option<Rc<Folder>> {
        let locate = || {
            let module = self.module.get_or_init(|| {
                Module::around(&self.main_file.folder, &|path| self.request.may_read(path))
            });
            match module.locate(&import.path, &source.folder) {
                Some(folder) => Some(self.folder(&folder)),
                None => Folder::built_in(&import.path).map(Rc::new),
            }
        };
        let key = (source.folder.clone(), import.path.clone());
        self.imports
            .borrow_mut()
            .entry(key)
            .or_insert_with(locate)
            .clone()
    }

    fn folder(&self, path: &Path) -> Rc<Folder> {
        let mut folders = self.folders.borrow_mut();
        folders
            .entry(path.to_owned())
            .or_insert_with(|| Folder::list(path).into())
            .clone()
    }
}

impl SourceFile {
    pub fn is_built_in(&self) -> bool {
        self.path.as_os_str().is_empty()
    }
}

impl Folder {
    fn built_in(import: &str) -> Option<Folder> {
        let source = SourceFile {
            path: PathBuf::new(),
            file: scan::top_level(Path::new(""), &standard::outline_of(import)?).into(),
            folder: import.into(),
            is_compatible: true.into(),
        };
        Some(Folder {
            path: import.into(),
            files: vec![(PathBuf::new(), Some(Rc::new(source)).into())],
        })
    }

    fn list(path: &Path) -> Folder {
        let mut files: Vec<_> = std::fs::read_dir(path)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| {
                let name = entry.file_name().into_encoded_bytes();
                name.ends_with(b".go") && !matches!(name[0], b'.' | b'_')
            })
            .map(|entry| {
                (
                    entry.metadata().map_or(0, |metadata| metadata.len()),
                    entry.path(),
                )
            })
            .collect();
        files.merge_sort();
        Folder {
            path: path.to_owned(),
            files: files
                .into_iter()
                .map(|(_, path)| (path, OnceCell::new()))
                .collect(),
        }
    }
}

fn is_test(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b"_test.go")
}
