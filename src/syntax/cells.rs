//! The cells of a rendered notebook.

use bstr::ByteSlice;

use super::{Language, Markup};
use crate::text::Span;

/// Stands for a line break within one line of the file, and has the length of [`LEXED_BREAK`].
pub const SHOWN_BREAK: &str = "⏎";
pub const LEXED_BREAK: &str = "  \n";

/// Spans are offsets into the document's text.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// From 1, in the order of the file.
    pub number: usize,
    /// From its heading to its last piece.
    pub span: Span,
    pub output: Span,
    pub(super) heading: Span,
    pub(super) source: Span,
    pub(super) cell_type: String,
}

impl Cell {
    pub fn name(&self) -> String {
        format!("cell {}", self.number)
    }
}

/// The text with spaces for all but the code in the kernel's language, for the parser.
pub fn code_alone(kernel: Language, text: &[u8], markup: &Markup) -> Vec<u8> {
    let blank = |&byte: &u8| if byte == b'\n' { byte } else { b' ' };
    let mut code: Vec<_> = text.iter().map(blank).collect();
    for (span, language) in &markup.embedded {
        if *language == kernel {
            let source = text[span.clone()].replace(SHOWN_BREAK, LEXED_BREAK);
            code[span.clone()].copy_from_slice(&source);
        }
    }
    code
}
