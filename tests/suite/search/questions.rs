//! Questions in plain English, on the tree of the golden pages.

use serde_json::{Value, json};

use super::golden::tree;
use super::text;
use crate::sandbox::Sandbox;

fn ask(sandbox: &Sandbox, flags: &[&str], question: &str) -> (Option<i32>, Vec<Value>) {
    let run = sandbox.run(&[&["search", "--json"], flags, &["--", question]].concat());
    (run.status, run.json())
}

#[test]
fn the_answer_is_the_function_that_does_the_thing_with_its_comment() {
    let sandbox = tree();
    for (question, expected) in [
        (
            "where are unclaimed parcels deleted",
            "// purgeExpired removes",
        ),
        ("how is a failed action retried?", "def retry_with_backoff"),
        (
            "check the signature of a login token",
            "// Checks the signature",
        ),
        ("reading lines from the scanner log", "/// Reads one line"),
        ("how does Client.Ship reject heavy parcels", "// Ship hands"),
        (
            "where are unclamed parcels purged",
            "// purgeExpired removes",
        ),
    ] {
        let (_, hits) = ask(&sandbox, &[], question);
        assert!(
            text(&hits[0], "text").starts_with(expected),
            "{question}: {}",
            hits[0]
        );
        assert_eq!(text(&hits[0], "match"), "question");
    }
}

#[test]
fn a_large_file_answers_by_its_whole_words_and_does_not_dull_its_neighbours() {
    let large = "// purge the stale parcels\nfunc sweep() {}\n".to_owned() + &"\n".repeat(1 << 20);
    let sandbox = Sandbox::with(&[
        ("a.go", "func cancelPendingTimers() {}\n"),
        ("b.go", &large),
        ("c.go", "func weighHeavyCrates() {}\n"),
    ]);
    for (question, path) in [
        ("where is a pending timer cancelled", "a.go"),
        ("how to purge stale parcels", "b.go"),
        ("where is a heavy crate weighed", "c.go"),
    ] {
        let (_, hits) = ask(&sandbox, &[], question);
        assert_eq!(
            (text(&hits[0], "path"), &hits[0]["missing"]),
            (path, &json!([]))
        );
    }
}

#[test]
fn abbreviations_match_both_ways() {
    let sandbox = Sandbox::with(&[
        ("a.go", "func cancelReqCtx() {}\n"),
        (
            "b.go",
            "func cancelTimer() {}\nfunc newConnectionManager() {}\n",
        ),
    ]);
    for (question, path) in [
        ("cancel a request's context", "a.go"),
        ("the conn mgr", "b.go"),
    ] {
        let (_, hits) = ask(&sandbox, &[], question);
        assert_eq!(
            (text(&hits[0], "path"), &hits[0]["missing"]),
            (path, &json!([]))
        );
    }
}

#[test]
fn a_result_says_which_words_its_file_lacks_unless_the_search_is_strict() {
    let (sandbox, question) = (tree(), "unclaimed zebra parcels");
    let (status, hits) = ask(&sandbox, &[], question);
    assert_eq!((status, &hits[0]["missing"]), (Some(0), &json!(["zebra"])));
    assert!(
        sandbox
            .run(&["search", question])
            .text()
            .contains("≈ lacks zebra")
    );
    assert_eq!(ask(&sandbox, &["--strict"], question), (Some(1), vec![]));
    assert_eq!(ask(&sandbox, &[], "unclaimed waited parcels").0, Some(0));

    let searcher = forage::Searcher::in_memory(&[sandbox.tree()]).unwrap();
    let strict = searcher.clone().strict(true);
    assert_eq!(strict.search(question, 5).unwrap(), []);
    let best = &searcher.search(question, 5).unwrap()[0];
    assert_eq!(
        (best.is_approximate, &best.missing[..]),
        (true, &["zebra".to_owned()][..])
    );
}

#[test]
fn short_queries_quotes_operators_and_filters_stay_strict() {
    let sandbox = tree();
    for query in [
        "unclaimed zebra",
        "\"unclaimed zebra parcels\"",
        "unclaimed zebra parcels -Shelf",
        "unclaimed old parcels \"zebra\"",
        "unclaimed zebra shelves lang:rust",
    ] {
        assert_eq!(ask(&sandbox, &[], query), (Some(1), vec![]), "{query}");
    }
    let (_, hits) = ask(&sandbox, &[], "how much weight does zebra have lang:c");
    assert!(
        !hits.is_empty()
            && hits
                .iter()
                .all(|hit| text(hit, "path").starts_with("scale/"))
    );
}

#[test]
fn the_best_answer_stays_while_the_last_word_is_typed() {
    let (sandbox, question) = (tree(), "where are unclaimed parcels removed");
    for end in question.rfind(' ').unwrap()..=question.len() {
        let (_, hits) = ask(&sandbox, &[], &question[..end]);
        let best = (
            text(&hits[0], "path"),
            &hits[0]["line"],
            &hits[0]["missing"],
        );
        assert_eq!(best, ("depot/cleanup.go", &json!(16), &json!([])), "{end}");
    }
}
