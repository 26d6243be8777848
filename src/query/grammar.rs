//! Builds the tree from the lexemes. `OR` binds more loosely than a space, and `NOT` more tightly.

use super::atom::{Atom, Delimiter};
use super::filters::{CASES, Meaning, Value, named};
use super::lexemes::Lexeme;
use super::pattern::size_limit;
use super::{Expr, FilterName, Form, MAX_NESTING, Problem, Query, Role, Token, TokenKind};
use crate::text::Span;

/// `None` if the query nests too deeply.
pub fn read(text: &str, lexemes: &[Lexeme]) -> Option<Query> {
    let is_term = |atom: &Atom| {
        use FilterName::{Def, Op, Ref, Sym, Value, Word};
        let names_text = matches!(
            atom.filter,
            None | Some(Sym | Def | Ref | Word | Value | Op)
        );
        names_text && !atom.has_minus && !matches!(&text[atom.span.clone()], "OR" | "NOT")
    };
    let is_regex = |lexeme: &&Lexeme| matches!(lexeme, Lexeme::Atom(atom) if atom.delimiter == Delimiter::Slashes);
    let mut parser = Parser {
        regex_bytes: size_limit(lexemes.iter().filter(is_regex).count()),
        text,
        rest: lexemes,
        has_wanted_term: lexemes
            .iter()
            .any(|lexeme| matches!(lexeme, Lexeme::Atom(atom) if is_term(atom))),
        is_alone: lexemes.len() == 1,
        query: Query {
            text: text.into(),
            ..Query::default()
        },
    };
    parser.query.settings.matches_case = matches_case(text, lexemes);
    parser.query.expr = parser.alternatives(0).ok()?;
    if parser.query.searches_history() && parser.query.settings.lookup.take().is_some() {
        parser.complain(0..text.len(), "value: and op: do not search history".into());
    }
    parser.query.restrict_to_parts();
    Some(parser.query)
}

/// Patterns are compiled as they are met, so `case:` is read before everything else.
fn matches_case(text: &str, lexemes: &[Lexeme]) -> bool {
    let mut follows_not = false;
    for lexeme in lexemes {
        if let Lexeme::Atom(atom) = lexeme
            && atom.filter == Some(FilterName::Case)
            && let Some(is_yes) = named(&CASES, &atom.content(text))
            && is_yes == (follows_not == atom.has_minus)
        {
            return true;
        }
        follows_not = &text[lexeme.span()] == "NOT" && !follows_not;
    }
    false
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a [Lexeme],
    /// With none, `-Wall` is something to find rather than to leave out.
    has_wanted_term: bool,
    is_alone: bool,
    regex_bytes: usize,
    query: Query,
}

struct TooDeep;

/// `None` for a part that only changed the settings, or had a problem.
type Parsed = Result<Option<Expr>, TooDeep>;

