//! The calls of a function: direct ones, and those through an interface, a base class or a pointer.
//! Where it is passed or stored is a row too, since that is how it comes to be called.

use itertools::Itertools;

use super::classifier::Use;
use super::cursor::Cursor;
use super::holders::{stored_by_callee, through_holders};
use super::meaning::{Meaning, Prefer};
use super::sites::is_function;
use super::use_search::UseSearch;
use crate::resolve::symbols::{Kind, Role};
use crate::resolve::unit::Symbol;
use crate::resolve::{Answer, Error, Site, Subject, Workspace};
use crate::sort::MergeSort;
use crate::syntax::DefinitionKind;

/// How many of the fields that a function is assigned to have their calls looked for.
const MAX_POINTERS: usize = 4;

/// How many calls that take the function as an argument are followed. Each parses its callee.
const MAX_HANDOVERS: usize = 16;

/// One level of the tree. Unless the place names a function, it means the function around it.
pub fn callers(workspace: &Workspace, subject: &Subject) -> Result<Answer, Error> {
    let cursors = functions_at(workspace, subject)?;
    let meaning = Meaning::of_all(workspace, &cursors);
    if let Some(refusal) = meaning.refusal(&cursors, subject) {
        return workspace.finish(refusal);
    }
    let cursor = &cursors[0];
    let mut answer = Answer::about(&cursor.name);
    let search = |meaning| UseSearch {
        workspace,
        cursor,
        meaning,
        lists_all: false,
        follows_assignments: true,
    };
    let mut all = search(&meaning).run(&mut answer, &mut |_| {})?;
    let pointers = pointers(workspace, &all);
    for pointer in &pointers {
        let through = pointer.symbols[0].qualified_name();
        let mut more = search(pointer).run(&mut Answer::default(), &mut |_| {})?;
        more.retain(|used| used.site.role == Some(Role::Call));
        for call in &mut more {
            call.site.through = Some(through.clone());
        }
        all.extend(more);
    }
    let held = through_holders(workspace, &all)?;
    // To read or write a property is to call it.
    let is_property = meaning
        .symbols
        .first()
        .is_some_and(|symbol| symbol.is_property);
    let is_call = |site: &Site| match site.role {
        Some(Role::Call | Role::Value) => true,
        Some(Role::Read | Role::Write) => is_property || meaning.symbols.is_empty(),
        _ => false,
    };
    answer.sites = all
        .into_iter()
        .map(|used| used.site)
        .filter(is_call)
        .chain(held)
        .collect();
    answer.sites.merge_sort_by_key(|site| {
        (
            !site.is_certain,
            site.role == Some(Role::Value),
            site.through.is_some(),
        )
    });
    let none = format!("nothing in the roots calls `{}`", answer.name);
    workspace.finish_list(answer, none)
}

/// The function that a place names, or else the one around it.
pub fn functions_at(workspace: &Workspace, subject: &Subject) -> Result<Vec<Cursor>, Error> {
    let mut cursors = Cursor::all(workspace, subject)?;
    if let (Subject::At { .. }, [cursor]) = (subject, &mut cursors[..])
        && !names_function(workspace, cursor)
        && let Some(at) = cursor.sites(workspace).function_around(cursor.at)
    {
        *cursor = cursor.moved_to(workspace, at);
    }
    Ok(cursors)
}

/// The fields and variables that the function is assigned to.
fn pointers(workspace: &Workspace, uses: &[Use]) -> Vec<Meaning> {
    let stored = uses
        .iter()
        .filter(|used| used.site.is_certain && used.site.role == Some(Role::Value));
    let (assigned, passed): (Vec<_>, Vec<_>) = stored.partition(|used| !used.assigned.is_empty());
    if passed.len() > MAX_HANDOVERS {
        workspace.report_limit(|| {
            format!(
                "it is passed on in {} places, and only the first {MAX_HANDOVERS} are followed",
                passed.len()
            )
        });
    }
    let passed = passed
        .iter()
        .take(MAX_HANDOVERS)
        .filter_map(|used| stored_by_callee(workspace, &used.site));
    let assigned = assigned
        .iter()
        .map(|used| used.assigned[0].clone())
        .chain(passed);
    let all: Vec<_> = assigned
        .filter(|symbol| symbol.kind.is_variable())
        .unique_by(|symbol| symbol.key())
        .collect();
    if all.len() > MAX_POINTERS {
        workspace.report_limit(|| {
            format!(
                "it is stored in {} places, and calls through only the first {MAX_POINTERS} \
                 are listed",
                all.len()
            )
        });
    }
    let meaning = |pointer: Symbol| Meaning {
        symbols: vec![pointer],
        is_certain: true,
        ..Meaning::default()
    };
    all.into_iter().take(MAX_POINTERS).map(meaning).collect()
}

fn names_function(workspace: &Workspace, cursor: &Cursor) -> bool {
    let Some(unit) = &cursor.unit else {
        let defined = cursor.document.markup().definition_at(cursor.at);
        return cursor.document.text[cursor.at + cursor.name.len()..].starts_with(b"(")
            || defined.is_some_and(|definition| definition.kind == DefinitionKind::Function);
    };
    let meaning = Meaning::at(workspace, cursor, Prefer::Declaration);
    unit.references_at(cursor.at)
        .any(|reference| reference.role == Role::Call)
        || meaning.symbols.first().is_some_and(|symbol| {
            is_function(&symbol.unit, symbol.id) && symbol.kind != Kind::Macro
        })
}
