//! The loops around a line, and the ways out of each.

use std::ops::RangeInclusive;

use super::jumps::Jumps;
use super::links::links;
use super::quote::quote;
use super::{Exit, ExitKind, Loop};
use crate::syntax::Document;
use crate::syntax::flow::{Assembly, Effect, Jump, Kind, Step, Surroundings};
use crate::text::Span;

pub fn around(document: &Document, surroundings: &Surroundings, jumps: &Jumps) -> Vec<Loop> {
    let mut loops = Vec::new();
    for step in surroundings.scope.around(surroundings.code.start) {
        let Kind::Loop { header, trailer } = &step.kind else {
            continue;
        };
        let mut text = quote(document, header.clone());
        if let Some(trailer) = trailer {
            text = format!("{text} … {}", quote(document, trailer.clone()));
        }
        loops.push(Loop {
            line: document.line_of(step.span.start),
            text,
            depth: loops.len() + 1,
            end_line: document.line_of(step.span.end - 1),
            exits: exits(document, step, jumps),
            links: links(document, header.clone()),
        });
    }
    loops
}

fn exits(document: &Document, repeated: &Step, jumps: &Jumps) -> Vec<Exit> {
    let start = repeated.span.start;
    let mut exits = Vec::new();
    let mut waiting: Vec<_> = repeated
        .parts
        .iter()
        .rev()
        .map(|part| (part, Nesting::default()))
        .collect();
    while let Some((step, mut nesting)) = waiting.pop() {
        match step.kind {
            Kind::Function => continue,
            Kind::Try => nesting.in_try = true,
            Kind::Loop { .. } => nesting.in_inner_loop = true,
            _ => {}
        }
        let kind = match &step.kind {
            Kind::ExitTest if !nesting.in_inner_loop => Some(ExitKind::Test),
            Kind::Jump(Jump::Return) => Some(ExitKind::Return),
            Kind::Jump(Jump::Throw) if !nesting.in_try => Some(ExitKind::Throw),
            Kind::Jump(Jump::Halt) if !step.span.is_empty() => Some(ExitKind::Halt),
            Kind::Jump(Jump::Break {
                target: Some(target),
            }) if *target <= start => Some(ExitKind::Break),
            Kind::Jump(Jump::Continue {
                target: Some(target),
            }) if *target < start => Some(ExitKind::Continue),
            Kind::Jump(Jump::Goto { label })
                if !jumps.has_label(&document.text[label.clone()], &repeated.span) =>
            {
                Some(ExitKind::Goto)
            }
            _ => None,
        };
        exits.extend(kind.map(|kind| exit(document, step.span.clone(), kind)));
        waiting.extend(step.parts.iter().rev().map(|part| (part, nesting)));
    }
    exits
}

/// What stands between a step and the loop whose exits are wanted.
#[derive(Clone, Copy, Default)]
struct Nesting {
    in_try: bool,
    in_inner_loop: bool,
}

pub fn in_assembly(document: &Document, assembly: &Assembly, line: usize) -> Vec<Loop> {
    let mut loops = Vec::new();
    for statements in assembly.loops() {
        let span = assembly.span(statements.clone());
        let lines = document.line_of(span.start)..=document.line_of(span.end - 1);
        if !lines.contains(&line) {
            continue;
        }
        let [head, back] = [statements.start(), statements.end()]
            .map(|&index| quote(document, assembly.statements[index].span.clone()));
        loops.push(Loop {
            line: *lines.start(),
            text: if statements.start() == statements.end() {
                back
            } else {
                format!("{head} … {back}")
            },
            depth: loops.len() + 1,
            end_line: *lines.end(),
            exits: assembly_exits(document, assembly, statements),
            links: Vec::new(),
        });
    }
    loops
}

fn assembly_exits(
    document: &Document,
    assembly: &Assembly,
    statements: RangeInclusive<usize>,
) -> Vec<Exit> {
    let leaves =
        |destination: Option<usize>| destination.is_some_and(|index| !statements.contains(&index));
    let exits = statements.clone().filter_map(|index| {
        let statement = &assembly.statements[index];
        let kind = match statement.effect {
            Effect::Return => ExitKind::Return,
            Effect::Branch(_) if index == *statements.end() => ExitKind::Test,
            effect if leaves(effect.destination()) => ExitKind::Goto,
            _ => return None,
        };
        Some(exit(document, statement.span.clone(), kind))
    });
    exits.collect()
}

fn exit(document: &Document, span: Span, kind: ExitKind) -> Exit {
    let line = document.line_of(span.start);
    let text = quote(document, span).trim_end_matches(';').to_owned();
    Exit { line, text, kind }
}
