//! The files that an `#include` may mean: by the build's flags if they are known, or else near
//! the includer, or else anywhere by the end of the path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;
use parking_lot::Mutex;

use super::database::{Database, IncludeFolders};
use super::namesakes::{Choices, Namesakes, ending_with};
use super::search_path::SearchPath;
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::candidates::shared_depth;
use crate::resolve::memo::Memo;
use crate::resolve::unit::{Unit, UnitId};
use crate::syntax::directives::{Include, includes};
use crate::text::read_whole;

/// How many headers of one name are followed.
const MAX_NAMESAKES: usize = 16;

#[derive(Default)]
pub struct Headers {
    search_paths: Memo<PathBuf, Arc<Mutex<SearchPath>>>,
    headers: Memo<FileRef, Arc<Header>>,
    pub(super) namesakes: Namesakes,
    /// By a folder of sources.
    database_paths: Memo<PathBuf, Option<Arc<Path>>>,
    databases: Memo<Arc<Path>, Option<Arc<Database>>>,
    builds: Memo<UnitId, Arc<[IncludeFolders]>>,
    pub(super) tables: Memo<FileRef, Option<Arc<Unit>>>,
}

struct Header {
    path: PathBuf,
    includes: Vec<Include>,
    choices: Choices,
    /// By the deepest folder that holds both the source and one of the choices.
    located: Memo<Box<[u8]>, Arc<[LocatedInclude]>>,
}

/// One `#include`, and what it may mean to a build whose flags are unknown.
struct LocatedInclude {
    include: Include,
    files: Vec<FileRef>,
    /// It is beside its includer, which no flag overrides.
    is_beside: bool,
}

/// The headers as one source file sees them.
pub struct Includer<'a> {
    pub workspace: &'a Workspace<'a>,
    pub source: &'a Unit,
}

impl Includer<'_> {
    /// For each `#include` of a header, or else of the source, the files that it may mean.
    /// Another platform's come last.
    pub fn included_by(&self, header: Option<FileRef>) -> Vec<Vec<FileRef>> {
        let workspace = self.workspace;
        let headers = &workspace.learnt.projects.c;
        let located_includes = match header {
            None => self.located_includes(&self.source.path, &includes(&self.source.document.text)),
            Some(file) => self.located_in_header(file),
        };
        let folder = self.source.folder();
        let find = || Database::find(workspace.reach, folder).map(Arc::from);
        let database = headers.database_paths.get(folder.into(), find);
        let files_of = |located: &LocatedInclude| {
            let built = database
                .as_ref()
                .and_then(|path| self.as_built(path, located));
            built.unwrap_or_else(|| located.files.clone())
        };
        let mut all: Vec<_> = located_includes.iter().map(files_of).collect();
        all.retain(|files| !files.is_empty());
        let is_foreign = |file| workspace.is_foreign(file);
        let is_source_foreign = self.source.file().is_some_and(is_foreign);
        all.sort_by_cached_key(|files| is_foreign(files[0]) != is_source_foreign);
        all
    }

    /// Sources that lie equally near each file that a header may include share one answer.
    fn located_in_header(&self, file: FileRef) -> Arc<[LocatedInclude]> {
        let workspace = self.workspace;
        let header = workspace.learnt.projects.c.headers.get(file, || {
            let path = workspace.path(file);
            let text = read_whole(&path).inspect_err(|error| workspace.report(file, error));
            let includes = includes(&text.unwrap_or_default());
            Arc::new(Header {
                choices: Choices::of(workspace, &path, &includes),
                located: Memo::default(),
                includes,
                path,
            })
        });
        let folder = header.choices.deepest_folder_around(&self.source.path);
        let locate = || self.located_includes(&header.path, &header.includes);
        header.located.get(folder.into(), locate)
    }

    /// A database may be large, so it is read only where there is a choice to make.
    fn as_built(&self, database: &Arc<Path>, located: &LocatedInclude) -> Option<Vec<FileRef>> {
        let workspace = self.workspace;
        let include = &located.include;
        if located.is_beside
            || (located.files.len() < 2
                && ending_with(workspace, &include.path).len() <= located.files.len())
        {
            return None;
        }
        let headers = &workspace.learnt.projects.c;
        let builds = headers.builds.get(self.source.id, || {
            let read = || Database::read(workspace.reach, database).map(Arc::new);
            let database = headers.databases.get(database.clone(), read);
            let builds = database.map(|database| database.builds_of(&self.source.path));
            builds.unwrap_or_default().into()
        });
        let paths = builds
            .iter()
            .filter_map(|build| build.locate(&include.path, include.is_quoted));
        let paths: Vec<_> = paths.collect();
        let files = paths.iter().filter_map(|path| workspace.locate(path));
        (!paths.is_empty()).then(|| files.unique().collect())
    }

    fn located_includes(&self, includer: &Path, includes: &[Include]) -> Arc<[LocatedInclude]> {
        let folder = self.source.folder();
        let around = || Arc::new(Mutex::new(SearchPath::around(folder)));
        let headers = &self.workspace.learnt.projects.c;
        let search = headers.search_paths.get(folder.into(), around);
        let located = |include: &Include| {
            let near = search
                .lock()
                .locate(&include.path, include.is_quoted, includer);
            let is_beside = include.is_quoted
                && near.as_ref().is_some_and(|path| {
                    include.path.contains("..") || *path == includer.with_file_name(&include.path)
                });
            let near = near.and_then(|path| self.workspace.locate(&path));
            LocatedInclude {
                files: near.map_or_else(|| self.anywhere(include), |file| vec![file]),
                include: include.clone(),
                is_beside,
            }
        };
        includes.iter().map(located).collect()
    }

    /// The headers that only the build's `-I` would find, such as `asm/page.h`.
    fn anywhere(&self, include: &Include) -> Vec<FileRef> {
        let workspace = self.workspace;
        // A bare `<time.h>` is the system's unless a folder of public headers has it.
        let mut files = match !include.is_quoted && !include.path.contains('/') {
            true => ending_with(workspace, &format!("include/{}", include.path)),
            false => ending_with(workspace, &include.path),
        };
        workspace.rank(&mut files, &self.source.path);
        let is_near = |file| {
            let root = &workspace.corpus.file(file).origin.absolute;
            shared_depth(&workspace.path(file), &self.source.path) > root.iter().count()
        };
        // A kernel's exported header is reached through the inner one of its name.
        let is_exported = |file| workspace.corpus.file(file).path.contains_str("/uapi/");
        files.retain(|&file| !workspace.is_auxiliary(file) || is_near(file));
        let best = files.first().copied();
        files.retain(|&file| {
            Some(file) == best || !(workspace.is_auxiliary(file) || is_exported(file))
        });
        files.truncate(MAX_NAMESAKES);
        match include.path.strip_prefix("asm/") {
            // What an architecture lacks, its build takes from the generic folder.
            Some(name) if files.is_empty() => self.anywhere(&Include {
                path: format!("asm-generic/{name}"),
                is_quoted: false,
            }),
            _ => files,
        }
    }
}
