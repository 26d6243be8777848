//! Reads a file's preprocessor lines: its macros, its includes and the `#if`s around them.

use foldhash::{HashMap, HashSet};

use super::branches::{Arm, Presence};
use super::file::{File, Include, Macro, MacroKind};
use crate::insight::constants::Declared;
use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::token::{Dialect, Kind, Token, spaced, tokenize};
use crate::text::Lines;

pub fn read(tokens: &[Token], lines: &Lines) -> File {
    let mut file = File::default();
    let directives: Vec<_> = tokens
        .iter()
        .filter(|token| token.kind == Kind::Directive)
        .map(parts)
        .collect();
    let guard = include_guard(&directives);
    // The names that each open `#if` tests.
    let mut tested: Vec<HashSet<&str>> = Vec::new();
    for (index, parts) in directives.iter().enumerate() {
        let Some((verb, operands)) = parts.split_first() else {
            continue;
        };
        let names = || operands.iter().map(|token| token.text);
        match verb.text {
            "if" | "ifdef" | "ifndef" => {
                let presence = if guard == Some(index) {
                    Presence::Always
                } else {
                    presence_in_c(parts)
                };
                file.branches.open(verb.start, presence);
                tested.push(names().collect());
            }
            "else" | "elif" | "elifdef" | "elifndef" => {
                file.branches.alternate(verb.start, verb.text != "else");
                tested
                    .last_mut()
                    .into_iter()
                    .for_each(|tested| tested.extend(names()));
            }
            "endif" => {
                file.branches.close(verb.start);
                tested.pop();
            }
            "include" => file
                .includes
                .extend(include(operands, file.branches.current())),
            "define" | "undef" if !operands.is_empty() => {
                let name = operands[0];
                let (kind, body) = definition(verb.text, operands);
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
    let sign = memchr::memmem::Finder::new("_macro");
    let signed = tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| sign.find(token.text.as_bytes()).is_some());
    for (at, token) in signed {
        let is_pragma =
            || token.kind == Kind::Directive && token.text[1..].trim_start().starts_with("pragma");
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
    let (parameters, operands) = match &parts[..] {
        [verb, rest @ ..] if matches!(verb.text, "if" | "elif" | "ifdef" | "ifndef") => {
            (Vec::new(), rest)
        }
        [verb, rest @ ..] if verb.text == "define" && !rest.is_empty() => {
            match definition(verb.text, rest) {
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

/// The tokens after the `#`.
fn parts<'a>(directive: &Token<'a>) -> Vec<Token<'a>> {
    tokenize(Dialect::C, &directive.text[1..])
        .map(|token| Token {
            start: directive.start + 1 + token.start,
            ..token
        })
        .collect()
}

fn definition<'t, 'a>(verb: &str, operands: &'t [Token<'a>]) -> (MacroKind, &'t [Token<'a>]) {
    match operands {
        _ if verb == "undef" => (MacroKind::Undefined, &[]),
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

fn include(operands: &[Token], arm: Option<Arm>) -> Option<Include> {
    let text: String = operands.iter().map(|token| token.text).collect();
    Some(Include {
        path: text
            .strip_prefix(['"', '<'])?
            .strip_suffix(['"', '>'])?
            .to_owned(),
        is_quoted: text.starts_with('"'),
        start: operands[0].start,
        arm,
    })
}

/// The name in `#ifdef NAME` or `#if !defined(NAME)`, and whether it is to be defined.
fn defined_test<'a>(parts: &[Token<'a>]) -> Option<(&'a str, bool)> {
    let words = parts.iter().map(|token| token.text);
    match words
        .filter(|text| !matches!(*text, "(" | ")"))
        .collect::<Vec<_>>()[..]
    {
        ["ifdef", name] | ["if", "defined", name] => Some((name, true)),
        ["ifndef", name] | ["if", "!", "defined", name] => Some((name, false)),
        _ => None,
    }
}

/// A header shared with assembly is being read as C.
fn presence_in_c(parts: &[Token]) -> Presence {
    match defined_test(parts) {
        Some(("__ASSEMBLY__" | "__ASSEMBLER__", true)) => Presence::Never,
        Some(("__ASSEMBLY__" | "__ASSEMBLER__", false)) => Presence::Always,
        _ => Presence::Maybe,
    }
}

/// The file's first `#if`, if it tests a name that is defined straight away, has no `#else`, and
/// ends with the last directive. Only a name that is defined as nothing may end earlier.
fn include_guard(directives: &[Vec<Token>]) -> Option<usize> {
    let verb = |index: usize| directives[index].first().map_or("", |token| token.text);
    let first = (0..directives.len()).find(|&index| verb(index).starts_with("if"))?;
    let (name, false) = defined_test(&directives[first])? else {
        return None;
    };
    let [define, defined, body @ ..] = &directives.get(first + 1)?[..] else {
        return None;
    };
    if (define.text, defined.text) != ("define", name) {
        return None;
    }
    let mut depth = 0;
    for index in first + 1..directives.len() {
        match verb(index) {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "endif" if depth == 0 => {
                return (body.is_empty() || index + 1 == directives.len()).then_some(first);
            }
            "endif" => depth -= 1,
            verb if verb.starts_with("el") && depth == 0 => break,
            _ => {}
        }
    }
    None
}
