//! The files whose paths end as an `#include` does, wherever they lie.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;

use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::memo::Memo;
use crate::syntax::Language;
use crate::syntax::directives::Include;
use crate::walk::{file_name, parent};

/// Files of fragments, such as tables, that only C's `#include` gives a language.
const TABLE_EXTENSIONS: [&str; 7] = [".def", ".tbl", ".tab", ".x", ".i", ".in", ".gen"];

const SOURCE_EXTENSIONS: [&str; 7] = [".c", ".cc", ".cpp", ".cxx", ".cu", ".C", ".c++"];

type ByName = foldhash::HashMap<Box<[u8]>, Vec<FileRef>>;

#[derive(Default)]
pub struct Namesakes {
    by_name: Memo<(), Arc<ByName>>,
    paths_by_suffix: Memo<String, Arc<[PathBuf]>>,
}

/// For each `#include` of a header that its includer's place decides, the files that it may mean.
pub struct Choices(Vec<Arc<[PathBuf]>>);

impl Choices {
    pub fn of(workspace: &Workspace, header: &Path, includes: &[Include]) -> Choices {
        let namesakes = &workspace.learnt.projects.c.namesakes;
        let choices = |include: &Include| {
            let paths = namesakes.paths_by_suffix.get(include.path.clone(), || {
                // The search path also finds a header that no name marks as one, like `Eigen/Core`.
                let files = match Language::of_path(include.path.as_bytes()).name() {
                    "cpp" => ending_with(workspace, &include.path),
                    _ => workspace.ending_with(&include.path).to_vec(),
                };
                files.into_iter().map(|file| workspace.path(file)).collect()
            });
            let is_beside =
                include.is_quoted && paths.contains(&header.with_file_name(&include.path));
            (!is_beside).then_some(paths)
        };
        Choices(includes.iter().filter_map(choices).collect())
    }

    /// The deepest folder above a source that has one of the files below it.
    pub fn deepest_folder_around<'a>(&self, source: &'a Path) -> &'a [u8] {
        // Bytes, since each of thousands of sources asks this of hundreds of headers.
        let source = source.as_os_str().as_encoded_bytes();
        let shared = |path: &PathBuf| {
            let pairs = path.as_os_str().as_encoded_bytes().iter().zip(source);
            pairs.take_while(|(one, other)| one == other).count()
        };
        let longest = self.0.iter().flat_map(|paths| &**paths).map(shared).max();
        parent(&source[..longest.unwrap_or_default()])
    }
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

pub fn ending_with(workspace: &Workspace, suffix: &str) -> Vec<FileRef> {
    if ends_in(suffix.as_bytes(), &SOURCE_EXTENSIONS)
        || ends_in(suffix.as_bytes(), &TABLE_EXTENSIONS)
    {
        return workspace.ending_with(suffix).to_vec();
    }
    let by_name = workspace.learnt.projects.c.namesakes.by_name.get((), || {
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
