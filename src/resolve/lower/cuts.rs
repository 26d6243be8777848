//! What the parser is spared: a file's comments, and the code that nobody asked about. Parsing is most
//! of the cost of a jump, and this leaves a fifth of it or less.

use std::path::Path;

use bstr::ByteSlice;
use foldhash::HashSet;

use super::source::{comments, touches};
use crate::resolve::rules::Family;
use crate::resolve::symbols::Name;
use crate::syntax::{Context, Cursor, DefinitionKind, Document};
use crate::text::{Span, for_each_word, is_ascii_word, merged};

/// A function's head is shorter than this.
const MAX_HEAD_BYTES: usize = 4096;

pub struct Cuts {
    /// In order and apart.
    pub spans: Vec<Span>,
    /// The functions that have lost their heads too.
    pub omitted: Vec<Name>,
}

struct Function {
    name: Span,
    /// What is between its braces.
    body: Span,
}

/// The languages in which a name can be resolved with less than all of its function.
#[derive(Clone, Copy)]
pub enum Dialect {
    C,
    Go,
}

impl Dialect {
    pub fn of(family: Family, path: &Path) -> Option<Dialect> {
        match family {
            Family::Go => Some(Dialect::Go),
            Family::C => (path.extension()? == "c").then_some(Dialect::C),
            _ => None,
        }
    }
}

/// The comments, and the insides of the functions that hold none of the sorted offsets in `focus`.
pub fn around_functions(document: &Document, focus: &[usize]) -> Cuts {
    let bodies = functions(document).map(|function| function.body);
    let idle = bodies.filter(|body| !touches(focus, body));
    Cuts {
        spans: merged(comments(document).chain(idle).collect()),
        omitted: Vec::new(),
    }
}

/// Also the other blocks and, in Go, all of each function that what is left does not name. C keeps its
/// heads, at which the parser recovers from the macros that it can't read.
pub fn around_names(document: &Document, dialect: Dialect, focus: &[usize]) -> Cuts {
    let text = &document.text;
    let mut spans: Vec<_> = comments(document).collect();
    spans.extend(idle_blocks(document, dialect, focus));
    let mut idle = Vec::new();
    for Function { name, body } in functions(document) {
        let start = document.span_of(document.line_of(name.start)).start;
        let whole = start..body.end + 1;
        let is_go_function = matches!(dialect, Dialect::Go) && text[start..].starts_with(b"func ");
        if is_go_function && !touches(focus, &whole) {
            idle.push((&text[name], whole));
        }
        if !touches(focus, &body) {
            spans.push(body);
        }
    }
    if !idle.is_empty() {
        let wholes = idle.iter().map(|(_, whole)| whole);
        let words = words_outside(text, &merged(spans.iter().chain(wholes).cloned().collect()));
        idle.retain(|(name, _)| !words.contains(name));
    }
    let omitted = idle.iter().map(|(name, _)| name.to_str_lossy().into());
    Cuts {
        omitted: omitted.collect(),
        spans: merged(
            spans
                .into_iter()
                .chain(idle.into_iter().map(|(_, whole)| whole))
                .collect(),
        ),
    }
}

pub fn is_any_in_a_body(document: &Document, offsets: &[usize]) -> bool {
    functions(document).any(|function| touches(offsets, &function.body))
}

/// The outermost ones whose bodies are plain to see.
fn functions(document: &Document) -> impl Iterator<Item = Function> {
    let mut cursor = Cursor::default();
    let mut done = 0;
    let definitions = document.markup().definitions.iter();
    definitions.filter_map(move |definition| {
        let name = definition.name.clone();
        if definition.kind != DefinitionKind::Function || name.start < done {
            return None;
        }
        let body = body(document, &name, &mut cursor)?;
        done = body.end;
        Some(Function { name, body })
    })
}

fn words_outside<'a>(text: &'a [u8], cuts: &[Span]) -> HashSet<&'a [u8]> {
    let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut.end));
    let ends = cuts.iter().map(|cut| cut.start).chain([text.len()]);
    let mut words = HashSet::default();
    for piece in starts.zip(ends).map(|(start, end)| &text[start..end]) {
        for_each_word(piece, |word| {
            words.insert(&piece[word]);
        });
    }
    words
}

