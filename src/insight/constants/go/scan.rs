//! Finds a Go file's declarations in one pass over its tokens.
//!
//! A variable's scope may be taken to begin a little early. That can hide a constant, but never
//! passes a variable off as one.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::file::{ConstantSpec, File, Import, Meaning, TypeSpec};
use crate::insight::constants::Declared;
use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::expression::{Expression, parse};
use crate::insight::constants::token::{Dialect, Kind, tokenize};
use crate::resolve::imports::Constraint;
use crate::text::Lines;

/// Far more parts than a real signature has outside its brackets.
const MAX_SIGNATURE_PARTS: usize = 64;

pub fn whole(path: &Path, source: &str, tokens: &Bracketed) -> File {
    let header = source.get(..tokens[0].start).unwrap_or(source);
    let mut scanner = Scanner {
        tokens,
        lines: Lines::of(source.as_bytes()),
        blocks: Vec::new(),
        file: File {
            constraint: Constraint::of_file(path, header),
            ..File::default()
        },
    };
    (0..tokens.count()).for_each(|at| scanner.visit(at));
    for scopes in scanner.file.locals.values_mut() {
        scopes.sort_by_key(|(scope, _)| scope.start);
    }
    scanner.file
}

/// Leaves out what is between braces, which other files cannot refer to.
pub fn top_level(path: &Path, source: &str) -> File {
    let mut depth = 0_usize;
    let outside = tokenize(Dialect::Go, source).filter(|token| {
        depth = depth.saturating_sub(usize::from(token.text == "}"));
        let is_outside = depth == 0;
        depth += usize::from(token.text == "{");
        is_outside
    });
    File {
        locals: Default::default(),
        ..whole(path, source, &Bracketed::new(outside))
    }
}

struct Scanner<'t, 'a> {
    tokens: &'t Bracketed<'a>,
    lines: Lines,
    /// The tokens of each open block, counting the implicit ones of `if`, `for` and `case`.
    blocks: Vec<Range<usize>>,
    file: File,
}

impl Scanner<'_, '_> {
    fn visit(&mut self, at: usize) {
        let tokens = self.tokens;
        while self.blocks.pop_if(|block| block.end <= at).is_some() {}
        match tokens[at].text {
            "package" => self.file.package = tokens[at + 1].text.to_owned(),
            "import" => self
                .specs(at)
                .into_iter()
                .for_each(|spec| self.import(spec)),
            "const" => self.constants(at),
            "type" if tokens.before(at, 1).text != "(" => {
                self.specs(at)
                    .into_iter()
                    .for_each(|spec| self.type_spec(spec));
            }
            "var" => self.variables(at),
            ":=" => self.short_variables(at),
            "func" => self.function(at),
            "{" => self.blocks.push(at..tokens.end_of(at)),
            "case" | "default" => self
                .blocks
                .push(at..tokens.find(at + 1, &["case", "default"])),
            "if" | "for" | "switch" => self.statement_with_header(at),
            _ => {}
        }
    }

    /// The one spec after a keyword, or all those in its parentheses.
    fn specs(&self, keyword: usize) -> Vec<Range<usize>> {
        let tokens = self.tokens;
        let first = keyword + 1;
        let range = match tokens[first].text {
            "(" => tokens.inside(first),
            _ => first..tokens.find(first, &[";", tokens[keyword].text]),
        };
        tokens.split(range, ";")
    }

    /// The names of `a, b, c` from its first.
    fn names(&self, first: usize) -> Vec<usize> {
        let next = |&at: &usize| (self.tokens[at + 1].text == ",").then_some(at + 2);
        std::iter::successors(Some(first), next)
            .take_while(|&at| self.tokens[at].is_word() && self.tokens[at].text != "var")
            .collect()
    }

    fn type_path(&self, range: Range<usize>) -> Option<Vec<String>> {
        match parse(Dialect::Go, self.tokens.slice(range))? {
            Expression::Path(path) => Some(path),
            _ => None,
        }
    }

    fn import(&mut self, spec: Range<usize>) {
        let first = self.tokens[spec.start];
        self.file.imports.push(Import {
            alias: (first.kind != Kind::String).then(|| first.text.to_owned()),
            path: self.tokens[spec.end - 1]
                .text
                .trim_matches(['"', '`'])
                .to_owned(),
        });
    }

