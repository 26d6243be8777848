//! The file and the word that a subject points at.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;

use super::lexical::last_word;
use super::sites::Sites;
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::rules::Family;
use crate::resolve::unit::Unit;
use crate::syntax::{Document, rendered_column};
use crate::text::{Span, WINDOW_BYTES, is_word_char, word_at};

/// Qualifiers before a name are looked for this far back, and are at most this many.
const MAX_CHAIN_BYTES: usize = 256;
const MAX_QUALIFIERS: usize = 8;

pub struct Cursor {
    pub file: Option<FileRef>,
    pub path: PathBuf,
    pub document: Arc<Document>,
    /// `None` for a language with no front end.
    pub unit: Option<Arc<Unit>>,
    /// The start of the name. Where there is none, the name is empty.
    pub at: usize,
    pub name: String,
}

impl Cursor {
    pub(super) fn open(
        workspace: &Workspace,
        path: &Path,
        line: usize,
        column: usize,
    ) -> Result<Cursor, String> {
        let path = path.canonicalize().map_err(|error| error.to_string())?;
        if workspace.reach.within.is_some() && !workspace.reach.leads(&path, &path) {
            return Err("outside the roots".into());
        }
        let document = window_with(workspace, &path, line).map_err(|error| error.to_string())?;
        let last = *document.lines().end();
        if line == 0 || column == 0 {
            return Err("lines and columns count from 1".into());
        } else if line > last {
            return Err(format!(
                "line {line} is past the end; the last line is {last}"
            ));
        }
        let start = document.span_of(line).start;
        let text = document.line(line);
        let column = in_notebook(&path, &document, line, column).unwrap_or(column);
        let mut starts = text
            .char_indices()
            .map(|(start, ..)| start)
            .chain([text.len()]);
        let Some(within) = starts.nth(column - 1) else {
            return Err(format!("column {column} is past the end of line {line}"));
        };
        Ok(Cursor::new(
            workspace,
            workspace.corpus.locate(&path),
            path,
            document,
            start + within,
        ))
    }

    pub fn new(
        workspace: &Workspace,
        file: Option<FileRef>,
        path: PathBuf,
        document: Arc<Document>,
        offset: usize,
    ) -> Cursor {
        let span = name_at(&document, offset).unwrap_or(offset..offset);
        Cursor {
            unit: workspace.focused(file, path.clone(), document.clone(), &[span.start]),
            name: document.text[span.clone()].to_str_lossy().into(),
            at: span.start,
            file,
            path,
            document,
        }
    }

    /// The cursor at another offset of the same file.
    pub fn moved_to(&self, workspace: &Workspace, offset: usize) -> Cursor {
        Cursor::new(
            workspace,
            self.file,
            self.path.clone(),
            self.document.clone(),
            offset,
        )
    }

    pub fn sites(&self, workspace: &Workspace) -> Sites {
        match &self.unit {
            Some(unit) => Sites::of_unit(workspace, unit),
            None => Sites::new(
                workspace,
                self.file,
                self.path.clone(),
                self.document.clone(),
            ),
        }
    }
}

/// forage counts a notebook's columns in the text of its cells, and grep in its JSON. A column at
/// which no name of the cell starts is taken as grep's.
fn in_notebook(path: &Path, document: &Document, line: usize, column: usize) -> Option<usize> {
    let text = document.line(line);
    let starts_name =
        |(at, ..): (usize, _, _)| word_at(text, at).is_some_and(|word| word.start == at);
    if document.cells.is_empty() || text.char_indices().nth(column - 1).is_some_and(starts_name) {
        return None;
    }
    rendered_column(path, document, line, column)
}

/// The whole file, or of a very large one the part that has this line.
fn window_with(workspace: &Workspace, path: &Path, line: usize) -> io::Result<Arc<Document>> {
    let has_line = |window: &Arc<Document>| {
        window.own.contains(&window.span_of(line).start) && window.lines().contains(&line)
    };
    workspace.files.whole(path).or_else(|error| {
        let is_large = path.metadata()?.len() > WINDOW_BYTES as u64;
        let mut windows = workspace.files.open(path)?.map_while(Result::ok);
        is_large
            .then(|| windows.find(has_line))
            .flatten()
            .ok_or(error)
    })
}

/// The word at an offset. In JavaScript, `$` is a letter and `#` starts a private name.
pub fn name_at(document: &Document, offset: usize) -> Option<Span> {
    let text = &document.text;
    match Family::of(document.language) {
        Some(Family::Script) => {}
        Some(Family::Ruby) => return ruby_name_at(text, offset),
        _ => return word_at(text, offset),
    }
    let is_inside = |&(.., letter): &(usize, usize, char)| is_word_char(letter) || letter == '$';
    let offset = offset + usize::from(text.get(offset) == Some(&b'#'));
    let (_, length, _) = text[offset..].char_indices().take_while(is_inside).last()?;
    let end = offset + length;
    let before = text[..offset].char_indices().rev().take_while(is_inside);
    let start = before.last().map_or(offset, |(start, ..)| start);
    Some(start - usize::from(text[..start].ends_with(b"#"))..end)
}

/// With the `@` of a variable, or the `?` or `!` of a method.
fn ruby_name_at(text: &[u8], offset: usize) -> Option<Span> {
    let sigils = text[offset..]
        .iter()
        .take(2)
        .take_while(|&&byte| byte == b'@')
        .count();
    let word = word_at(text, offset + sigils)?;
    let start = text[..word.start].trim_end_with(|sign| sign == '@').len();
    let has_suffix = match text[word.end..] {
        [b'?' | b'!', b'=', next, ..] => b"=>~".contains(&next),
        [b'?' | b'!', ..] => true,
        _ => false,
    };
    Some(start..word.end + usize::from(has_suffix && start == word.start))
}

/// The names before one that starts here, as in `a.b->c::name`, going by the text alone. The first
/// is empty if the chain starts with something other than a name.
pub fn qualifiers(document: &Document, at: usize) -> Vec<String> {
    let from = at.saturating_sub(MAX_CHAIN_BYTES);
    let mut before = &document.text[from..at];
    let mut names = Vec::new();
    while let Some(rest) = ["?.", ".", "->", "::"]
        .iter()
        .find_map(|sign| before.strip_suffix(sign.as_bytes()))
    {
        let word = last_word(rest);
        names.push(
            word.clone()
                .map_or_else(String::new, |word| rest[word].to_str_lossy().into()),
        );
        match word.filter(|_| names.len() < MAX_QUALIFIERS) {
            Some(word) => before = &rest[..word.start],
            None => break,
        }
    }
    names.reverse();
    names
}
