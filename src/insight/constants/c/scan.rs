//! Finds a C or C++ file's declarations and their scopes in one pass over its tokens.

use std::sync::Arc;

use super::braces::Enclosure;
use super::declarators::{MAX_HEAD_TOKENS, may_declare_variable};
use super::file::{Class, File, Macro, MacroKind, Scope, Variable};
use super::{classes, directives, enums};
use crate::insight::constants::Declared;
use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::token::spaced;
use crate::text::Lines;

/// A namespace or class within more than this many counts as a plain block.
const MAX_SCOPE_DEPTH: usize = 16;

pub fn file(source: &str, tokens: &Bracketed) -> File {
    let lines = Lines::of(source.as_bytes());
    let mut scanner = Scanner {
        file: directives::read(source, tokens.slice(0..tokens.count()), &lines),
        tokens,
        lines,
        outer: Vec::new(),
        enclosure: Enclosure {
            end: usize::MAX,
            scope: Scope::default(),
            bases: Arc::default(),
            is_block: false,
            block: 0..usize::MAX,
        },
    };
    let mut at = 0;
    while at < tokens.count() {
        at = scanner.visit(at) + 1;
    }
    scanner.file
}

struct Scanner<'t, 'a> {
    tokens: &'t Bracketed<'a>,
    lines: Lines,
    enclosure: Enclosure,
    outer: Vec<Enclosure>,
    file: File,
}

impl Scanner<'_, '_> {
    /// Returns the last token that it has dealt with.
    fn visit(&mut self, at: usize) -> usize {
        let token = self.tokens[at];
        while at >= self.enclosure.end
            && let Some(outer) = self.outer.pop()
        {
            self.enclosure = outer;
            self.note_enclosure(token.start);
        }
        let skipped_to = match token.text {
            "enum" => {
                if self.tokens[at + 2].text == "::" || self.tokens[at + 3].text == "::" {
                    self.enter_member(self.tokens.find(at, &["::"]));
                }
                enums::read(
                    self.tokens,
                    at,
                    &self.enclosure,
                    &self.lines,
                    &mut self.file,
                )
            }
            "::" if !self.enclosure.is_block && classes::defines_member(self.tokens, at) => {
                self.enter_member(at);
                None
            }
            "using" | "namespace" => {
                self.import(at);
                None
            }
            "typedef" => self.typedef(at),
            "{" => {
                self.enter(at);
                None
            }
            _ => {
                if token.is_word() && may_declare_variable(self.tokens, at) {
                    self.variable(at);
                }
                None
            }
        };
        skipped_to.unwrap_or(at)
    }

    fn enter(&mut self, brace: usize) {
        let end = self.tokens.end_of(brace);
        let mut inner = Enclosure {
            end,
            ..self.enclosure.clone()
        };
        match classes::head(self.tokens, brace) {
            Some(head) if inner.scope.len() < MAX_SCOPE_DEPTH => {
                inner.is_block = false;
                inner.inherit(&head.bases, self.tokens[brace].start);
                for name in head.names {
                    let class = Class {
                        scope: inner.scope.clone(),
                        bases: head.bases.clone(),
                    };
                    self.file
                        .classes
                        .entry(name.clone())
                        .or_default()
                        .push(class);
                    inner.scope = inner.scope.iter().cloned().chain([name]).collect();
                }
            }
            _ => {
                inner.is_block = true;
                inner.block = self.tokens[brace].start..self.tokens[end].start;
            }
        }
        self.push_enclosure(inner, brace);
    }

    /// After the `C::` of a member's definition, the names of `C` are in scope.
    fn enter_member(&mut self, colons: usize) {
        let mut inner = Enclosure {
            end: classes::end_of_definition(self.tokens, colons),
            is_block: true,
            ..self.enclosure.clone()
        };
        let owners = self.tokens.path_ending_at(colons.wrapping_sub(1));
        inner.inherit(&owners, self.tokens[colons].start);
        self.push_enclosure(inner, colons);
    }

    fn push_enclosure(&mut self, inner: Enclosure, at: usize) {
        self.outer
            .push(std::mem::replace(&mut self.enclosure, inner));
        self.note_enclosure(self.tokens[at].start);
    }

    fn note_enclosure(&mut self, offset: usize) {
        let Enclosure { scope, bases, .. } = &self.enclosure;
        self.file
            .scopes
            .push((offset, scope.clone(), bases.clone()));
    }

    /// Notes the names that a `using`, an inline namespace or a namespace's alias brings in.
    fn import(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let words = tokens.onwards(keyword).take(MAX_HEAD_TOKENS);
        let words: Vec<_> = words
            .take_while(|&at| !matches!(tokens[at].text, ";" | "{"))
            .collect();
        let has = |text: &str| words.iter().any(|&at| tokens[at].text == text);
        let opens = match tokens[keyword].text {
            "using" => has("namespace") || has("enum"),
            _ => has("=") || has("inline") || tokens.before(keyword, 1).text == "inline",
        };
        let is_declaration = tokens[keyword].text == "using" && !opens && !has("=");
        for &at in &words {
            let is_last = tokens[at].is_word() && matches!(tokens[at + 1].text, ";" | "," | "{");
            if is_last && opens {
                self.file.opened.insert(tokens[at].text.to_owned());
            } else if is_last && is_declaration {
                self.variable(at);
            }
        }
    }

    /// Only a file-wide name for a type that is spelt in plain words is of use in a cast.
    fn typedef(&mut self, keyword: usize) -> Option<usize> {
        let tokens = self.tokens;
        let words = (keyword + 1..)
            .take(MAX_HEAD_TOKENS)
            .take_while(|&at| tokens[at].is_word());
        let name = words.last()?;
        if tokens[name + 1].text != ";"
            || !self.enclosure.scope.is_empty()
            || self.enclosure.block.start > 0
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
        let same_name = self.file.macros.entry(tokens[name].text.to_owned());
        same_name.or_default().push(typedef);
        Some(name)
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
            .map_or(self.enclosure.end, |last| tokens.end_of(last));
        let variable = Variable {
            span: tokens[name].start..tokens[end].start,
            member_of: (list.is_none() && !self.enclosure.is_block)
                .then(|| self.enclosure.scope.clone()),
            is_alias: classes::declares_alias(tokens, name),
        };
        let same_name = self.file.variables.entry(tokens[name].text.to_owned());
        same_name.or_default().push(variable);
    }
}
