//! `forage explain` and `forage decode`.

use serde_json::json;

use crate::sandbox::Sandbox;

const QUEUE: &str = "package queue

const limit = 1 << 4

func drain(items []int) {
\tif items == nil {
\t\treturn
\t}
\tfor _, item := range items {
\t\tif item > 0 {
\t\t\tsend(limit)
\t\t\tbreak
\t\t}
\t}
}
";

#[test]
fn a_line_is_explained_in_sections() {
    let run = Sandbox::with(&[("queue.go", QUEUE)]).run(&["explain", "queue.go:11"]);
    let expected = "queue.go:11  send(limit)
Scopes
      5  function drain
Conditions
      6  false  items == nil
     10  true   item > 0
Loops
      9  for _, item := range items  (depth 1, to line 14)
     12    exit: break
Constants
  limit  16  0x10  0b10000
";
    assert_eq!((run.status, run.text().as_str()), (Some(0), expected));
}

#[test]
fn json_is_the_same_however_the_file_was_saved() {
    let windows = format!("\u{feff}{}", QUEUE.trim_end().replace('\n', " \r\n"));
    let sandbox = Sandbox::with(&[("a:1.go", QUEUE), ("b/windows.go", &windows)]);
    let answers = sandbox
        .run(&["explain", "--json", "a:1.go:11", "b/windows.go:11"])
        .json();
    assert_eq!(answers.len(), 2);
    for answer in answers {
        assert_eq!(answer["scopes"][0]["text"], "drain");
        assert_eq!(
            answer["guards"][0],
            json!({"line": 6, "text": "items == nil", "holds": false})
        );
        assert_eq!(
            answer["loops"][0]["exits"],
            json!([{"line": 12, "text": "break", "kind": "break"}])
        );
        assert_eq!(answer["constants"][0]["value"], "16");
        assert_eq!(answer["instructions"], json!([]));
    }
}

#[test]
fn source_text_cannot_drive_the_terminal() {
    let sandbox = Sandbox::with(&[("a.py", "if x == '\x1b[2J':\n    f('\x1b[2J')\n")]);
    let text = sandbox.run(&["explain", "a.py:2"]).text();
    assert_eq!(
        (text.matches("␛[2J").count(), text.contains('\x1b')),
        (2, false)
    );
}

#[test]
fn a_column_after_the_line_changes_nothing() {
    let sandbox = Sandbox::with(&[("queue.go", QUEUE)]);
    let text = |place| sandbox.run(&["explain", place]).text();
    assert!(text("queue.go:9").starts_with("queue.go:9 "));
    assert_eq!(text("queue.go:9:3"), text("queue.go:9"));
}

#[test]
fn bad_arguments_are_named() {
    let sandbox = Sandbox::with(&[("queue.go", QUEUE), ("old.go", "package p\rconst a = 1\r")]);
    let cases: [(&[&str], &str); 8] = [
        (
            &["constants", "old.go"],
            "old.go: its lines end in a bare CR",
        ),
        (
            &["explain", "queue.go:16"],
            "queue.go: line 16 is past the end; the last line is 15",
        ),
        (&["explain", "queue.go:0"], "lines count from 1"),
        (&["explain", "queue.go"], "expected FILE:LINE"),
        (&["explain", "absent.go:1"], "absent.go: "),
        (&["decode", "x86", "zz"], "bad hex"),
        (&["decode", "riscv64", "b383"], "truncated"),
        (&["decode", "loong64", "00004003"], "not supported"),
    ];
    for (arguments, expected) in cases {
        let run = sandbox.run(arguments);
        assert_eq!(
            (run.status, run.text().as_str()),
            (Some(2), ""),
            "{arguments:?}"
        );
        assert!(run.stderr.contains(expected), "{}", run.stderr);
    }
}

#[test]
fn every_architecture_decodes_in_its_own_byte_order() {
    let sandbox = Sandbox::new();
    let cases = [
        ("x86-64", "e2fe", "loop 0"),
        ("386", "40", "inc eax"),
        ("arm", "021081e0", "add r1, r1, r2"),
        ("arm64", "c0035fd6", "ret"),
        ("riscv64", "b3836200", "add t2, t0, t1"),
        ("mips", "03e00008", "jr $ra"),
        ("mips64le", "0800e003", "jr $ra"),
        ("ppc64", "4e800020", "blr"),
        ("ppc64le", "2000804e", "blr"),
        ("s390x", "07fe", "br %r14"),
    ];
    for (architecture, hex, text) in cases {
        assert_eq!(
            sandbox.run(&["decode", architecture, hex]).text(),
            format!("{hex}  {text}\n")
        );
    }
}

#[test]
fn instructions_before_a_truncated_one_are_printed() {
    let run = Sandbox::new().run(&["decode", "amd64", "90", "e2"]);
    assert_eq!((run.status, run.text().as_str()), (Some(2), "90  nop\n"));
}
