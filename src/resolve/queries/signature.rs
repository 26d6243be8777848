//! The head of a name's definition, and the first sentence of its documentation.

use bstr::ByteSlice;

use super::cursor::Cursor;
use super::definition::definition;
use crate::resolve::rules::Family;
use crate::resolve::symbols::Kind;
use crate::resolve::{Error, Signature, Subject, Workspace};
use crate::syntax::{Context, DefinitionKind, Document, Region, header_start, heading_start};
use crate::text::{Span, first_sentence, on_one_line};

const MAX_HEAD_BYTES: usize = 400;

/// That of the first definition. `None` where there is none.
pub fn signature(workspace: &Workspace, subject: &Subject) -> Result<Option<Signature>, Error> {
    let Some(site) = definition(workspace, subject)?.sites.into_iter().next() else {
        return Ok(None);
    };
    let cursors = Cursor::all(workspace, &site.subject())?;
    let cursor = &cursors[0];
    let document = &cursor.document;
    let line = document.span_of(site.line);
    let declared = cursor
        .unit
        .as_ref()
        .and_then(|unit| Some(&unit[unit.declared_at(&cursor.name, cursor.at)?]));
    let parameter = declared.filter(|declaration| declaration.kind == Kind::Parameter);
    // C may have the type on the line before the name.
    let is_c = Family::of(document.language) == Some(Family::C);
    let start = declared.filter(|_| is_c).map_or(line.start, |declaration| {
        declaration.extent.start.min(line.start)
    });
    let start = start.max(cursor.at.saturating_sub(MAX_HEAD_BYTES / 2));
    let head = parameter.map_or_else(
        || start..end_of_head(document, start, cursor.at),
        |declaration| declaration.extent.clone(),
    );
    let code = head
        .clone()
        .filter(|&at| document.markup().context_at(at) != Context::Comment);
    let text = on_one_line(
        &code
            .map(|at| document.text[at])
            .collect::<Vec<_>>()
            .to_str_lossy(),
    );
    let comment = parameter
        .is_none()
        .then(|| documentation(document, &head))
        .flatten();
    workspace.check()?;
    Ok(Some(Signature {
        definition: site,
        text: text
            .replace("( ", "(")
            .replace(", )", ")")
            .replace(" )", ")")
            .trim_end_matches([',', ':', '\\', ' '])
            .into(),
        summary: comment.and_then(|span| first_sentence(&document.text[span].to_str_lossy())),
    }))
}

/// Where the body or a comment starts, or the line ends, outside any brackets.
fn end_of_head(document: &Document, start: usize, name: usize) -> usize {
    let limit = document.text.len().min(start + MAX_HEAD_BYTES);
    let mut depth = 0;
    let is_end = |&at: &usize| {
        let byte = document.text[at];
        let rest = &document.text[at + 1..];
        let context = document.markup().context_at(at);
        if context == Context::Comment && at > name && depth <= 0 {
            return true;
        }
        let is_code = context == Context::Code || byte == b'\n';
        depth += i32::from(is_code && b"([".contains(&byte))
            - i32::from(is_code && b")]".contains(&byte));
        let is_empty_type = rest.starts_with(b"}")
            && document.text[..at]
                .last()
                .is_some_and(u8::is_ascii_alphabetic);
        is_code
            && at > name
            && depth <= 0
            && (b";\n".contains(&byte) || (byte == b'{' && !is_empty_type))
    };
    (start..limit).find(is_end).unwrap_or(limit)
}

/// Python's docstring, the comment above the head and its attributes, or the one after it.
fn documentation(document: &Document, head: &Span) -> Option<Span> {
    let regions = &document.markup().regions;
    let text = &document.text;
    let next = regions.get(regions.partition_point(|region| region.span.end <= head.end));
    let next = next.filter(|region| {
        matches!(
            text[head.end.min(region.span.start)..region.span.start].trim_ascii(),
            b"" | b";" | b"r"
        )
    });
    if let Some(docstring) = next.filter(|region| {
        region.context == Context::String && Family::of(document.language) == Some(Family::Python)
    }) {
        return Some(docstring.span.clone());
    }
    let line_start = document.span_of(document.line_of(head.start)).start;
    let [start, end] = [heading_start, header_start]
        .map(|find| find(document, line_start, DefinitionKind::Function));
    let is_beside = |region: &&Region| {
        region.context == Context::Comment
            && document.line_of(region.span.start) == document.line_of(head.end)
    };
    (start < end)
        .then_some(start..end)
        .or_else(|| next.filter(is_beside).map(|region| region.span.clone()))
}
