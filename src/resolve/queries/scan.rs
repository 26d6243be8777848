//! Visits every occurrence of a name in many files, on all cores, the likeliest files first.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::cursor::name_at;
use super::guess::share_names;
use super::sites::Sites;
use crate::corpus::FileRef;
use crate::resolve::infer::Resolver;
use crate::resolve::rules::Family;
use crate::resolve::{Error, Workspace};
use crate::syntax::{Context, Document, Language};

/// Files past this many are not parsed, so their occurrences stay undecided.
pub const MAX_PARSED_FILES: usize = 3000;

/// A file's later occurrences are left out.
const MAX_OCCURRENCES: usize = 5000;

/// The first batch is one file, so that something shows at once. They double up to this.
const MAX_BATCH: usize = 64;

/// One file's occurrences of the name, outside comments.
pub struct Occurrences<'a> {
    pub offsets: Vec<usize>,
    pub sites: Sites,
    /// `None` where the file is not parsed.
    pub resolver: Option<Resolver<'a>>,
}

/// The files in a language, or in its kin, that may have a name in their code. The nearest come first.
pub fn candidates(
    workspace: &Workspace,
    name: &str,
    language: Language,
    near: &Path,
) -> Vec<FileRef> {
    let interpolates = matches!(Family::of(language), Some(Family::Python | Family::Script));
    let with_word = workspace.files_with(name);
    let mut files = Vec::from_iter(
        with_word
            .iter()
            .filter(|it| !it.is_quoted || interpolates)
            .map(|it| it.file),
    );
    let (views, is_known) = (
        workspace.corpus.segments.iter().enumerate(),
        workspace.has_word(name),
    );
    let unindexed = views.flat_map(|(segment, view)| {
        view.unindexed
            .ones()
            .map(move |file| FileRef::new(segment, file))
    });
    files.extend(unindexed.filter(|&file| !is_known(file)));
    files.retain(|&file| share_names(workspace.corpus.file(file).language, language));
    workspace.rank(&mut files, near);
    files
}

/// Gives `collect` what `visit` makes of each batch of files, in order, until it returns false. A
/// file whose text fails `is_relevant` is not parsed.
pub fn scan<'a, T: Send>(
    workspace: &'a Workspace<'a>,
    files: &[FileRef],
    name: &str,
    is_relevant: &(dyn Fn(FileRef, &Document) -> bool + Sync),
    visit: impl Fn(Occurrences<'a>) -> Vec<T> + Sync,
    mut collect: impl FnMut(Vec<T>) -> bool,
) -> Result<(), Error> {
    let mut done = 0;
    while done < files.len() {
        let batch = &files[done..files.len().min(done + (done + 1).min(MAX_BATCH))];
        let in_file = |&file: &FileRef| {
            let path = workspace.path(file);
            let windows = workspace
                .files
                .open(&path)
                .inspect_err(|error| workspace.report(file, error));
            let mut windows = windows
                .into_iter()
                .flatten()
                .map_while(|it| it.inspect_err(|error| workspace.report(file, error)).ok())
                .peekable();
            let mut found = Vec::new();
            while let Some(document) = windows.next().filter(|_| !workspace.cancel.is_cancelled()) {
                let is_whole = document.offset == 0 && windows.peek().is_none();
                if !is_whole || is_relevant(file, &document) {
                    let may_parse = is_whole && done < MAX_PARSED_FILES;
                    found.extend(
                        occurrences(workspace, file, document, name, may_parse)
                            .into_iter()
                            .flat_map(&visit),
                    );
                }
            }
            found
        };
        let found = batch
            .par_iter()
            .with_max_len(1)
            .flat_map_iter(in_file)
            .collect();
        workspace.check()?;
        done += batch.len();
        if !collect(found) {
            break;
        }
    }
    Ok(())
}

fn occurrences<'a>(
    workspace: &'a Workspace<'a>,
    file: FileRef,
    document: Arc<Document>,
    name: &str,
    may_parse: bool,
) -> Option<Occurrences<'a>> {
    let mut offsets = offsets(&document, name);
    if offsets.len() > MAX_OCCURRENCES {
        let path = workspace.corpus.file(file).place().shown;
        workspace.report_limit(|| {
            format!(
                "the list is cut: {} has `{name}` more than {MAX_OCCURRENCES} times",
                path.display()
            )
        });
        offsets.truncate(MAX_OCCURRENCES);
    }
    offsets.first()?;
    let unit = may_parse
        .then(|| workspace.focused(Some(file), workspace.path(file), document.clone(), &offsets));
    let unit = unit.flatten();
    Some(Occurrences {
        offsets,
        sites: unit.as_ref().map_or_else(
            || Sites::of_file(workspace, file, document),
            |it| Sites::of_unit(workspace, it),
        ),
        resolver: unit.map(|unit| Resolver::new(workspace, unit)),
    })
}

pub fn offsets(document: &Document, name: &str) -> Vec<usize> {
    let all = memchr::memmem::find_iter(&document.text, name.as_bytes());
    // The cheap test comes first, or a long run of one letter would be measured again and again.
    let is_inside = |at: usize| document.text.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let words = all.filter(|&at| {
        !is_inside(at + name.len()) && name_at(document, at) == Some(at..at + name.len())
    });
    words
        .filter(|&at| document.markup().context_at(at) != Context::Comment)
        .collect()
}
