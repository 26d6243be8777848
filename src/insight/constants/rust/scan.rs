//! Finds a Rust file's constants, variants and the other names that could hide them.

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

/// A module, block, `impl` or enum, by its opening brace. `None` is the file.
pub type Scope = Option<usize>;

#[derive(Default)]
pub struct File<'a> {
    /// In order.
    pub items: Vec<Item<'a>>,
    pub names: HashMap<(Scope, &'a str), Vec<Meaning>>,
    /// The constants and variants of each type, by the scope that names the type.
    pub members: HashMap<(Scope, &'a str, &'a str), Vec<usize>>,
    /// The type that `Self` is within these braces.
    pub owners: HashMap<usize, &'a str>,
    /// What the `use …::*` in each scope import.
    pub globs: HashMap<Scope, Vec<Vec<String>>>,
    /// The names that are declared under a `cfg`.
    pub conditional: HashSet<(Scope, &'a str)>,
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

#[derive(Clone, Copy)]
pub enum Meaning {
    Constant(usize),
    /// The opening brace of an inline module.
    Module(usize),
    /// The token that a type alias stands for.
    Alias(usize),
    /// A type, an import, a static or a generic parameter.
    Other,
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
            ("const", ":") if matches!(tokens.before(at, 1).text, "<" | ",") => {
                let body = self.body(at)?;
                self.file
                    .names
                    .entry((Some(body), tokens[name].text))
                    .or_default()
                    .push(Meaning::Other);
            }
            ("const", ":") if tokens[name].is_word() && tokens[name].text != "_" => {
                self.constant(name)
            }
            ("enum", _) => return self.enumeration(at),
            ("impl" | "trait", _) => self.implementation(at)?,
            ("mod", "{") => self.declare(name, Meaning::Module(at + 2)),
            ("type", "=") if tokens[at + 4].text == ";" => {
                self.declare(name, Meaning::Alias(at + 3))
            }
            ("mod" | "type" | "struct" | "static", _) => self.declare(name, Meaning::Other),
            ("use", _) => return Some(self.import(at)),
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
        let index = self.file.items.len();
        let parent = tokens.parent(name);
        if attributes::is_macro_input(tokens, name) {
            self.file.from_macros.insert(tokens[name].text);
        }
        match parent.and_then(|body| Some((tokens.parent(body), *self.file.owners.get(&body)?))) {
            Some((scope, owner)) => self
                .file
                .members
                .entry((scope, owner, tokens[name].text))
                .or_default()
                .push(index),
            None => self.declare(name, Meaning::Constant(index)),
        }
        self.push(name, type_name, type_name, initializer);
    }

    fn enumeration(&mut self, keyword: usize) -> Option<usize> {
        let tokens = self.tokens;
        let name = tokens[keyword + 1].text;
        let body = self.body(keyword)?;
        self.declare(keyword + 1, Meaning::Other);
        self.file.owners.insert(body, name);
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
            let key = (tokens.parent(keyword), name, tokens[at].text);
            self.file
                .members
                .entry(key)
                .or_default()
                .push(self.file.items.len());
            self.push(at, Some(name), Some(value_type), initializer);
        }
        Some(tokens.end_of(body))
    }

    /// A trait's constants may be overridden, and a generic type's may differ by argument, so
    /// only a plain `impl` lends its constants the type's name.
    fn implementation(&mut self, keyword: usize) -> Option<()> {
        let tokens = self.tokens;
        let starts_item = matches!(
            tokens.before(keyword, 1).text,
            "" | ";" | "{" | "}" | "]" | ")" | "pub" | "unsafe"
        );
        let body = self.body(keyword).filter(|_| starts_item)?;
        let is_plain = tokens[keyword].text == "impl" && body == keyword + 2;
        self.file
            .owners
            .insert(body, if is_plain { tokens[body - 1].text } else { "" });
        Some(())
    }

    fn import(&mut self, keyword: usize) -> usize {
        let tokens = self.tokens;
        let end = tokens.find(keyword + 1, &[";", "{"]);
        let end = tokens.end_of(end);
        let scope = tokens.parent(keyword);
        for at in keyword + 1..end {
            if tokens[at].text == "*" {
                self.file
                    .globs
                    .entry(scope)
                    .or_default()
                    .push(tokens.path_ending_at(at - 2));
            } else if tokens[at].is_word() && matches!(tokens[at + 1].text, "," | "}" | ";") {
                self.file
                    .names
                    .entry((scope, tokens[at].text))
                    .or_default()
                    .push(Meaning::Other);
            }
        }
        end
    }

    fn body(&self, keyword: usize) -> Option<usize> {
        let mut head = self.tokens.onwards(keyword).take(MAX_HEAD_TOKENS);
        head.find(|&at| matches!(self.tokens[at].text, "{" | ";"))
            .filter(|&at| self.tokens[at].text == "{")
    }

    fn declare(&mut self, name: usize, meaning: Meaning) {
        let key = (self.tokens.parent(name), self.tokens[name].text);
        self.file.names.entry(key).or_default().push(meaning);
        if attributes::is_conditional(self.tokens, name - 1) {
            self.file.conditional.insert(key);
        }
    }

    fn push(
        &mut self,
        at: usize,
        type_name: Option<&'a str>,
        value_type: Option<&'a str>,
        initializer: Initializer,
    ) {
        self.file.items.push(Item {
            declared: Declared::new(self.tokens[at].text, self.tokens[at].start, &self.lines),
            at,
            type_name,
            value_type,
            initializer,
        });
    }
}
