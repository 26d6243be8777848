//! The text that the parser is given: a file without its comments and the bodies that nobody asked
//! about. Parsing is most of the cost of a jump, and this leaves about a fifth of it.

use std::path::Path;

use bstr::ByteSlice;

use crate::resolve::rules::Family;
use crate::syntax::template::Piece;
use crate::syntax::{Context, DefinitionKind, Document};
use crate::text::{Span, is_ascii_word, merged};

/// A function's head is shorter than this.
const MAX_HEAD_BYTES: usize = 4096;

#[derive(Default)]
pub struct ParserInput {
    pub text: Vec<u8>,
    /// Where each piece starts in `text`, and in the document.
    pieces: Vec<(usize, usize)>,
}

impl ParserInput {
    /// A span of the document between two pieces of other text, with a space for each cut. The cuts
    /// must be in order and apart.
    pub fn new(document: &Document, span: Span, cuts: &[Span], around: [&str; 2]) -> ParserInput {
        let mut source = ParserInput {
            text: around[0].into(),
            pieces: Vec::new(),
        };
        let code = document.code();
        let mut from = span.start;
        let cuts = &cuts[cuts.partition_point(|cut| cut.start < span.start)..];
        for cut in cuts.iter().take_while(|cut| cut.end <= span.end) {
            source.copy(&code, from..cut.start);
            source.text.push(b' ');
            from = cut.end;
        }
        source.copy(&code, from..span.end);
        source.text.extend(around[1].bytes());
        source
    }

    pub fn of_pieces(document: &Document, pieces: &[Piece]) -> ParserInput {
        let mut source = ParserInput::default();
        for piece in pieces {
            match piece {
                Piece::Written(span) => source.copy(&document.text, span.clone()),
                Piece::Added(text) => source.text.extend(text.bytes()),
            }
        }
        source
    }

    fn copy(&mut self, code: &[u8], span: Span) {
        self.pieces.push((self.text.len(), span.start));
        self.text.extend_from_slice(&code[span]);
    }

    /// The document's offset for one in the text.
    pub fn original(&self, offset: usize) -> usize {
        let after = self.pieces.partition_point(|(start, _)| *start <= offset);
        let (start, original) = self.pieces[after.saturating_sub(1)];
        original + offset.saturating_sub(start)
    }
}

pub fn comments(document: &Document) -> impl Iterator<Item = Span> {
    let regions = document.markup().regions.iter();
    let comments = regions.filter(|region| region.context == Context::Comment);
    // The line end after a comment stays, since it may end a statement.
    comments.map(|comment| {
        comment.span.start
            ..comment.span.start + document.text[comment.span.clone()].trim_end().len()
    })
}

/// The comments, and the insides of the functions that hold none of the sorted offsets in `focus`.
pub fn cuts(document: &Document, focus: &[usize]) -> Vec<Span> {
    let mut cuts: Vec<_> = comments(document).collect();
    let mut done = 0;
    for definition in &document.markup().definitions {
        if definition.kind != DefinitionKind::Function || definition.name.start < done {
            continue;
        }
        let Some(body) = body(document, &definition.name) else {
            continue;
        };
        done = body.end;
        if !touches(focus, &body) {
            cuts.push(body);
        }
    }
    merged(cuts)
}

/// The insides of the blocks and literals that hold none of the sorted offsets, in Go and C. Nothing
/// in one has a bearing on a name outside it. There are none if the braces don't balance.
pub fn idle_blocks(document: &Document, family: Family, path: &Path, focus: &[usize]) -> Vec<Span> {
    let text = &document.text;
    let is_c = family == Family::C && path.extension().is_some_and(|extension| extension == "c");
    if !is_c && family != Family::Go {
        return Vec::new();
    }
    let directives: Vec<_> = memchr::memchr_iter(b'#', text).collect();
    let is_self_contained = |inside: &Span| match is_c {
        true => opens_c_block(text, inside.start - 1) && !touches(&directives, inside),
        false => !opens_type(text, inside.start - 1),
    };
    let mut blocks = Vec::new();
    let mut open = Vec::new();
    let braces = memchr::memchr2_iter(b'{', b'}', text);
    for at in braces.filter(|&at| document.markup().context_at(at) == Context::Code) {
        if text[at] == b'{' {
            open.push(at + 1);
            continue;
        }
        let Some(inside) = open.pop().map(|start| start..at) else {
            return Vec::new();
        };
        if !inside.is_empty() && !touches(focus, &inside) && is_self_contained(&inside) {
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

/// All of a component but its scripts.
pub fn outside_scripts(document: &Document) -> Vec<Span> {
    let mut cuts = Vec::new();
    let mut from = 0;
    for (span, language) in &document.markup().embedded {
        if language.name() == "typescript" {
            cuts.push(from..span.start);
            from = span.end;
        }
    }
    cuts.push(from..document.text.len());
    cuts
}

pub fn touches(focus: &[usize], span: &Span) -> bool {
    let next = focus.get(focus.partition_point(|&at| at < span.start));
    next.is_some_and(|&at| at < span.end)
}

/// What is between the braces of the function with this name.
fn body(document: &Document, name: &Span) -> Option<Span> {
    let text = &document.text;
    let markup = document.markup();
    let mut depth = 0;
    let open = (name.end..text.len().min(name.end + MAX_HEAD_BYTES)).find(|&at| {
        if !b"()[]{;".contains(&text[at]) || markup.context_at(at) != Context::Code {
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
        if markup.context_at(at) != Context::Code {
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
