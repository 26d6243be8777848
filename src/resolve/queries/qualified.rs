//! The definitions that a name such as `http.Server.Serve` stands for.

use bstr::ByteSlice;

use super::cursor::Cursor;
use super::sites::{Sites, lexed_definitions};
use crate::resolve::Workspace;
use crate::resolve::answer::parts_of;
use crate::resolve::rules::Family;
use crate::resolve::symbols::Kind;

/// How many files are parsed, of those that have the name and its qualifiers.
const MAX_FILES: usize = 100;

/// More definitions than this are not one thing.
const MAX_DEFINITIONS: usize = 50;

/// Each qualifier names something around the definition, in order: a root, a folder, the file, its
/// package, or an enclosing definition. The last one must be the innermost of its sort.
pub fn find(workspace: &Workspace, qualified: &str) -> Vec<Cursor> {
    let mut qualifiers = Vec::from_iter(parts_of(qualified).filter(|it| *it != "crate"));
    let name = qualifiers.pop().unwrap_or_default();
    let tests = Vec::from_iter(qualifiers.iter().map(|it| (it, workspace.has_word(it))));
    let with_word = workspace.files_with(name);
    let mut candidates = Vec::from_iter(with_word.iter().filter(|it| {
        let is_dynamic = matches!(
            workspace.family(it.file),
            Some(Family::Python | Family::Script)
        ) && !qualifiers.is_empty();
        let in_path = |word: &str| {
            workspace
                .path(it.file)
                .to_string_lossy()
                .replace('-', "_")
                .contains(&word.replace('-', "_"))
        };
        (it.definition.is_some() || is_dynamic)
            && tests
                .iter()
                .all(|(word, has)| has(it.file) || in_path(word))
    }));
    let in_path = |file| {
        qualifiers
            .iter()
            .filter(|it| workspace.corpus.file(file).path.contains_str(it))
            .count()
    };
    candidates.sort_by_cached_key(|it| {
        let file = workspace.corpus.file(it.file);
        (
            workspace.is_auxiliary(it.file),
            it.definition.is_none(),
            std::cmp::Reverse(in_path(it.file)),
            file.depth,
        )
    });

    let mut found = Vec::new();
    let files = candidates.iter().take(MAX_FILES).map(|it| it.file);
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
                    Vec::from_iter(named.map(|&id| (unit[id].at, unit[id].is_prototype))),
                )
            }
            None => {
                let lexed = lexed_definitions(&document, name)
                    .into_iter()
                    .map(|it| (it.0, false));
                (
                    Sites::of_file(workspace, file, document.clone()),
                    lexed.collect(),
                )
            }
        };
        let stem = path.with_extension("");
        let mut modules = Vec::from_iter(stem.iter().filter_map(|it| it.to_str()));
        let file_name = modules
            .pop()
            .filter(|it| !["mod", "lib", "index", "__init__"].contains(it));
        modules.retain(|it| *it != "src");
        let package = unit
            .as_ref()
            .map(|it| &*it.package)
            .filter(|it| !it.is_empty() && !it.contains('.'));
        modules.extend(
            package
                .filter(|it| modules.last() != Some(it))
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
    found.sort_by_key(|it| (it.0, it.1));
    let best = found.first().map(|it| it.0);
    let found = found
        .into_iter()
        .filter(|it| Some(it.0) == best)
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
    let (mut skipped, mut next) = ((0, 0), 0);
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
