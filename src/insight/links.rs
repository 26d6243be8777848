//! Follows the `cond = @f` and `body = @g` of an MLIR loop.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::Link;
use super::quote::quote;
use crate::syntax::Document;
use crate::text::Span;

const SYMBOL: &str = r#"(@(?:"[^"\n]*"|[\w$.-]+))"#;

/// Test files hold many independent programs, with this line between them.
const PROGRAM_BREAK: &str = "\n// -----";

static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:cond|body)\s*=\s*"));
static FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[ \t]*(?:\w+\.)?func\s+(?:\w+\s+)?"));

fn pattern(before_symbol: &str) -> Regex {
    Regex::new(&format!("(?-u){before_symbol}{SYMBOL}")).expect("the pattern is valid")
}

pub fn links(document: &Document, header: Span) -> Vec<Link> {
    if document.language.name() != "mlir" {
        return Vec::new();
    }
    LINK.captures_iter(&document.text[header.clone()])
        .take(["cond", "body"].len())
        .map(|link| {
            let found = link.get_match();
            Link {
                text: quote(
                    document,
                    header.start + found.start()..header.start + found.end(),
                ),
                line: definition(document, &link[1], header.start),
            }
        })
        .collect()
}

/// The line of the only function with this name in the program around `offset`.
fn definition(document: &Document, symbol: &[u8], offset: usize) -> Option<usize> {
    let (before, after) = document.text.split_at(offset);
    let start = before.rfind(PROGRAM_BREAK).unwrap_or(0);
    let end = offset + after.find(PROGRAM_BREAK).unwrap_or(after.len());
    let mut names = FUNCTION
        .captures_iter(&document.text[start..end])
        .filter_map(|function| function.get(1))
        .filter(|name| name.as_bytes() == symbol);
    let only = names.next().filter(|_| names.next().is_none())?;
    Some(document.line_of(start + only.start()))
}
