//! Joins the string literals that make one text: side by side, or with `+`, `<<` or commas.

use bstr::ByteSlice;

use crate::syntax::{Context, Document};
use crate::text::{Span, is_ascii_word};

/// An operand between two literals is no longer than this.
const MAX_GAP_BYTES: usize = 300;

const OPERATORS: [&[u8]; 3] = [b"<<", b"+", b","];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChainPiece {
    /// Without its quotes.
    Literal(Span),
    /// An expression whose value is printed.
    Operand(Span),
}

/// Calls `visit` with each chain that has a literal which `is_wanted` accepts.
pub fn for_each(
    document: &Document,
    is_wanted: impl Fn(&[u8]) -> bool,
    mut visit: impl FnMut(&[ChainPiece]),
) {
    let text = &document.text[..];
    let regions = &document.markup().regions;
    let strings = regions
        .iter()
        .filter(|region| region.context == Context::String);
    let strings: Vec<_> = strings.map(|region| region.span.clone()).collect();
    let joint = |left: usize| {
        let (left, right) = (&strings[left], strings.get(left + 1)?);
        (!document.language.is_prose_or_data()).then(|| between(document, left, right))?
    };
    let mut free_from = 0;
    for (index, string) in strings.iter().enumerate() {
        if index < free_from || !is_wanted(&text[string.clone()]) {
            continue;
        }
        let earlier = (free_from..index)
            .rev()
            .take_while(|&left| joint(left).is_some());
        let mut at = earlier.last().unwrap_or(index);
        let mut pieces: Vec<_> = before(text, &strings[at])
            .map(ChainPiece::Operand)
            .into_iter()
            .collect();
        loop {
            pieces.push(ChainPiece::Literal(content(text, &strings[at])));
            let Some(operands) = joint(at) else { break };
            pieces.extend(operands.into_iter().map(ChainPiece::Operand));
            at += 1;
        }
        pieces.extend(after(text, &strings[at]).map(ChainPiece::Operand));
        free_from = at + 1;
        visit(&pieces);
    }
}

fn content(text: &[u8], string: &Span) -> Span {
    let whole = &text[string.clone()];
    let Some(open) = whole.iter().take(4).position(|byte| b"\"'`".contains(byte)) else {
        return string.clone();
    };
    let quotes = if whole[open..].starts_with(&[whole[open]; 3]) {
        3
    } else {
        1
    };
    let start = open + quotes;
    let close = whole[start..].rfind(&whole[open..start]);
    string.start + start..close.map_or(string.end, |close| string.start + start + close)
}

/// The operands between two literals, if they are of one chain.
fn between(document: &Document, left: &Span, right: &Span) -> Option<Vec<Span>> {
    let text = &document.text[..];
    let gap = left.end..right.start;
    if gap.len() > MAX_GAP_BYTES {
        return None;
    }
    let blanked = gap.clone().map(|at| match text[at] {
        b'\\' => b' ',
        _ if document.markup().context_at(at) == Context::Comment => b' ',
        byte => byte,
    });
    let mut code: Vec<_> = blanked.collect();
    // The `f` of `f"…"` belongs to the literal.
    let prefix = code
        .iter()
        .rev()
        .take_while(|&&byte| is_ascii_word(byte))
        .count();
    if prefix <= 2 {
        code.truncate(code.len() - prefix);
    }
    let operands = |pieces: &[Span]| {
        let placed = pieces.iter().map(|piece| {
            let piece = trimmed(&code, piece.clone());
            gap.start + piece.start..gap.start + piece.end
        });
        placed.filter(|piece| !piece.is_empty()).collect::<Vec<_>>()
    };
    let inner = code.trim_ascii();
    let is_macro = |name: &[u8]| {
        name.first().is_some_and(u8::is_ascii_uppercase) && name.iter().copied().all(is_ascii_word)
    };
    if inner.fields().all(is_macro) {
        return Some(operands(std::slice::from_ref(&(0..code.len()))));
    }
    let operator = operator_at(inner).filter(|operator| inner.ends_with(operator))?;
    let (pieces, end) = split(&code, operator);
    let operands = operands(&pieces);
    // Commas also part the items of a list, and a format from its arguments.
    let is_list = operator == b","
        && (operands.is_empty() || !(is_open(text, left) || starts_open(text, right)));
    (end == code.len() && !is_list).then_some(operands)
}

/// The operand before a chain's first literal.
fn before(text: &[u8], first: &Span) -> Option<Span> {
    let start = first.start.saturating_sub(MAX_GAP_BYTES);
    let code = text[start..first.start].trim_ascii_end();
    let operator = OPERATORS.into_iter().find(|end| code.ends_with(end))?;
    let code = code[..code.len() - operator.len()].trim_ascii_end();
    let mut depth = 0;
    let length = code.iter().rev().take_while(|&&byte| {
        depth += i32::from(b")]".contains(&byte)) - i32::from(b"([".contains(&byte));
        depth > 0 || (depth == 0 && (is_ascii_word(byte) || b".:->([".contains(&byte)))
    });
    let operand = code.len() - length.count()..code.len();
    let is_printed = match operator {
        // The first of a chain of `<<` is the stream.
        b"<<" => code[..operand.start].trim_ascii_end().ends_with(b"<<"),
        b"," => text.get(content(text, first).start) == Some(&b' '),
        _ => true,
    };
    (is_printed && !operand.is_empty()).then(|| start + operand.start..start + operand.end)
}

/// The operand after a chain's last literal.
fn after(text: &[u8], last: &Span) -> Option<Span> {
    let code = &text[last.end..text.len().min(last.end + MAX_GAP_BYTES)];
    let operator = operator_at(code.trim_ascii_start())?;
    let operand = trimmed(code, split(code, operator).0.get(1)?.clone());
    let line = code[operand.clone()].lines().next()?.trim_ascii_end();
    let start = last.end + operand.start;
    let is_printed = (operator != b"," || is_open(text, last)) && !line.ends_with(b"endl");
    (is_printed && !line.is_empty()).then(|| start..start + line.len())
}

fn operator_at(code: &[u8]) -> Option<&'static [u8]> {
    OPERATORS
        .into_iter()
        .find(|operator| code.starts_with(operator))
}

/// The pieces between the operators outside brackets, and where the expression ends.
fn split(code: &[u8], operator: &[u8]) -> (Vec<Span>, usize) {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (at, byte) in code.iter().enumerate() {
        depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        if depth == 0 && at >= start && code[at..].starts_with(operator) {
            pieces.push(start..at);
            start = at + operator.len();
        } else if depth < 0 || (depth == 0 && b";,".contains(byte)) {
            pieces.push(start.min(at)..at);
            return (pieces, at);
        }
    }
    pieces.push(start..code.len());
    (pieces, if depth == 0 { code.len() } else { 0 })
}

/// Whether the literal breaks off where a value should follow.
fn is_open(text: &[u8], string: &Span) -> bool {
    let content = &text[content(text, string)];
    content
        .last()
        .is_some_and(|byte| b" :=(['\"".contains(byte))
        && !content.contains(&b'%')
}

fn starts_open(text: &[u8], string: &Span) -> bool {
    text[content(text, string)].starts_with(b" ")
}

fn trimmed(code: &[u8], span: Span) -> Span {
    let rest = code[span.clone()].trim_ascii_start();
    let start = span.end - rest.len();
    start..start + rest.trim_ascii_end().len()
}
