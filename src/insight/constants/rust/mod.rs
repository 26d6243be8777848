//! Rust's constants and enum discriminants, within one file.

mod attributes;
mod evaluate;
mod integer;
mod resolve;
mod scan;
#[cfg(test)]
mod tests;

use super::brackets::Bracketed;
use super::token::{Dialect, tokenize};
use super::{Constant, Request, Selection};
use evaluate::Evaluator;
use resolve::Resolver;

pub(super) fn answer(request: &Request) -> Vec<Constant> {
    let tokens = Bracketed::new(tokenize(Dialect::Rust, &request.source));
    let file = scan::file(&request.source, &tokens);
    let names = &Resolver::new(request, &file, &tokens);
    let wide = Evaluator::new(names, 64);
    let narrow = Evaluator::new(names, 32);
    let describe = |index: usize| {
        let item = &file.items[index];
        // Code that overflows a 32-bit `usize` is meant for a wider one.
        let value = wide
            .value(index)
            .filter(|value| narrow.value(index).is_none_or(|other| other == *value));
        item.declared.constant(
            request.path,
            item.type_name,
            value.filter(|_| request.budget.spend(1).is_some()),
        )
    };
    match &request.selection {
        Selection::Definitions => (0..file.items.len()).map(describe).collect(),
        Selection::NamedIn(span) => tokens
            .words_in(span)
            .filter_map(|at| {
                let defined = file.items.binary_search_by_key(&at, |item| item.at).ok();
                defined.or_else(|| {
                    is_use(&tokens, at).then(|| names.item(at, &tokens.path_ending_at(at)))?
                })
            })
            .map(describe)
            .collect(),
    }
}

/// A `let` cannot shadow a constant, so only fields, calls and types have to be told apart.
fn is_use(tokens: &Bracketed, at: usize) -> bool {
    !matches!(
        tokens.before(at, 1).text,
        "." | "struct" | "enum" | "fn" | "mod"
    ) && !matches!(tokens[at + 1].text, "(" | "::" | ":" | "!")
}
