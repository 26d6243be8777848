//! A function that is put in a table, or in a work item or a timer, is called wherever that is
//! used. Nothing proves which of those uses run it, so each is a guess.

use std::sync::Arc;

use itertools::Itertools;

use super::classifier::Use;
use super::cursor::Cursor;
use super::meaning::{Meaning, Prefer};
use super::scan::occurrences;
use super::use_search::UseSearch;
use crate::resolve::infer::Resolver;
use crate::resolve::symbols::{Expression, ExpressionId, Kind, Reference, Role};
use crate::resolve::unit::{Symbol, Unit};
use crate::resolve::{Answer, Error, Site, Workspace};

const MAX_HOLDERS: usize = 3;

/// A name in more files is too common to be one table, and its uses would bury the callers.
const MAX_FILES: usize = 150;

/// A call puts a function in its first argument if its name has one of these.
const STORING_WORDS: [&str; 4] = ["init", "setup", "declare", "define"];

pub fn through_holders(workspace: &Workspace, uses: &[Use]) -> Result<Vec<Site>, Error> {
    let stored = uses
        .iter()
        .filter(|used| used.site.role == Some(Role::Value) && used.assigned.is_empty());
    let holders = stored
        .take(4 * MAX_HOLDERS)
        .filter_map(|used| Some((holder(workspace, &used.site)?, &used.site)));
    let mut sites = Vec::new();
    for (cursor, stored_at) in holders
        .unique_by(|(cursor, _)| cursor.name.clone())
        .take(MAX_HOLDERS)
    {
        let meaning = Meaning::at(workspace, &cursor, Prefer::Declaration);
        if workspace.count_files_with(&cursor.name) > MAX_FILES
            || meaning
                .symbols
                .first()
                .is_some_and(|symbol| symbol.kind == Kind::Parameter)
        {
            continue;
        }
        let search = UseSearch {
            workspace,
            cursor: &cursor,
            meaning: &meaning,
            lists_all: false,
            follows_assignments: false,
        };
        let uses = search
            .run(&mut Answer::default(), &mut |_| {})?
            .into_iter()
            .map(|used| used.site);
        let is_elsewhere = |site: &Site| {
            site.function.is_some()
                && (&site.place, site.line) != (&stored_at.place, stored_at.line)
        };
        let may_run = |site: &Site| {
            site.role != Some(Role::Write) && (site.is_certain || meaning.symbols.is_empty())
        };
        let through = meaning
            .symbols
            .first()
            .map_or(cursor.name.clone(), |symbol| symbol.qualified_name());
        sites.extend(uses.filter(is_elsewhere).filter(may_run).map(|site| Site {
            is_certain: false,
            role: Some(Role::Value),
            through: Some(through.clone()),
            ..site
        }));
    }
    Ok(sites)
}

/// The field that a function ends up in, if it is passed here to another that stores its parameter.
pub fn stored_by_callee(workspace: &Workspace, site: &Site) -> Option<Symbol> {
    let cursor = Cursor::all(workspace, &site.subject()).ok()?.pop()?;
    let unit = cursor.unit.as_ref()?;
    let (callee, position) = unit.expressions.iter().find_map(|expression| {
        let Expression::Call(callee, arguments) = expression else {
            return None;
        };
        let is_passed = |id: &ExpressionId| {
            unit.reference(*id)
                .is_some_and(|argument| argument.at == Some(cursor.at))
        };
        Some((
            unit.reference(*callee)?,
            arguments.iter().position(is_passed)?,
        ))
    })?;
    let callee = only_symbol(workspace, unit, callee)?;
    let parameter = &callee.unit[*callee.parameters.get(position)?].name;

    let home = &callee.unit;
    let mut focus = occurrences(&home.document, parameter);
    focus.retain(|at| callee.extent.contains(at));
    let body = workspace.focused(
        home.file(),
        home.path.clone(),
        home.document.clone(),
        &focus,
    )?;
    let reads = body
        .references_in(&callee.extent)
        .filter(|read| read.name == *parameter && read.role == Role::Read);
    let mut targets =
        reads.filter_map(|read| only_symbol(workspace, &body, body.reference(read.operand)?));
    targets.find(|target| target.kind == Kind::Field)
}

fn only_symbol(workspace: &Workspace, unit: &Arc<Unit>, reference: &Reference) -> Option<Symbol> {
    let meaning = Meaning::of_reference(&mut Resolver::new(workspace, unit.clone()), reference);
    meaning
        .symbols
        .into_iter()
        .next()
        .filter(|_| meaning.is_certain)
}

/// The name of what the function at this site is put in.
fn holder(workspace: &Workspace, site: &Site) -> Option<Cursor> {
    let cursor = Cursor::all(workspace, &site.subject()).ok()?.pop()?;
    let unit = cursor.unit.as_ref()?;
    let table = || {
        let around = unit.around(cursor.at).pop().map(|id| &unit[id]);
        around
            .filter(|variable| variable.kind == Kind::Variable)
            .map(|variable| variable.at)
    };
    let at = first_argument(unit, cursor.at).or_else(table)?;
    Some(cursor.moved_to(workspace, at))
}

/// The offset of the first argument of a call that stores the name at `stored`.
fn first_argument(unit: &Unit, stored: usize) -> Option<usize> {
    let offset = |id: &ExpressionId| unit.reference(*id)?.at;
    unit.expressions.iter().find_map(|expression| {
        let Expression::Call(callee, arguments) = expression else {
            return None;
        };
        let (first, rest) = arguments.split_first()?;
        let stores = || {
            STORING_WORDS
                .iter()
                .any(|word| unit.head(*callee).to_lowercase().contains(word))
        };
        offset(first).filter(|_| rest.iter().any(|id| offset(id) == Some(stored)) && stores())
    })
}
