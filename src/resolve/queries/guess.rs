//! The jump by name, for where inference stops: namesakes, in the order of their likelihood.

use std::cmp::Reverse;

use bstr::ByteSlice;
use rayon::prelude::*;

use super::cursor::{Cursor, qualifiers};
use super::lexical::{are_kin, call_around, is_native, is_schema};
use super::locals::local_binding;
use super::scan::{is_whole_name, occurrences};
use super::sites::{Sites, lexed_definitions};
use super::visibility::with_code;
use crate::corpus::FileRef;
use crate::resolve::infer::{Environment, Resolver};
use crate::resolve::rules::Family;
use crate::resolve::symbols::Role;
use crate::resolve::{Answer, Site, Workspace};
use crate::sort::MergeSort;
use crate::syntax::{Context, DefinitionKind, Language};
use crate::text::{capitalised, singular};

/// A longer list of guesses helps nobody.
const MAX_FILES: usize = 50;

/// Adds the definitions of the cursor's name to an answer.
pub fn guesses(workspace: &Workspace, cursor: &Cursor, answer: &mut Answer) {
    let name = &cursor.name;
    let document = &cursor.document;
    let qualifier = qualifiers(document, cursor.at).pop();
    let reference = cursor
        .unit
        .as_ref()
        .and_then(|unit| unit.references_at(cursor.at).next());
    let is_call = reference.map_or(
        document.text[cursor.at + name.len()..].starts_with(b"("),
        |reference| reference.role == Role::Call,
    );
    let is_member =
        qualifier.is_some() || reference.is_some_and(|reference| reference.receiver.is_some());
    let qualifier = receiver_type(workspace, cursor)
        .or(qualifier.filter(|qualifier| !["", "self", "this"].contains(&&**qualifier)));

    let language = document
        .markup()
        .language_at(cursor.at)
        .unwrap_or(document.language);
    let is_unparsed = Family::of(document.language).is_none() && !language.is_prose_or_data();
    let local = (is_unparsed && !is_member)
        .then(|| local_binding(cursor))
        .flatten();

    let with_word = workspace.files_with(name);
    let defining = with_word
        .iter()
        .filter(|mention| mention.definition.is_some() && Some(mention.file) != cursor.file);
    let mut files: Vec<_> = defining.map(|mention| mention.file).collect();
    let is_related = |file| are_kin(workspace.corpus.file(file).language, language);
    if files.iter().any(|&file| is_related(file)) {
        files.retain(|&file| is_related(file));
    } else if cursor.unit.is_some() || (is_unparsed && document.language != Language::PLAIN) {
        // Another language's function may be called over a bridge, but its data may not.
        let is_function = |file| {
            with_word.iter().any(|mention| {
                mention.file == file && mention.definition == Some(DefinitionKind::Function)
            })
        };
        let is_callable_from_here =
            |file| is_native(workspace.corpus.file(file).language) || is_native(language);
        files.retain(|&file| is_call && is_function(file) && is_callable_from_here(file));
    }
    workspace.rank(&mut files, &cursor.path);

    if let Some(has_qualifier) = qualifier
        .as_ref()
        .map(|qualifier| workspace.has_word(qualifier))
    {
        files.merge_sort_by_key(|&file| (workspace.is_test(file), !has_qualifier(file)));
    }
    if files.len() > MAX_FILES {
        let note = format!(
            "{} files define `{name}`; these are from the likeliest {MAX_FILES}",
            files.len()
        );
        answer.notes.push(note);
    }

    let is_dynamic = cursor
        .unit
        .as_ref()
        .is_some_and(|unit| unit.rules().dynamic_members);
    let rated = |sites: &Sites, is_test: bool, (at, kind): (usize, DefinitionKind)| {
        let is_title = is_test && sites.document.markup().context_at(at) == Context::String;
        let is_longer = cursor.unit.is_some() && !is_whole_name(&sites.document, at, name);
        if is_title || is_longer {
            return None;
        }
        let site = sites.at(at, name, false);
        let owner = site.owner();
        let stem = site
            .place
            .relative
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let similarity = qualifier.as_ref().map_or(0, |qualifier| {
            (2 * similarity(qualifier, owner.unwrap_or_default())).max(similarity(qualifier, &stem))
        });
        let is_callable = kind == DefinitionKind::Declaration || kind >= DefinitionKind::Macro;
        let is_named_here = owner.is_some_and(|owner| document.text.contains_str(owner));
        let misfits = (
            is_member && owner.is_none() && similarity == 0,
            is_call != is_callable && (is_call || is_member) && !is_dynamic,
        );
        let is_stranger = is_member && !is_named_here;
        Some(((is_test, misfits, Reverse(similarity), is_stranger), site))
    };
    let own = cursor.sites(workspace);
    let mut declared = lexed_definitions(document, name);
    // The parser knows of members that the lexer does not, such as Python's `self.x`.
    for (unit, &id) in cursor
        .unit
        .iter()
        .flat_map(|unit| unit.named(name).iter().map(move |id| (unit, id)))
    {
        if unit.owner(id).is_some() && declared.iter().all(|&(at, _)| at != unit[id].at) {
            declared.push((unit[id].at, DefinitionKind::Member));
        }
    }
    let mut ranked: Vec<_> = declared
        .into_iter()
        .filter_map(|found| rated(&own, false, found))
        .collect();
    let of_file = |&file: &FileRef| {
        let mut all = Vec::new();
        for document in workspace.windows(file) {
            let sites = Sites::of_file(workspace, file, document);
            let declared = lexed_definitions(&sites.document, name).into_iter();
            all.extend(declared.filter_map(|found| rated(&sites, workspace.is_test(file), found)));
        }
        all
    };
    ranked.par_extend(files.par_iter().take(MAX_FILES).flat_map_iter(of_file));
    ranked.merge_sort_by_key(|(rank, _)| *rank);
    if is_member {
        answer.sites.extend(schema_types(workspace, name, language));
    }
    let local = local.map(|at| own.at(at, name, false));
    ranked.retain(|(_, site)| Some(site) != local.as_ref());
    answer.sites.extend(
        local
            .into_iter()
            .chain(ranked.into_iter().map(|(_, site)| site)),
    );
    if answer.sites.is_empty() && Family::of(document.language) == Some(Family::C) {
        answer.sites = made_by_macros(workspace, cursor);
    }
    if answer.sites.is_empty() {
        answer
            .notes
            .push(format!("no definition of `{name}` was found in the roots"));
    }
}

