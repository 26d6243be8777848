//! What a chain of literals prints: for each line, its fixed tokens and the holes between them.

use super::concatenation::ChainPiece;
use super::placeholder::{self, ValueKind};
use crate::search::strategy::paste::tokens::for_each_printed_token;
use crate::text::Span;

/// A longer line is matched in pieces, which bounds the work on any one.
const MAX_PARTS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatPart {
    /// In the source.
    pub span: Span,
    pub kind: PartKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Word,
    Mark,
    Hole(ValueKind),
}

impl FormatPart {
    pub fn is_hole(&self) -> bool {
        matches!(self.kind, PartKind::Hole(_))
    }
}

/// Calls `visit` with the parts of each line that the chain prints.
pub fn for_each(text: &[u8], chain: &[ChainPiece], visit: impl FnMut(&[FormatPart])) {
    let mut parser = TemplateParser {
        text,
        parts: Vec::new(),
        visit,
    };
    for piece in chain {
        match piece {
            ChainPiece::Literal(span) => parser.literal(span.clone()),
            ChainPiece::Operand(span) => parser.operand(span.clone()),
        }
    }
    parser.end_line();
}

struct TemplateParser<'a, Visit> {
    text: &'a [u8],
    parts: Vec<FormatPart>,
    visit: Visit,
}

/// What is not printed as it is written.
enum Special {
    LineBreak,
    Nothing,
    Hole(ValueKind),
}

impl<Visit: FnMut(&[FormatPart])> TemplateParser<'_, Visit> {
    fn literal(&mut self, span: Span) {
        let mut fixed_from = span.start;
        let mut at = span.start;
        while at < span.end {
            let Some((length, special)) = special(&self.text[at..span.end]) else {
                at += 1;
                continue;
            };
            self.fixed(fixed_from..at);
            match special {
                Special::LineBreak => self.end_line(),
                Special::Nothing => {}
                Special::Hole(kind) => self.parts.push(FormatPart {
                    span: at..at + length,
                    kind: PartKind::Hole(kind),
                }),
            }
            // The second of a doubled mark is printed, and starts nothing.
            let is_doubled = length == 1 && matches!(special, Special::Nothing);
            fixed_from = at + length;
            at = fixed_from + usize::from(is_doubled);
        }
        self.fixed(fixed_from..span.end);
    }

    fn operand(&mut self, span: Span) {
        match self.parts.last_mut() {
            Some(last) if last.is_hole() && self.text[span.clone()].starts_with(b"PRI") => {
                last.span.end = span.end;
            }
            _ => self.parts.push(FormatPart {
                span,
                kind: PartKind::Hole(ValueKind::Anything),
            }),
        }
    }

    fn fixed(&mut self, span: Span) {
        let text = self.text;
        for_each_printed_token(&text[span.clone()], |token, is_word| {
            self.parts.push(FormatPart {
                span: span.start + token.start..span.start + token.end,
                kind: if is_word {
                    PartKind::Word
                } else {
                    PartKind::Mark
                },
            });
            if self.parts.len() >= MAX_PARTS {
                self.end_line();
            }
        });
    }

    fn end_line(&mut self) {
        (self.visit)(&self.parts);
        self.parts.clear();
    }
}

fn special(text: &[u8]) -> Option<(usize, Special)> {
    let digits = |from: usize, most: usize| {
        let digits = text.iter().skip(from).take(most);
        from + digits.take_while(|byte| byte.is_ascii_hexdigit()).count()
    };
    let unknown = Special::Hole(ValueKind::Anything);
    Some(match text {
        [b'\n', ..] => (1, Special::LineBreak),
        [b'\\', b'n', ..] => (2, Special::LineBreak),
        [b'%', b'n', ..] => (2, Special::LineBreak),
        [b'\\', b'\r', b'\n', ..] => (3, Special::Nothing),
        [b'\\', b'\n' | b'\\' | b't' | b'r' | b'a' | b'b', ..] => (2, Special::Nothing),
        [b'%', b'%', ..] | [b'{', b'{', ..] | [b'}', b'}', ..] => (1, Special::Nothing),
        [b'\\', b'x' | b'0'..=b'3', ..] => (digits(2, 2), unknown),
        [b'\\', b'u', ..] => (digits(2, 4), unknown),
        _ => placeholder::at(text).map(|(length, kind)| (length, Special::Hole(kind)))?,
    })
}
