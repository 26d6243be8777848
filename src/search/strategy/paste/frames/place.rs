//! Where in one file a frame points.

use super::{HAS_FUNCTION, HAS_LINE, function};
use crate::query::paste::Frame;
use crate::search::context::OpenFile;
use crate::search::hit::MatchKind;
use crate::search::score::Score;
use crate::search::snippet::Snippet;
use crate::search::strategy::paste::search::{PasteMatch, marks_of};
use crate::syntax::{Document, Outline};
use crate::text::{Span, word_at};
use crate::walk::file_name;

/// The paths that a file of JavaScript may have been compiled from, the likeliest last.
pub fn sources_of(path: &str) -> impl Iterator<Item = String> {
    let stem = [".js", ".mjs", ".cjs"]
        .iter()
        .find_map(|extension| path.strip_suffix(extension));
    let extensions = ["svelte", "vue", "jsx", "cts", "mts", "tsx", "ts"];
    extensions
        .into_iter()
        .filter_map(move |extension| Some(format!("{}.{extension}", stem?)))
}

/// The frame's line in this file, or failing a line its function.
pub fn place(frame: &Frame, path: &[u8], open: &OpenFile) -> Option<PasteMatch> {
    let name = function::name(frame);
    let mut document = None;
    for window in open.windows() {
        let is_here = match (frame.line, name) {
            (Some(line), _) => line <= *window.lines().end(),
            (None, Some(name)) => function::definition(&window, name).is_some(),
            (None, None) => true,
        };
        document = Some(window);
        if is_here {
            break;
        }
    }
    let document = document?;
    let last = *document.lines().end();
    if frame.path.is_none() && !function::may_be_in(frame, path, &document) {
        return None;
    }
    let is_compiled = is_compiled(frame, path);
    let mark = mark(frame, path, &document)?;
    let line = document.line_of(mark.start);
    let has_line = is_compiled || frame.line.is_none_or(|line| line <= last);
    let has_function = name.is_some_and(|name| function::is_used(&document, name));
    let mut signals = Vec::new();
    signals.add("has the line", HAS_LINE * f32::from(has_line));
    signals.add("has the function", HAS_FUNCTION * f32::from(has_function));
    let snippet = Snippet {
        defines: None,
        lines: line..=frame.end_line.unwrap_or(line).clamp(line, last),
        offset: mark.start,
        marks: marks_of(mark),
        kind: MatchKind::Location,
        note: match frame.line {
            _ if is_compiled => {
                Some("the frame names compiled code, so the line is a guess".into())
            }
            None if name.is_some() && !has_function => {
                Some("the function is not in this file".into())
            }
            _ => (!has_line).then(|| format!("the file ends at line {last}")),
        },
        signals,
        document,
    };
    Some(PasteMatch {
        file: open.at,
        snippet,
    })
}

/// The word at the frame's column, or else its line, or else its function's name.
fn mark(frame: &Frame, path: &[u8], document: &Document) -> Option<Span> {
    let defined = || {
        Some(
            function::definition(document, function::name(frame)?)?
                .name
                .clone(),
        )
    };
    if frame.path.is_none() {
        return defined();
    }
    let has_moved = || is_compiled(frame, path) && !is_in_function(frame, document);
    if let Some(name) = (frame.line.is_none() || has_moved())
        .then(defined)
        .flatten()
    {
        return Some(name);
    }
    let (first, last) = document.lines().into_inner();
    let line = frame.line.unwrap_or(first).clamp(first, last);
    let start = document.span_of(line).start;
    let text = document.line(line);
    let pointed = frame
        .column
        .and_then(|column| word_at(text, column.checked_sub(1)?));
    let own = pointed.unwrap_or(text.len() - text.trim_ascii_start().len()..text.len());
    Some(start + own.start..start + own.end)
}

pub fn marks(
    frames: &[Frame],
    path: &[u8],
    document: &Document,
    offset: usize,
) -> Option<Vec<Span>> {
    let is_here = |own: &str| file_name(own.as_bytes()) == file_name(path);
    let may_be_here = |frame: &&Frame| {
        frame
            .path
            .as_ref()
            .is_none_or(|own| is_here(own) || sources_of(own).any(|source| is_here(&source)))
    };
    let mut all = frames
        .iter()
        .filter(may_be_here)
        .filter_map(|frame| mark(frame, path, document));
    all.find(|mark| mark.start == offset).map(marks_of)
}

/// Whether the frame names a file that was compiled from this one.
pub fn is_compiled(frame: &Frame, path: &[u8]) -> bool {
    (frame.path.as_ref()).is_some_and(|own| file_name(own.as_bytes()) != file_name(path))
}

/// Whether the frame's line lies in a function of its name.
fn is_in_function(frame: &Frame, document: &Document) -> bool {
    let outline = Outline::of(document, None);
    let name = function::name(frame);
    let mut around = outline.around(frame.line.unwrap_or(0));
    around.any(|entry| Some(entry.name.as_str()) == name)
}
