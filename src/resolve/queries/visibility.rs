//! Which of the files that have a name can see its definition. Scope is the only proof here.

use std::path::Path;

use bstr::ByteSlice;
use foldhash::HashSet;

use super::lexical::{are_kin, is_prose};
use super::meaning::Meaning;
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{FILE_SCOPE, Kind};
use crate::resolve::unit::Symbol;
use crate::syntax::directives::includes;
use crate::syntax::{Document, Language};
use crate::walk::file_name;

/// The files that have a word, by whether they can see its definition.
pub struct Visibility {
    /// Those that may use the thing: its own language's first, and the nearest first.
    pub visible: Vec<FileRef>,
    /// Those that can't see it, or have the word only in comments.
    pub hidden: Vec<FileRef>,
}

impl Visibility {
    pub fn of(
        workspace: &Workspace,
        name: &str,
        meaning: &Meaning,
        language: Language,
        near: &Path,
    ) -> Visibility {
        let mut candidates = Visibility {
            visible: with_code(workspace, name),
            hidden: workspace.files_with_comment(name).to_vec(),
        };
        let corpus = workspace.corpus;
        candidates
            .hidden
            .retain(|file| !corpus.segments[file.segment as usize].unindexed[file.file as usize]);
        if meaning.is_certain
            && let Some(target) = meaning.symbols.first()
            && let Some(can_see) = scope(workspace, target, &meaning.symbols)
        {
            candidates
                .hidden
                .extend(candidates.visible.extract_if(.., |file| !can_see(*file)));
        }
        workspace.rank(&mut candidates.visible, near);
        candidates.visible.sort_by_cached_key(|&file| {
            let file = corpus.file(file);
            let path = file.path.to_path_lossy();
            (
                !are_kin(file.language, language),
                is_prose(file.language, &path),
            )
        });
        candidates
    }
}

/// The files that may have a word outside their comments.
pub fn with_code(workspace: &Workspace, name: &str) -> Vec<FileRef> {
    let mut files = workspace.files_mentioning(name);
    let is_known = workspace.has_word(name);
    for (segment, view) in workspace.corpus.segments.iter().enumerate() {
        let unindexed = view
            .unindexed
            .ones()
            .map(|file| FileRef::new(segment, file));
        files.extend(unindexed.filter(|&file| !is_known(file)));
    }
    files
}

type FileTest<'a> = Box<dyn Fn(FileRef) -> bool + 'a>;

/// `None` if any file may name the target.
fn scope<'a>(workspace: &'a Workspace, target: &Symbol, all: &[Symbol]) -> Option<FileTest<'a>> {
    let unit = &target.unit;
    let own = unit.file();
    let is_keyword = target.kind == Kind::Parameter
        && matches!(
            unit.family,
            Family::CSharp | Family::Kotlin | Family::Php | Family::Python | Family::Ruby
        );
    let is_field_too = unit
        .named(&target.name)
        .iter()
        .any(|&id| unit[id].at == target.at && !unit.is_local(id));
    let is_local = target.is_local() && !is_keyword && !is_field_too;
    if all
        .iter()
        .any(|symbol| symbol.unit.folder() != unit.folder())
    {
        return None;
    }
    match unit.family {
        Family::Go if !is_local && !target.name.starts_with(char::is_uppercase) => {
            Some(Box::new(workspace.in_folder(unit.folder())))
        }
        _ if all.iter().any(|symbol| symbol.unit.id != unit.id) => None,
        Family::C if !is_local && target.is_private => {
            let is_source = unit
                .path
                .extension()
                .is_some_and(|extension| extension.as_encoded_bytes().starts_with(b"c"));
            is_source.then(|| compiled_with(workspace, target))
        }
        _ if !is_local
            && target
                .owner()
                .is_some_and(|owner| owner.open_path().is_some()) =>
        {
            None
        }
        _ if is_local || target.is_private => Some(Box::new(move |file| Some(file) == own)),
        _ => None,
    }
}

/// A `static` name of a C source is seen by the files that are compiled as one with it.
fn compiled_with<'a>(workspace: &'a Workspace, target: &Symbol) -> FileTest<'a> {
    let unit = &target.unit;
    let included_names = |document: &Document| {
        let paths = includes(&document.text).into_iter();
        paths.map(|include| file_name(include.path.as_bytes()).to_vec())
    };
    let own_name = unit.path.file_name().unwrap_or_default().as_encoded_bytes();
    let mut names: HashSet<_> = included_names(&unit.document).collect();
    let mut files: HashSet<_> = unit.file().into_iter().collect();
    for file in workspace.files_quoting(&own_name.to_str_lossy()) {
        let document = workspace
            .document(file)
            .filter(|_| workspace.family(file) == Some(Family::C));
        if let Some(document) =
            document.filter(|document| included_names(document).any(|name| name == own_name))
        {
            names.extend(included_names(&document));
            files.insert(file);
        }
    }
    Box::new(move |file| {
        files.contains(&file) || names.contains(file_name(workspace.corpus.file(file).path))
    })
}

/// Outside its own folder, Go's top-level name needs an import that names that folder.
pub fn lacks_import(meaning: &Meaning, path: &Path, document: &Document) -> bool {
    let is_out_of_reach = |target: &Symbol| {
        let folder = target.unit.folder();
        let import = [
            folder.file_name().unwrap_or_default().as_encoded_bytes(),
            b"\"",
        ]
        .concat();
        target.unit.family == Family::Go
            && target.scope == FILE_SCOPE
            && path.parent() != Some(folder)
            && !document.text.contains_str(import)
            && !folder.join("go.mod").exists()
    };
    Family::of(document.language) == Some(Family::Go)
        && meaning.is_certain
        && !meaning.symbols.is_empty()
        && meaning.symbols.iter().all(is_out_of_reach)
}
