//! The calls in a function, in the order of its source.

use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use rayon::prelude::*;
use regex::bytes::Regex;

use super::callers::functions_at;
use super::cursor::{Cursor, qualifiers};
use super::definition::targets;
use super::implementations::implementations;
use super::installed::with_installed;
use super::meaning::{Meaning, Prefer, may_construct};
use super::sites::is_function;
use crate::resolve::infer::{Binding, Resolver, Type};
use crate::resolve::symbols::{Kind, Namespace, Reference, Role};
use crate::resolve::unit::{Symbol, Unit};
use crate::resolve::{Answer, Callee, Error, Site, Subject, Workspace};
use crate::sort::MergeSort;
use crate::syntax::{Colour, Context, DefinitionKind, Outline, colours};
use crate::text::{Span, for_each_word, is_ascii_word};

/// A function with more is a generated table.
const MAX_CALLS: usize = 5000;

/// Among more files that define a name, the likeliest is too poor a guess to build a chain on.
const MAX_NAMESAKES: usize = 50;

/// A function that calls nothing is a mere helper up to this length.
const MAX_HELPER_LINES: usize = 6;

/// Matches the name of a call that logs, joined to its qualifiers by dots.
static LOGGING: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"(?i)(?:^|\.)_?(?:[ksg]?log|logger|logging|console|tracing)\.",
        r"^(?:pr|dev|netdev)_(?:err|warn|info|dbg|debug|notice|crit)",
        r"^(?:trace_|WARN_ON|BUG_ON|(?:debug_)?assert|LOG)",
        r"^(?:printk|e?print(?:ln)?|debug|info|warn|trace|\w*Log|log_\w+|\w+_log)$",
    ];
    Regex::new(&forms.map(|form| format!("(?-u:{form})")).join("|")).expect("a pattern")
});

/// A call, with what the search for a chain needs to know of it.
pub struct Call {
    pub site: Site,
    /// The member of an interface, or the pointer, if the callee is chosen at run time.
    pub member: Option<Symbol>,
    pub is_logging: bool,
    /// Nothing tells which of many namesakes it means, so a chain does not follow it.
    pub is_ambiguous: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A name that is known to come from outside leads into its installed dependency.
    List,
    /// A function that is passed or stored counts as called.
    Chain,
}

/// For a member of an interface or a pointer to a function, the rows are what it may run.
pub fn callees(workspace: &Workspace, subject: &Subject) -> Result<Answer, Error> {
    let named = Cursor::all(workspace, subject)?;
    let meaning = Meaning::of_all(workspace, &named);
    if meaning.symbols.first().is_some_and(is_dispatched) {
        let mut answer = implementations(workspace, subject)?;
        let through = meaning.symbols[0].qualified_name();
        for site in &mut answer.sites {
            site.function = Some(site.subject());
            site.callee = Some(Box::new(Callee {
                target: Some(site.clone()),
                ..Callee::default()
            }));
            site.through = Some(through.clone());
        }
        if !answer.sites.is_empty() || meaning.symbols[0].kind.is_callable() {
            return Ok(answer);
        }
    }
    let function = match definition_of(workspace, subject)? {
        Ok(function) => function,
        Err(refusal) => return workspace.finish(refusal),
    };
    let mut answer = Answer::about(&function.name);
    answer.sites = calls_in(workspace, &function, Purpose::List)
        .into_iter()
        .map(|call| call.site)
        .collect();
    let none = format!("`{}` calls nothing", answer.name);
    workspace.finish_list(answer, none)
}

/// The name in the definition of the function that a place names or lies in, or why there is none.
pub fn definition_of(
    workspace: &Workspace,
    subject: &Subject,
) -> Result<Result<Cursor, Answer>, Error> {
    let mut cursors = functions_at(workspace, subject)?;
    if let [cursor] = &mut cursors[..]
        && cursor.name.is_empty()
        && let Some(at) = cursor
            .unit
            .as_ref()
            .and_then(|unit| Some(unit[unit.around(cursor.at).pop()?].at))
    {
        *cursor = cursor.moved_to(workspace, at);
    }
    let meaning = cursors
        .first()
        .map(|cursor| Meaning::at(workspace, cursor, Prefer::Declaration))
        .unwrap_or_default();
    if let Some(refusal) = meaning.refusal(&cursors, subject) {
        return Ok(Err(refusal));
    }
    let cursor = cursors.swap_remove(0);
    if extent(&cursor).is_some() {
        return Ok(Ok(cursor));
    }
    let found = targets(workspace, &cursor, &meaning);
    match found.sites.first() {
        Some(target) => Ok(Ok(Cursor::all(workspace, &target.subject())?.swap_remove(0))),
        None => Ok(Err(found)),
    }
}

