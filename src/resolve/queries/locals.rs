//! The local variable or parameter that a name probably means, in a language that no parser reads.

use bstr::ByteSlice;

use super::cursor::Cursor;
use super::lexical::{BINDINGS, has, is_code, last_word, starts_assignment};
use super::scan::occurrences;
use crate::syntax::{DefinitionKind, Document, Outline};
use crate::text::is_ascii_word;

/// The offset of the nearest binding above the cursor, within its function and in a block that is
/// still open.
pub fn local_binding(cursor: &Cursor) -> Option<usize> {
    let document = &cursor.document;
    let line = document.line_of(cursor.at);
    let outline = Outline::of(document, None);
    let mut around = outline.around(line);
    let function =
        around.find(|entry| !matches!(entry.kind, DefinitionKind::Type | DefinitionKind::Member));
    let first_line = match function {
        Some(function) => function.line,
        // A constructor, an accessor or a script's own code.
        None => outline.around(line).last().map_or(1, |entry| entry.line),
    };
    let start = document.span_of(first_line).start;
    let is_candidate = |at: &usize| {
        (start..=cursor.at).contains(at)
            && is_code(document, &cursor.path, *at)
            && !is_member(document, *at)
            && is_open_at(document, *at, line)
    };
    let mut candidates = occurrences(document, &cursor.name);
    candidates.retain(is_candidate);
    let declared = candidates
        .iter()
        .rfind(|at| is_declared(document, **at, &cursor.name));
    let is_assigned = |&&at: &&usize| {
        starts_assignment(document.text[at + cursor.name.len()..].trim_ascii_start())
    };
    let assigns = has(&BINDINGS.by_assignment, document.language.name());
    declared
        .or_else(|| candidates.iter().find(is_assigned).filter(|_| assigns))
        .copied()
}

fn is_member(document: &Document, at: usize) -> bool {
    let before = &document.text[..at];
    ["->", "::", "@"]
        .iter()
        .any(|sign| before.ends_with_str(sign))
        || (before.ends_with(b".") && !before.ends_with(b".."))
}

/// Whether the block around `at` is still open at `line`, going by indentation. Blank lines,
/// directives and the end of a function's head close nothing.
fn is_open_at(document: &Document, at: usize, line: usize) -> bool {
    let indentation = |line: usize| {
        let text = document.line(line);
        let rest = text.trim_ascii_start();
        let is_outdented = matches!(rest, [] | [b'#' | b')' | b'{', ..]);
        (!is_outdented).then_some(text.len() - rest.len())
    };
    let own = document.line_of(at);
    let is_continued = own > 1
        && matches!(
            document.line(own - 1).trim_ascii_end().last(),
            Some(b'(' | b',')
        );
    let statement = (1..=own)
        .rev()
        .find(|line| !is_continued || indentation(*line) < indentation(own))
        .unwrap_or(own);
    (own + 1..=line)
        .filter_map(indentation)
        .all(|later| Some(later) >= indentation(statement))
}

fn is_declared(document: &Document, at: usize, name: &str) -> bool {
    let line = document.span_of(document.line_of(at));
    let before = document.text[line.start..at].trim_end_with(|sign| "$&*".contains(sign));
    let has_gap = before.last().is_some_and(u8::is_ascii_whitespace);
    let before = before.trim_ascii_end();
    let after = document.text[at + name.len()..line.end.max(at + name.len())].trim_ascii_start();
    let word_before = last_word(before).map(|word| &before[word]);
    let is_among = |words: &[String]| {
        word_before.is_some_and(|word| words.iter().any(|known| known.as_bytes() == word))
    };
    let follows_type = has_gap
        && match before {
            [.., inner, b'>' | b'?'] => is_ascii_word(*inner) || b">])?".contains(inner),
            [.., b'[' | b',', b']'] => true,
            _ => word_before.is_some() && !is_among(&BINDINGS.before_values),
        };
    let ends_declarator = matches!(after, [] | [b',' | b')' | b';', ..])
        || after.starts_with(b"= ")
        || after.starts_with(b"in ");
    let starts_item = matches!(before.last(), None | Some(b'(' | b',' | b'{' | b'|'))
        || is_among(&BINDINGS.modifiers);
    let list_end = after.trim_start_with(|sign| sign.is_alphanumeric() || "_$, ".contains(sign));
    let is_of_lambda = ["->", "=>", ")->", ") ->", ") =>", ") in "]
        .iter()
        .any(|arrow| list_end.starts_with_str(arrow))
        || (list_end.starts_with(b"|") && before.contains(&b'|') && !before.contains_str("||"));
    let is_among_languages = |names: &[String]| has(names, document.language.name());
    let defines_function = document.markup().definitions.iter().any(|found| {
        found.kind == DefinitionKind::Function && (line.start..at).contains(&found.name.start)
    });
    let is_in_parentheses = before.find_iter("(").count() == before.find_iter(")").count() + 1
        && !before.contains(&b'{')
        && !before.contains_str(") =");

    is_among(&BINDINGS.keywords)
        || (is_among_languages(&BINDINGS.type_first) && follows_type && ends_declarator)
        || (is_among_languages(&BINDINGS.type_last) && starts_item && after.starts_with(b": "))
        || (is_of_lambda && (starts_item || is_among_languages(&BINDINGS.type_first)))
        || (defines_function
            && is_in_parentheses
            && starts_item
            && !after.starts_with(b"$")
            && !after.first().is_some_and(|next| is_ascii_word(*next)))
}
