//! The files that one question may look at, and what it has learnt of them. All threads share it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use lru::LruCache;
use parking_lot::Mutex;

use super::imports::Projects;
use super::lower::{Extent, ignores_focus, lower};
use super::memo::Memo;
use super::mentions::Mentions;
use super::rules::Family;
use super::unit::{Unit, UnitId};
use super::{Answer, Error, Site};
use crate::corpus::{Corpus, FileRef};
use crate::files::{Files, Reach};
use crate::index::Corruption;
use crate::syntax::{Analysis, Document};
use crate::text::Cancel;

/// The size of the units that one question holds on to, beyond what [`Files`] keeps.
const MAX_CACHED_BYTES: usize = 24 << 20;

pub struct Workspace<'a> {
    pub(super) corpus: &'a Arc<Corpus>,
    pub(super) files: &'a Files,
    pub(super) reach: &'a Reach,
    pub(super) cancel: &'a Cancel,
    pub(super) learnt: &'a Learnt,
    units: Mutex<UnitCache>,
    pub(super) corruption: OnceLock<Corruption>,
    unreadable: OnceLock<String>,
    /// The first limit that has cut the answer short.
    limit: OnceLock<String>,
}

/// What follows from the index and the manifests alone, and so serves later questions about the same
/// corpus. A question that was cancelled or failed may have left it incomplete.
#[derive(Default)]
pub struct Learnt {
    pub(super) projects: Projects,
    pub(super) mentions: Memo<String, Mentions>,
    pub(super) foreign: Memo<FileRef, bool>,
    pub(super) suffixes: Memo<String, Arc<[FileRef]>>,
}

struct UnitCache {
    /// With each one's size.
    units: LruCache<FileRef, (Option<Arc<Unit>>, usize)>,
    bytes: usize,
}

impl UnitCache {
    fn new() -> Self {
        UnitCache {
            units: LruCache::unbounded(),
            bytes: 0,
        }
    }

    fn insert(&mut self, file: FileRef, unit: Option<Arc<Unit>>, bytes: usize) {
        while self.bytes + bytes > MAX_CACHED_BYTES
            && let Some((_, (_, freed))) = self.units.pop_lru()
        {
            self.bytes -= freed;
        }
        // Another thread may have read the same file meanwhile.
        let replaced = self.units.put(file, (unit, bytes));
        self.bytes += bytes;
        self.bytes -= replaced.map_or(0, |(_, freed)| freed);
    }
}

impl<'a> Workspace<'a> {
    pub fn new(
        corpus: &'a Arc<Corpus>,
        files: &'a Files,
        reach: &'a Reach,
        learnt: &'a Learnt,
        cancel: &'a Cancel,
    ) -> Self {
        Workspace {
            corpus,
            files,
            reach,
            cancel,
            learnt,
            units: Mutex::new(UnitCache::new()),
            corruption: OnceLock::new(),
            unreadable: OnceLock::new(),
            limit: OnceLock::new(),
        }
    }

    /// Whether every lookup so far was made in full, with nothing to report.
    pub fn is_sound(&self) -> bool {
        self.check().is_ok() && self.unreadable.get().is_none() && self.limit.get().is_none()
    }