pub fn calls_in(workspace: &Workspace, function: &Cursor, purpose: Purpose) -> Vec<Call> {
    let Some(extent) = extent(function) else {
        return Vec::new();
    };
    let document = &function.document;
    let mut named = lexed_calls(function, &extent);
    let focus: Vec<_> = [function.at]
        .into_iter()
        .chain(named.iter().map(|name| name.start))
        .chain([extent.end.saturating_sub(2)])
        .collect();
    let unit = function.unit.as_ref().and_then(|_| {
        workspace.focused(
            function.file,
            function.path.clone(),
            document.clone(),
            &focus,
        )
    });
    if let Some(unit) = &unit {
        // The lexer's calls stay where the parser has read nothing, as in a macro's arguments.
        named.retain(|span| {
            let name = document.text[span.clone()].to_str_lossy();
            // A macro that expands to cases or declarations does not parse as a call.
            let is_macro = || workspace.defines(&name, unit.family, DefinitionKind::Macro);
            (unit.references_at(span.start).next().is_none()
                && unit.declared_at(&name, span.start).is_none())
                || is_macro()
        });
        let may_be_function = |reference: &Reference| {
            purpose == Purpose::Chain
                && reference.role == Role::Read
                && workspace.defines(&reference.name, unit.family, DefinitionKind::Function)
        };
        let references = unit
            .references_in(&extent)
            .filter(|reference| is_call(reference) || may_be_function(reference));
        named.extend(
            references
                .filter_map(|reference| Some(reference.at?..reference.at? + reference.name.len())),
        );
        named.merge_sort_by_key(|name| name.start);
        named.dedup_by_key(|name| name.start);
    }
    if named.len() > MAX_CALLS {
        named.truncate(MAX_CALLS);
        workspace.report_limit(|| format!("the list is cut after {MAX_CALLS} calls"));
    }
    let of_run = |names: &[Span]| {
        let mut resolver = unit.clone().map(|unit| Resolver::new(workspace, unit));
        let cursor = |name: &Span| Cursor {
            file: function.file,
            path: function.path.clone(),
            document: document.clone(),
            unit: unit.clone(),
            at: name.start,
            name: document
                .text
                .get(name.clone())
                .unwrap_or_default()
                .to_str_lossy()
                .into(),
        };
        names
            .iter()
            .filter_map(|name| call_at(workspace, &cursor(name), resolver.as_mut(), purpose))
            .collect::<Vec<_>>()
    };
    named
        .par_chunks(named.len().div_ceil(rayon::current_num_threads()).max(1))
        .flat_map_iter(of_run)
        .collect()
}

/// The names of the types of its parameters and its result, if it is a function or a pointer to one.
pub fn signature_types(workspace: &Workspace, symbol: &Symbol) -> Option<Vec<String>> {
    let Type::Function(Binding { symbol, .. }) =
        Resolver::new(workspace, symbol.unit.clone()).type_of(&Binding::of(symbol.clone()))
    else {
        return None;
    };
    let types = symbol
        .parameters
        .iter()
        .map(|&id| symbol.unit[id].ty)
        .chain([symbol.ty]);
    Some(types.map(|ty| symbol.unit.head(ty).into()).collect())
}

