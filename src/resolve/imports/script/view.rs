//! The files as `oxc_resolver` sees them: the sources in the roots, any JSON within reach, and
//! the links that installing a workspace would put in `node_modules`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use oxc_resolver::{FileMetadata, FileSystem, ResolveError};

use super::package::{Members, NodePackage, Provenance};
use crate::corpus::Corpus;
use crate::files::Reach;
use crate::resolve::imports::manifest;
use crate::resolve::memo::Memo;
use crate::walk::file_name;

pub struct View {
    corpus: Arc<Corpus>,
    pub reach: Reach,
    packages: Memo<PathBuf, Option<Arc<NodePackage>>>,
    members: Memo<PathBuf, Option<Arc<Members>>>,
    links: Memo<(PathBuf, String), Option<PathBuf>>,
    all: OnceLock<Vec<Arc<NodePackage>>>,
}

impl View {
    pub fn new(corpus: Arc<Corpus>, reach: Reach) -> View {
        View {
            corpus,
            reach,
            packages: Memo::default(),
            members: Memo::default(),
            links: Memo::default(),
            all: OnceLock::new(),
        }
    }

    pub fn package(&self, folder: &Path) -> Option<Arc<NodePackage>> {
        let read = || NodePackage::read(&self.reach, folder).map(Arc::new);
        self.packages.get(folder.into(), read)
    }

    /// The packages that a path is in, the nearest first.
    pub fn around(&self, path: &Path) -> impl Iterator<Item = Arc<NodePackage>> {
        path.ancestors().filter_map(|folder| self.package(folder))
    }

    /// The packages in the roots that have this name.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Arc<NodePackage>> {
        let all = self.all.get_or_init(|| {
            let files = self.corpus.files().map(|file| self.corpus.file(file));
            let manifests = files.filter(|file| file_name(file.path) == b"package.json");
            let read = manifests.filter_map(|file| self.package(file.absolute().parent()?));
            read.collect()
        });
        all.iter().filter(move |known| known.name() == Some(name))
    }

    /// The folder in the roots that `folder/node_modules/name` is or would be a link to.
    pub fn link(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        self.links.get((folder.into(), name.into()), || {
            let installed = folder.join("node_modules").join(name).canonicalize().ok();
            let is_in_roots = |real: &PathBuf| self.has(&real.join("package.json"));
            let installed = installed.filter(is_in_roots);
            installed.or_else(|| self.uninstalled_link(folder, name))
        })
    }

    fn uninstalled_link(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let package = self.package(folder);
        match package.as_ref().and_then(|own| own.dependency(name)) {
            Some(Provenance::Folder(target)) => target.canonicalize().ok(),
            Some(Provenance::Workspace(member)) => {
                folder.ancestors().find_map(|top| self.member(top, member))
            }
            Some(Provenance::Remote) => None,
            None if package.as_ref().is_some_and(|own| own.name() == Some(name)) => {
                Some(folder.into())
            }
            Some(Provenance::Range(_)) | None => self.member(folder, name),
        }
    }

    fn members(&self, top: &Path) -> Option<Arc<Members>> {
        let read = || Members::of(&self.reach, top, self.package(top).as_deref()).map(Arc::new);
        self.members.get(top.into(), read)
    }

    /// Two members of one name are an error, so neither is linked.
    fn member(&self, top: &Path, name: &str) -> Option<PathBuf> {
        let members = self.members(top)?;
        let mut named = self.named(name).filter(|package| {
            let below = package.folder.strip_prefix(top);
            below.is_ok_and(|below| members.has(below))
        });
        let first = named.next()?;
        named.next().is_none().then(|| first.folder.clone())
    }

    /// The same place, with the links of packages followed.
    pub fn real(&self, path: &Path) -> PathBuf {
        let mut real = PathBuf::new();
        for part in path {
            real.push(part);
            real = self.link_at(&real).unwrap_or(real);
        }
        real
    }

    fn link_at(&self, path: &Path) -> Option<PathBuf> {
        let parent = path.parent()?;
        let modules = if is_scope(parent) {
            parent.parent()?
        } else {
            parent
        };
        if !modules.ends_with("node_modules") || is_scope(path) {
            return None;
        }
        let name = path.strip_prefix(modules).ok()?.to_str()?;
        // A root may itself lie in `node_modules`.
        let target = self.link(modules.parent()?, name);
        target.filter(|target| target != path)
    }

    /// Whether installing might make this folder.
    fn holds_links(&self, path: &Path) -> bool {
        let modules = path.parent().filter(|_| is_scope(path)).unwrap_or(path);
        let holder = modules
            .parent()
            .filter(|_| modules.ends_with("node_modules"));
        holder
            .is_some_and(|folder| self.package(folder).is_some() || self.members(folder).is_some())
    }

    fn has(&self, path: &Path) -> bool {
        self.corpus.locate(path).is_some()
    }

    fn metadata(&self, real: &Path) -> io::Result<FileMetadata> {
        if self.holds_links(real) {
            return Ok(FileMetadata::new(false, true, false));
        }
        let metadata = real.symlink_metadata()?;
        let is_seen = !metadata.is_file()
            || real.extension() == Some("json".as_ref())
            || self.has(real)
            || self.has(&real.canonicalize()?);
        let seen = is_seen.then(|| metadata.into());
        seen.ok_or(io::ErrorKind::NotFound.into())
    }
}

fn is_scope(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b"@")
}

pub struct SharedView(pub Arc<View>);

impl FileSystem for SharedView {
    fn new() -> SharedView {
        let view = View::new(Corpus::new(Vec::new()).into(), Reach::default());
        SharedView(view.into())
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        let real = self.0.real(path);
        // Node refuses every import under a broken `package.json`, even one that does not need it.
        let text = match real.parent().filter(|_| real.ends_with("package.json")) {
            Some(folder) => self.0.package(folder).map(|package| match &package.json {
                json if json.is_object() => json.to_string(),
                _ => "{}".into(),
            }),
            None => manifest::read(&self.0.reach, &real),
        };
        text.ok_or(io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.0.metadata(&self.canonicalize(path)?)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let unfollowed = match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => self.0.real(parent).join(name),
            _ => path.into(),
        };
        match self.0.link_at(&unfollowed) {
            Some(_) => Ok(FileMetadata::new(false, false, true)),
            None => self.0.metadata(&unfollowed),
        }
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        Ok(self.canonicalize(path)?)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.0.real(path).canonicalize()
    }
}
