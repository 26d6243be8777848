//! A jump into a dependency. No index covers it, so its files are searched for the name, and read
//! by the lexer.

use std::cmp::Reverse;
use std::path::PathBuf;

use bstr::ByteSlice;
use itertools::Itertools;
use rayon::prelude::*;

use super::cursor::{Cursor, qualifiers};
use super::meaning::{Meaning, Prefer};
use super::sites::{Sites, lexed_definitions};
use crate::files::installed;
use crate::resolve::imports::{InstalledSources, installed_sources, is_standard, platform};
use crate::resolve::infer::Resolver;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Expression, ExpressionId, Kind};
use crate::resolve::unit::Unit;
use crate::resolve::{Answer, Error, Site, Subject, Workspace};
use crate::sort::MergeSort;
use crate::syntax::directives::includes;
use crate::syntax::{DefinitionKind, Document, is_top_level};

/// A longer list of guesses helps nobody.
const MAX_SITES: usize = 30;
const MAX_FILES_OF_IMPORTS: usize = 2000;

type Finder = fn(&Document, &str) -> Vec<(usize, DefinitionKind)>;

/// Improves on the roots' own answer, where that is no more than a guess.
pub fn installed_definition(
    workspace: &Workspace,
    subject: &Subject,
    answer: Answer,
) -> Result<Answer, Error> {
    if matches!(subject, Subject::Named(_)) || is_settled(workspace, &answer) {
        return Ok(answer);
    }
    let cursor = &Cursor::all(workspace, subject)?.swap_remove(0);
    let meaning = Meaning::at(workspace, cursor, Prefer::Reference);
    let answer = with_installed(workspace, cursor, &meaning, answer);
    workspace.check().map(|()| answer)
}

/// Whether the answer must stand: it is certain, or dependencies may not be read.
fn is_settled(workspace: &Workspace, answer: &Answer) -> bool {
    let is_reachable = workspace.reach.within.is_none() || workspace.reach.takes_installed;
    !is_reachable || answer.sites.iter().any(|site| site.is_certain)
}

/// [`installed_definition`] for a name whose meaning has been worked out.
pub fn with_installed(
    workspace: &Workspace,
    cursor: &Cursor,
    meaning: &Meaning,
    mut answer: Answer,
) -> Answer {
    if is_settled(workspace, &answer) {
        return answer;
    }
    let Some(family) = Family::of(cursor.document.language).filter(|_| !cursor.name.is_empty())
    else {
        return answer;
    };
    let mut module = meaning
        .outside
        .clone()
        .or_else(|| imported_from(workspace, cursor));
    // Python gives each system its own module under this name.
    if family == Family::Python && qualifiers(&cursor.document, cursor.at) == ["os", "path"] {
        module = Some("posixpath".into());
    }
    let module = module.as_deref();
    let is_in_dependency = cursor.file.is_none() && installed::holds(&cursor.path);
    let mut sources = match module.is_some()
        || is_in_dependency
        || (family == Family::C && answer.sites.is_empty())
    {
        true => installed_sources(workspace, &cursor.path, family, module),
        false if answer.sites.is_empty() => of_all_imports(workspace, cursor, family),
        false => return answer,
    };
    let is_installed = !sources.files.is_empty();
    sources.files.retain(|file| {
        file.canonicalize()
            .is_ok_and(|real| installed::holds(&real))
            && workspace.reach.leads(&cursor.path, file)
    });
    let mut sites = match named_file(workspace, cursor, module, &sources) {
        Some(site) => vec![site],
        None => definitions(workspace, cursor, meaning, &sources, lexed_definitions),
    };
    if sites.is_empty() {
        sites = definitions(workspace, cursor, meaning, &sources, exported);
    }
    if !sites.is_empty() {
        answer.notes.retain(|_| meaning.outside.is_some());
        answer.sites = sites;
    } else if let Some(module) = module.filter(|module| {
        !is_installed
            && !module.is_empty()
            && matches!(
                family,
                Family::C | Family::Go | Family::Python | Family::Rust | Family::Script
            )
            && !is_standard(family, module)
    }) {
        answer
            .notes
            .push(format!("`{module}` was not found installed"));
    }
    answer
}

/// The module that the name, or the first of its qualifiers, is imported from, if the roots don't have that.
fn imported_from(workspace: &Workspace, cursor: &Cursor) -> Option<String> {
    let unit = cursor.unit.as_ref()?;
    let head = qualifiers(&cursor.document, cursor.at)
        .into_iter()
        .next()
        .unwrap_or(cursor.name.clone());
    let import = unit
        .symbols_named(&head)
        .find(|symbol| symbol.kind == Kind::Import)?;
    if Resolver::new(workspace, unit.clone())
        .follow(&import)
        .is_found()
    {
        return None;
    }
    module_of(unit, import.value)
}

/// The package that an import's value comes from. Python's are members of a module with no name.
fn module_of(unit: &Unit, value: ExpressionId) -> Option<String> {
    let mut name = "";
    let mut source = value;
    while let Some(reference) = unit.reference(source) {
        name = &reference.name;
        source = reference.receiver?;
    }
    let Expression::Import(path, _) = &unit[source] else {
        return None;
    };
    let module = if path.is_empty() { name } else { path };
    (!module.is_empty() && !module.starts_with(['.', '/'])).then(|| module.into())
}

