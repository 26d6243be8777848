//! Where a name is defined.

use std::path::Path;

use super::cursor::Cursor;
use super::guess::guesses;
use super::meaning::{Meaning, Prefer};
use super::sites::{Sites, lexed_definitions, site_of};
use crate::resolve::rules::Family;
use crate::resolve::symbols::Kind;
use crate::resolve::unit::Symbol;
use crate::resolve::{Answer, Error, Site, Subject, Workspace};
use crate::syntax::DefinitionKind;

pub fn definition(workspace: &Workspace, subject: &Subject) -> Result<Answer, Error> {
    let cursors = Cursor::all(workspace, subject)?;
    let meaning = match (subject, &cursors[..]) {
        (Subject::At { .. }, [cursor]) => Meaning::at(workspace, cursor, Prefer::Reference),
        _ => Meaning::default(),
    };
    if let Some(refusal) = meaning.refusal(&cursors, subject) {
        return workspace.finish(refusal);
    }
    let cursor = &cursors[0];
    let mut answer = Answer::about(&cursor.name);
    if matches!(subject, Subject::Named(_)) {
        let site = |it: &Cursor| it.sites(workspace).at(it.at, &it.name, it.unit.is_some());
        answer.sites = cursors.iter().map(site).collect();
        answer.notes.extend(super::qualified::note(&cursors));
        return workspace.finish(answer);
    }
    let shown = shown(&meaning.symbols);
    answer.sites = shown
        .iter()
        .map(|it| site_of(workspace, it, meaning.is_certain))
        .collect();
    answer.sites.extend(copies(workspace, &meaning));
    answer.sites.extend(
        meaning
            .folder
            .as_ref()
            .and_then(|it| package(workspace, it, cursor)),
    );
    if answer.sites.is_empty() {
        guesses(workspace, cursor, &mut answer);
    }
    workspace.finish(answer)
}

/// Those of a thing's declarations that a reader is after.
fn shown(symbols: &[Symbol]) -> Vec<&Symbol> {
    let mut shown: Vec<&Symbol> = Vec::new();
    for symbol in symbols {
        let is_covered = |known: &&Symbol| {
            let is_beside = known.unit.id == symbol.unit.id && known.scope == symbol.scope;
            *known == symbol
                || (known.kind == Kind::Constructor && symbol.kind == Kind::Type)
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

/// The lexer finds these, since there may be sixty and nothing else in them is needed.
fn copies(workspace: &Workspace, meaning: &Meaning) -> Vec<Site> {
    let copy = |&file| {
        let (name, document) = (&meaning.symbols.first()?.name, workspace.document(file)?);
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
        .filter(|it| it.kind == DefinitionKind::Member);
    let at = clause.map_or(0, |it| it.name.start);
    Some(Sites::of_file(workspace, file, document).at(at, &cursor.name, true))
}