/// The name of the receiver's type, where members that no class declares go by that.
fn receiver_type(workspace: &Workspace, cursor: &Cursor) -> Option<String> {
    let unit = cursor
        .unit
        .as_ref()
        .filter(|unit| unit.rules().dynamic_members)?;
    let receiver = unit.references_at(cursor.at).next()?.receiver?;
    let ty =
        Resolver::new(workspace, unit.clone()).evaluate(unit, receiver, &Environment::default());
    Some(ty.instance().arms()[0].symbol()?.name.to_string())
}

/// A client that is generated from a schema has a member for each type, with a small first letter.
fn schema_types(workspace: &Workspace, member: &str, language: Language) -> Vec<Site> {
    let name = capitalised(member);
    let mut found = Vec::new();
    for mention in workspace
        .files_with(&name)
        .iter()
        .filter(|_| name != member)
    {
        let schema = workspace.corpus.file(mention.file).language;
        if is_schema(schema)
            && are_kin(schema, language)
            && let Some(document) = workspace.document(mention.file)
        {
            let sites = Sites::of_file(workspace, mention.file, document);
            let types = lexed_definitions(&sites.document, &name)
                .into_iter()
                .filter(|(_, kind)| *kind == DefinitionKind::Type);
            found.extend(types.map(|(at, _)| sites.at(at, &name, false)));
        }
    }
    found
}

/// A macro at the top of a C file may define its argument, as `DECLARE_WORK(job, run)` does.
fn made_by_macros(workspace: &Workspace, cursor: &Cursor) -> Vec<Site> {
    let name = &cursor.name;
    let mut files = with_code(workspace, name);
    files.retain(|&file| workspace.family(file) == Some(Family::C));
    workspace.rank(&mut files, &cursor.path);
    let mut found = Vec::new();
    for file in files.into_iter().take(MAX_FILES) {
        let Some(document) = workspace.document(file) else {
            continue;
        };
        let sites = Sites::of_file(workspace, file, document.clone());
        for at in occurrences(&document, name) {
            let is_macro = |(callee, _): (String, usize)| {
                !callee.contains(char::is_lowercase) && !callee.starts_with("EXPORT")
            };
            let is_declaration = !document.line(document.line_of(at)).starts_with(b"#")
                && sites.function_around(at).is_none();
            if call_around(&document, at, name).is_some_and(is_macro)
                && is_declaration
                && document.markup().context_at(at) == Context::Code
            {
                found.push(sites.at(at, name, false));
            }
        }
    }
    found
}

/// How much a receiver's name looks like a type's or a module's: `request` and `req` like `Request`.
fn similarity(qualifier: &str, owner: &str) -> u8 {
    let plain = |name: &str| singular(&name.replace('_', "").to_lowercase());
    let one = plain(qualifier);
    let other = plain(owner);
    if one.len().min(other.len()) < 3 {
        u8::from(qualifier == owner) * 3
    } else if one == other {
        3
    } else {
        u8::from(one.contains(&other) || other.contains(&one))
    }
}