fn call_at(
    workspace: &Workspace,
    cursor: &Cursor,
    resolver: Option<&mut Resolver>,
    purpose: Purpose,
) -> Option<Call> {
    let reference = cursor.unit.as_ref().and_then(|unit| {
        unit.references_at(cursor.at)
            .max_by_key(|reference| is_call(reference))
    });
    let meaning = match (resolver, reference) {
        (Some(resolver), Some(reference)) => Meaning::of_reference(resolver, reference),
        (Some(resolver), None) => Meaning::of_text(resolver, cursor.at, &cursor.name),
        (None, _) => Meaning::default(),
    };
    let symbol = meaning.symbols.first();
    let has_arguments = cursor.document.text.get(cursor.at + cursor.name.len()) == Some(&b'(');
    let is_value = !has_arguments && reference.is_some_and(|reference| !is_call(reference));
    if is_value && !symbol.is_some_and(|symbol| symbol.kind == Kind::Function) {
        return None;
    }
    let has_many_namesakes =
        |unit: &Arc<Unit>| workspace.defining(&cursor.name, unit.family).len() > MAX_NAMESAKES;
    let is_ambiguous = purpose == Purpose::Chain
        && symbol.is_none()
        && meaning.outside.is_none()
        && cursor.unit.as_ref().is_some_and(has_many_namesakes);
    let answer = match (&meaning.outside, purpose) {
        _ if is_ambiguous => Answer::default(),
        (None, _) => targets(workspace, cursor, &meaning),
        (Some(_), Purpose::List) => with_installed(workspace, cursor, &meaning, Answer::default()),
        (Some(_), Purpose::Chain) => Answer::default(),
    };
    let target = answer.sites.into_iter().next();
    let is_certain =
        meaning.outside.is_some() || target.as_ref().is_some_and(|target| target.is_certain);
    let mut path = qualifiers(&cursor.document, cursor.at);
    path.push(cursor.name.clone());
    let is_logging = LOGGING.is_match(path.join(".").as_bytes());
    let member = symbol.filter(|symbol| is_dispatched(symbol)).cloned();
    let is_leaf = member.is_none()
        && symbol.is_some_and(|symbol| {
            symbol.kind.is_variable() && !is_function(&symbol.unit, symbol.id)
        });
    let site = Site {
        role: Some(if is_value { Role::Value } else { Role::Call }),
        function: target
            .as_ref()
            .filter(|target| !is_leaf && !target.is_installed)
            .map(Site::subject),
        callee: Some(Box::new(Callee {
            is_helper: is_logging
                || meaning.outside.is_some()
                || (member.is_none() && symbol.is_some_and(is_trivial)),
            target,
            condition: None,
        })),
        ..cursor
            .sites(workspace)
            .at(cursor.at, &cursor.name, is_certain)
    };
    Some(Call {
        site,
        member,
        is_logging,
        is_ambiguous,
    })
}

fn is_call(reference: &Reference) -> bool {
    may_construct(reference) || reference.namespace == Namespace::Macro
}

/// Whether what a call of it runs is chosen at run time.
fn is_dispatched(symbol: &Symbol) -> bool {
    let is_abstract =
        symbol.kind == Kind::Function && symbol.is_prototype && symbol.owner().is_some();
    is_abstract || (symbol.kind == Kind::Field && !is_function(&symbol.unit, symbol.id))
}

/// A short macro, or a short function that calls nothing. Its own head looks like one call.
fn is_trivial(symbol: &Symbol) -> bool {
    let text = symbol
        .unit
        .document
        .text
        .get(symbol.at..symbol.extent.end)
        .unwrap_or_default();
    let is_short = text.lines().nth(MAX_HELPER_LINES).is_none();
    let calls = text
        .windows(2)
        .filter(|pair| pair[1] == b'(' && is_ascii_word(pair[0]))
        .count();
    matches!(symbol.kind, Kind::Macro | Kind::MacroRules) && is_short
        || (symbol.kind.is_callable() && !symbol.is_prototype && is_short && calls <= 1)
}

/// All that follows the name, if the cursor is on that of a definition with a body.
fn extent(cursor: &Cursor) -> Option<Span> {
    let document = &cursor.document;
    let start = cursor.at + cursor.name.len();
    let Some(unit) = &cursor.unit else {
        document.markup().definition_at(cursor.at)?;
        let line = document.line_of(cursor.at);
        let entry = Outline::of(document, None)
            .entries
            .into_iter()
            .find(|entry| entry.line == line)?;
        return Some(start..document.span_of(*entry.extent.end()).end.max(start));
    };
    let declared = unit
        .ids()
        .map(|id| &unit[id])
        .filter(|own| own.at == cursor.at && own.kind != Kind::Import && !own.is_prototype);
    declared
        .map(|own| own.extent.end)
        .max()
        .map(|end| start.min(end)..end)
}

/// The words that a parenthesis follows, other than keywords and the names that are defined.
fn lexed_calls(function: &Cursor, extent: &Span) -> Vec<Span> {
    let document = &function.document;
    let markup = document.markup();
    let mut found = Vec::new();
    for_each_word(&document.text[extent.clone()], |word| {
        let word = extent.start + word.start..extent.start + word.end;
        let is_keyword = || {
            colours(document.language, &document.text, markup, word.clone())
                .iter()
                .any(|(_, colour)| *colour == Colour::Keyword)
        };
        if document.text.get(word.end) == Some(&b'(')
            && markup.context_at(word.start) == Context::Code
            && markup.definition_at(word.start).is_none()
            && !is_keyword()
        {
            found.push(word);
        }
    });
    found
}
