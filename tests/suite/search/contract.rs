//! What scripts depend on: flags, fields and exit codes.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use super::{files, hits, text};
use crate::sandbox::{Run, Sandbox};

const KETTLE: &str = "package home\n\n// Boil heats the water.\nfunc Boil() {}\n";

fn many_files() -> Sandbox {
    let sandbox = Sandbox::new();
    for n in 0..30 {
        let uses = "\tmarker(1)\n".repeat(n % 7 + 1);
        sandbox.write(format!("f{n}.go"), format!("func use{n}() {{\n{uses}}}\n"));
    }
    sandbox
}

#[test]
fn json_has_the_promised_fields() {
    let sandbox = Sandbox::with(&[("home/kettle.go", KETTLE)]);
    let mut hit = hits(&sandbox, "Boil").remove(0);
    assert!(hit["score"].take().is_f64());
    let expected = json!({
        "path": "home/kettle.go", "repo": "tree", "language": "go",
        "line": 4, "name": "Boil", "start_line": 3, "end_line": 4,
        "text": "// Boil heats the water.\nfunc Boil() {}",
        "score": null, "match": "exact", "copies": [], "defines": "function",
    });
    assert_eq!(hit, expected);
}

#[test]
fn text_gives_the_place_and_then_numbered_lines() {
    let sandbox = Sandbox::with(&[("kettle.go", KETTLE)]);
    assert_eq!(
        sandbox.run(&["search", "biol"]).text(),
        "kettle.go:4  ≈ typo  function\n3:// Boil heats the water.\n4:func Boil() {}\n"
    );
}

#[test]
fn paths_start_with_the_root_as_typed() {
    let sandbox = Sandbox::with(&[("home/kettle.go", KETTLE)]);
    for (root, path) in [
        (".", "./home/kettle.go"),
        ("home", "home/kettle.go"),
        ("home/", "home/kettle.go"),
        ("../tree/home", "../tree/home/kettle.go"),
        ("home/kettle.go", "home/kettle.go"),
    ] {
        let hits = sandbox.run(&["search", "--json", "Boil", root]).json();
        assert_eq!(text(&hits[0], "path"), path);
    }
}

#[test]
fn a_file_below_two_roots_comes_once() {
    let sandbox = Sandbox::with(&[("home/kettle.go", KETTLE)]);
    let hits = sandbox.run(&["search", "--json", "Boil", ".", "home", "./home"]);
    assert_eq!(super::with_copies(&hits.json()).count(), 1);
}

#[test]
fn bad_input_gets_one_line_that_names_it() {
    let sandbox = Sandbox::with(&[("kettle.go", KETTLE)]);
    let (long, deep) = ("a".repeat(100_000), "(".repeat(40) + "a" + &")".repeat(40));
    let cases: [(&[&str], &str); 7] = [
        (&["Boil", "missing"], "missing"),
        (&["Boil /a(b/"], "character 8"),
        (&["Boil lang:rsut"], "rust"),
        (&["/(\\w{1000}){1000}/"], "regex"),
        (&["  "], "nothing to search for"),
        (&[&long], "query"),
        (&[&deep], "nest"),
    ];
    for (arguments, named) in cases {
        let run = sandbox.run(&[&["search"], arguments].concat());
        assert_eq!((run.status, run.text()), (Some(2), "".into()), "{named}");
        assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
        assert!(run.stderr.contains(named), "{}", run.stderr);
    }
}

#[test]
fn a_larger_limit_only_adds_to_the_end() {
    let sandbox = many_files();
    let all = hits(&sandbox, "marker");
    assert!(all.is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()));
    assert_eq!(
        sandbox.run(&["search", "--json", "marker"]).json(),
        all[..10]
    );
    let run = sandbox.run(&["search", "--json", "--limit", "23", "marker"]);
    assert_eq!(run.json(), all[..23]);
}

