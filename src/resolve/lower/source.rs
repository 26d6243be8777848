//! The text that the parser is given, and the way back from it to the file.

use bstr::ByteSlice;

use crate::syntax::template::Piece;
use crate::syntax::{Context, Document};
use crate::text::Span;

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
