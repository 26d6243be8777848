//! What a framework means by a string: a template, a route or a translation. Each is a guess.

use std::sync::LazyLock;

use bstr::ByteSlice;
use serde::Deserialize;

use super::cursor::{Cursor, qualifiers};
use super::lexical::{has, last_word};
use super::sites::Sites;
use crate::corpus::FileRef;
use crate::resolve::{Answer, Site, Workspace};
use crate::sort::MergeSort;
use crate::syntax::{Context, Document, keys_named, rails_routes};
use crate::text::{Span, built_in_table};

/// A longer list of guesses helps nobody.
const MAX_FILES: usize = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FrameworkRules {
    templates: Templates,
    routes: Routes,
    translations: Translations,
    resources: Resources,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Resources {
    class: String,
    folder: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Templates {
    after: Vec<String>,
    endings: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Routes {
    after: Vec<String>,
    named_by: Vec<String>,
    helper_endings: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Translations {
    after: Vec<String>,
    folders: Vec<String>,
}

static RULES: LazyLock<FrameworkRules> =
    LazyLock::new(|| built_in_table(include_str!("../../../assets/resolve/strings.toml")));

/// `None` unless the cursor is in such a string, and the roots have what it names.
pub fn named_string(workspace: &Workspace, cursor: &Cursor) -> Option<Answer> {
    let document = &cursor.document;
    let string = string_at(document, cursor.at)?;
    let text = document.text[string.clone()].to_str().ok()?;
    let follows = |words: &[String]| is_after(document, string.start, words);
    let mut sites = Vec::new();
    if follows(&RULES.templates.after) {
        sites.extend(templates(workspace, cursor, text));
    }
    if follows(&RULES.routes.after) {
        // Django puts the application's name before a colon.
        sites.extend(routes(workspace, text.rsplit(':').next()?));
    }
    if follows(&RULES.translations.after) {
        sites.extend(translations(workspace, cursor, text));
    }
    answer(text, sites)
}

/// What a name that no code defines is generated from.
pub fn generated(workspace: &Workspace, cursor: &Cursor) -> Option<Answer> {
    route_helper(workspace, &cursor.name).or_else(|| resource(workspace, cursor))
}

/// The entry or the file behind `R.string.title` or `R.layout.main`.
fn resource(workspace: &Workspace, cursor: &Cursor) -> Option<Answer> {
    let names = qualifiers(&cursor.document, cursor.at);
    let [.., class, kind] = &names[..] else {
        return None;
    };
    let name = &cursor.name;
    let folder = format!("/{}/", RULES.resources.folder);
    let mut files = workspace.files_quoting(name);
    files.extend(workspace.ending_with(&format!("{kind}/{name}.xml")).iter());
    files.retain(|&file| {
        *class == RULES.resources.class && workspace.corpus.file(file).path.contains_str(&folder)
    });
    files.merge_sort_by_key(|&file| workspace.corpus.file(file).path.len());
    let entries = sites(workspace, files, name, |file, document| {
        let is_own_file = workspace.path(file).file_stem() == Some(name.as_ref());
        let forms = [format!("name=\"{name}\""), format!("+id/{name}\"")];
        let at = forms
            .iter()
            .find_map(|form| Some(document.text.find(form)? + form.len() - name.len() - 1));
        at.or(is_own_file.then_some(0)).into_iter().collect()
    });
    answer(name, entries)
}

/// The route that a method such as `story_path` is made from.
fn route_helper(workspace: &Workspace, name: &str) -> Option<Answer> {
    let mut endings = RULES.routes.helper_endings.iter();
    let route = endings.find_map(|ending| name.strip_suffix(ending))?;
    let mut sites = routes(workspace, route);
    if sites.is_empty() {
        for &file in workspace.ending_with("config/routes.rb").iter() {
            let document = workspace.document(file)?;
            let spans = rails_routes(&document)
                .into_iter()
                .filter(|found| found.name == route);
            let in_file = Sites::of_file(workspace, file, document.clone());
            sites.extend(
                spans
                    .take(1)
                    .map(|found| in_file.at(found.span.start, route, false)),
            );
        }
    }
    answer(name, sites)
}

fn answer(name: &str, sites: Vec<Site>) -> Option<Answer> {
    (!sites.is_empty()).then(|| Answer {
        sites,
        ..Answer::about(name)
    })
}

/// Without its quotes.
fn string_at(document: &Document, at: usize) -> Option<Span> {
    let regions = &document.markup().regions;
    let region = regions.get(regions.partition_point(|region| region.span.end <= at))?;
    let is_string =
        region.context == Context::String && region.span.contains(&at) && region.span.len() > 2;
    is_string.then(|| region.span.start + 1..region.span.end - 1)
}

/// Whether one of these words is the last before an offset, with only signs between.
fn is_after(document: &Document, at: usize, words: &[String]) -> bool {
    let before = document.text[..at].trim_end_with(|sign| " ([:=>\"'".contains(sign));
    let last = last_word(before);
    last.is_some_and(|last| {
        words
            .iter()
            .any(|word| *word.as_bytes() == before[last.clone()])
    })
}

fn templates(workspace: &Workspace, cursor: &Cursor, text: &str) -> Vec<Site> {
    let path = text.trim_start_matches(['/', '~']).replace('.', "/");
    let partial = match path.rsplit_once('/') {
        Some((folder, name)) => format!("{folder}/_{name}"),
        None => format!("_{path}"),
    };
    let mut files = Vec::new();
    for ending in &RULES.templates.endings {
        for stem in [&path, &partial] {
            files.extend(workspace.ending_with(&format!("{stem}{ending}")).iter());
        }
    }
    workspace.rank(&mut files, &cursor.path);
    // A controller's templates are in the folder that it is named after.
    let own = cursor
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    files.merge_sort_by_key(|&file| {
        let path = workspace.path(file);
        let folder = path.parent().and_then(|folder| folder.file_name());
        !folder.is_some_and(|folder| own.starts_with(&*folder.to_string_lossy()))
    });
    sites(workspace, files, text, |_, _| vec![0])
}

fn routes(workspace: &Workspace, name: &str) -> Vec<Site> {
    let mut files = workspace.files_quoting(name);
    files.extend(workspace.ending_with("config/routes.rb").iter());
    files.merge_sort_by_key(|&file| (workspace.is_auxiliary(file), workspace.path(file)));
    files.dedup();
    files.retain(|&file| !workspace.corpus.file(file).language.is_page());
    sites(workspace, files, name, |_, document| {
        let is_route = |&at: &usize| {
            let line = document.line(document.line_of(at));
            let is_whole = matches!(
                document.text.get(at + name.len()),
                None | Some(b'"' | b'\'' | b',' | b'\n' | b'\r' | b' ')
            );
            let is_given = at > 0 && b"\"':".contains(&document.text[at - 1]);
            // A form's field or a test's data may have such a name, but no path beside it.
            let has_path = line.contains(&b'/')
                || line.trim_ascii_start().starts_with(b"name=")
                || line.contains_str("path(")
                || line.contains_str("->name(");
            is_whole && is_given && has_path && is_after(document, at, &RULES.routes.named_by)
        };
        document.text.find_iter(name).filter(is_route).collect()
    })
}

fn translations(workspace: &Workspace, cursor: &Cursor, key: &str) -> Vec<Site> {
    let names: Vec<String> = key
        .split('.')
        .filter(|name| !name.is_empty())
        .map(String::from)
        .collect();
    let Some(last) = names.last() else {
        return Vec::new();
    };
    let has_folder = |file: FileRef, wanted: &dyn Fn(&str) -> bool| {
        workspace
            .corpus
            .file(file)
            .path
            .split(|byte| b"/.".contains(byte))
            .any(|name| wanted(&name.to_str_lossy()))
    };
    let mut files = workspace.files_mentioning(last);
    files.retain(|&file| has_folder(file, &|name| has(&RULES.translations.folders, name)));
    workspace.rank(&mut files, &cursor.path);
    files.merge_sort_by_key(|&file| {
        (
            !has_folder(file, &|name| name == names[0]),
            !has_folder(file, &|name| name == "en"),
        )
    });
    sites(workspace, files, key, |file, document| {
        match document.language.name() {
            "json" | "toml" | "yaml" => keys_named(document, &names)
                .into_iter()
                .map(|span| span.start)
                .collect(),
            // Laravel's key starts with the name of its file.
            "php" if has_folder(file, &|name| name == names[0]) => quoted(document, last),
            _ => quoted(document, key),
        }
    })
}

/// Where this text first stands alone between quotation marks.
fn quoted(document: &Document, text: &str) -> Vec<usize> {
    let forms = [format!("'{text}'"), format!("\"{text}\"")];
    let first = forms
        .iter()
        .filter_map(|form| document.text.find(form))
        .min();
    first.map(|at| at + 1).into_iter().collect()
}

fn sites(
    workspace: &Workspace,
    files: Vec<FileRef>,
    name: &str,
    find: impl Fn(FileRef, &Document) -> Vec<usize>,
) -> Vec<Site> {
    let in_file = |file| {
        let document = workspace.document(file)?;
        let offsets = find(file, &document);
        let sites = Sites::of_file(workspace, file, document);
        (!offsets.is_empty()).then(|| offsets.into_iter().map(move |at| sites.at(at, name, false)))
    };
    let mut found = files.into_iter().filter_map(in_file);
    let sites = found.by_ref().take(MAX_FILES).flatten().collect();
    if found.next().is_some() {
        workspace.report_limit(|| {
            format!("more files have `{name}`; these are the likeliest {MAX_FILES}")
        });
    }
    sites
}
