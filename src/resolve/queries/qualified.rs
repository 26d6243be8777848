//! The definitions that a name such as `http.Server.Serve` stands for.

use bstr::ByteSlice;

use super::cursor::Cursor;
use super::sites::{Sites, lexed_definitions};
use crate::resolve::Workspace;
use crate::resolve::answer::parts_of;
use crate::resolve::rules::Family;
use crate::resolve::symbols::Kind;
use crate::resolve::{Error, Subject};

/// How many files are parsed, of those that have the name and its qualifiers.
const MAX_FILES: usize = 100;

/// More definitions than this are not one thing.
const MAX_DEFINITIONS: usize = 50;

/// Each qualifier names something around the definition, in order: a root, a folder, the file, its
/// package, or an enclosing definition. The last one must be the innermost of its sort.
pub fn find(workspace: &Workspace, qualified: &str) -> Vec<Cursor> {
    let mut qualifiers: Vec<_> = parts_of(qualified)
        .filter(|part| *part != "crate")
        .collect();
    let name = qualifiers.pop().unwrap_or_default();
    let tests: Vec<_> = qualifiers
        .iter()
        .map(|qualifier| (qualifier, workspace.has_word(qualifier)))
        .collect();
    let with_word = workspace.files_with(name);
    let mut candidates: Vec<_> = with_word
        .iter()
        .filter(|mention| {
            let is_dynamic = matches!(
                workspace.family(mention.file),
                Some(Family::Python | Family::Script)
            ) && !qualifiers.is_empty();
            let in_path = |word: &str| {
                workspace
                    .path(mention.file)
                    .to_string_lossy()
                    .replace('-', "_")
                    .contains(&word.replace('-', "_"))
            };
            (mention.definition.is_some() || is_dynamic)
                && tests
                    .iter()
                    .all(|(word, has)| has(mention.file) || in_path(word))
        })
        .collect();
    let in_path = |file| {
        qualifiers
            .iter()
            .filter(|qualifier| workspace.corpus.file(file).path.contains_str(qualifier))
            .count()
    };
    candidates.sort_by_cached_key(|mention| {
        let file = workspace.corpus.file(mention.file);
        (
            workspace.is_auxiliary(mention.file),
            mention.definition.is_none(),
            std::cmp::Reverse(in_path(mention.file)),
            file.depth,
        )
    });

    let mut found = Vec::new();
    let files = candidates
        .iter()
        .take(MAX_FILES)
        .map(|mention| mention.file);
    let windows = files.flat_map(|file| {
        workspace
            .windows(file)
            .map(move |document| (file, document))
    });
    for (file, document) in windows {
        let path = workspace.path(file);
        let unit = workspace.focused(Some(file), path.clone(), document.clone(), &[]);
        let (sites, offsets) = match &unit {
            Some(unit) => {
                let named = unit
                    .named(name)
                    .iter()
                    .filter(|&&id| !unit.is_local(id) && unit[id].kind != Kind::Import);
                (
                    Sites::of_unit(workspace, unit),
                    named
                        .map(|&id| (unit[id].at, unit[id].is_prototype))
                        .collect::<Vec<_>>(),
                )
            }
            None => {
                let lexed = lexed_definitions(&document, name)
                    .into_iter()
                    .map(|lexed| (lexed.0, false));
                (
                    Sites::of_file(workspace, file, document.clone()),
                    lexed.collect(),
                )
            }
        };
        let stem = path.with_extension("");
        let mut modules: Vec<_> = stem.iter().filter_map(|part| part.to_str()).collect();
        let file_name = modules
            .pop()
            .filter(|name| !["mod", "lib", "index", "__init__"].contains(name));
        modules.retain(|module| *module != "src");
        let package = unit
            .as_ref()
            .map(|unit| &*unit.package)
            .filter(|package| !package.is_empty() && !package.contains('.'));
        modules.extend(
            package
                .filter(|package| modules.last() != Some(package))
                .or(file_name.filter(|_| package.is_none())),
        );
        for (at, is_prototype) in offsets {
            let owners = sites.scope_names(at);
            if let Some(skipped) = skipped(&qualifiers, &modules, &owners) {
                found.push((
                    (skipped, workspace.is_auxiliary(file)),
                    is_prototype,
                    file,
                    document.clone(),
                    at,
                ));
            }
        }
    }
    if found.is_empty() && candidates.len() > MAX_FILES {
        workspace.report_limit(|| {
            format!(
                "only the likeliest {MAX_FILES} of {} files were read; add a qualifier",
                candidates.len()
            )
        });
    }
    found.sort_by_key(|entry| (entry.0, entry.1));
    let best = found.first().map(|entry| entry.0);
    let found = found
        .into_iter()
        .filter(|entry| Some(entry.0) == best)
        .take(MAX_DEFINITIONS);
    found
        .map(|(_, _, file, document, at)| {
            Cursor::new(workspace, Some(file), workspace.path(file), document, at)
        })
        .collect()
}

/// Says so if the list may have been cut.
pub fn note(cursors: &[Cursor]) -> Option<String> {
    (cursors.len() == MAX_DEFINITIONS)
        .then(|| format!("only the first {MAX_DEFINITIONS} definitions are used; add a qualifier"))
}

/// How many names the qualifiers pass over after their first, if they fit at all. To pass over an
/// enclosing definition is worse than any number of modules, so `http.Serve` is not the method.
fn skipped(qualifiers: &[&str], modules: &[&str], owners: &[&str]) -> Option<(usize, usize)> {
    let mut around = modules.iter().chain(owners).rev().enumerate();
    let mut skipped = (0, 0);
    let mut next = 0;
    for qualifier in qualifiers.iter().rev() {
        let (position, _) =
            around.find(|(_, name)| name.replace('-', "_") == qualifier.replace('-', "_"))?;
        let of_owners = position.min(owners.len()).saturating_sub(next);
        skipped = (
            skipped.0 + of_owners,
            skipped.1 + position - next - of_owners,
        );
        next = position + 1;
    }
    Some(skipped)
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
