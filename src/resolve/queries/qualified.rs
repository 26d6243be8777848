//! The definitions that a name such as `http.Server.Serve` stands for.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;

use super::cursor::Cursor;
use super::sites::{Sites, lexed_definitions};
use crate::corpus::FileRef;
use crate::resolve::answer::parts_of;
use crate::resolve::rules::Family;
use crate::resolve::symbols::Kind;
use crate::resolve::{Error, Subject, Workspace};
use crate::sort::MergeSort;
use crate::syntax::Document;

/// How many files are parsed, of those that have the name and its qualifiers.
const MAX_FILES: usize = 100;

/// More definitions than this are not one thing.
const MAX_DEFINITIONS: usize = 50;

/// A definition that the qualifiers fit.
struct Fit {
    /// What the qualifiers pass over, and whether the file is auxiliary. The least is the best.
    rank: ((usize, usize), bool),
    is_prototype: bool,
    file: FileRef,
    document: Arc<Document>,
    at: usize,
}

impl Cursor {
    /// A qualified name may fit several definitions, or none.
    pub fn all(workspace: &Workspace, subject: &Subject) -> Result<Vec<Cursor>, Error> {
        match subject {
            Subject::Named(name) => Ok(find(workspace, name)),
            Subject::At { path, line, column } => {
                match Cursor::open(workspace, path, *line, *column) {
                    Ok(cursor) => Ok(vec![cursor]),
                    Err(problem) => Err(Error::Place {
                        path: path.clone(),
                        problem,
                    }),
                }
            }
        }
    }
}

/// Each qualifier names something around the definition, in order: a root, a folder, the file, its
/// package, or an enclosing definition. The last one must be the innermost of its sort.
fn find(workspace: &Workspace, qualified: &str) -> Vec<Cursor> {
    let mut qualifiers: Vec<_> = parts_of(qualified)
        .filter(|part| *part != "crate")
        .collect();
    let name = qualifiers.pop().unwrap_or_default();
    let files = candidate_files(workspace, &qualifiers, name);
    let mut fits = Vec::new();
    for &file in files.iter().take(MAX_FILES) {
        for document in workspace.windows(file) {
            fits.extend(fits_in(workspace, file, document, &qualifiers, name));
        }
    }
    if fits.is_empty() && files.len() > MAX_FILES {
        workspace.report_limit(|| {
            format!(
                "only the likeliest {MAX_FILES} of {} files were read; add a qualifier",
                files.len()
            )
        });
    }
    fits.merge_sort_by_key(|fit| (fit.rank, fit.is_prototype));
    let best = fits.first().map(|fit| fit.rank);
    fits.retain(|fit| Some(fit.rank) == best);
    fits.truncate(MAX_DEFINITIONS);
    let cursor = |fit: Fit| {
        let path = workspace.path(fit.file);
        Cursor::new(workspace, Some(fit.file), path, fit.document, fit.at)
    };
    fits.into_iter().map(cursor).collect()
}

/// The files that may define the name, and have each qualifier in their text or their path. The
/// likeliest come first.
fn candidate_files(workspace: &Workspace, qualifiers: &[&str], name: &str) -> Vec<FileRef> {
    let tests: Vec<_> = qualifiers
        .iter()
        .map(|qualifier| (qualifier.replace('-', "_"), workspace.has_word(qualifier)))
        .collect();
    let has_qualifiers = |file| {
        let path = || workspace.path(file).to_string_lossy().replace('-', "_");
        tests
            .iter()
            .all(|(qualifier, is_in_text)| is_in_text(file) || path().contains(qualifier))
    };
    // An assignment may declare a member there, which the lexer takes for no definition.
    let is_dynamic = |file| {
        !qualifiers.is_empty()
            && matches!(
                workspace.family(file),
                Some(Family::Python | Family::Script)
            )
    };
    let mut mentions = workspace.files_with(name).to_vec();
    mentions.retain(|mention| {
        (mention.definition.is_some() || is_dynamic(mention.file)) && has_qualifiers(mention.file)
    });
    mentions.sort_by_cached_key(|mention| {
        let file = workspace.corpus.file(mention.file);
        let in_path = qualifiers
            .iter()
            .filter(|qualifier| file.path.contains_str(qualifier));
        (
            workspace.is_auxiliary(mention.file),
            mention.definition.is_none(),
            Reverse(in_path.count()),
            file.depth,
        )
    });
    mentions.iter().map(|mention| mention.file).collect()
}

fn fits_in(
    workspace: &Workspace,
    file: FileRef,
    document: Arc<Document>,
    qualifiers: &[&str],
    name: &str,
) -> Vec<Fit> {
    let path = workspace.path(file);
    let unit = workspace.focused(Some(file), path.clone(), document.clone(), &[]);
    let sites = match &unit {
        Some(unit) => Sites::of_unit(workspace, unit),
        None => Sites::of_file(workspace, file, document.clone()),
    };
    let stem = path.with_extension("");
    let modules = modules(&stem, unit.as_ref().map(|unit| &*unit.package));
    let fit = |at, is_prototype| {
        let skipped = skipped(qualifiers, &modules, &sites.scope_names(at))?;
        Some(Fit {
            rank: (skipped, workspace.is_auxiliary(file)),
            is_prototype,
            file,
            document: document.clone(),
            at,
        })
    };
    match &unit {
        Some(unit) => unit
            .symbols_named(name)
            .filter(|symbol| !symbol.is_local() && symbol.kind != Kind::Import)
            .filter_map(|symbol| fit(symbol.at, symbol.is_prototype))
            .collect(),
        None => lexed_definitions(&document, name)
            .into_iter()
            .filter_map(|(at, _)| fit(at, false))
            .collect(),
    }
}

/// The names around a file's definitions, outermost first: its folders, and then its package or
/// else its own name. `stem` is its path without the extension.
fn modules<'a>(stem: &'a Path, package: Option<&'a str>) -> Vec<&'a str> {
    let mut modules: Vec<_> = stem.iter().filter_map(|part| part.to_str()).collect();
    let file_name = modules
        .pop()
        .filter(|name| !["mod", "lib", "index", "__init__"].contains(name));
    modules.retain(|module| *module != "src");
    match package.filter(|package| !package.is_empty() && !package.contains('.')) {
        Some(package) if modules.last() == Some(&package) => {}
        Some(package) => modules.push(package),
        None => modules.extend(file_name),
    }
    modules
}

/// Says so if the list may have been cut.
pub fn note(cursors: &[Cursor]) -> Option<String> {
    (cursors.len() == MAX_DEFINITIONS)
        .then(|| format!("only the first {MAX_DEFINITIONS} definitions are used; add a qualifier"))
}

/// How many enclosing definitions and how many modules the qualifiers pass over, if they fit at all.
/// One such definition is worse than any number of modules, so `http.Serve` is not the method.
fn skipped(qualifiers: &[&str], modules: &[&str], owners: &[&str]) -> Option<(usize, usize)> {
    let mut around = modules.iter().chain(owners).rev().enumerate();
    let mut skipped_owners = 0;
    let mut skipped_modules = 0;
    let mut next = 0;
    for qualifier in qualifiers.iter().rev() {
        let (position, _) =
            around.find(|(_, name)| name.replace('-', "_") == qualifier.replace('-', "_"))?;
        let of_owners = position.min(owners.len()).saturating_sub(next);
        skipped_owners += of_owners;
        skipped_modules += position - next - of_owners;
        next = position + 1;
    }
    Some((skipped_owners, skipped_modules))
}
