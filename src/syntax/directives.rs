//! The lines of C's preprocessor.

use super::{Context, Document};
use crate::text::Span;

pub struct Directive<'a> {
    /// With its continuation lines.
    pub span: Span,
    pub keyword: &'a [u8],
    /// What follows the keyword and its spaces.
    pub rest: Span,
}

/// Those that stand in code.
pub fn directives(document: &Document) -> Vec<Directive<'_>> {
    let is_code =
        |directive: &Directive| document.markup().context_at(directive.span.start) == Context::Code;
    scan(&document.text).filter(is_code).collect()
}

/// Also those within comments, since it needs no lexer.
pub fn scan(text: &[u8]) -> impl Iterator<Item = Directive<'_>> {
    let mut done = 0;
    memchr::memchr_iter(b'#', text).filter_map(move |start| {
        let before = text[..start].iter().rfind(|byte| !b" \t".contains(byte));
        if start < done || before.is_some_and(|&byte| byte != b'\n') {
            return None;
        }
        let mut ends = memchr::memchr_iter(b'\n', &text[start..]).map(|at| start + at);
        let is_continued =
            |end: usize| text[..end].ends_with(b"\\") || text[..end].ends_with(b"\\\r");
        done = ends.find(|&end| !is_continued(end)).unwrap_or(text.len());
        let line = text[start + 1..done].trim_ascii_start();
        let (keyword, rest) = line.split_at(
            line.iter()
                .take_while(|byte| byte.is_ascii_alphabetic())
                .count(),
        );
        Some(Directive {
            span: start..done,
            keyword,
            rest: done - rest.trim_ascii_start().len()..done,
        })
    })
}
