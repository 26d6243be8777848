//! The files that an `#include` may mean: by the build's flags if they are known, or else near
//! the includer, or else anywhere by the end of the path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;
use parking_lot::Mutex;

use super::database::{Database, IncludeFolders};
use super::search_path::SearchPath;
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::candidates::shared_depth;
use crate::resolve::memo::Memo;
use crate::resolve::unit::{Unit, UnitId};
use crate::syntax::directives::{Include, includes};
use crate::text::read_whole;
use crate::walk::file_name;

/// How many headers of one name are followed.
const MAX_NAMESAKES: usize = 16;

/// Files of fragments, such as tables, that only C's `#include` gives a language.
const TABLE_EXTENSIONS: [&str; 7] = [".def", ".tbl", ".tab", ".x", ".i", ".in", ".gen"];

const SOURCE_EXTENSIONS: [&str; 7] = [".c", ".cc", ".cpp", ".cxx", ".cu", ".C", ".c++"];

type ByName = foldhash::HashMap<Box<[u8]>, Vec<FileRef>>;

#[derive(Default)]
pub struct Headers {
    search_paths: Memo<PathBuf, Arc<Mutex<SearchPath>>>,
    includes: Memo<FileRef, Arc<[LocatedInclude]>>,
    by_name: Memo<(), Arc<ByName>>,
    /// By a folder of sources.
    database_paths: Memo<PathBuf, Option<Arc<Path>>>,
    databases: Memo<Arc<Path>, Option<Arc<Database>>>,
    builds: Memo<UnitId, Arc<[IncludeFolders]>>,
    pub(super) tables: Memo<FileRef, Option<Arc<Unit>>>,
}

/// One `#include`, and what it may mean to a build whose flags are unknown.
struct LocatedInclude {
    include: Include,
    files: Vec<FileRef>,
    /// It is beside its includer, which no flag overrides.
    is_beside: bool,
}

pub fn is_header(workspace: &Workspace, file: FileRef) -> bool {
    let file = workspace.corpus.file(file);
    file.language.name() == "cpp" && !ends_in(file.path, &SOURCE_EXTENSIONS)
}

pub fn is_table(workspace: &Workspace, file: FileRef) -> bool {
    ends_in(workspace.corpus.file(file).path, &TABLE_EXTENSIONS)
}

fn ends_in(path: &[u8], extensions: &[&str]) -> bool {
    extensions
        .iter()
        .any(|extension| path.ends_with_str(extension))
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
            None => self.located_includes(&self.source.path, &self.source.document.text),
            Some(file) => headers.includes.get(file, || {
                let path = workspace.path(file);
                let text = read_whole(&path).inspect_err(|error| workspace.report(file, error));
                self.located_includes(&path, &text.unwrap_or_default())
            }),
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

    /// A database may be large, so it is read only where there is a choice to make.
    fn as_built(&self, database: &Arc<Path>, located: &LocatedInclude) -> Option<Vec<FileRef>> {
        let workspace = self.workspace;
        let include = &located.include;
        if located.is_beside
            || (located.files.len() < 2
                && self.ending_with(&include.path).len() <= located.files.len())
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

    fn located_includes(&self, includer: &Path, text: &[u8]) -> Arc<[LocatedInclude]> {
        let folder = self.source.folder();
        let around = || Arc::new(Mutex::new(SearchPath::around(folder)));
        let headers = &self.workspace.learnt.projects.c;
        let search = headers.search_paths.get(folder.into(), around);
        let located = |include: Include| {
            let near = search
                .lock()
                .locate(&include.path, include.is_quoted, includer);
            let is_beside = include.is_quoted
                && near.as_ref().is_some_and(|path| {
                    include.path.contains("..") || *path == includer.with_file_name(&include.path)
                });
            let near = near.and_then(|path| self.workspace.locate(&path));
            LocatedInclude {
                files: near.map_or_else(|| self.anywhere(&include), |file| vec![file]),
                include,
                is_beside,
            }
        };
        includes(text).into_iter().map(located).collect()
    }

    /// The headers that only the build's `-I` would find, such as `asm/page.h`.
    fn anywhere(&self, include: &Include) -> Vec<FileRef> {
        let workspace = self.workspace;
        // A bare `<time.h>` is the system's unless a folder of public headers has it.
        let mut files = match !include.is_quoted && !include.path.contains('/') {
            true => self.ending_with(&format!("include/{}", include.path)),
            false => self.ending_with(&include.path),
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

    fn ending_with(&self, suffix: &str) -> Vec<FileRef> {
        let workspace = self.workspace;
        if ends_in(suffix.as_bytes(), &SOURCE_EXTENSIONS)
            || ends_in(suffix.as_bytes(), &TABLE_EXTENSIONS)
        {
            return workspace.ending_with(suffix).to_vec();
        }
        let by_name = workspace.learnt.projects.c.by_name.get((), || {
            let mut by_name = ByName::default();
            for file in workspace
                .corpus
                .files()
                .filter(|&file| is_header(workspace, file))
            {
                let name = file_name(workspace.corpus.file(file).path);
                by_name.entry(name.into()).or_default().push(file);
            }
            Arc::new(by_name)
        });
        let named = by_name
            .get(file_name(suffix.as_bytes()))
            .into_iter()
            .flatten();
        named
            .copied()
            .filter(|&file| workspace.path(file).ends_with(suffix))
            .collect()
    }
}