    /// Lookups carry on past a failure, so whatever was made of them must pass this check.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.cancel.check()?;
        self.corruption
            .get()
            .map_or(Ok(()), |corruption| Err((*corruption).into()))
    }

    pub(super) fn finish(&self, mut answer: Answer) -> Result<Answer, Error> {
        answer.is_incomplete = self.unreadable.get().is_some();
        answer.notes.extend(self.limit.get().cloned());
        answer.notes.extend(self.unreadable.get().cloned());
        self.check().map(|()| answer)
    }

    /// For a list of uses or the like. It says that there are none only if nothing was passed over.
    pub(super) fn finish_list(&self, mut answer: Answer, none: String) -> Result<Answer, Error> {
        let is_whole = self.limit.get().is_none() && self.unreadable.get().is_none();
        if is_whole && !answer.sites.iter().any(Site::is_use) {
            answer.notes.push(none);
            if answer.may_be_used_outside {
                let note = "code outside the roots may still call it, through a base class or an interface";
                answer.notes.push(note.into());
            }
        }
        self.finish(answer)
    }

    pub(super) fn report_limit(&self, note: impl FnOnce() -> String) {
        self.limit.get_or_init(note);
    }

    pub(super) fn path(&self, file: FileRef) -> PathBuf {
        self.corpus.file(file).absolute()
    }

    /// The file at this path, which may lead through links and `..`.
    pub(super) fn locate(&self, path: &Path) -> Option<FileRef> {
        let through_links = || self.corpus.locate(&path.canonicalize().ok()?);
        self.corpus.locate(path).or_else(through_links)
    }

    pub(super) fn covers(&self, path: &Path) -> bool {
        let mut roots = self.corpus.origins.iter();
        roots.any(|root| path.starts_with(&root.absolute))
    }

    /// Whether a folder is in a root that was opened beside the importer's. A dependency's sources
    /// there are what the user means by it. In the importer's own root, a package of that name that
    /// the build does not use may be a fixture or another version.
    pub(super) fn is_opened_beside(&self, folder: &Path, importer: &Path) -> bool {
        let root_of = |path: &Path| {
            let roots = self.corpus.origins.iter().map(|root| &root.absolute);
            roots.filter(|root| path.starts_with(root)).max()
        };
        root_of(folder) != root_of(importer)
    }

    /// `None` if it has gone, is too large to be read whole, or can't be read.
    pub(super) fn document(&self, file: FileRef) -> Option<Arc<Document>> {
        self.files
            .whole(&self.path(file))
            .inspect_err(|error| self.report(file, error))
            .ok()
    }

    /// A file's text, in several parts if it is very large.
    pub(super) fn windows(&self, file: FileRef) -> impl Iterator<Item = Arc<Document>> {
        let report = move |error: &io::Error| self.report(file, error);
        let windows = self.files.open(&self.path(file)).inspect_err(report);
        windows
            .into_iter()
            .flatten()
            .map_while(move |window| window.inspect_err(report).ok())
    }

    pub(super) fn report(&self, file: FileRef, error: &io::Error) {
        use io::ErrorKind::{NotADirectory, NotFound};
        if error.raw_os_error().is_some() && !matches!(error.kind(), NotFound | NotADirectory) {
            let shown = self.corpus.file(file).place().shown;
            self.unreadable
                .get_or_init(|| format!("could not read {} ({error})", shown.display()));
        }
    }

    /// A file's declarations, without the bodies that have no bearing on them.
    pub(super) fn unit(&self, file: FileRef) -> Option<Arc<Unit>> {
        if let Some((unit, _)) = self.units.lock().units.get(&file) {
            return unit.clone();
        }
        let unit = self
            .document(file)
            .and_then(|document| self.focused(Some(file), self.path(file), document, &[]));
        let bytes = unit.as_ref().map_or(0, |unit| {
            unit.document.text.len() + unit.memory(&unit.document)
        });
        self.units.lock().insert(file, unit.clone(), bytes);
        unit
    }

    /// This reading of a file or, if it has left out a function of this name, one that has not.
    pub(super) fn with_name(&self, unit: Arc<Unit>, name: &str) -> Arc<Unit> {
        if unit.omitted.iter().all(|omitted| **omitted != *name) {
            return unit;
        }
        let whole = self.focused(unit.file(), unit.path.clone(), unit.document.clone(), &[]);
        whole.unwrap_or(unit)
    }

    /// A file's declarations, with the bodies around these sorted offsets. `None` if it can't be parsed.
    pub(super) fn focused(
        &self,
        file: Option<FileRef>,
        path: PathBuf,
        document: Arc<Document>,
        focus: &[usize],
    ) -> Option<Arc<Unit>> {
        self.lowered(file, path, document, focus, Extent::Function)
    }

    pub(super) fn lowered(
        &self,
        file: Option<FileRef>,
        path: PathBuf,
        document: Arc<Document>,
        focus: &[usize],
        extent: Extent,
    ) -> Option<Arc<Unit>> {
        let is_whole = document.offset == 0 && document.own.end >= document.text.len();
        let family = Family::of(document.language).filter(|_| is_whole)?;
        let symbols = match ignores_focus(&document, &path, focus, extent) {
            true => {
                document.analysis(|| lower(&document, &path, &[], Extent::Function, self.cancel))
            }
            false => lower(&document, &path, focus, extent, self.cancel).map(Arc::new),
        };
        Some(Arc::new(Unit {
            id: file.map_or(UnitId::Unindexed, UnitId::File),
            path,
            family,
            symbols: symbols.ok().filter(|symbols| !symbols.is_unparsed)?,
            document,
        }))
    }
}
