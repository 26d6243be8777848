//! The file that an include, or a string with a path in it, names.

use bstr::ByteSlice;

use super::cursor::Cursor;
use super::sites::Sites;
use crate::corpus::FileRef;
use crate::resolve::imports::IncludeClosure;
use crate::resolve::rules::Family;
use crate::resolve::{Answer, Workspace};
use crate::sort::MergeSort;
use crate::syntax::Context;
use crate::syntax::directives::includes;

/// A longer list of guesses helps nobody.
const MAX_FILES: usize = 50;

/// `None` unless the cursor is on a path that leads to some file of the roots.
pub fn named_file(workspace: &Workspace, cursor: &Cursor) -> Option<Answer> {
    let line = cursor.document.line(cursor.document.line_of(cursor.at));
    let is_c = Family::of(cursor.document.language) == Some(Family::C);
    let include = includes(line).pop().filter(|_| is_c);
    let is_include = include.is_some();
    let path = include
        .map(|include| include.path)
        .or_else(|| quoted_path(cursor))?;
    let beside = workspace.locate(&cursor.path.parent()?.join(&path));
    let suffix = path.trim_start_matches(['.', '/']);
    let mut files =
        beside.map_or_else(|| workspace.ending_with(suffix).to_vec(), |file| vec![file]);
    workspace.rank(&mut files, &cursor.path);
    if is_include && files.len() > 1 {
        prefer_included(workspace, cursor, &mut files);
    }
    let mut answer = Answer::about(&path);
    if files.len() > MAX_FILES {
        answer.notes.push(format!(
            "{} files end in `{suffix}`; these are the nearest {MAX_FILES}",
            files.len()
        ));
    }
    // Only an include says where its path starts from.
    let is_certain = files.len() == 1 && (is_include || beside.is_some());
    let site = |file| {
        Some(
            Sites::of_file(workspace, file, workspace.windows(file).next()?)
                .at(0, &path, is_certain),
        )
    };
    answer.sites = files.into_iter().take(MAX_FILES).filter_map(site).collect();
    (!answer.sites.is_empty()).then_some(answer)
}

/// The run of a path's characters around the cursor, in a string or in prose, if it has a dot or a slash.
fn quoted_path(cursor: &Cursor) -> Option<String> {
    let document = &cursor.document;
    let is_text = document.language.is_prose_or_data()
        || document.markup().context_at(cursor.at) == Context::String;
    if !is_text
        || cursor
            .unit
            .iter()
            .any(|unit| unit.references_at(cursor.at).next().is_some())
    {
        return None;
    }
    let is_in_path = |c: char| c.is_alphanumeric() || "._-/@+".contains(c);
    let line = document.span_of(document.line_of(cursor.at));
    let start = line.start
        + document.text[line.start..cursor.at]
            .trim_end_with(is_in_path)
            .len();
    let end = line.end
        - document.text[cursor.at..line.end]
            .trim_start_with(is_in_path)
            .len();
    let path = document.text[start..end]
        .to_str()
        .ok()?
        .trim_end_matches('.');
    path.contains(['.', '/']).then(|| path.into())
}

fn prefer_included(workspace: &Workspace, cursor: &Cursor, files: &mut [FileRef]) {
    let Some(unit) = &cursor.unit else {
        return;
    };
    let mut closure = IncludeClosure::default();
    let direct = (0..includes(&unit.document.text).len())
        .map_while(|position| closure.get(position, workspace, unit));
    let direct: Vec<_> = direct.collect();
    files.merge_sort_by_key(|file| !direct.contains(file));
}