impl Parser<'_> {
    fn alternatives(&mut self, depth: usize) -> Parsed {
        let mut choices: Vec<_> = self.sequence(depth)?.into_iter().collect();
        while self.take_operator("OR") {
            choices.extend(self.sequence(depth)?);
            if depth == 0 {
                self.query.clauses.clear();
            }
        }
        Ok(combined(choices, Expr::Or))
    }

    fn sequence(&mut self, depth: usize) -> Parsed {
        let mut all = Vec::new();
        let before = self.rest.len();
        while let [first, ..] = self.rest {
            if matches!(first, Lexeme::Close(_)) || (self.rest.len() < before && self.is_at("OR")) {
                break;
            }
            let lexemes = self.rest;
            all.extend(self.operand(depth, false)?);
            if depth == 0 {
                let last = &lexemes[lexemes.len() - self.rest.len() - 1];
                self.query.clauses.push(first.span().start..last.span().end);
            }
        }
        Ok(combined(all, Expr::And))
    }

    fn operand(&mut self, depth: usize, is_negated: bool) -> Parsed {
        if depth > MAX_NESTING {
            return Err(TooDeep);
        }
        if self.take_operator("NOT") {
            return self.operand(depth + 1, !is_negated);
        }
        let (expr, is_negated) = match self.rest.split_off_first() {
            Some(Lexeme::Atom(atom)) => return Ok(self.atom(atom, is_negated)),
            Some(Lexeme::Open(span)) => {
                self.mark(span.clone(), TokenKind::Operator);
                let inner = self.alternatives(depth + 1)?;
                if let Some(close) = self.rest.split_off_first() {
                    self.mark(close.span(), TokenKind::Operator);
                }
                (inner, is_negated != (span.len() > 1))
            }
            Some(Lexeme::Close(_)) | None => return Ok(None),
        };
        Ok(expr.map(|expr| negated_if(is_negated, expr)))
    }

    fn atom(&mut self, atom: &Atom, is_negated: bool) -> Option<Expr> {
        let is_unfinished = atom.filter.is_some() && atom.value.is_empty();
        let is_text = atom.has_minus && atom.filter.is_none() && !self.has_wanted_term;
        let plain = Atom::plain(atom.span.clone());
        self.mark_atom(if is_text { &plain } else { atom });
        let atom = match (is_unfinished, self.is_alone) {
            (true, false) => return None,
            (true, true) => &plain,
            _ if is_text => &plain,
            _ => atom,
        };
        let is_negated = is_negated != atom.has_minus;
        let value = Value {
            content: atom.content(self.text),
            delimiter: atom.delimiter,
            regex_bytes: self.regex_bytes,
            matches_case: self.query.settings.matches_case,
        };
        let meaning = match atom.filter {
            Some(filter) => filter.read(&value),
            None => value.term(Form::Word, Role::Any),
        };
        let settings = &mut self.query.settings;
        match meaning {
            Ok(Meaning::Expr(expr)) => return Some(negated_if(is_negated, expr)),
            Ok(Meaning::Case) => {}
            Ok(Meaning::Zone(zone)) => settings.zones.push((zone, !is_negated)),
            Ok(Meaning::Part(part)) if is_negated => {
                self.complain(
                    atom.span.clone(),
                    format!("in:{} can't be negated", part.name()),
                );
            }
            Ok(Meaning::Part(part)) => settings.parts.push(part),
            Ok(Meaning::Lookup(lookup)) if !is_negated && settings.lookup.is_none() => {
                settings.lookup = Some(lookup);
            }
            Ok(Meaning::Lookup(_)) => {
                let message = "a query takes one value: or op:, and not negated";
                self.complain(atom.span.clone(), message.into());
            }
            Err(error) if atom.delimiter == Delimiter::Slashes => {
                let start = atom.value.start + 1;
                self.complain(
                    start + error.span.start..start + error.span.end,
                    error.message,
                );
            }
            Err(error) => self.complain(atom.value.clone(), error.message),
        }
        None
    }

    /// An operator with nothing to work on is a word like any other.
    fn is_at(&self, operator: &str) -> bool {
        matches!(self.rest, [word, Lexeme::Atom(_) | Lexeme::Open(_), ..] if &self.text[word.span()] == operator)
    }

    fn take_operator(&mut self, operator: &str) -> bool {
        let is_there = self.is_at(operator);
        if is_there && let Some(word) = self.rest.split_off_first() {
            self.mark(word.span(), TokenKind::Operator);
        }
        is_there
    }

    fn mark_atom(&mut self, atom: &Atom) {
        let name_start = atom.span.start + usize::from(atom.has_minus);
        self.mark(atom.span.start..name_start, TokenKind::Operator);
        self.mark(name_start..atom.value.start, TokenKind::FilterName);
        let kind = match atom.delimiter {
            _ if atom.filter.is_some() => TokenKind::FilterValue,
            Delimiter::None => TokenKind::Text,
            Delimiter::Quotes | Delimiter::OpenQuote => TokenKind::Phrase,
            Delimiter::Slashes => TokenKind::Regex,
        };
        self.mark(atom.value.clone(), kind);
    }

    fn mark(&mut self, span: Span, kind: TokenKind) {
        if !span.is_empty() {
            self.query.tokens.push(Token { span, kind });
        }
    }

    fn complain(&mut self, span: Span, message: String) {
        self.query.problems.push(Problem { span, message });
    }
}

fn combined(mut parts: Vec<Expr>, combine: fn(Vec<Expr>) -> Expr) -> Option<Expr> {
    if parts.len() > 1 {
        Some(combine(parts))
    } else {
        parts.pop()
    }
}

fn negated_if(is_negated: bool, expr: Expr) -> Expr {
    if is_negated {
        Expr::Not(Box::new(expr))
    } else {
        expr
    }
}
