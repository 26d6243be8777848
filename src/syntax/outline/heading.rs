//! What stands above a definition and belongs to it: annotations, a return type, and its comment.

use bstr::ByteSlice;

use crate::syntax::{Context, DefinitionKind, Document};

/// Annotations and a return type take no more lines than this.
const MAX_HEADER_LINES: usize = 4;

/// How far into a file a licence may start.
const LICENCE_START_BYTES: usize = 2 << 10;

/// The start of the comment above the definition whose line starts here, or else of its header.
pub fn heading_start(document: &Document, line_start: usize, kind: DefinitionKind) -> usize {
    let text = &document.text;
    let header = header_start(document, line_start, kind);
    let regions = &document.markup().regions;
    let mut start = header;
    for region in regions[..regions.partition_point(|region| region.span.end <= header)]
        .iter()
        .rev()
    {
        let gap = &text[region.span.end..start];
        if region.context != Context::Comment || !gap.trim_ascii_start().is_empty() {
            break;
        }
        let comment = text[region.span.clone()].trim_ascii_end();
        // C's manner is to leave a line between the two.
        let most_breaks = 1 + usize::from(start == header && comment.ends_with(b"*/"));
        let breaks = text[region.span.start + comment.len()..start]
            .find_iter("\n")
            .count();
        let before = text[..region.span.start].trim_end_with(|c| c == ' ' || c == '\t');
        if breaks > most_breaks || before.last().is_some_and(|&byte| byte != b'\n') {
            break;
        }
        start = before.len();
    }
    start
}

/// The start of its annotations, or of a return type that has a line of its own.
pub fn header_start(document: &Document, line_start: usize, kind: DefinitionKind) -> usize {
    let text = &document.text;
    let may_run_on = matches!(kind, DefinitionKind::Function | DefinitionKind::Declaration)
        && matches!(document.language.name(), "c" | "cpp");
    let indent = |at: usize| {
        text[at..]
            .iter()
            .take_while(|byte| b" \t".contains(byte))
            .count()
    };
    let mut start = line_start;
    for _ in 0..MAX_HEADER_LINES {
        let above = line_start_of(text, start.saturating_sub(1));
        let line = text[above..start].trim_ascii();
        let ends_in_type = |byte: &u8| byte.is_ascii_alphanumeric() || b"*&>".contains(byte);
        let runs_on = may_run_on
            && line.last().is_some_and(ends_in_type)
            && !line.starts_with(b"#")
            && indent(above) == indent(line_start)
            && document.markup().context_at(above + indent(above)) != Context::Comment;
        if !runs_on && !is_annotation(line) {
            break;
        }
        start = above;
    }
    start
}

pub fn is_annotation(line: &[u8]) -> bool {
    ["@", "#[", "[[", "template"]
        .iter()
        .any(|start| line.starts_with_str(start))
}

pub(super) fn line_start_of(text: &[u8], offset: usize) -> usize {
    memchr::memrchr(b'\n', &text[..offset]).map_or(0, |at| at + 1)
}

/// The end of the last run of comments at the top that speaks of copyright or a licence.
pub fn licence_end(document: &Document) -> usize {
    let text = &document.text;
    let mut end = 0;
    let mut run_end = 0;
    let mut is_licence = false;
    for region in document
        .markup()
        .regions
        .iter()
        .filter(|_| document.offset == 0)
    {
        let gap = &text[run_end..region.span.start];
        let starts_run = gap.iter().filter(|&&byte| byte == b'\n').count() > 1;
        let is_late = region.span.start > LICENCE_START_BYTES && (starts_run || !is_licence);
        if region.context != Context::Comment || !gap.trim_ascii().is_empty() || is_late {
            break;
        }
        let comment = &text[region.span.clone()];
        let marks = [
            "Copyright",
            "COPYRIGHT",
            "SPDX-",
            "Licensed ",
            "License, ",
            "License v",
        ];
        is_licence =
            (is_licence && !starts_run) || marks.iter().any(|mark| comment.contains_str(mark));
        run_end = region.span.end;
        if is_licence {
            end = run_end;
        }
    }
    end
}
