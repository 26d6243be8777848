//! The calls of a function: direct ones, and those through an interface, a base class or a pointer.

use super::cursor::Cursor;
use super::meaning::{Meaning, Prefer};
use super::sites::is_function;
use super::use_search::UseSearch;
use crate::resolve::symbols::{Kind, Role};
use crate::resolve::unit::Symbol;
use crate::resolve::{Answer, Error, Subject, Workspace};
use crate::syntax::DefinitionKind;

/// How many of the fields that a function is assigned to have their calls looked for.
const MAX_POINTERS: usize = 4;

/// One level of the tree. Unless the place names a function, it means the function around it.
pub fn callers(workspace: &Workspace, subject: &Subject) -> Result<Answer, Error> {
    let mut cursors = Cursor::all(workspace, subject)?;
    if let (Subject::At { .. }, [cursor]) = (subject, &mut cursors[..])
        && !names_function(workspace, cursor)
        && let Some(at) = cursor.sites(workspace).function_around(cursor.at)
    {
        *cursor = Cursor::new(
            workspace,
            cursor.file,
            cursor.path.clone(),
            cursor.document.clone(),
            at,
        );
    }
    let meaning = Meaning::of_all(workspace, &cursors);
    if let Some(refusal) = meaning.refusal(&cursors, subject) {
        return workspace.finish(refusal);
    }
    let cursor = &cursors[0];
    let mut answer = Answer::about(&cursor.name);
    let mut find = |meaning: &Meaning| {
        UseSearch {
            workspace,
            cursor,
            meaning,
            follows_calls: true,
        }
        .run(&mut answer.notes, &mut |_| {})
    };
    let mut all = find(&meaning)?;
    let passed = all
        .iter()
        .filter(|it| {
            it.site.role == Some(Role::Read) && it.site.is_certain && it.assigned.is_empty()
        })
        .count();

    let mut pointers: Vec<Symbol> = Vec::new();
    let assignments = all
        .iter()
        .filter(|it| it.site.is_certain && it.site.role == Some(Role::Read));
    for pointer in assignments
        .filter_map(|it| it.assigned.first())
        .filter(|it| it.kind.is_variable())
    {
        if !pointers.contains(pointer) && pointers.len() < MAX_POINTERS {
            pointers.push(pointer.clone());
        }
    }
    // To call a class is to call its constructor, whatever that is named.
    let constructor = meaning
        .symbols
        .first()
        .filter(|it| it.kind == Kind::Constructor);
    let class = constructor.and_then(|it| {
        it.owner()
            .filter(|class| class.name != it.name && class.kind == Kind::Type)
    });
    for other in pointers.into_iter().chain(class) {
        let through = (other.kind != Kind::Type).then(|| other.qualified_name());
        let mut more = find(&Meaning {
            symbols: vec![other],
            is_certain: true,
            ..Meaning::default()
        })?;
        more.iter_mut()
            .for_each(|it| it.site.through = through.clone());
        all.extend(more);
    }

    answer.sites = all
        .into_iter()
        .map(|it| it.site)
        .filter(|it| it.role == Some(Role::Call))
        .collect();
    answer
        .sites
        .sort_by_key(|it| (!it.is_certain, it.through.is_some()));
    let name = &answer.name;
    if passed > 0
        && meaning
            .symbols
            .first()
            .is_some_and(|it| it.kind.is_callable())
    {
        answer.notes.push(format!(
            "`{name}` is also passed as a value, to be called later; see its uses"
        ));
    } else if answer.sites.is_empty() {
        answer
            .notes
            .push(format!("nothing in the roots calls `{name}`"));
    }
    workspace.finish(answer)
}

fn names_function(workspace: &Workspace, cursor: &Cursor) -> bool {
    let Some(unit) = &cursor.unit else {
        let defined = cursor.document.markup().definition_at(cursor.at);
        return cursor.document.text[cursor.at + cursor.name.len()..].starts_with(b"(")
            || defined.is_some_and(|it| it.kind == DefinitionKind::Function);
    };
    let meaning = Meaning::at(workspace, cursor, Prefer::Declaration);
    unit.references_at(cursor.at)
        .any(|it| it.role == Role::Call)
        || meaning
            .symbols
            .first()
            .is_some_and(|it| is_function(&it.unit, it.id) && it.kind != Kind::Macro)
}
