//! Where a name is defined.

use std::path::Path;
use std::slice;

use super::cursor::Cursor;
use super::guess::guesses;
use super::meaning::{Meaning, Prefer};
use super::named_file::named_file;
use super::named_string::{generated, named_string};
use super::qualified;
use super::sites::{Sites, lexed_definitions, site_of};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{FILE, Kind, Namespace, Reference, Role};
use crate::resolve::unit::Symbol;
use crate::resolve::{Answer, Error, Site, Subject, Workspace};
use crate::syntax::DefinitionKind;

pub fn definition(workspace: &Workspace, subject: &Subject) -> Result<Answer, Error> {
    let cursors = Cursor::all(workspace, subject)?;
    workspace.finish(match (subject, &cursors[..]) {
        (Subject::At { .. }, [cursor]) => at_place(workspace, subject, cursor),
        _ => of_name(workspace, subject, &cursors),
    })
}

fn at_place(workspace: &Workspace, subject: &Subject, cursor: &Cursor) -> Answer {
    let meaning = Meaning::at(workspace, cursor, Prefer::Reference);
    let is_file = |symbol: &Symbol| symbol.id == FILE;
    let is_module = meaning.folder.is_some() || meaning.symbols.first().is_some_and(is_file);
    if !is_module
        && let Some(answer) =
            named_file(workspace, cursor).or_else(|| named_string(workspace, cursor))
    {
        return answer;
    }
    match meaning.refusal(slice::from_ref(cursor), subject) {
        Some(refusal) => or_generated(workspace, cursor, refusal),
        None => targets(workspace, cursor, &meaning),
    }
}

/// The cursors of a qualified name are on its definitions already.
fn of_name(workspace: &Workspace, subject: &Subject, cursors: &[Cursor]) -> Answer {
    let site = |cursor: &Cursor| {
        let sites = cursor.sites(workspace);
        sites.at(cursor.at, &cursor.name, cursor.unit.is_some())
    };
    let refusal = Meaning::default().refusal(cursors, subject);
    refusal.unwrap_or_else(|| Answer {
        sites: cursors.iter().map(site).collect(),
        notes: qualified::note(cursors).into_iter().collect(),
        ..Answer::about(&cursors[0].name)
    })
}

/// A name that a build generates seems to be undefined, or to come from outside the roots.
fn or_generated(workspace: &Workspace, cursor: &Cursor, answer: Answer) -> Answer {
    match answer.sites.is_empty() {
        true => generated(workspace, cursor).unwrap_or(answer),
        false => answer,
    }
}

/// For a name that is not known to lie outside the roots.
pub fn targets(workspace: &Workspace, cursor: &Cursor, meaning: &Meaning) -> Answer {
    let mut answer = Answer::about(&cursor.name);
    let shown = shown(&meaning.symbols);
    let is_certain = meaning.is_certain && !are_alternatives(&shown);
    answer.sites = constructors(workspace, cursor, meaning);
    if answer.sites.iter().all(|site| !site.is_certain) {
        let own = shown
            .iter()
            .map(|symbol| site_of(workspace, symbol, is_certain));
        answer.sites.splice(..0, own);
    }
    answer.sites.extend(copies(workspace, meaning));
    answer.sites.extend(
        meaning
            .folder
            .as_ref()
            .and_then(|folder| package(workspace, folder, cursor)),
    );
    if answer.sites.is_empty() {
        guesses(workspace, cursor, &mut answer);
    }
    or_generated(workspace, cursor, answer)
}

/// A call of a class leads to its constructor, where the language has a choice of them.
fn constructors(workspace: &Workspace, cursor: &Cursor, meaning: &Meaning) -> Vec<Site> {
    let is_call = cursor.unit.as_ref().is_some_and(|unit| {
        let is_call = |reference: &Reference| {
            (reference.role == Role::Call && unit.rules().overloads)
                || (reference.namespace == Namespace::Constructor
                    && (unit.rules().overloads || unit.rules().singleton_methods))
        };
        unit.references_at(cursor.at).any(is_call)
    });
    let is_alias = meaning
        .symbols
        .first()
        .is_some_and(|named| named.kind == Kind::Alias && named.unit.is_cpp);
    let is_call = is_call && !is_alias;
    let is_certain = meaning.is_certain && meaning.is_constructor_certain;
    let all = shown(&meaning.constructors)
        .into_iter()
        .filter(|symbol| is_call && !symbol.unit.is_prelude());
    all.map(|symbol| site_of(workspace, symbol, is_certain))
        .collect()
}

/// Whether a condition that can't be decided here chooses among these definitions.
fn are_alternatives(shown: &[&Symbol]) -> bool {
    let has_body = |symbol: &&&Symbol| {
        !symbol.is_prototype
            && !symbol.is_inactive()
            && !symbol.is_property
            && symbol.kind != Kind::Interface
    };
    let mut bodies = shown.iter().filter(has_body);
    let Some(first) = bodies.next() else {
        return false;
    };
    // A member of a union is that of each arm, and TypeScript merges a type with a value.
    bodies.any(|other| {
        let is_merged = first.unit.family == Family::Script && first.kind != other.kind;
        other.at != first.at
            && !other.is_part_of(first)
            && other.owner() == first.owner()
            && !is_merged
    })
}

/// Those of a thing's declarations that a reader is after.
fn shown(symbols: &[Symbol]) -> Vec<&Symbol> {
    let mut shown: Vec<&Symbol> = Vec::new();
    for symbol in symbols {
        let is_covered = |known: &&Symbol| {
            let is_beside = known.unit.id == symbol.unit.id && known.scope == symbol.scope;
            (*known == symbol && known.unit.id == symbol.unit.id)
                || (symbol.is_prototype
                    && !known.is_prototype
                    && (is_beside || symbol.unit.family == Family::C))
                || (is_beside && symbol.unit.family == Family::Rust && symbol.is_local())
                || (is_beside
                    && (symbol.kind.is_variable() || symbol.is_property)
                    && symbol.unit.rules().assignment_declares)
        };
        if !shown.iter().any(is_covered) {
            shown.push(symbol);
        }
    }
    shown
}

/// The definitions for other platforms. There may be sixty, so their files are only lexed.
fn copies(workspace: &Workspace, meaning: &Meaning) -> Vec<Site> {
    let copy = |&file| {
        let name = &meaning.symbols.first()?.name;
        let document = workspace.document(file)?;
        let (at, _) = *lexed_definitions(&document, name).first()?;
        let is_static = document.line(document.line_of(at)).starts_with(b"static ");
        (!is_static)
            .then(|| Sites::of_file(workspace, file, document).at(at, name, meaning.is_certain))
    };
    meaning.copies.iter().filter_map(copy).collect()
}

/// The file that best stands for a package: its documentation, or its namesake.
fn package(workspace: &Workspace, folder: &Path, cursor: &Cursor) -> Option<Site> {
    let is_inside = workspace.in_folder(folder);
    let is_code = |&file: &_| {
        is_inside(file) && workspace.corpus.file(file).language == cursor.document.language
    };
    let file = workspace
        .corpus
        .files()
        .filter(is_code)
        .min_by_key(|&file| {
            let path = workspace.path(file);
            (
                workspace.is_auxiliary(file),
                !path.ends_with("doc.go"),
                path.file_stem() != folder.file_name(),
            )
        })?;
    let document = workspace.document(file)?;
    let clause = document
        .markup()
        .definitions
        .first()
        .filter(|definition| definition.kind == DefinitionKind::Member);
    let at = clause.map_or(0, |definition| definition.name.start);
    Some(Sites::of_file(workspace, file, document).at(at, &cursor.name, true))
}
