//! Reads a file's preprocessor lines: its macros, its includes and the `#if`s around them.

use foldhash::{HashMap, HashSet};
use memchr::memmem;

use super::branches::Presence;
use super::file::{File, Include, Macro, MacroKind};
use crate::insight::constants::Declared;
use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::token::{Dialect, Kind, Token, spaced, tokenize};
use crate::syntax::directives::{Directive, Keyword, include_guard};
use crate::text::Lines;

pub fn read(source: &str, tokens: &[Token], lines: &Lines) -> File {
    let text = source.as_bytes();
    let mut file = File::default();
    let written = tokens.iter().filter(|token| token.kind == Kind::Directive);
    let directives: Vec<_> = written
        .clone()
        .map(|token| Directive::at(text, token.start..token.end()))
        .collect();
    let guard = include_guard(text, &directives);
    // The names that each open `#if` tests.
    let mut tested: Vec<HashSet<&str>> = Vec::new();
    for (index, (directive, token)) in directives.iter().zip(written).enumerate() {
        let parts = parts(token);
        let Some((verb, operands)) = parts.split_first() else {
            continue;
        };
        let names = || operands.iter().map(|token| token.text);
        match directive.keyword {
            Keyword::If(_) => {
                let presence = if guard == Some(index) {
                    Presence::Always
                } else {
                    presence_in_c(text, directive)
                };
                file.branches.open(verb.start, presence);
                tested.push(names().collect());
            }
            Keyword::Else | Keyword::ElseIf(_) => {
                file.branches
                    .alternate(verb.start, directive.keyword != Keyword::Else);
                if let Some(tested) = tested.last_mut() {
                    tested.extend(names());
                }
            }
            Keyword::EndIf => {
                file.branches.close(verb.start);
                tested.pop();
            }
            Keyword::Include => {
                file.includes
                    .extend(directive.include(text).map(|include| Include {
                        path: include.path,
                        is_quoted: include.is_quoted,
                        start: directive.rest.start,
                        arm: file.branches.current(),
                    }))
            }
            Keyword::Define | Keyword::Undefine if !operands.is_empty() => {
                let name = operands[0];
                let (kind, body) = definition(directive.keyword, operands);
                file.macros
                    .entry(name.text.to_owned())
                    .or_default()
                    .push(Macro {
                        declared: Declared::new(name.text, name.start, lines),
                        arm: file.branches.current(),
                        kind,
                        body: spaced(body),
                        is_default: tested
                            .last()
                            .is_some_and(|tested| tested.contains(name.text)),
                    });
            }
            _ => {}
        }
    }
    restore_macros(tokens, lines, &mut file);
    file
}

/// Adds what `push_macro` and `pop_macro` do. One that is spelt with `_Pragma` may be part of a
/// macro, so nothing says where it takes effect.
fn restore_macros(tokens: &[Token], lines: &Lines, file: &mut File) {
    let mut pushed: HashMap<&str, Vec<Option<usize>>> = HashMap::default();
    let suffix = memmem::Finder::new("_macro");
    let mentions = tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| suffix.find(token.text.as_bytes()).is_some());
    for (at, token) in mentions {
        let is_pragma = || keyword(token) == Some(Keyword::Pragma);
        for verb in ["push_macro", "pop_macro"] {
            for operand in token.text.split(verb).skip(1) {
                // In `__pragma(pop_macro("A"))` the name is a token of its own.
                let operand = match tokens.get(at + 2) {
                    Some(string) if token.is_word() => string.text,
                    _ => operand,
                };
                let Some(name) = operand.split('"').nth(1) else {
                    continue;
                };
                let name = name.trim_end_matches('\\');
                let stack = pushed.entry(name).or_default();
                if verb == "push_macro" {
                    stack.push(is_pragma().then_some(token.start));
                    continue;
                }
                let arm = file.branches.at(token.start);
                let push = stack.pop().flatten();
                let push = push.filter(|&push| is_pragma() && file.branches.at(push) == arm);
                let same_name = file.macros.entry(name.to_owned()).or_default();
                same_name.push(Macro {
                    declared: Declared::new(name, token.start, lines),
                    arm,
                    kind: MacroKind::Restored(push),
                    body: String::new(),
                    is_default: false,
                });
            }
        }
    }
}

/// The tokens of a directive in which constants may be used: a condition or a macro's body,
/// with the macro's parameters blanked.
pub fn operands<'a>(directive: &Token<'a>) -> Bracketed<'a> {
    let parts = parts(directive);
    let (parameters, operands) = match (keyword(directive), &parts[..]) {
        (Some(Keyword::If(_) | Keyword::ElseIf(_)), [_, rest @ ..]) => (Vec::new(), rest),
        (Some(Keyword::Define), [_, rest @ ..]) if !rest.is_empty() => {
            match definition(Keyword::Define, rest) {
                (MacroKind::Function(parameters), body) => (parameters, body),
                (_, body) => (Vec::new(), body),
            }
        }
        _ => (Vec::new(), &[][..]),
    };
    let parameters: HashSet<_> = parameters.iter().map(String::as_str).collect();
    Bracketed::new(
        operands
            .iter()
            .map(|&token| match parameters.contains(token.text) {
                true => Token {
                    kind: Kind::Symbol,
                    ..token
                },
                false => token,
            }),
    )
}

/// `None` for a token that is no directive.
pub fn keyword(token: &Token) -> Option<Keyword> {
    let read = || Directive::at(token.text.as_bytes(), 0..token.text.len()).keyword;
    (token.kind == Kind::Directive).then(read)
}

/// The tokens after the `#`.
fn parts<'a>(directive: &Token<'a>) -> Vec<Token<'a>> {
    tokenize(Dialect::C, &directive.text[1..])
        .map(|token| Token {
            start: directive.start + 1 + token.start,
            ..token
        })
        .collect()
}

fn definition<'t, 'a>(keyword: Keyword, operands: &'t [Token<'a>]) -> (MacroKind, &'t [Token<'a>]) {
    match operands {
        _ if keyword == Keyword::Undefine => (MacroKind::Undefined, &[]),
        [name, open, rest @ ..] if open.text == "(" && open.start == name.end() => {
            let mut halves = rest.splitn(2, |token| token.text == ")");
            let parameters = halves
                .next()
                .unwrap_or_default()
                .iter()
                .filter(|token| token.text != ",");
            let parameters = parameters.map(|token| token.text.to_owned()).collect();
            (
                MacroKind::Function(parameters),
                halves.next().unwrap_or_default(),
            )
        }
        _ => (MacroKind::Object, &operands[1..]),
    }
}

/// A header shared with assembly is being read as C.
fn presence_in_c(text: &[u8], directive: &Directive) -> Presence {
    match directive.defined_test(text) {
        Some((b"__ASSEMBLY__" | b"__ASSEMBLER__", true)) => Presence::Never,
        Some((b"__ASSEMBLY__" | b"__ASSEMBLER__", false)) => Presence::Always,
        _ => Presence::Maybe,
    }
}
