//! `forage outline`

use serde_json::json;

use crate::sandbox::Sandbox;

const QUEUE: &str = "type Queue struct {\n\tsize int\n}\n\nfunc (q *Queue) Pop() {\n}\n";

#[test]
fn definitions_are_listed_under_what_encloses_them() {
    let run = Sandbox::with(&[("q.go", QUEUE)]).run(&["outline", "q.go"]);
    let expected = "q.go:1: type Queue\nq.go:2:   member size\nq.go:5: function Queue › Pop\n";
    assert_eq!((run.status, run.text().as_str()), (Some(0), expected));
}

#[test]
fn json_gives_the_owner_and_the_extent() {
    let run = Sandbox::with(&[("q.go", QUEUE)]).run(&["outline", "--json", "--lexer", "q.go"]);
    let pop = json!({
        "path": "q.go", "line": 5, "name": "Pop", "kind": "function", "owner": "Queue",
        "start_line": 5, "end_line": 6, "depth": 0,
    });
    assert_eq!(run.json()[2], pop);
}

#[test]
fn a_missing_file_is_named_and_the_rest_are_listed() {
    let sandbox = Sandbox::with(&[("a.md", "# Red \x1b[31m\n"), ("empty.c", "")]);
    let run = sandbox.run(&["outline", "gone.c", "a.md"]);
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.starts_with("forage: gone.c: "), "{run:?}");
    assert!(run.text().starts_with("a.md:1: member Red ") && !run.stdout.contains(&0x1b));
    assert_eq!(sandbox.run(&["outline", "empty.c"]).status, Some(1));
}
