//! `read`, `outline`, `files`, and what `grep` shows besides matching lines.

use serde_json::json;

use super::{Client, QUEUE};
use crate::sandbox::Sandbox;

#[test]
fn read_gives_a_range_or_a_definition() {
    let types = "class A:\n    def run(self):\n        pass\n\nclass B:\n    @staticmethod\n    def run():\n        pass\n";
    let saved = format!("\u{feff}{}", QUEUE.replace('\n', "\r\n"));
    let sandbox = Sandbox::with(&[("q.go", &saved), ("t.py", types), ("empty", "")]);
    let client = Client::start(&sandbox, &[]);
    let read = |arguments| client.call("read", arguments);
    assert_eq!(
        read(json!({"path": "q.go", "end_line": 3})).unwrap(),
        "q.go:1-3\n1:package queue\n2:\n3:const (\n"
    );
    assert_eq!(
        read(json!({"path": "q.go", "start_line": 15, "end_line": 99})).unwrap(),
        "q.go:15\n15:}\n"
    );
    assert_eq!(read(json!({"path": "empty"})).unwrap(), "empty:1\n1:\n");
    let method = "t.py:6-8\n6:    @staticmethod\n7:    def run():\n8:        pass\n";
    assert_eq!(
        read(json!({"path": "t.py", "name": "B.run"})).unwrap(),
        method
    );
    let both = read(json!({"path": "t.py", "name": "run"})).unwrap();
    assert!(
        both.starts_with("t.py:2-3\n") && both.ends_with(method),
        "{both}"
    );
    for (arguments, cause) in [
        (json!({"path": "q.go", "start_line": 16}), "lines 1 to 15"),
        (
            json!({"path": "q.go", "start_line": 3, "end_line": 2}),
            "before start_line",
        ),
        (
            json!({"path": "t.py", "name": "C.run"}),
            "defines no `C.run`",
        ),
        (
            json!({"path": "t.py", "name": "A", "end_line": 2}),
            "not both",
        ),
    ] {
        assert!(read(arguments).unwrap_err().contains(cause), "{cause}");
    }
    client.leave();
}

#[test]
fn following_each_notice_yields_everything_once() {
    let text: String = (0..60).map(|n| format!("func é{n}() {{}}\n")).collect();
    let sandbox = Sandbox::with(&[
        ("a.go", &text),
        ("long.js", &format!("{}\nnext\n", "x".repeat(9000))),
    ]);
    let client = Client::start(&sandbox, &[]);
    for tool in ["read", "outline"] {
        let (mut start, mut rows) = (Some(1), Vec::new());
        while let Some(line) = start {
            let page = client
                .call(
                    tool,
                    json!({"path": "a.go", "start_line": line, "budget": 200}),
                )
                .unwrap();
            assert!(page.chars().count() <= 200, "{page}");
            rows.extend(
                page.lines()
                    .filter(|row| row.contains('é'))
                    .map(String::from),
            );
            let next = page
                .rsplit_once("start_line ")
                .map(|(_, rest)| rest.trim_end_matches(['.', ')', '\n']));
            start = next.map(|line| line.parse::<usize>().unwrap());
        }
        let row = |n: usize| match tool {
            "read" => format!("{}:func é{n}() {{}}", n + 1),
            _ => format!("{} function é{n}", n + 1),
        };
        assert_eq!(rows, (0..60).map(row).collect::<Vec<_>>());
    }
    let page = client
        .call("read", json!({"path": "long.js", "budget": 300}))
        .unwrap();
    assert!(
        page.contains("xx…\n(Cut within line 1:") && page.ends_with("start_line 2.)\n"),
        "{page}"
    );
    client.leave();
}

#[test]
fn files_finds_by_name_and_lists_folders() {
    let sandbox = Sandbox::with(&[
        ("net/http/server.go", ""),
        ("net/dial.go", ""),
        ("cmd/server.rs", ""),
        ("README", ""),
    ]);
    let client = Client::start(&sandbox, &[]);
    let files = |arguments| client.call("files", arguments).unwrap();
    assert_eq!(files(json!({})), "cmd/  1 file\nnet/  2 files\nREADME\n");
    assert_eq!(
        files(json!({"path": "net"})),
        "net/http/  1 file\nnet/dial.go\n"
    );
    assert_eq!(
        files(json!({"query": "srvr", "path": "net"})),
        "net/http/server.go\n"
    );
    assert_eq!(
        files(json!({"query": "sevrer lang:rust"})),
        "cmd/server.rs  (approximate)\n"
    );
    assert_eq!(files(json!({"query": "client"})), "No matches.");
    for number in 0..50 {
        sandbox.write(format!("client{number}.go"), "");
    }
    assert!(files(json!({"query": "client"})).contains("(Cut: 30 more match."));
    assert_eq!(files(json!({"query": "file:client*"})).lines().count(), 50);
    client.leave();
}

#[test]
fn grep_shows_context_or_only_files() {
    let sandbox = Sandbox::with(&[
        ("a", "hit\n2\n3\n4\nhit\n"),
        ("b", "1\nhit\n"),
        ("c", "miss\n"),
    ]);
    let client = Client::start(&sandbox, &[]);
    let grep = |arguments| client.call("grep", arguments).unwrap();
    assert_eq!(
        grep(json!({"pattern": "hit", "context": 1})),
        "a:1:hit\na-2-2\n--\na-4-4\na:5:hit\n--\nb-1-1\nb:2:hit\n"
    );
    assert_eq!(
        grep(json!({"pattern": "hit", "files_only": true, "context": 1})),
        "a:2\nb:1\n"
    );
    client.leave();
}

#[test]
fn tracked_dot_files_are_found_and_others_not_even_when_named() {
    let sandbox = crate::dot_files::repository();
    let client = Client::start(&sandbox, &[]);
    let grep = |path: Option<&str>| {
        client
            .call(
                "grep",
                json!({"pattern": "marker", "files_only": true, "path": path}),
            )
            .unwrap()
    };
    assert_eq!(
        grep(None),
        ".env.example:1\n.github/workflows/ci.yml:1\nsrc/.lint:1\nsrc/a.txt:1\n"
    );
    assert_eq!(grep(Some("src")), "src/.lint:1\nsrc/a.txt:1\n");
    assert_eq!(grep(Some(".github")), ".github/workflows/ci.yml:1\n");
    for (tool, arguments, cause) in [
        (
            "read",
            json!({"path": ".github/draft.yml"}),
            "needs --hidden",
        ),
        (
            "grep",
            json!({"pattern": "marker", "path": ".env"}),
            "--hidden",
        ),
        ("definition", json!({"place": ".env:1:1"}), "--hidden"),
        (
            "outline",
            json!({"path": "src/../.git/config"}),
            "never searched",
        ),
        (
            "explain",
            json!({"path": ".git/config", "line": "1"}),
            "never searched",
        ),
    ] {
        let refusal = client.call(tool, arguments).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(
        client.call("files", json!({"query": "env"})).unwrap(),
        ".env.example\n"
    );
    client.leave();
}

#[test]
fn no_value_is_served_from_an_excluded_header() {
    let sandbox = Sandbox::with(&[
        (".ignore", "key.h\n"),
        ("key.h", "#define KEY 31337\n"),
        ("a.c", "#include \"key.h\"\nint key = KEY;\n"),
    ]);
    assert!(sandbox.run(&["explain", "a.c:2"]).text().contains("31337"));
    let client = Client::start(&sandbox, &[]);
    let text = client
        .call("explain", json!({"path": "a.c", "line": 2}))
        .unwrap();
    assert!(!text.contains("31337"), "{text}");
    client.leave();
}
