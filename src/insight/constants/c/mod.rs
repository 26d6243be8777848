//! The enumerators and integer macros of C and C++.

mod braces;
mod branches;
mod classes;
mod declarators;
mod describe;
mod directives;
mod enums;
mod evaluate;
mod expand;
mod file;
mod integer;
mod lookup;
mod macros;
mod scan;
mod shadowing;
#[cfg(test)]
mod tests;
mod unit;

use std::sync::Arc;

use super::brackets::Bracketed;
use super::token::{Dialect, Kind, Token, tokenize};
use super::{Constant, Request, Selection};
use crate::sort::MergeSort;
use crate::text::Span;
use describe::Describer;
use evaluate::Evaluator;
use lookup::Names;
use unit::{Site, TranslationUnit};

pub(super) fn answer(request: &Request) -> Vec<Constant> {
    let tokens = Bracketed::new(tokenize(Dialect::C, &request.source));
    let unit = TranslationUnit::new(request, Arc::new(scan::file(&request.source, &tokens)));
    let budget = &request.budget;
    let names = Names::new(&unit, budget);
    let describer = Describer {
        names: &names,
        evaluator: Evaluator::new(&unit, &names, budget),
        budget,
    };
    match &request.selection {
        Selection::Definitions => describer.definitions(unit.main_file(), &(0..usize::MAX)),
        Selection::NamedIn(span) => {
            let mut found: Vec<_> = describer
                .definitions(unit.main_file(), span)
                .into_iter()
                .map(|constant| (constant.span.start, constant))
                .collect();
            let directive = tokens.at_offset(span.end.saturating_sub(1));
            let uses = match directive.kind {
                Kind::Directive => uses_in(&directives::operands(directive), span),
                _ => uses_in(&tokens, span),
            };
            for (offset, path) in uses {
                let site = Site::new(unit.main_file(), offset, directive.kind == Kind::Directive);
                found.extend(
                    describer
                        .used(site, &path)
                        .map(|constant| (offset, constant)),
                );
            }
            found.merge_sort_by_key(|(offset, _)| *offset);
            found.into_iter().map(|(_, constant)| constant).collect()
        }
    }
}

/// The names in this stretch that stand where a constant can, each with its offset.
fn uses_in(tokens: &Bracketed, span: &Span) -> Vec<(usize, Vec<String>)> {
    let is_access = |token: &Token| matches!(token.text, "." | "->" | "##" | "goto" | "struct");
    tokens
        .words_in(span)
        .filter(|&at| {
            !tokens[at + 1].is_word() && !matches!(tokens[at + 1].text, "(" | "::" | "##")
        })
        .filter(|&at| !is_access(tokens.before(at, 1)) && !declarators::is_keyword(tokens[at].text))
        .filter(|&at| {
            tokens[at + 1].text != ":" || !matches!(tokens.before(at, 1).text, ";" | "{" | "}")
        })
        .map(|at| (tokens[at].start, tokens.path_ending_at(at)))
        .collect()
}
