//! What decides whether some lines are compiled at all: `#if`, Rust's `cfg` and Go's build tags.

use std::convert::Infallible;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;
use serde::Serialize;

use super::directives::{Keyword, directives, include_guard};
use super::{Analysis, Context, Document};
use crate::text::{Span, visible};

/// More of a condition than any row is wide.
const MAX_TEXT_BYTES: usize = 300;

/// In order of their first lines.
#[derive(Debug, Default)]
pub struct BuildConditions(Vec<BuildCondition>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct BuildCondition {
    pub line: usize,
    pub text: String,
    #[serde(skip)]
    governs: RangeInclusive<usize>,
}

impl Analysis for BuildConditions {
    fn memory(&self, _: &Document) -> usize {
        self.0
            .iter()
            .map(|condition| size_of_val(condition) + condition.text.len())
            .sum()
    }
}

impl BuildConditions {
    pub fn of(document: &Document) -> Arc<BuildConditions> {
        let Ok(conditions) = document.analysis(|| {
            Ok::<_, Infallible>(BuildConditions(match document.language.name() {
                "c" | "cpp" | "objc" | "csharp" | "swift" => branches(document),
                "rust" => cfgs(document),
                "go" => build_tags(document).into_iter().collect(),
                _ => Vec::new(),
            }))
        });
        conditions
    }

    /// The outermost first.
    pub fn around(&self, line: usize) -> impl DoubleEndedIterator<Item = &BuildCondition> {
        let earlier = &self.0[..self.0.partition_point(|condition| condition.line <= line)];
        earlier
            .iter()
            .filter(move |condition| condition.governs.contains(&line))
    }
}

fn branches(document: &Document) -> Vec<BuildCondition> {
    let all = directives(document);
    let guard = include_guard(&document.text, &all);
    let last_line = *document.lines().end();
    let mut found: Vec<BuildCondition> = Vec::new();
    // For each open `#if`: its own text, and the position of its current branch.
    let mut open: Vec<(String, Option<usize>)> = Vec::new();
    for (index, directive) in all.iter().enumerate() {
        let line = document.line_of(directive.span.start);
        let mut text = text_of(document, directive.span.clone());
        let mut first = text.clone();
        match directive.keyword {
            Keyword::If(_) if guard == Some(index) => {
                open.push((first, None));
                continue;
            }
            Keyword::If(_) => {}
            keyword if keyword.ends_branch() => {
                let Some((opening, branch)) = open.pop() else {
                    continue;
                };
                if let Some(branch) = branch.map(|branch| &mut found[branch]) {
                    branch.governs = *branch.governs.start()..=line - 1;
                }
                match directive.keyword {
                    Keyword::EndIf => continue,
                    Keyword::Else => text = format!("#else of {opening}"),
                    _ => {}
                }
                first = opening;
            }
            _ => continue,
        }
        open.push((first, Some(found.len())));
        found.push(BuildCondition {
            line,
            text,
            governs: line + 1..=last_line,
        });
    }
    found
}

/// An attribute governs the item after it, which ends at a `;`, a `,` or its own closing brace.
fn cfgs(document: &Document) -> Vec<BuildCondition> {
    let text = &document.text;
    let is_code = |at: &usize| document.markup().context_at(*at) == Context::Code;
    let end_from = |start: usize, ends: &[u8]| {
        let mut depth = 0;
        let marks = (start..text.len())
            .filter(|&at| b"()[]{};,".contains(&text[at]))
            .filter(is_code);
        let mut marks = marks.filter(|&at| {
            depth += i32::from(b"([{".contains(&text[at])) - i32::from(b")]}".contains(&text[at]));
            depth < 0 || (depth == 0 && ends.contains(&text[at]))
        });
        marks.next().unwrap_or(text.len().saturating_sub(1))
    };
    let starts = memchr::memchr_iter(b'#', text)
        .filter(|&at| text[at..].starts_with(b"#[cfg(") || text[at..].starts_with(b"#![cfg("));
    let condition = |start: usize| {
        let end = end_from(start, b"]");
        let line = document.line_of(start);
        let next_line = document.line(document.line_of(end) + 1);
        // In a list a comma ends it, but an item's generics have commas too.
        let ends: &[u8] = match text[start + 1] {
            b'!' => b"",
            _ if next_line.trim_ascii_end().ends_with(b",") => b",;}",
            _ => b";}",
        };
        BuildCondition {
            line,
            text: text_of(document, start..end + 1),
            governs: line..=document.line_of(end_from(end + 1, ends)),
        }
    };
    starts.filter(is_code).map(condition).collect()
}

fn build_tags(document: &Document) -> Option<BuildCondition> {
    let mut head = document
        .lines()
        .take_while(|&line| !document.line(line).starts_with(b"package "));
    let line = head.find(|&line| document.line(line).starts_with(b"//go:build "))?;
    Some(BuildCondition {
        line,
        text: visible(document.line(line).trim()),
        governs: line..=*document.lines().end(),
    })
}

/// On one line, and without its comments.
fn text_of(document: &Document, span: Span) -> String {
    let kept = span
        .take(MAX_TEXT_BYTES)
        .filter(|&at| document.markup().context_at(at) != Context::Comment);
    let bytes: Vec<_> = kept.map(|at| document.text[at]).collect();
    let text = bytes
        .fields()
        .filter(|piece| piece != b"\\")
        .map(visible)
        .join(" ");
    text.replacen("# ", "#", usize::from(text.starts_with("# ")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Language;

    #[test]
    fn a_line_is_under_each_condition_around_it() {
        let header = "#ifndef A_H\n#define A_H\n#ifdef HOT /* yes */\n# if B > \\\n 1\nint a;\n#endif\n#else\nint b;\n#endif\nint c;\n#endif\n";
        let module = "#[cfg(unix)]\nmod a {\n    #[cfg(test)]\n    use b;\n    fn c<T, U>() {}\n}\nfn d() {}\n";
        for (path, text, line, expected) in [
            ("a.h", header, 6, "#ifdef HOT; #if B > 1"),
            ("a.h", header, 9, "#else of #ifdef HOT"),
            ("a.h", header, 11, ""),
            ("a.rs", module, 4, "#[cfg(unix)]; #[cfg(test)]"),
            ("a.rs", module, 5, "#[cfg(unix)]"),
            ("a.rs", module, 7, ""),
            (
                "a.go",
                "//go:build linux && !arm\n\npackage a\n",
                3,
                "//go:build linux && !arm",
            ),
        ] {
            let conditions =
                BuildConditions::of(&Document::of_text(Language::of_path(path.as_bytes()), text));
            assert_eq!(
                conditions
                    .around(line)
                    .map(|condition| &condition.text)
                    .join("; "),
                expected
            );
        }
    }
}
