//! Go's constants, by the language specification.

mod arithmetic;

mod evaluate;
mod file;

mod package;
mod scan;
mod standard;
#[cfg(test)]
mod tests;
mod uses;

use std::sync::Arc;

pub use super::brackets::Bracketed;

use super::token::{Dialect, tokenize};
use super::{Constant, Question, Request};
use evaluate::{Evaluator, Site};
use package::Packages;

pub(super) fn answer(request: &Request) -> Vec<Constant> {
    let tokens = Bracketed::new(tokenize(Dialect::Go, &request.source));
    let file = Arc::new(scan::whole(request.path, &request.source, &tokens));
    let packages = Packages::new(request, file.clone());
    let evaluator = Evaluator::new(&packages, &request.budget);
    let asker = packages.asker();
    match &request.question {
        Question::Definitions => (0..file.constants.len())
            .map(|index| evaluator.describe(asker, index))
            .collect(),
        Question::Mentions(span) => tokens
            .words_in(span)
            .filter_map(|at| {
                let offset = tokens[at].start;
                match file.constant_declared_at(offset) {
                    Some(index) => Some(evaluator.describe(asker, index)),
                    None => evaluator
                        .describe_use(Site::new(asker, offset), &uses::path_at(&tokens, at)?),
                }
            })
            .collect(),
    }
}
