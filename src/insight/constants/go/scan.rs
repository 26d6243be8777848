//! Finds a Go file's constants, types and imports in one pass over its tokens.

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

pub fn whole(path: &Path, source: &str, tokens: &Bracketed) -> File {
    let header = source.get(..tokens[0].start).unwrap_or(source);
    let mut scanner = Scanner {
        tokens,
        lines: Lines::of(source.as_bytes()),
        file: File {
            constraint: Constraint::of_file(path, header),
            ..File::default()
        },
    };
    (0..tokens.count()).for_each(|at| scanner.visit(at));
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
    whole(path, source, &Bracketed::new(outside))
}

struct Scanner<'t, 'a> {
    tokens: &'t Bracketed<'a>,
    lines: Lines,
    file: File,
}

impl Scanner<'_, '_> {
    fn visit(&mut self, at: usize) {
        let tokens = self.tokens;
        let is_top_level = tokens.parent(at).is_none();
        match tokens[at].text {
            "package" => self.file.package = tokens[at + 1].text.to_owned(),
            "import" => self
                .specs(at)
                .into_iter()
                .for_each(|spec| self.import(spec)),
            "const" => self.constants(at, is_top_level),
            "type" if tokens.before(at, 1).text != "(" => {
                for spec in self.specs(at) {
                    self.type_spec(spec, is_top_level);
                }
            }
            "var" if is_top_level => self.variables(at),
            "func"
                if is_top_level && tokens.before(at, 1).text == ";" && tokens[at + 1].is_word() =>
            {
                self.declare(at + 1, Meaning::Other);
            }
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

    fn constants(&mut self, keyword: usize, is_top_level: bool) {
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
                if is_top_level {
                    self.declare(name, Meaning::Constant(self.file.constants.len()));
                }
                self.file.constants.push(ConstantSpec {
                    declared: Declared::new(tokens[name].text, tokens[name].start, &self.lines),
                    iota,
                    type_path: type_path.clone(),
                    expression: expressions.get(column).cloned().flatten(),
                });
            }
        }
    }

    fn type_spec(&mut self, spec: Range<usize>, is_top_level: bool) {
        let name = spec.start;
        let next = spec.start + 1;
        let is_alias = self.tokens[next].text == "=";
        if is_top_level {
            self.declare(name, Meaning::Type(self.file.types.len()));
        }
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
                self.declare(name, Meaning::Other);
            }
        }
    }

    fn declare(&mut self, name: usize, meaning: Meaning) {
        let name = self.tokens[name].text.to_owned();
        self.file.top_level.insert(name, meaning);
    }
}
