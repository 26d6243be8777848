//! A line-based reader for Plan 9 and GNU assembly of any architecture.

use std::sync::LazyLock;

use bstr::ByteSlice;
use foldhash::HashMap;
use regex::bytes::Regex;
use serde::Deserialize;

use crate::syntax::Document;
use crate::text::{Span, built_in_table};

pub struct Assembly<'a> {
    pub statements: Vec<Statement<'a>>,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub span: Span,
    /// The mnemonic, the directive, or the label without its colon.
    pub name: &'a str,
    pub operands: &'a [u8],
    pub effect: Effect,
}

/// What a statement does to control flow. A destination is a statement's index, where it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Label,
    /// An instruction or a macro, after which the next statement runs.
    Continues,
    Call,
    Branch(Option<usize>),
    Jump(Option<usize>),
    Return,
    FunctionStart,
    /// The labels on one side of it mean nothing on the other.
    Boundary,
    AsideStart,
    AsideEnd,
    /// `#else`, `#endif` and the like.
    Alternative,
    Directive,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mnemonics {
    branch_prefixes: Vec<String>,
    jumps: Vec<String>,
    calls: Vec<String>,
    returns: Vec<String>,
    function_starts: Vec<String>,
    boundaries: Vec<String>,
    aside_starts: Vec<String>,
    aside_ends: Vec<String>,
    alternatives: Vec<String>,
}

static MNEMONICS: LazyLock<Mnemonics> =
    LazyLock::new(|| built_in_table(include_str!("../../../assets/flow/assembly.toml")));

/// What ends a statement, and what only seems to: a string, or a line continued in mid-expression.
/// `#` and `@` start a comment only before a blank, since they also mark immediates and relocations.
static BREAKS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?-u)"(?:[^"\\\n]|\\.)*"|/\*(?s:.*?)(?:\*/|\z)|//.*|(?:##+|[#@])[ \t].*|\\[ \t]*\r?\n[ \t]*[|+]|\\[ \t]*\r?\n|\n|;"#,
    )
    .expect("the pattern is valid")
});

impl<'a> Assembly<'a> {
    /// `None` for a document in any other language.
    pub fn of(document: &'a Document) -> Option<Assembly<'a>> {
        if document.language.name() != "assembly" {
            return None;
        }
        let text = &document.text[..];
        let mut assembly = Assembly {
            statements: Vec::new(),
        };
        let is_break = |found: &[u8]| !matches!(found, [b'"', ..] | [b'\\', .., b'|' | b'+']);
        let mut start = 0;
        for found in BREAKS
            .find_iter(text)
            .filter(|found| is_break(found.as_bytes()))
        {
            assembly.read(text, start..found.start());
            start = found.end();
        }
        assembly.read(text, start..text.len());
        let mut first = 0;
        for function in assembly.statements.chunk_by_mut(|_, next| {
            !matches!(next.effect, Effect::FunctionStart | Effect::Boundary)
        }) {
            resolve_destinations(function, first);
            first += function.len();
        }
        Some(assembly)
    }

    /// Reads any labels, and then a statement.
    fn read(&mut self, text: &'a [u8], span: Span) {
        let trimmed = text[span.clone()].trim_ascii_end();
        let end = span.start + trimmed.len();
        let mut rest = trimmed.trim_ascii_start();
        while !rest.is_empty() {
            let start = end - rest.len();
            let (name, after) = split_name(rest);
            let mut statement = Statement {
                span: start..end,
                name,
                operands: after.trim_ascii(),
                effect: Effect::Label,
            };
            if let Some(after) = after.strip_prefix(b":") {
                rest = after;
                statement.operands = b"";
            } else {
                statement.effect = effect(name, statement.operands);
                rest = if name == "#define" {
                    macro_body(statement.operands)
                } else {
                    b""
                };
            }
            statement.span.end = end - rest.len();
            self.statements.push(statement);
            rest = rest.trim_ascii_start();
        }
    }
}

fn split_name(text: &[u8]) -> (&str, &[u8]) {
    let length = text.find_byteset(b" \t:(,").unwrap_or(text.len());
    (text[..length].to_str().unwrap_or_default(), &text[length..])
}

fn macro_body(definition: &[u8]) -> &[u8] {
    let (_, rest) = split_name(definition);
    match rest.first() {
        Some(b'(') => rest.split_once_str(")").map_or(b"", |(_, body)| body),
        _ => rest,
    }
}

fn effect(name: &str, operands: &[u8]) -> Effect {
    let table = &*MNEMONICS;
    let is_in = |names: &[String]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let starts_name = |prefix: &String| {
        name.get(..prefix.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    let listed = [
        (&table.jumps, Effect::Jump(None)),
        (&table.calls, Effect::Call),
        (&table.returns, Effect::Return),
        (&table.function_starts, Effect::FunctionStart),
        (&table.boundaries, Effect::Boundary),
        (&table.aside_starts, Effect::AsideStart),
        (&table.aside_ends, Effect::AsideEnd),
        (&table.alternatives, Effect::Alternative),
    ];
    match listed.iter().find(|(names, _)| is_in(names)) {
        // On arm64 it takes a register, and is a call.
        Some(_) if name.eq_ignore_ascii_case("blr") && !operands.is_empty() => Effect::Call,
        Some((_, effect)) => *effect,
        None if name.starts_with(['.', '#']) => Effect::Directive,
        None if table.branch_prefixes.iter().any(starts_name) => Effect::Branch(None),
        None => Effect::Continues,
    }
}

/// Finds where the branches of one function lead. `first` is the index of its first statement.
fn resolve_destinations(function: &mut [Statement], first: usize) {
    let mut labels: HashMap<&[u8], Vec<usize>> = HashMap::default();
    let mut instructions = Vec::new();
    for (index, statement) in function.iter().enumerate() {
        match statement.effect {
            Effect::Label => labels
                .entry(statement.name.as_bytes())
                .or_default()
                .push(index),
            Effect::Continues
            | Effect::Call
            | Effect::Branch(_)
            | Effect::Jump(_)
            | Effect::Return => instructions.push(index),
            _ => {}
        }
    }
    for (position, &index) in instructions.iter().enumerate() {
        let statement = &mut function[index];
        let operand = statement
            .operands
            .rsplit(|byte| b", \t".contains(byte))
            .next()
            .unwrap_or_default();
        let destination = || {
            let found = match operand.strip_suffix(b"(PC)") {
                Some(distance) => {
                    let distance = distance.to_str().ok()?.parse().ok()?;
                    instructions
                        .get(position.checked_add_signed(distance)?)
                        .copied()
                }
                None => find_label(&labels, operand, index),
            };
            found.map(|found| first + found)
        };
        statement.effect = match statement.effect {
            Effect::Jump(_) => Effect::Jump(destination()),
            Effect::Branch(_) => match destination() {
                // Many other mnemonics start with `b`; none but branches start with `j`.
                None if !statement.name.starts_with(['j', 'J']) => Effect::Continues,
                found => Effect::Branch(found),
            },
            other => other,
        };
    }
}

fn find_label(labels: &HashMap<&[u8], Vec<usize>>, operand: &[u8], from: usize) -> Option<usize> {
    let (&direction, number) = operand.split_last()?;
    if number.is_empty() || !number.iter().all(u8::is_ascii_digit) || !b"bf".contains(&direction) {
        return labels
            .get(operand)
            .filter(|places| places.len() == 1)
            .map(|places| places[0]);
    }
    let places = labels.get(number)?;
    let (before, after) = places.split_at(places.partition_point(|&place| place < from));
    if direction == b'b' {
        before.last()
    } else {
        after.first()
    }
    .copied()
}
