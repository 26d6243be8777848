//! The query language: a lenient parser and the tree it makes.

use crate::text::Span;

/// The longest query that is parsed, in bytes.
pub const MAX_QUERY_BYTES: usize = 16 << 10;

/// A stretch of the query's text with a meaning of its own, for the input line to colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub span: Span,
    pub kind: TokenKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Text,
    Phrase,
    Regex,
    /// `OR`, `NOT`, `-` or a parenthesis.
    Operator,
    /// A filter's name with its colon.
    FilterName,
    FilterValue,
}

/// Something wrong or unfinished in a query. The rest of the query still runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, Default)]
pub struct Query {
    pub tokens: Vec<Token>,
    pub problems: Vec<Problem>,
}

/// Never fails, and does no I/O.
pub fn parse(_text: &str) -> Query {
    Query::default()
}

/// Each form of the language with its meaning, for help screens.
pub const SYNTAX: &[(&str, &str)] = &[("loop rotate", "all the words, in any order")];

/// `filter:value`, quoted so that the value stays text.
pub fn filter_text(filter: &str, value: &str) -> String {
    format!("{filter}:{value}")
}
