//! The query language: a lenient parser and the tree it makes. What is not valid syntax is text.

mod atom;
mod commit_filter;
mod commits;
mod correction;
mod dates;
mod filter_name;
mod filters;
pub mod fuzz;
mod grammar;
mod lexemes;
pub mod paste;
mod pattern;
mod question;
#[cfg(test)]
mod tests;
mod tree;
mod uses;

pub use commit_filter::CommitFilter;
pub use correction::Correction;
pub use filter_name::FilterName;
pub use filters::filter_text;
pub use paste::report::Authorship;
pub use pattern::{LinePattern, PathPattern};
pub use question::{Mentions, Question, QuestionName, QuestionTerm};
pub use tree::{Expr, Filter, Form, Lookup, Role, Settings, Term, Use, Uses, Zone};

use std::sync::Arc;

use self::paste::{MAX_PASTE_BYTES, Paste};
use crate::text::Span;

/// The longest query that is parsed, in bytes.
pub const MAX_QUERY_BYTES: usize = 16 << 10;

/// The most words, filters and operators in one query.
const MAX_LEXEMES: usize = 256;

/// How deep groups and negations may go.
const MAX_NESTING: usize = 32;

/// Each form of the language with its meaning, for help screens.
pub const SYNTAX: &[(&str, &str)] = &[
    ("loop rotate", "both words, in any order"),
    ("where is a loop rotated", "three or more: also a question"),
    ("\"a phrase\"  /regex/", "just this, with no tolerance"),
    ("a OR b  NOT a  -a  ( )", "either, without, grouped"),
    ("repo:go  lang:rust", "repository, language"),
    ("file:net/  file:*.h", "piece of the path, glob or /regex/"),
    ("sym:name", "definitions only"),
    ("def:Name  ref:Name", "this very name: definition, uses"),
    ("word:Name  case:yes", "this very spelling; match case"),
    ("in:code|comment|string", "where the match stands"),
    ("in:loop  in:cond", "within a loop, a condition"),
    ("is:test|vendored|generated", "the kind of file"),
    ("is:changed", "what this branch touched"),
    ("in:added|removed|commit", "history: lines and messages"),
    ("author:ada  since:2w  until:", "with those: which commits"),
    ("value:17  op:e2fe", "constants, instructions"),
];

#[derive(Clone, Debug, Default)]
pub struct Query {
    pub text: String,
    /// `None` if there is nothing but settings.
    pub expr: Option<Expr>,
    pub settings: Settings,
    pub tokens: Vec<Token>,
    pub problems: Vec<Problem>,
    /// What the text means if it was copied from somewhere.
    pub paste: Option<Arc<Paste>>,
    /// What the text means if it is plain English.
    pub question: Option<Arc<Question>>,
    /// Whether nothing is offered that lacks a word or fails a filter.
    pub is_strict: bool,
    /// The parts that can each be left out, where the query is a plain list of them.
    clauses: Vec<Span>,
}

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

/// Something wrong in a query. The rest of the query still runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub span: Span,
    pub message: String,
}

/// Never fails, and does no I/O.
pub fn parse(text: &str) -> Query {
    if text.len() > MAX_PASTE_BYTES {
        return refused(text, paste::too_long());
    }
    let mut query = parse_language(text);
    if query.searches_history() {
        return query;
    }
    query.question = Question::of(&query)
        .filter(|_| !text.trim().contains('\n'))
        .map(Arc::new);
    let is_interrogative = query
        .question
        .iter()
        .any(|question| question.is_interrogative);
    let paste =
        Paste::recognise(text, &query).filter(|paste| paste.is_certain || !is_interrogative);
    let Some(paste) = paste else {
        return query;
    };
    if paste.is_certain {
        let text_question =
            || Question::of_text(&paste::clean(&text[paste.span.clone()]), &paste.filters);
        // A lone location or logged line that leads nowhere is not worth a guess.
        let is_prose =
            text.trim().contains('\n') || (!query.problems.is_empty() && paste::is_varied(text));
        let question = query
            .question
            .take()
            .or_else(|| is_prose.then(text_question).flatten().map(Arc::new));
        // It is tried as a query only if it leads nowhere as a paste.
        if !query.problems.is_empty() {
            query = Query::default();
        }
        query.question = question;
        query.clauses.clear();
        // Filters that are typed after it can still be completed.
        let end = paste::body(text).end;
        query.tokens = parse_language(&text[end..]).tokens;
        for Token { span, .. } in &mut query.tokens {
            *span = end + span.start..end + span.end;
        }
    }
    query.text = text.into();
    query.paste = Some(Arc::new(paste));
    query
}

