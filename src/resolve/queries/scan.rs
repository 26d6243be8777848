//! Reads many files on all cores, the likeliest first, and finds a name's occurrences in each.

use std::sync::Arc;

use rayon::prelude::*;

use super::cursor::name_at;
use crate::corpus::FileRef;
use crate::resolve::{Error, Workspace};
use crate::syntax::Document;
use crate::text::{is_ascii_word, word_at};

/// Files past this many are not parsed, so their occurrences stay undecided.
pub const MAX_PARSED_FILES: usize = 3000;

/// The first batch is one file, so that something shows at once. They double up to this.
const MAX_BATCH: usize = 64;

/// A file, or one window of a very large one.
pub struct Scanned {
    /// `None` for a file that the roots don't have.
    pub file: Option<FileRef>,
    pub document: Arc<Document>,
    pub may_parse: bool,
}

/// Gives `collect` what `visit` makes of each batch of files, in order, until it returns false.
pub fn scan<T: Send>(
    workspace: &Workspace,
    files: &[FileRef],
    visit: impl Fn(Scanned) -> T + Sync,
    mut collect: impl FnMut(Vec<T>) -> bool,
) -> Result<(), Error> {
    let mut done = 0;
    while done < files.len() {
        let batch = &files[done..files.len().min(done + (done + 1).min(MAX_BATCH))];
        let in_file = |&file: &FileRef| {
            let mut windows = workspace.windows(file).peekable();
            let mut found = Vec::new();
            while let Some(document) = windows.next().filter(|_| !workspace.cancel.is_cancelled()) {
                let is_whole = document.offset == 0 && windows.peek().is_none();
                found.push(visit(Scanned {
                    file: Some(file),
                    document,
                    may_parse: is_whole && done < MAX_PARSED_FILES,
                }));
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

/// Where a name stands with no letter or digit beside it, as `grep -w` finds it.
pub fn occurrences(document: &Document, name: &str) -> Vec<usize> {
    let text = &document.text;
    let is_whole = |&at: &usize| {
        let end = at + name.len();
        let beside = [at.checked_sub(1), Some(end)].map(|offset| text.get(offset?).copied());
        // The cheap test comes first, or a long run of one letter would be measured again and again.
        match beside {
            _ if beside.iter().flatten().any(|&byte| is_ascii_word(byte)) => false,
            _ if beside.iter().flatten().all(u8::is_ascii) => true,
            _ => word_at(text, end - 1).is_some_and(|word| word.start >= at && word.end == end),
        }
    };
    let all = memchr::memmem::find_iter(text, name.as_bytes());
    all.filter(|at| document.own.contains(at))
        .filter(is_whole)
        .collect()
}

/// Whether an occurrence is all of a name, as `el` is not of `$el`.
pub fn is_whole_name(document: &Document, at: usize, name: &str) -> bool {
    name_at(document, at).is_none_or(|span| span.start >= at && span.end <= at + name.len())
}
