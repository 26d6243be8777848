//! The routes that a file's strings spell out, and where they are mounted.

use std::sync::Arc;

use bstr::ByteSlice;

use super::{snippet, template};
use crate::query::paste::{METHODS, Request};
use crate::search::score::Score;
use crate::search::snippet::Snippet;
use crate::syntax::{Context, Document};
use crate::text::Span;

const MAX_TEMPLATE_BYTES: usize = 400;

/// For each segment before the route, by whether its file mentions it. A fixed segment is worth 10.
const MOUNTED: f32 = 8.0;
const UNEXPLAINED: f32 = -2.0;
const METHOD: f32 = 2.0;

pub fn in_strings(request: &Request, path: &[u8], document: &Arc<Document>) -> Vec<Snippet> {
    let text = &document.text;
    let mut mentioned = None;
    let route = |span: Span| {
        let template = &text[span.clone()];
        let fit = template::fit(template, &request.segments)?;
        let mentioned: &Vec<bool> =
            mentioned.get_or_insert_with(|| mentions(request, path, document));
        let near = lower_case_near(document, &span);
        let names = |method: &str| near.contains_str(method.to_ascii_lowercase());
        // A lone word is a route only to a framework, braces alone may be any format, and square
        // brackets alone are a selector.
        let is_parameter = !fit.values.is_empty() && !template.contains(&b'[');
        let is_route = template.contains(&b'/') || is_parameter && METHODS.into_iter().any(names);
        let is_mounted = fit.skipped > 0 && mentioned[fit.skipped - 1];
        // The query finds a path that is written out.
        let has_values = !fit.values.is_empty() || !request.is_bare || is_mounted;
        if !(is_route && has_values && (fit.has_fixed || is_mounted)) {
            return None;
        }
        let mut snippet = snippet(document.clone(), span, template, &fit);
        let before = mentioned[..fit.skipped]
            .iter()
            .map(|&is_known| if is_known { MOUNTED } else { UNEXPLAINED });
        snippet.signals.add("where it is mounted", before.sum());
        snippet.signals.add(
            "method",
            METHOD * f32::from(names(request.method.unwrap_or("GET"))),
        );
        (snippet.score() > 0.0).then_some(snippet)
    };
    strings(document).filter_map(route).collect()
}

/// For each segment, whether the file's path or one of its strings has it as a name of its own.
fn mentions(request: &Request, path: &[u8], document: &Document) -> Vec<bool> {
    let is_mentioned = |segment: &String| {
        let is_segment = |name: &[u8]| name.eq_ignore_ascii_case(segment.as_bytes());
        let is_mount_point = |span: &Span| {
            let words = [
                "controller",
                "prefix",
                "route",
                "namespace",
                "scope",
                "group",
            ];
            document.text[span.clone()].contains(&b'/')
                || words
                    .iter()
                    .any(|word| lower_case_near(document, span).contains_str(word))
        };
        let has = |span: Span| {
            document.text[span.clone()]
                .rsplit_str("/")
                .take(3)
                .any(is_segment)
                && is_mount_point(&span)
        };
        let is_named = |name: &[u8]| {
            let name = name.to_ascii_lowercase();
            is_segment(name.strip_suffix(b"controller").unwrap_or(&name))
        };
        path.split(|byte| b"/._-".contains(byte)).any(is_named) || strings(document).any(has)
    };
    request.segments.iter().map(is_mentioned).collect()
}

/// The code on either side of a string, as far as its line has it.
fn lower_case_near(document: &Document, string: &Span) -> Vec<u8> {
    const REACH: usize = 40;
    let line = document.span_of(document.line_of(string.start));
    let before = line.start.max(string.start.saturating_sub(REACH))..string.start;
    let after = string.end..line.end.clamp(string.end, string.end + REACH);
    [&document.text[before], &document.text[after]]
        .concat()
        .to_ascii_lowercase()
}

/// The contents of the strings that are short enough to be routes.
pub fn strings(document: &Document) -> impl Iterator<Item = Span> {
    let regions = document.markup().regions.iter();
    regions
        .filter(|region| {
            region.context == Context::String && document.own.contains(&region.span.start)
        })
        .filter(|region| (3..=MAX_TEMPLATE_BYTES).contains(&region.span.len()))
        .map(|region| region.span.start + 1..region.span.end - 1)
}