#[test]
fn a_page_keeps_to_its_budget_and_uses_most_of_it() {
    let sandbox = many_files();
    for budget in [200, 500, 1000] {
        let page = sandbox.run(&["search", "--budget", &budget.to_string(), "marker"]);
        let length = page.text().chars().count();
        assert!((budget / 2..=budget).contains(&length), "{}", page.text());
    }
}

#[test]
fn the_signals_add_up_to_the_score() {
    let run = many_files().run(&["search", "--json", "--explain", "marker use3"]);
    for hit in run.json() {
        let signals = hit["signals"].as_array().unwrap().iter();
        let sum: f64 = signals
            .map(|signal| signal["points"].as_f64().unwrap())
            .sum();
        assert!((sum - hit["score"].as_f64().unwrap()).abs() < 0.1, "{hit}");
    }
    assert_eq!(run.status, Some(0));
}

#[test]
fn a_dash_reads_the_query_from_standard_input() {
    let sandbox = Sandbox::with(&[("kettle.go", KETTLE)]);
    for input in ["Boil", "Boil\n", "Boil\r\n", "\u{feff}Boil\r\n"] {
        let mut command = sandbox.command(&["search", "--json", "-"]);
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        pipe.write_all(input.as_bytes()).unwrap();
        drop(pipe);
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!(run.json(), hits(&sandbox, "Boil"), "{input:?}");
    }
}

#[test]
fn only_no_refresh_may_miss_a_new_file() {
    let sandbox = Sandbox::with(&[("kettle.go", KETTLE)]);
    let trusting = |query| sandbox.run(&["search", "--no-refresh", query]).status;
    assert_eq!(trusting("Boil"), Some(0));
    sandbox.write("new.txt", "marker\n");
    assert_eq!(trusting("marker"), Some(1));
    assert_eq!(files(&sandbox, "marker"), ["new.txt"]);
}

#[test]
fn escapes_in_names_and_text_are_not_printed() {
    let sandbox = Sandbox::with(&[("a\x1b[2J.log", "marker \x1b[31mred\x07 \u{9b}z \u{202e}\n")]);
    for format in [&[][..], &["--budget=500"]] {
        let printed = sandbox
            .run(&[&["search", "marker"], format].concat())
            .text();
        assert!(printed.contains("red"), "{printed}");
        assert!(!printed.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']));
    }
}

#[test]
fn kind_and_depth_count_from_the_root_whatever_was_indexed_first() {
    let generated = "// Code generated by x. DO NOT EDIT.\nvar needle = 1\n";
    let files = [
        ("r/tests/app/a.go", "var needle\n"),
        ("r/tests/app/b/c.go", generated),
    ];
    let answers = |is_indexed_above: bool| {
        let sandbox = Sandbox::with(&files);
        if is_indexed_above {
            sandbox.run(&["index", "r"]);
        }
        ["needle -is:test", "needle is:generated"].map(|query| {
            sandbox
                .run(&["search", "--json", "--explain", query, "r/tests/app"])
                .json()
        })
    };
    let alone = answers(false);
    assert_eq!(alone.each_ref().map(Vec::len), [2, 1]);
    assert_eq!(answers(true), alone);
}

#[cfg(unix)]
#[test]
fn an_unreadable_file_is_reported_once_and_is_not_taken_for_no_match() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with(&[("a.txt", "marker\n"), ("locked.txt", "marker secret\n")]);
    let locked = sandbox.tree().join("locked.txt");
    sandbox.run(&["index"]);
    std::fs::set_permissions(locked, PermissionsExt::from_mode(0o0)).unwrap();
    for flags in [&["search", "--no-refresh"][..], &["search"]] {
        for (query, status) in [("marker", 0), ("secret", 2)] {
            let run = sandbox.run_unprivileged(&[flags, &[query]].concat());
            assert_eq!(
                (run.status, run.stderr.lines().count()),
                (Some(status), 1),
                "{run:?}"
            );
            assert!(run.stderr.contains("could not read locked.txt"), "{run:?}");
        }
    }
}
