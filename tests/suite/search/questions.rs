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
fn a_large_file_answers_by_its_stems_and_does_not_dull_its_neighbours() {
    let large =
        "// purges the stale parcels\nfunc sweepShelves() {}\n".to_owned() + &"\n".repeat(1 << 20);
    let sandbox = Sandbox::with(&[
        ("a.go", "func cancelPendingTimers() {}\n"),
        ("b.go", &large),
        ("c.go", "func weighHeavyCrates() {}\n"),
    ]);
    for (question, path) in [
        ("where is a pending timer cancelled", "a.go"),
        ("how is a stale parcel purged by sweeping", "b.go"),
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
fn an_answer_has_its_name_its_heading_and_the_lines_that_matched() {
    let filler = "        self.level += 1\n".repeat(60);
    let source = format!(
        "class Kettle:\n    def boil(self):\n{filler}        scrape_limescale(element)\n{filler}"
    );
    let sandbox = Sandbox::with(&[("a.py", &source), ("b.py", "def pour(): ...\n")]);
    let (_, hits) = ask(&sandbox, &[], "where is limescale scraped off the element");
    assert_eq!(text(&hits[0], "name"), "boil");
    assert_eq!(
        hits[0]["heading"],
        json!({"line": 2, "text": "    def boil(self):"})
    );
    assert_eq!(hits[0]["line"], 63);
}

#[test]
fn a_file_supplies_every_passage_that_answers() {
    let function =
        |kind| format!("// Rinses a dirty {kind}.\nfunc rinse{kind}() {{ {kind}.wet() }}\n\n");
    let source = ["Cup", "Pot", "Pan", "Fork", "Plate", "Bowl"]
        .map(function)
        .concat();
    let (_, hits) = ask(
        &Sandbox::with(&[("a.go", &source)]),
        &[],
        "where are dirty things rinsed",
    );
    assert_eq!(
        hits.iter().filter(|hit| hit["match"] == "question").count(),
        6
    );
}

#[test]
fn identical_files_are_one_answer() {
    let source = "// Rinses a dirty cup.\nfunc rinse() {}\n";
    let sandbox = Sandbox::with(&[("a/one.go", source), ("b/two.go", source)]);
    let (_, hits) = ask(&sandbox, &[], "where are dirty cups rinsed");
    assert_eq!(
        (hits.len(), hits[0]["copies"].as_array().unwrap().len()),
        (1, 1)
    );
}

#[test]
fn a_file_that_has_changed_is_no_longer_a_copy() {
    let source = "// Rinses a dirty cup.\nfunc rinse() {}\n";
    for (changed, kept) in [("a/one.go", "b/two.go"), ("b/two.go", "a/one.go")] {
        let sandbox = Sandbox::with(&[(changed, source), (kept, source)]);
        sandbox.run(&["index"]);
        sandbox.write(changed, "// Dries a clean plate.\nfunc dry() {}\n");
        let (_, hits) = ask(&sandbox, &["--no-refresh"], "where are dirty cups rinsed");
        assert_eq!(text(&hits[0], "path"), kept);
        assert!(
            hits.iter().all(|hit| hit["copies"] == json!([])),
            "{hits:?}"
        );
    }
}

#[test]
fn a_question_with_no_answer_names_the_words_that_no_file_has() {
    let run = tree().run(&["search", "where are zebras and giraffes"]);
    assert_eq!(run.status, Some(1));
    let run = tree().run(&["search", "where do zebras meet giraffes"]);
    assert!(
        run.stderr.contains("no file has: zebras, meet, giraffes"),
        "{run:?}"
    );
}

#[test]
fn quotes_in_a_sentence_favour_their_phrase_and_do_not_require_it() {
    let sandbox = Sandbox::with(&[
        (
            "a.go",
            "// Warns about the kettle.\nfunc warnA() { say(\"dry is water\") }\n",
        ),
        (
            "b.go",
            "// Warns about the kettle.\nfunc warnB() { say(\"water is dry\") }\n",
        ),
    ]);
    let (_, hits) = ask(&sandbox, &[], "why does the kettle warn \"water is dry\"");
    let paths: Vec<_> = hits.iter().map(|hit| text(hit, "path")).collect();
    assert_eq!(paths, ["b.go", "a.go"]);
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
        "unclaimed parcels \"zebra\"",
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

#[test]
fn tests_in_the_same_file_come_after_the_code_that_they_test() {
    let source = "/// Rinses a cup.\nfn rinse(cup: Cup) {\n    cup.wet();\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a_dirty_cup_is_rinsed() {\n        rinse(dirty_cup());\n    }\n}\n";
    let sandbox = Sandbox::with(&[("sink.rs", source)]);
    let (_, hits) = ask(&sandbox, &[], "where is a dirty cup rinsed");
    assert_eq!(hits[0]["name"], "rinse");
}

#[test]
fn the_best_of_more_files_than_are_scored_is_found_and_the_cut_is_told() {
    let sandbox = Sandbox::with(&[(
        "z/last.go",
        "// Drains a kettle of its scale.\nfunc descale() {}\n",
    )]);
    for n in 0..450 {
        sandbox.write(
            format!("a{n}_test.go"),
            format!("// Drain the kettle {n}, drain the scale.\nfunc drainKettle{n}() {{}}\n"),
        );
        sandbox.write(format!("b{n}.go"), format!("var kettle = {n}\n"));
    }
    let run = sandbox.run(&[
        "search",
        "--json",
        "--limit=1",
        "how is a kettle drained of scale -is:test",
    ]);
    assert_eq!(text(&run.json()[0], "path"), "z/last.go");
    assert!(
        run.stderr.contains("the best 400 passages"),
        "{}",
        run.stderr
    );
}