    fn constants(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let mut type_path = None;
        let mut expressions = Vec::new();
        for (iota, spec) in self.specs(keyword).into_iter().enumerate() {
            let names = self.names(spec.start);
            let after_names = names.last().map_or(spec.start, |last| last + 1);
            if after_names < spec.end {
                let equals = tokens.find(after_names, &["=", ";", "const"]);
                type_path = (after_names < equals).then(|| {
                    self.type_path(after_names..equals)
                        .unwrap_or_default()
                        .into()
                });
                expressions = tokens
                    .split(equals + 1..spec.end, ",")
                    .into_iter()
                    .map(|range| parse(Dialect::Go, tokens.slice(range)).map(Arc::new))
                    .collect();
            }
            for (column, name) in names.into_iter().enumerate() {
                if tokens[name].text == "_" {
                    continue;
                }
                self.declare(name, spec.end, Meaning::Constant(self.file.constants.len()));
                self.file.constants.push(ConstantSpec {
                    declared: Declared::new(tokens[name].text, tokens[name].start, &self.lines),
                    iota,
                    type_path: type_path.clone(),
                    expression: expressions.get(column).cloned().flatten(),
                });
            }
        }
    }

    fn type_spec(&mut self, spec: Range<usize>) {
        let name = spec.start;
        let next = spec.start + 1;
        let is_alias = self.tokens[next].text == "=";
        if self.tokens[next].text == "[" {
            self.parameters(next, spec.end);
        }
        self.declare(name, name, Meaning::Type(self.file.types.len()));
        self.file.types.push(TypeSpec {
            name: self.tokens[name].text.to_owned(),
            start: self.tokens[name].start,
            is_alias,
            definition: self.type_path(next + usize::from(is_alias)..spec.end),
        });
    }

    fn variables(&mut self, keyword: usize) {
        for spec in self.specs(keyword) {
            for name in self.names(spec.start) {
                self.declare(name, name, Meaning::Other);
            }
        }
    }

    fn short_variables(&mut self, operator: usize) {
        let mut after = operator;
        while self.tokens.before(after, 1).is_word() {
            self.declare(after - 1, after - 1, Meaning::Other);
            if self.tokens.before(after, 2).text != "," {
                break;
            }
            after -= 2;
        }
    }

    /// What `if x := f(); x` declares lasts through every `else` to the end of the statement.
    fn statement_with_header(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let continues_one = self.blocks.last().is_some_and(|block| {
            matches!(tokens[block.start].text, "if" | "for" | "switch")
                && tokens.parent(block.start) == tokens.parent(keyword)
        });
        if continues_one {
            return;
        }
        let mut end = keyword;
        for at in tokens.onwards(keyword) {
            end = tokens.end_of(at);
            if tokens[at].text == "{" && tokens[end + 1].kind == Kind::LineEnd {
                break;
            }
        }
        self.blocks.push(keyword..end);
    }

    fn function(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let starts_line = tokens.parent(keyword).is_none() && tokens.before(keyword, 1).text == ";";
        if starts_line && tokens[keyword + 1].is_word() {
            self.declare(keyword + 1, keyword, Meaning::Other);
        }
        let mut lists = Vec::new();
        let mut end = keyword;
        for at in tokens.onwards(keyword).take(MAX_SIGNATURE_PARTS) {
            end = tokens.end_of(at);
            match tokens[at].text {
                "(" | "[" => lists.push(at),
                "{" if matches!(tokens.before(at, 1).text, "struct" | "interface") => {}
                "{" | ";" | "," | "=" => break,
                _ => {}
            }
        }
        if starts_line && tokens[keyword + 1].text == "(" {
            self.receiver_type_parameters(keyword + 1, end);
        }
        lists
            .into_iter()
            .for_each(|list| self.parameters(list, end));
    }

    fn receiver_type_parameters(&mut self, receiver: usize, end: usize) {
        let list = self.tokens.find(receiver + 1, &["["]);
        if self.tokens[list].text == "[" {
            for name in self.names(list + 1) {
                self.declare_local(name, name..end, Meaning::Other);
            }
        }
    }

    /// Either every entry of a list starts with a name, or none does.
    fn parameters(&mut self, list: usize, end: usize) {
        let tokens = self.tokens;
        let entries = tokens.split(tokens.inside(list), ",");
        let is_named = |entry: &Range<usize>| {
            let next = tokens[entry.start + 1];
            let starts_type = match tokens[list].text {
                "(" => next.text != ".",
                _ => next.is_word() || matches!(next.text, "~" | "["),
            };
            entry.len() > 1 && tokens[entry.start].is_word() && starts_type
        };
        if entries.iter().any(is_named) {
            for entry in entries {
                self.declare_local(entry.start, entry.start..end, Meaning::Other);
            }
        }
    }

    /// Brings a name into scope from the token `from` to the end of the innermost block.
    fn declare(&mut self, name: usize, from: usize, meaning: Meaning) {
        match self.blocks.last() {
            Some(block) => self.declare_local(name, from..block.end, meaning),
            None => {
                self.file
                    .top_level
                    .insert(self.tokens[name].text.to_owned(), meaning);
            }
        }
    }

    fn declare_local(&mut self, name: usize, scope: Range<usize>, meaning: Meaning) {
        let scope = self.tokens[scope.start].start..self.tokens[scope.end].start;
        let name = self.tokens[name].text.to_owned();
        self.file
            .locals
            .entry(name)
            .or_default()
            .push((scope, meaning));
    }
}
