//! The headers that a file includes, directly or not, found only as far as they are needed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use parking_lot::Mutex;

use super::SearchPath;
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::candidates::shared_depth;
use crate::resolve::lower::{Include, includes};
use crate::resolve::unit::Unit;
use crate::resolve::workspace::Memo;
use crate::text::read_whole;

/// Several times what a file of Linux or LLVM includes.
const MAX_HEADERS: usize = 4000;

type ByName = foldhash::HashMap<Box<[u8]>, Vec<FileRef>>;

#[derive(Default)]
pub struct Headers {
    search_paths: Memo<PathBuf, Arc<Mutex<SearchPath>>>,
    includes: Memo<FileRef, Arc<[FileRef]>>,
    by_name: Memo<(), Arc<ByName>>,
}

/// The nearest come first.
#[derive(Default)]
pub struct IncludeClosure {
    files: Vec<FileRef>,
    seen: HashSet<FileRef>,
    /// How many files' includes have been added, counting the one that it starts from.
    expanded: usize,
}

impl IncludeClosure {
    pub fn get(&mut self, position: usize, workspace: &Workspace, from: &Unit) -> Option<FileRef> {
        while position >= self.files.len()
            && self.files.len() < MAX_HEADERS
            && !workspace.cancel.is_cancelled()
        {
            let more = match self.expanded.checked_sub(1) {
                None => located(workspace, from, &from.path, &from.document.text),
                Some(next) => {
                    let file = *self.files.get(next)?;
                    workspace.projects.c.includes.get(file, || {
                        let path = workspace.path(file);
                        let text =
                            read_whole(&path).inspect_err(|error| workspace.report(file, error));
                        located(workspace, from, &path, &text.unwrap_or_default())
                    })
                }
            };
            self.files
                .extend(more.iter().filter(|&&file| self.seen.insert(file)));
            self.expanded += 1;
        }
        self.files.get(position).copied()
    }
}

/// The files that one file includes. Another platform's come last.
fn located(workspace: &Workspace, from: &Unit, includer: &Path, text: &[u8]) -> Arc<[FileRef]> {
    let search = || Arc::new(Mutex::new(SearchPath::around(from.folder())));
    let search = workspace
        .projects
        .c
        .search_paths
        .get(from.folder().into(), search);
    let locate = |include: Include| {
        let near = search
            .lock()
            .locate(&include.path, include.is_quoted, includer);
        near.and_then(|it| workspace.locate(&it))
            .or_else(|| anywhere(workspace, &include, &from.path))
    };
    let mut files = Vec::from_iter(includes(text).into_iter().filter_map(locate));
    let is_foreign = |file| super::super::platform::is_foreign(workspace.corpus.file(file).path);
    let is_home = from.file().is_some_and(is_foreign);
    if files.iter().any(|&file| is_foreign(file) == is_home) {
        files.sort_by_key(|&file| is_foreign(file) != is_home);
    }
    files.into()
}

/// A header that only the build's `-I` would find, such as `asm/page.h`.
fn anywhere(workspace: &Workspace, include: &Include, from: &Path) -> Option<FileRef> {
    let by_name = workspace.projects.c.by_name.get((), || {
        let mut by_name = ByName::default();
        for file in workspace
            .corpus
            .files()
            .filter(|&it| super::is_header(workspace, it))
        {
            by_name
                .entry(crate::walk::file_name(workspace.corpus.file(file).path).into())
                .or_default()
                .push(file);
        }
        Arc::new(by_name)
    });
    let name = include.path.rsplit('/').next()?;
    // As near by, a bare `<time.h>` is the system's unless a folder of public headers has it.
    let is_bare = !include.is_quoted && name == include.path;
    let suffix = if is_bare {
        format!("include/{name}")
    } else {
        include.path.clone()
    };
    let mut files = by_name.get(name.as_bytes())?.clone();
    files.retain(|&file| workspace.path(file).ends_with(&suffix));
    workspace.rank(&mut files, from);
    let is_near = |file| {
        shared_depth(&workspace.path(file), from)
            > workspace.corpus.file(file).origin.absolute.iter().count()
    };
    let found = files
        .into_iter()
        .find(|&file| !workspace.is_auxiliary(file) || is_near(file));
    // What an architecture lacks, its build takes from the generic folder.
    found.or_else(|| {
        let path = format!("asm-generic/{}", include.path.strip_prefix("asm/")?);
        anywhere(
            workspace,
            &Include {
                path,
                is_quoted: false,
            },
            from,
        )
    })
}
