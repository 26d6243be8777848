//! The uses that a removed definition has left behind.

use bstr::ByteSlice;
use rayon::prelude::*;

use super::cursor::{Cursor, name_at, qualifiers};
use super::meaning::{Meaning, Prefer};
use crate::corpus::FileRef;
use crate::resolve::rules::Family;
use crate::resolve::{Answer, Error, Site, Workspace};
use crate::sort::MergeSort;
use crate::syntax::{Context, Language};

/// A name in more files has other meanings too, and each of these has to be parsed.
const MAX_FILES: usize = 100;
const MAX_IN_FILE: usize = 20;

/// Where code of this language has the name, and it means nothing else that is known. Those are
/// certain only if nothing in the roots defines such a name any more, and no receiver precedes it.
pub fn dangling(workspace: &Workspace, name: &str, language: Language) -> Result<Answer, Error> {
    let is_kin = |file: FileRef| {
        let own = workspace.corpus.file(file).language;
        own == language
            || Family::of(own).is_some_and(|family| Some(family) == Family::of(language))
    };
    let mentions = workspace.files_with(name);
    let mentions: Vec<_> = mentions
        .iter()
        .filter(|mention| is_kin(mention.file))
        .collect();
    let has_namesake = mentions.iter().any(|mention| mention.definition.is_some());
    if mentions.len() > MAX_FILES {
        workspace.report_limit(|| {
            format!(
                "only {MAX_FILES} of the {} files with `{name}` were read",
                mentions.len()
            )
        });
    }
    let in_file = |file: FileRef| -> Option<Vec<Site>> {
        let document = workspace.document(file)?;
        let markup = document.markup();
        let is_use = |at: &usize| {
            name_at(&document, *at) == Some(*at..at + name.len())
                && markup.context_at(*at) == Context::Code
                && markup.definition_at(*at).is_none()
        };
        let site = |at: usize| {
            let cursor = Cursor::new(
                workspace,
                Some(file),
                workspace.path(file),
                document.clone(),
                at,
            );
            let meaning = Meaning::at(workspace, &cursor, Prefer::Reference);
            let is_certain = !has_namesake && qualifiers(&document, at).is_empty();
            let is_dangling = meaning.symbols.is_empty() && meaning.outside.is_none();
            is_dangling.then(|| cursor.sites(workspace).at(at, name, is_certain))
        };
        Some(
            document
                .text
                .find_iter(name)
                .filter(is_use)
                .take(MAX_IN_FILE)
                .filter_map(site)
                .collect(),
        )
    };
    let mut answer = Answer::about(name);
    answer.sites = mentions
        .par_iter()
        .take(MAX_FILES)
        .filter_map(|mention| in_file(mention.file))
        .flatten_iter()
        .collect();
    answer.sites.merge_sort_by_key(|site| !site.is_certain);
    workspace.finish(answer)
}
