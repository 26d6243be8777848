//! Finds a C or C++ file's declarations and their scopes in one pass over its tokens.

use super::file::{File, Macro, MacroKind, Scope};
use super::{directives, enums};
use crate::insight::constants::Declared;
use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::expression::C_TYPE_WORDS;
use crate::insight::constants::token::{Kind, spaced};
use crate::text::{Lines, Span};

/// How far from a brace or a name its declaration may start or end.
const MAX_HEAD_TOKENS: usize = 48;

/// A namespace or class within more than this many counts as a plain block.
const MAX_SCOPE_DEPTH: usize = 16;

pub fn file(source: &str, tokens: &Bracketed) -> File {
    let lines = Lines::of(source.as_bytes());
    let mut scanner = Scanner {
        file: directives::read(tokens.slice(0..tokens.count()), &lines),
        tokens,
        lines,
        outer: Vec::new(),
        place: Place {
            end: usize::MAX,
            scope: Scope::default(),
            block: 0..usize::MAX,
        },
    };
    let mut at = 0;
    while at < tokens.count() {
        at = scanner.visit(at) + 1;
    }
    scanner.file
}

pub fn is_keyword(word: &str) -> bool {
    starts_declaration(word)
        || starts_statement(word)
        || matches!(word, "static_cast" | "true" | "false")
}

fn starts_declaration(word: &str) -> bool {
    C_TYPE_WORDS.contains(&word)
        || matches!(
            word,
            "void"
                | "float"
                | "double"
                | "auto"
                | "struct"
                | "union"
                | "enum"
                | "static"
                | "extern"
                | "inline"
                | "constexpr"
                | "volatile"
                | "typedef"
        )
}

fn starts_statement(word: &str) -> bool {
    matches!(
        word,
        "return"
            | "case"
            | "else"
            | "do"
            | "if"
            | "for"
            | "while"
            | "goto"
            | "break"
            | "continue"
            | "default"
            | "sizeof"
            | "throw"
            | "co_return"
            | "co_yield"
            | "and"
            | "or"
            | "not"
    )
}

struct Scanner<'t, 'a> {
    tokens: &'t Bracketed<'a>,
    lines: Lines,
    place: Place,
    outer: Vec<Place>,
    file: File,
}

/// What holds within a pair of braces.
#[derive(Clone)]
pub struct Place {
    /// The token of the closing brace.
    end: usize,
    pub scope: Scope,
    pub block: Span,
}

impl Scanner<'_, '_> {
    /// Returns the last token that it has dealt with.
    fn visit(&mut self, at: usize) -> usize {
        let token = self.tokens[at];
        while at >= self.place.end
            && let Some(outer) = self.outer.pop()
        {
            self.place = outer;
            self.file
                .scopes
                .push((token.start, self.place.scope.clone()));
        }
        let skipped_to = match token.text {
            "enum" => enums::read(self.tokens, at, &self.place, &self.lines, &mut self.file),
            "typedef" => self.typedef(at),
            "{" => {
                self.enter(at);
                None
            }
            _ => {
                if token.is_word() && self.may_declare_variable(at) {
                    self.variable(at);
                }
                None
            }
        };
        skipped_to.unwrap_or(at)
    }

    fn enter(&mut self, brace: usize) {
        let end = self.tokens.end_of(brace);
        let mut inner = Place {
            end,
            ..self.place.clone()
        };
        match self.scope_names(brace) {
            Some(names) if inner.scope.len() < MAX_SCOPE_DEPTH => {
                inner.scope = inner.scope.iter().cloned().chain(names).collect();
            }
            _ => inner.block = self.tokens[brace].start..self.tokens[end].start,
        }
        self.file
            .scopes
            .push((self.tokens[brace].start, inner.scope.clone()));
        self.outer.push(std::mem::replace(&mut self.place, inner));
    }

