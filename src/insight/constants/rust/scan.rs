//! Finds a Rust file's constants and variants.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::attributes::{self, Repr};
use crate::insight::constants::Declared;
use crate::insight::constants::brackets::Bracketed;
use crate::text::Lines;

/// How far an item's keyword may be from its body.
const MAX_HEAD_TOKENS: usize = 64;

/// Names no type, so a value must be the same in every integer type.
const UNKNOWN_TYPE: &str = "";

#[derive(Default)]
pub struct File<'a> {
    /// In order.
    pub items: Vec<Item<'a>>,
    /// The items' names, and the aliases'. No other name is worth looking up. Each has its token, if it
    /// is the only one of that name.
    pub names: HashMap<&'a str, Option<usize>>,
    pub aliases: HashMap<&'a str, Option<usize>>,
    /// The constants that macros declare, in whichever scope they are called.
    pub from_macros: HashSet<&'a str>,
}

pub struct Item<'a> {
    pub declared: Declared,
    /// The token of its name.
    pub at: usize,
    pub type_name: Option<&'a str>,
    /// The type of a constant, or the `repr` of a variant.
    pub value_type: Option<&'a str>,
    pub initializer: Initializer,
}

#[derive(Clone)]
pub enum Initializer {
    /// Tokens to evaluate, and how many variants further on this one is.
    Expression(Range<usize>, usize),
    Position(usize),
    Unknown,
}

pub fn file<'a>(source: &str, tokens: &Bracketed<'a>) -> File<'a> {
    let mut scanner = Scanner {
        tokens,
        lines: Lines::of(source.as_bytes()),
        file: File::default(),
    };
    let mut at = 0;
    while at < tokens.count() {
        at = scanner.visit(at).unwrap_or(at) + 1;
    }
    scanner.file
}

struct Scanner<'t, 'a> {
    tokens: &'t Bracketed<'a>,
    lines: Lines,
    file: File<'a>,
}

impl<'a> Scanner<'_, 'a> {
    /// Returns the last token that it has dealt with, if that is a later one.
    fn visit(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let name = at + 1;
        match (tokens[at].text, tokens[at + 2].text) {
            ("const", ":") if matches!(tokens.before(at, 1).text, "<" | ",") => {}
            ("const", ":") if tokens[name].is_word() && tokens[name].text != "_" => {
                self.constant(name)
            }
            ("enum", _) => return self.enumeration(at),
            ("type", "=") => add_name(&mut self.file.aliases, tokens, name),
            // What a macro declares depends on how it is called.
            ("macro_rules", _) => {
                let names = tokens
                    .inside(at + 3)
                    .filter(|&at| tokens.before(at, 1).text == "const");
                self.file
                    .from_macros
                    .extend(names.map(|at| tokens[at].text));
                return Some(tokens.end_of(at + 3));
            }
            _ => {}
        }
        None
    }

    fn constant(&mut self, name: usize) {
        let tokens = self.tokens;
        let equals = tokens.find(name, &["=", ";", "const"]);
        let type_name = match tokens.slice(name + 2..equals) {
            [only] => Some(only.text),
            [.., path, last] if path.text == "::" && last.text.starts_with("c_") => Some(last.text),
            [.., last] if last.text == "str" && tokens[name + 2].text == "&" => Some("&str"),
            _ => None,
        };
        let initializer = match tokens[equals].text {
            "=" => Initializer::Expression(equals + 1..tokens.find(equals, &[";", "const"]), 0),
            _ => Initializer::Unknown,
        };
        if attributes::is_macro_input(tokens, name) {
            self.file.from_macros.insert(tokens[name].text);
        }
        self.push(name, type_name, type_name, initializer);
    }

    fn enumeration(&mut self, keyword: usize) -> Option<usize> {
        let tokens = self.tokens;
        let name = tokens[keyword + 1].text;
        let body = self.body(keyword)?;
        let repr = attributes::repr(tokens, keyword);
        let variants: Vec<_> = tokens.split(tokens.inside(body), ",");
        let name_of = |variant: &Range<usize>| {
            let mut parts = tokens
                .onwards(variant.start)
                .take_while(|&at| at < variant.end);
            parts.find(|&at| tokens[at].is_word())
        };
        // Without a `repr`, the discriminants of an enum with fields are the compiler's business.
        let has_fields = variants
            .iter()
            .filter_map(name_of)
            .any(|at| matches!(tokens[at + 1].text, "(" | "{"));
        if has_fields && !matches!(repr, Repr::Integer(_)) {
            return None;
        }
        // A macro may number the variants as it likes.
        let is_macro_input = attributes::is_macro_input(tokens, keyword);
        let value_type = match repr {
            Repr::Integer(name) => name,
            Repr::Default if !is_macro_input => "isize",
            _ => UNKNOWN_TYPE,
        };
        let mut next = Initializer::Position(0);
        for variant in &variants {
            let at = name_of(variant)?;
            let equals = tokens.find(at, &["=", ","]);
            let initializer = match equals < variant.end {
                true => Initializer::Expression(equals + 1..variant.end, 0),
                false if is_macro_input => Initializer::Unknown,
                false => next,
            };
            let is_conditional = tokens
                .slice(variant.start..at)
                .iter()
                .any(|token| token.text == "cfg");
            next = match &initializer {
                Initializer::Expression(range, steps) if !is_conditional => {
                    Initializer::Expression(range.clone(), steps + 1)
                }
                Initializer::Position(position) if !is_conditional => {
                    Initializer::Position(position + 1)
                }
                _ => Initializer::Unknown,
            };
            self.push(at, Some(name), Some(value_type), initializer);
        }
        Some(tokens.end_of(body))
    }

    fn body(&self, keyword: usize) -> Option<usize> {
        let mut head = self.tokens.onwards(keyword).take(MAX_HEAD_TOKENS);
        head.find(|&at| matches!(self.tokens[at].text, "{" | ";"))
            .filter(|&at| self.tokens[at].text == "{")
    }

    fn push(
        &mut self,
        at: usize,
        type_name: Option<&'a str>,
        value_type: Option<&'a str>,
        initializer: Initializer,
    ) {
        add_name(&mut self.file.names, self.tokens, at);
        self.file.items.push(Item {
            declared: Declared::new(self.tokens[at].text, self.tokens[at].start, &self.lines),
            at,
            type_name,
            value_type,
            initializer,
        });
    }
}

fn add_name<'a>(names: &mut HashMap<&'a str, Option<usize>>, tokens: &Bracketed<'a>, at: usize) {
    names
        .entry(tokens[at].text)
        .and_modify(|only| *only = None)
        .or_insert(Some(at));
}