/// The insides of the blocks and literals that hold none of the sorted offsets. Nothing in one has a
/// bearing on a name outside it. There are none if the braces don't balance.
fn idle_blocks(document: &Document, dialect: Dialect, focus: &[usize]) -> Vec<Span> {
    let text = &document.text;
    let directives: Vec<_> = memchr::memchr_iter(b'#', text).collect();
    let is_self_contained = |inside: &Span| match dialect {
        Dialect::C => opens_c_block(text, inside.start - 1) && !touches(&directives, inside),
        Dialect::Go => !opens_type(text, inside.start - 1),
    };
    let mut cursor = Cursor::default();
    let mut blocks: Vec<Span> = Vec::new();
    let mut open = Vec::new();
    let braces = memchr::memchr2_iter(b'{', b'}', text);
    for at in braces.filter(|&at| cursor.context_at(document, at) == Context::Code) {
        if text[at] == b'{' {
            open.push(at + 1);
            continue;
        }
        let Some(inside) = open.pop().map(|start| start..at) else {
            return Vec::new();
        };
        if !inside.is_empty() && !touches(focus, &inside) && is_self_contained(&inside) {
            blocks.truncate(blocks.partition_point(|earlier| earlier.start < inside.start));
            blocks.push(inside);
        }
    }
    blocks.retain(|_| open.is_empty());
    blocks
}

/// Whether the brace at this offset opens an initialiser or a statement's block.
fn opens_c_block(text: &[u8], at: usize) -> bool {
    let before = &text[at.saturating_sub(MAX_HEAD_BYTES)..at];
    let line = before[before.rfind_byte(b'\n').map_or(0, |at| at + 1)..].trim_ascii();
    let line = line.strip_prefix(b"} ").unwrap_or(line);
    let first_word = line.split(|&byte| !is_ascii_word(byte)).next();
    let is_statement = matches!(
        first_word,
        Some(b"if" | b"else" | b"for" | b"while" | b"switch")
    );
    line.ends_with(b"=") || (is_statement && (line.ends_with(b")") || line == b"else"))
}

/// Whether the brace at this offset follows Go's word for a kind of type.
fn opens_type(text: &[u8], at: usize) -> bool {
    let before = text[..at].trim_ascii_end();
    before.ends_with(b"interface") || before.ends_with(b"struct")
}

/// What is between the braces of the function with this name.
fn body(document: &Document, name: &Span, cursor: &mut Cursor) -> Option<Span> {
    let text = &document.text;
    let mut is_code = |at| cursor.context_at(document, at) == Context::Code;
    let mut depth = 0;
    let open = (name.end..text.len().min(name.end + MAX_HEAD_BYTES)).find(|&at| {
        if !b"()[]{;".contains(&text[at]) || !is_code(at) {
            return false;
        }
        depth += i32::from(b"([".contains(&text[at])) - i32::from(b")]".contains(&text[at]));
        depth == 0 && b"{;".contains(&text[at]) && !opens_type(text, at)
    });
    let open = open.filter(|&at| text[at] == b'{')?;
    // Conditional compilation can unbalance braces, so the layout has to agree with their count.
    let margin = indentation(text, name.start).max(indentation(text, open));
    let mut depth = 0;
    for at in memchr::memchr2_iter(b'{', b'}', &text[open..]).map(|at| open + at) {
        if !is_code(at) {
            continue;
        }
        depth += if text[at] == b'{' { 1 } else { -1 };
        if depth == 0 {
            return (indentation(text, at) <= margin).then_some(open + 1..at);
        }
        if text[at] == b'}' && text[at - 1] == b'\n' {
            return None;
        }
    }
    None
}

/// The indentation of the line around an offset. A very long line counts as having none.
fn indentation(text: &[u8], offset: usize) -> usize {
    let near = &text[offset.saturating_sub(MAX_HEAD_BYTES)..offset];
    let line = &near[near.rfind_byte(b'\n').map_or(0, |at| at + 1)..];
    line.len() - line.trim_ascii_start().len()
}