fn refused(text: &str, message: String) -> Query {
    Query {
        problems: vec![Problem {
            span: 0..text.len(),
            message,
        }],
        ..Query::default()
    }
}

fn parse_language(text: &str) -> Query {
    let refuse = |message| refused(text, message);
    if text.len() > MAX_QUERY_BYTES {
        return refuse(format!(
            "the query is longer than {} KiB",
            MAX_QUERY_BYTES >> 10
        ));
    }
    let Some(lexemes) = lexemes::split(text) else {
        return refuse(format!("the query has more than {MAX_LEXEMES} parts"));
    };
    grammar::read(text, &commits::with_commit_filters(text, lexemes))
        .unwrap_or_else(|| refuse(format!("the query nests more than {MAX_NESTING} deep")))
}

/// For those who can't be shown a hint and go on typing: the first problem is an error.
pub fn parse_strictly(text: &str) -> Result<Query, String> {
    checked(parse(text), text)
}

/// The same for a text that is meant as filters, and so is never a paste or a question.
pub fn parse_filters(text: &str) -> Result<Query, String> {
    checked(parse_language(text), text)
}

fn checked(query: Query, text: &str) -> Result<Query, String> {
    if let Some(Problem { span, message }) = query.problems.first() {
        let position = text[..span.start].chars().count() + 1;
        return Err(format!("{message} (at character {position} of the query)"));
    }
    if query.is_empty() {
        return Err("the query has nothing to search for".into());
    }
    Ok(query)
}

impl Query {
    /// Whether there is nothing to search for.
    pub fn is_empty(&self) -> bool {
        self.expr.is_none() && self.settings.lookup.is_none() && self.paste.is_none()
    }

    /// Without its readings as a question or a loose path, so that a file needs every word.
    pub fn strict(self) -> Query {
        Query {
            question: None,
            is_strict: true,
            ..self
        }
    }

    /// The conditions that must all hold.
    pub fn conjuncts(&self) -> &[Expr] {
        match &self.expr {
            Some(Expr::And(all)) => all,
            other => other.as_slice(),
        }
    }

    /// The query with one part left out, for each of its parts.
    pub fn loosenings(&self) -> impl Iterator<Item = String> {
        self.clauses.iter().filter_map(|clause| {
            let before = &self.text[..clause.start];
            let after = &self.text[clause.end..];
            let rest = format!("{before}{}", after.trim_start());
            (!rest.trim().is_empty()).then(|| rest.trim().to_owned())
        })
    }

    /// The filter that the cursor is in, with the stretch that its value takes up.
    pub fn filter_at(&self, cursor: usize) -> Option<(FilterName, Span)> {
        self.tokens.iter().enumerate().find_map(|(index, name)| {
            let filter = FilterName::starting(&self.text[name.span.clone()])
                .filter(|_| name.kind == TokenKind::FilterName)?;
            let value = self.tokens.get(index + 1);
            let value = value.filter(|value| value.span.start == name.span.end);
            let value = value.filter(|value| value.kind != TokenKind::Operator);
            let end = value.map_or(name.span.end, |value| value.span.end);
            (name.span.end..=end)
                .contains(&cursor)
                .then_some((filter.0, name.span.end..end))
        })
    }
}
