//! Go's constants, by the language specification.

mod arithmetic;
mod evaluate;
mod file;
mod locals;
mod package;
mod scan;
mod standard;
#[cfg(test)]
mod tests;
mod uses;

use std::sync::Arc;

use super::brackets::Bracketed;
use super::token::{Dialect, tokenize};
use super::{Constant, Request, Selection};
use evaluate::{Evaluator, Site};
use locals::Locals;
use package::Packages;

pub(super) fn answer(request: &Request) -> Vec<Constant> {
    let tokens = Bracketed::new(tokenize(Dialect::Go, &request.source));
    let file = Arc::new(scan::whole(request.path, &request.source, &tokens));
    let packages = Packages::new(request, file.clone());
    let evaluator = Evaluator::new(
        &packages,
        Locals::new(request, &file, &tokens),
        &request.budget,
    );
    let main_file = packages.main_file();
    match &request.selection {
        Selection::Definitions => (0..file.constants.len())
            .map(|index| evaluator.describe(main_file, index))
            .collect(),
        Selection::NamedIn(span) => tokens
            .words_in(span)
            .filter_map(|at| {
                let offset = tokens[at].start;
                match file.constant_declared_at(offset) {
                    Some(index) => Some(evaluator.describe(main_file, index)),
                    None => evaluator
                        .describe_use(Site::new(main_file, offset), &uses::path_at(&tokens, at)?),
                }
            })
            .collect(),
    }
}