/// For a member of a value whose type is not known: it may be that of any module that the file imports.
fn of_all_imports(workspace: &Workspace, cursor: &Cursor, family: Family) -> InstalledSources {
    let is_member = !qualifiers(&cursor.document, cursor.at).is_empty();
    let modules = cursor.unit.iter().filter(|_| is_member).flat_map(|unit| {
        let imports = unit
            .declarations
            .iter()
            .filter(|declared| declared.kind == Kind::Import);
        imports.filter_map(|import| module_of(unit, import.value))
    });
    let files = modules
        .unique()
        .flat_map(|module| installed_sources(workspace, &cursor.path, family, Some(&module)).files);
    InstalledSources {
        files: files.unique().take(MAX_FILES_OF_IMPORTS).collect(),
        is_guess: true,
    }
}

/// Where a script assigns the name to its exports, which the lexer takes for no definition.
fn exported(document: &Document, name: &str) -> Vec<(usize, DefinitionKind)> {
    let assignment = document.text.find(format!("exports.{name} = "));
    assignment
        .map(|at| (at + "exports.".len(), DefinitionKind::Variable))
        .into_iter()
        .collect()
}

/// For a cursor on an include, or on the module's own name.
fn named_file(
    workspace: &Workspace,
    cursor: &Cursor,
    module: Option<&str>,
    sources: &InstalledSources,
) -> Option<Site> {
    let line = cursor.document.line(cursor.document.line_of(cursor.at));
    let is_module = |module: &str| {
        cursor
            .unit
            .as_ref()
            .is_some_and(|unit| unit.path_at(cursor.at).is_some())
            || module.rsplit('/').next() == Some(&cursor.name)
    };
    let is_main = |file: &&PathBuf| {
        ["__init__", "lib", "index", "doc"]
            .iter()
            .any(|stem| file.file_prefix().is_some_and(|own| own == *stem))
    };
    let file = match includes(line).pop() {
        Some(include) => sources
            .files
            .iter()
            .find(|file| file.ends_with(&include.path))?,
        None if module.is_some_and(is_module)
            && qualifiers(&cursor.document, cursor.at).is_empty() =>
        {
            sources
                .files
                .iter()
                .find(is_main)
                .or(sources.files.first())?
        }
        None => return None,
    };
    Some(
        Sites::new(
            workspace,
            None,
            file.clone(),
            workspace.files.whole(file).ok()?,
        )
        .at(0, &cursor.name, !sources.is_guess),
    )
}

fn definitions(
    workspace: &Workspace,
    cursor: &Cursor,
    meaning: &Meaning,
    sources: &InstalledSources,
    find: Finder,
) -> Vec<Site> {
    let name = &cursor.name;
    let written = qualifiers(&cursor.document, cursor.at);
    let is_of_value = !written.is_empty() && imported_from(workspace, cursor).is_none();
    let is_member = meaning.is_outside_member || (meaning.outside.is_none() && is_of_value);
    let in_file = |file: &PathBuf| {
        let mut windows = workspace
            .files
            .open_uncached(file)
            .ok()
            .filter(|_| !workspace.cancel.is_cancelled())?;
        let document = windows
            .next()?
            .ok()
            .filter(|document| document.text.contains_str(name))?;
        let sites = Sites::new(workspace, None, file.clone(), document.clone());
        let ranked = find(&document, name).into_iter().map(|(at, kind)| {
            let site = sites.at(at, name, false);
            let owner = site.owner();
            let stem = file.file_prefix().unwrap_or_default().to_string_lossy();
            let is_named_here = |word: &str| cursor.document.text.contains_str(word);
            let misfits = (
                is_member == (owner.is_none() && is_top_level(&document, at)),
                platform::is_foreign(file.as_os_str().as_encoded_bytes()),
            );
            let likelihood = (
                written
                    .iter()
                    .any(|qualifier| Some(&**qualifier) == owner || *qualifier == stem),
                owner.is_some_and(is_named_here),
                kind > DefinitionKind::Macro,
                // A system header often has a macro that renames the function on some platforms.
                kind != DefinitionKind::Macro,
                is_named_here(&stem),
            );
            ((misfits, Reverse(likelihood)), site)
        });
        Some(ranked.collect::<Vec<_>>())
    };
    let mut ranked: Vec<_> = sources
        .files
        .par_iter()
        .filter_map(in_file)
        .flatten_iter()
        .collect();
    ranked.merge_sort_by_key(|(rank, _)| *rank);
    // A namesake that can't be meant, such as a method for a function of the package, is no rival.
    let fitting = ranked
        .iter()
        .filter(|(((is_unfit, _), _), _)| !is_unfit)
        .count();
    let is_certain = fitting == 1 && !sources.is_guess && (meaning.outside.is_some() || !is_member);
    let kept = if fitting > 0 {
        fitting.min(MAX_SITES)
    } else {
        MAX_SITES
    };
    ranked
        .into_iter()
        .take(kept)
        .map(|(_, site)| Site { is_certain, ..site })
        .collect()
}
