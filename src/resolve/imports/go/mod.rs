//! Go's packages: a folder's files, as far as they can be built together.

mod build;
mod locate;
pub(super) mod manifest;
mod module;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;

pub use build::Constraint;
use locate::PackageFolders;
pub use module::Module;

use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::infer::{Package, Resolution, Resolver};
use crate::resolve::memo::Memo;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Expression, FILE_SCOPE, Kind};
use crate::resolve::unit::Unit;
use crate::syntax::DefinitionKind;
use crate::system::open_without_waiting;
use crate::text::{WINDOW_BYTES, decoded};
use crate::walk::file_name;

/// Enough for a licence and a package's usual documentation.
const USUAL_HEADER_BYTES: usize = 4096;

/// Where the lexer has missed a definition, this many files that have the name are parsed.
const MAX_UNLIKELY_FILES: usize = 4;

#[derive(Default)]
pub struct Modules {
    packages: PackageFolders,
    headers: Memo<FileRef, Arc<FileHeader>>,
}

/// What stands at the top of a file.
#[derive(Default)]
struct FileHeader {
    constraint: Constraint,
    package: String,
}

pub fn package(resolver: &mut Resolver, from: &Unit, path: &str) -> Resolution {
    let as_package =
        |_: &mut Resolver, folder: &Path| Resolution::Package(Package::Folder(folder.into()));
    let workspace = resolver.workspace;
    let packages = &workspace.learnt.projects.go.packages;
    let located = packages.locate(workspace, from.folder(), path);
    located.resolve(resolver, path, as_package)
}

pub fn global(resolver: &mut Resolver, from: &Arc<Unit>, name: &str) -> Resolution {
    member(resolver, from.folder(), name, Some(from)).or_else(|| {
        if is_builtin(name) {
            return Resolution::Unknown;
        }
        // A package need not be named as its folder is.
        let mut may_be_outside = false;
        for import in from
            .ids()
            .map(|id| &from[id])
            .filter(|declaration| declaration.kind == Kind::Import)
        {
            let Expression::Import(path, _) = &from[import.value] else {
                continue;
            };
            let (found, is_guess) = resolver.apart(|resolver| package(resolver, from, path));
            match found {
                Resolution::Package(Package::Folder(folder))
                    if is_named(resolver.workspace, &folder, name) =>
                {
                    resolver.is_guess |= is_guess;
                    return Resolution::Package(Package::Folder(folder));
                }
                Resolution::Outside(_) => may_be_outside |= path.contains(name),
                _ => {}
            }
        }
        if may_be_outside {
            Resolution::outside(name, name)
        } else {
            Resolution::Unknown
        }
    })
}

fn is_builtin(name: &str) -> bool {
    let prelude = Unit::prelude(Family::Go);
    !prelude.named_in(FILE_SCOPE, name).is_empty()
}

/// Whether a folder's package has this name.
fn is_named(workspace: &Workspace, folder: &Path, name: &str) -> bool {
    let is_inside = workspace.in_folder(folder);
    let defining = workspace.files_with(name);
    let mut inside = defining
        .iter()
        .filter(|mention| mention.definition.is_some() && is_inside(mention.file));
    inside.any(|mention| header(workspace, mention.file).package == name)
}

/// A name at the top level of a package, seen from one of its own files or from an importer.
pub fn member(
    resolver: &mut Resolver,
    folder: &Path,
    name: &str,
    from: Option<&Arc<Unit>>,
) -> Resolution {
    let workspace = resolver.workspace;
    let focus = resolver.focus.clone();
    let sees_tests = focus.folder() == folder && focus.path.to_string_lossy().ends_with("_test.go");
    let is_member = |&file: &FileRef| {
        let package = || header(workspace, file).package.clone();
        (sees_tests || !workspace.corpus.file(file).path.ends_with(b"_test.go"))
            && workspace.family(file) == Some(focus.family)
            && !is_ignored(workspace, file)
            && match from {
                Some(from) => from.file() != Some(file) && *from.package == *package(),
                None => package() != "main" && !package().ends_with("_test"),
            }
    };
    let is_inside = workspace.in_folder(folder);
    let mentions = workspace.files_with(name);
    let files = |is_defined: bool| {
        let all = mentions.iter().filter(move |mention| {
            mention
                .definition
                .is_some_and(|kind| kind != DefinitionKind::Member)
                == is_defined
        });
        all.map(|mention| mention.file)
            .filter(|&file| is_inside(file))
            .filter(is_member)
    };
    let likely = buildable(resolver, files(true).collect());
    let may_be_builtin = from.is_some() && is_builtin(name);
    let unlikely = files(false).take(if may_be_builtin {
        0
    } else {
        MAX_UNLIKELY_FILES
    });
    for (position, file) in likely.iter().copied().chain(unlikely).enumerate() {
        let Some(unit) = resolver.unit(file) else {
            continue;
        };
        let found = Resolution::of_symbols(workspace.with_name(unit, name).top_level(name));
        if found.is_found() {
            let is_conditional =
                |&file: &FileRef| !header(workspace, file).constraint.always_holds();
            let others = likely
                .iter()
                .skip(position + 1)
                .copied()
                .filter(is_conditional);
            resolver.copies = (
                name.into(),
                others.filter(|_| is_conditional(&file)).collect(),
            );
            return found;
        }
    }
    Resolution::Unknown
}

/// Those that some build has together with the file being read. This platform's come first.
pub fn buildable(resolver: &Resolver, mut files: Vec<FileRef>) -> Vec<FileRef> {
    let workspace = resolver.workspace;
    let importer = resolver
        .focus
        .file()
        .map(|file| header(workspace, file))
        .unwrap_or_default();
    files.retain(|&file| {
        let constraint = &header(workspace, file).constraint;
        let is_compatible =
            constraint.always_holds() || constraint.can_accompany(&importer.constraint);
        is_compatible && (!is_ignored(workspace, file) || resolver.focus.file() == Some(file))
    });
    files.sort_by_cached_key(|&file| header(workspace, file).constraint.distance());
    files
}

/// The `go` command passes over these files.
fn is_ignored(workspace: &Workspace, file: FileRef) -> bool {
    let name = file_name(workspace.corpus.file(file).path);
    name.starts_with(b"_") || name.starts_with(b".")
}

fn header(workspace: &Workspace, file: FileRef) -> Arc<FileHeader> {
    let path = workspace.path(file);
    let read = |limit: usize| {
        let mut text = Vec::new();
        let read = open_without_waiting(&path)
            .and_then(|file| decoded(file).take(limit as u64).read_to_end(&mut text));
        read.inspect_err(|error| workspace.report(file, error))
            .ok()?;
        let lines = text
            .lines_with_terminator()
            .filter(|line| line.ends_with(b"\n") || text.len() < limit);
        let mut start = 0;
        for line in lines {
            // A line of a comment may start with `package` too, but more than one word follows.
            if let [b"package", name] | [b"package", name, [b'/', ..]] =
                line.fields().take(3).collect::<Vec<_>>()[..]
            {
                return Some(FileHeader {
                    constraint: Constraint::of_file(&path, &text[..start].to_str_lossy()),
                    package: name.to_str_lossy().trim_end_matches(';').into(),
                });
            }
            start += line.len();
        }
        None
    };
    let header = || read(USUAL_HEADER_BYTES).or_else(|| read(WINDOW_BYTES));
    let headers = &workspace.learnt.projects.go.headers;
    headers.get(file, || header().unwrap_or_default().into())
}