    /// What a namespace or class adds to the scope. `None` for any other braces.
    fn scope_names(&self, brace: usize) -> Option<Vec<String>> {
        let tokens = self.tokens;
        if tokens.before(brace, 1).kind == Kind::String {
            return Some(Vec::new());
        }
        let keyword = tokens
            .backwards(brace)
            .take(MAX_HEAD_TOKENS)
            .take_while(|&at| !matches!(tokens[at].text, ";" | "{" | "(" | "="))
            .find(|&at| matches!(tokens[at].text, "namespace" | "class" | "struct" | "union"))?;
        let after_name = tokens.find(keyword, &[":", "<", "final", "{"]);
        Some(match after_name - keyword {
            1 => Vec::new(),
            _ => tokens.path_ending_at(after_name - 1),
        })
    }

    /// Only a file-wide name for a type that is spelt in plain words is of use in a cast.
    fn typedef(&mut self, keyword: usize) -> Option<usize> {
        let tokens = self.tokens;
        let words = (keyword + 1..)
            .take(MAX_HEAD_TOKENS)
            .take_while(|&at| tokens[at].is_word());
        let name = words.last()?;
        if tokens[name + 1].text != ";"
            || !self.place.scope.is_empty()
            || self.place.block.start > 0
        {
            return None;
        }
        let typedef = Macro {
            declared: Declared::new(tokens[name].text, tokens[name].start, &self.lines),
            arm: self.file.branches.at(tokens[name].start),
            kind: MacroKind::Typedef,
            body: spaced(tokens.slice(keyword + 1..name)),
            is_default: false,
        };
        let namesakes = self.file.macros.entry(tokens[name].text.to_owned());
        namesakes.or_default().push(typedef);
        Some(name)
    }

    /// Errs towards yes, which only hides an enumerator of the same name.
    fn may_declare_variable(&self, name: usize) -> bool {
        let tokens = self.tokens;
        if !matches!(
            tokens[name + 1].text,
            "=" | ";" | "," | ")" | "[" | ":" | "{" | ">"
        ) {
            return false;
        }
        let before = tokens.before(name, 1);
        match before.text {
            _ if before.is_word() => !starts_statement(before.text),
            // Nothing is assigned to a constant.
            _ if tokens[name + 1].text == "=" => !matches!(before.text, "." | "->"),
            "*" | "&" | "&&" | "," | ">" => self.is_in_declarator(name),
            _ => false,
        }
    }

    /// Whether the name's statement or parameter starts with a type and has no `=` before it.
    fn is_in_declarator(&self, name: usize) -> bool {
        let tokens = self.tokens;
        let is_statement = tokens
            .parent(name)
            .is_none_or(|parent| tokens[parent].text == "{");
        let earlier: Vec<_> = tokens
            .backwards(name)
            .take(MAX_HEAD_TOKENS)
            .take_while(|&at| {
                !matches!(tokens[at].text, ";" | "{") && tokens[at].kind != Kind::Directive
            })
            .take_while(|&at| is_statement || tokens[at].text != ",")
            .collect();
        let is_initializer = earlier
            .iter()
            .take_while(|&&at| tokens[at].text != ",")
            .any(|&at| matches!(tokens[at].text, "=" | "("));
        earlier.last().is_some_and(|&first| {
            let (first, second) = (tokens[first], tokens[first + 1]);
            let is_named_type = first.is_word()
                && !starts_statement(first.text)
                && (second.is_word()
                    || first.text.ends_with("_t")
                    || is_statement && second.text == "*");
            !is_initializer && (starts_declaration(first.text) || is_named_type)
        })
    }

    /// One that is declared in parentheses lasts through the statement or body that follows.
    fn variable(&mut self, name: usize) {
        let tokens = self.tokens;
        let list = tokens
            .parent(name)
            .filter(|&parent| tokens[parent].text == "(");
        let end = list
            .and_then(|list| {
                let mut following = tokens.onwards(list).take(MAX_HEAD_TOKENS);
                following.find(|&at| matches!(tokens[at].text, ";" | "{"))
            })
            .map_or(self.place.end, |last| tokens.end_of(last));
        let scopes = self.file.variables.entry(tokens[name].text.to_owned());
        scopes
            .or_default()
            .push(tokens[name].start..tokens[end].start);
    }
}
