//! The parser, for a fuzzer.

use std::hint::black_box;

use super::{Query, parse};

/// Panics unless the query that `text` parses to can be put to every use that the browser has.
pub fn check_query(text: &str) {
    let query = parse(text);
    check_spans(text, &query);
    black_box(query.expr.as_ref().map(ToString::to_string));
    for token in &query.tokens {
        if let Some((_, value)) = query.filter_at(token.span.end) {
            assert!(text.get(value).is_some(), "a filter's value is misplaced");
        }
    }
    if let Some(looser) = query.loosenings().last() {
        assert!(looser.len() < text.len(), "loosening left nothing out");
        check_spans(&looser, &parse(&looser));
    }
}

fn check_spans(text: &str, query: &Query) {
    let mut end = 0;
    for token in &query.tokens {
        assert!(end <= token.span.start, "tokens overlap");
        assert!(text.get(token.span.clone()).is_some(), "{token:?}");
        end = token.span.end;
    }
    for problem in &query.problems {
        assert!(text.get(problem.span.clone()).is_some(), "{problem:?}");
    }
}
