//! `forage mcp`, through the SDK's own client.

mod navigation;
mod reading;

use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::symlink;
use std::process::{Child, Stdio};

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};
use tokio::net::unix::pipe;
use tokio::runtime::Runtime;

use crate::sandbox::Sandbox;

const QUEUE: &str = "package queue

const (
\tIdle = iota
\tBusy
)

// drainQueue empties it.
func drainQueue(state int) {
\tfor state > 0 {
\t\tif state == Busy {
\t\t\tstep()
\t\t}
\t}
}
";

struct Client {
    service: RunningService<RoleClient, ()>,
    runtime: Runtime,
    server: Child,
}

impl Client {
    fn start(sandbox: &Sandbox, roots: &[&str]) -> Client {
        let mut command = sandbox.command(&[&["mcp"], roots].concat());
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = piped.spawn().unwrap();
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.enable_all().build().unwrap();
        let from = OwnedFd::from(server.stdout.take().unwrap());
        let to = OwnedFd::from(server.stdin.take().unwrap());
        let service = runtime.block_on(async {
            let from = pipe::Receiver::from_owned_fd(from).unwrap();
            let to = pipe::Sender::from_owned_fd(to).unwrap();
            ().serve((from, to)).await.unwrap()
        });
        Client {
            service,
            runtime,
            server,
        }
    }

    fn call(&self, tool: &'static str, arguments: Value) -> Result<String, String> {
        let arguments = arguments.as_object().unwrap().clone();
        let request = CallToolRequestParams::new(tool).with_arguments(arguments);
        let result = self.runtime.block_on(self.service.call_tool(request));
        let result = result.map_err(|error| error.to_string())?;
        let text = result.content[0].as_text().unwrap().text.clone();
        match result.is_error {
            Some(true) => Err(text),
            _ => Ok(text),
        }
    }

    /// Hangs up, which must end the server.
    fn leave(mut self) {
        self.runtime.block_on(self.service.cancel()).unwrap();
        assert!(self.server.wait().unwrap().success());
    }
}

#[test]
fn the_tools_are_listed_and_answer() {
    let user = "package main\n\nfunc main() { queue.drainQueue(1) }\r\n";
    let sandbox = Sandbox::with(&[("queue/queue.go", QUEUE), ("main.go", user)]);
    let client = Client::start(&sandbox, &[]);
    let tools = client.runtime.block_on(client.service.list_all_tools());
    // An agent pays for this list in every conversation.
    let length = serde_json::to_string(tools.as_ref().unwrap())
        .unwrap()
        .len();
    assert!(length < 7000, "{length}");
    let required = |tool: rmcp::model::Tool| json!([tool.name, tool.input_schema.get("required")]);
    assert_eq!(
        tools.unwrap().into_iter().map(required).collect::<Value>(),
        json!([
            ["search", ["query"]],
            ["grep", ["pattern"]],
            ["definition", null],
            ["explain", ["path", "line"]],
            ["outline", ["path"]],
            ["read", ["path"]],
            ["files", null],
            ["uses", null],
            ["callers", null],
            ["callees", null],
            ["changes", null],
            ["history", null]
        ])
    );

    let passage = "queue/queue.go:8-";
    let page = client
        .call("search", json!({"query": "drain_qeue"}))
        .unwrap();
    assert!(
        page.starts_with(passage) && page.contains("\nmain.go:"),
        "{page}"
    );
    for name in ["drainQueue", "queue.drainQueue"] {
        let page = client.call("definition", json!({"name": name})).unwrap();
        assert!(
            page.starts_with(passage) && !page.contains("main.go"),
            "{page}"
        );
    }
    let page = client.call(
        "definition",
        json!({"name": "queue_drain", "near": "main.go"}),
    );
    assert!(page.unwrap().contains(&format!("similar:\n\n{passage}")));

    let grep = |arguments| client.call("grep", arguments).unwrap();
    let lines = [
        "main.go:3:func main() { queue.drainQueue(1) }\n",
        "queue/queue.go:9:func drainQueue(state int) {\n",
    ];
    assert_eq!(
        grep(json!({"pattern": "drainQueue(", "literal": true})),
        lines.concat()
    );
    assert_eq!(
        grep(json!({"pattern": "^FUNC", "ignore_case": true, "path": "queue"})),
        lines[1]
    );
    assert_eq!(
        grep(json!({"pattern": "^func", "glob": "!queue/*.go"})),
        lines[0]
    );
    assert_eq!(grep(json!({"pattern": "^FUNC"})), "No matches.");

    let explained = client.call("explain", json!({"path": "queue/queue.go", "line": 12}));
    assert!(explained.as_ref().unwrap().contains("true   state == Busy"));
    assert_eq!(
        explained.unwrap(),
        sandbox.run(&["explain", "queue/queue.go:12"]).text()
    );
    client.leave();
}

#[test]
fn answers_keep_to_the_budget_and_follow_edits() {
    let sandbox = Sandbox::new();
    for number in 0..100 {
        sandbox.write(format!("{number}.txt"), format!("marker é{number}\n"));
    }
    sandbox.write("-", format!("{} tail\n", "x".repeat(100_000)));
    let client = Client::start(&sandbox, &[]);
    for (tool, key) in [("search", "query"), ("grep", "pattern")] {
        let text = client
            .call(tool, json!({key: "marker", "budget": 500}))
            .unwrap();
        assert!((400..=500).contains(&text.chars().count()), "{text}");
        assert_eq!(text.ends_with("raise the budget.\n"), tool == "grep");
        assert_eq!(text.ends_with("larger budget.)\n"), tool == "search");
        sandbox.write(format!("new/{tool}.txt"), format!("fresh{tool}"));
        let text = client
            .call(tool, json!({key: format!("fresh{tool}")}))
            .unwrap();
        assert!(text.starts_with(&format!("new/{tool}.txt:1")), "{text}");
        assert!(!text.contains("budget"), "{text}");
    }
    let text = client
        .call("grep", json!({"pattern": "tail", "path": "-"}))
        .unwrap();
    assert!(
        text.starts_with("-:1:…") && text.ends_with(" tail\n"),
        "{text}"
    );
    client.leave();
}

#[test]
fn earlier_searches_change_no_answer() {
    let sandbox = Sandbox::with(&[
        ("part.c", "int drain_queue;\n"),
        ("typo.c", "int qeueu, quewe;\n"),
        ("inside.c", "int dequeued;\n"),
        ("comment.c", "// the_queue and the_Queue\n"),
        ("work_queue.txt", "drain it\n"),
    ]);
    let queries = [
        "queue",
        "Queue",
        "queue in:comment",
        "def:queue",
        "queue drain",
        "drain -queue",
        "Queue case:yes",
        "queue",
    ];
    let search = |client: &Client, query| client.call("search", json!({"query": query}));
    let client = Client::start(&sandbox, &[]);
    for edit in ["int other;\n", "int late_queue;\n"] {
        sandbox.write("edited.c", edit);
        for query in queries {
            let fresh = Client::start(&sandbox, &[]);
            assert_eq!(search(&client, query), search(&fresh, query), "{query}");
            fresh.leave();
        }
    }
    assert!(search(&client, "queue").unwrap().contains("late_queue"));
    client.leave();
}

#[test]
fn a_bad_call_names_its_cause_and_the_server_goes_on() {
    let sandbox = Sandbox::with(&[("queue.go", QUEUE)]);
    let client = Client::start(&sandbox, &[]);
    for (tool, arguments, cause) in [
        ("remove", json!({}), "no tool `remove`"),
        ("search", json!({}), "missing field `query`"),
        (
            "search",
            json!({"query": "a", "limit": 1}),
            "unknown field `limit`",
        ),
        ("search", json!({"query": "a lang:rusty"}), "lang:rust"),
        ("search", json!({"query": " "}), "nothing to search for"),
        ("search", json!({"query": "a", "budget": 0}), "from 200"),
        ("grep", json!({"pattern": "run("}), "unclosed group"),
        ("definition", json!({"name": "a OR b"}), "not a name"),
        (
            "explain",
            json!({"path": "queue.go", "line": 0}),
            "lines 1 to 15",
        ),
        (
            "explain",
            json!({"path": ".", "line": 1}),
            "not a regular file",
        ),
    ] {
        let error = client.call(tool, arguments).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(client.call("search", json!({"query": "Busy"})).is_ok());
    client.leave();
}

#[test]
fn nothing_outside_the_roots_is_read() {
    let sandbox = Sandbox::with(&[
        ("outer/private.h", "#define PRIVATE 7351\n"),
        ("outer/go.mod", "module outer\n"),
        (
            "outer/private.go",
            "package outer\n\nconst Private = 7351\n",
        ),
        (
            "root/a.c",
            "#include \"../outer/private.h\"\n#define A PRIVATE\n",
        ),
        ("root/b.c", "#include \"link.h\"\n#define B PRIVATE\n"),
        ("root/go.mod", "module root\nreplace outer => ../outer\n"),
        (
            "root/c.go",
            "package root\n\nimport \"outer\"\n\nconst C = outer.Private\n",
        ),
        ("root/own.h", "#define OWN 42\n"),
        ("root/d.c", "#include \"own.h\"\n#define D OWN\n"),
    ]);
    symlink("../outer/private.h", sandbox.tree().join("root/link.h")).unwrap();
    symlink("../outer", sandbox.tree().join("root/linked")).unwrap();
    let client = Client::start(&sandbox, &["root"]);
    let absolute = sandbox.tree().join("outer/private.h");
    for path in [
        "outer/private.h",
        "../outer/private.h",
        "root/../outer/private.h",
        "link.h",
        "root/linked/private.h",
        "root/linked",
        "..",
        "missing.h",
        absolute.to_str().unwrap(),
    ] {
        let refusal = Err(format!("{path}: no such file or folder within the roots"));
        for tool in ["definition", "uses", "callers"] {
            assert_eq!(
                client.call(tool, json!({"place": format!("{path}:1:9")})),
                refusal
            );
        }
        for tool in ["read", "outline", "files"] {
            assert_eq!(client.call(tool, json!({"path": path})), refusal);
        }
        assert_eq!(
            client.call("grep", json!({"pattern": ".", "path": path})),
            refusal
        );
        assert_eq!(
            client.call("explain", json!({"path": path, "line": 1})),
            refusal
        );
        assert_eq!(
            client.call("definition", json!({"name": "A", "near": path})),
            refusal
        );
    }
    for (tool, arguments) in [
        ("grep", json!({"pattern": "7351"})),
        ("grep", json!({"pattern": "7351", "glob": "../outer/*"})),
        ("search", json!({"query": "7351"})),
        ("search", json!({"query": "value:7351"})),
    ] {
        assert_eq!(client.call(tool, arguments).unwrap(), "No matches.");
    }
    let explain = |path, line| client.call("explain", json!({"path": path, "line": line}));
    for (path, line) in [("root/a.c", 2), ("root/b.c", 2), ("root/c.go", 5)] {
        let unconfined = sandbox.run(&["explain", &format!("{path}:{line}")]).text();
        assert!(unconfined.contains("7351"), "{unconfined}");
        assert!(!explain(path, line).unwrap().contains("7351"), "{path}");
    }
    for place in ["a.c:2:11", "b.c:2:11", "c.go:5:17"] {
        let answer = client.call("definition", json!({"place": place})).unwrap();
        assert!(!answer.contains("7351"), "{answer}");
    }
    assert!(explain("d.c", 2).unwrap().contains("42"));
    client.leave();
}

#[test]
fn a_glob_only_narrows_from_the_root() {
    let files = [
        ".env",
        ".git/config",
        "built/c.go",
        "a.go",
        "src/b.go",
        "lib/src/d.txt",
    ];
    let sandbox = Sandbox::with(&[("src/app/.gitignore", "built\n")]);
    for file in files {
        sandbox.write(format!("src/app/{file}"), "marker\n");
    }
    let absolute = sandbox.tree().join("src/app");
    for root in ["src/app", "./src/app/", absolute.to_str().unwrap()] {
        let client = Client::start(&sandbox, &[root]);
        let names = |glob: &str, path: Option<&str>| {
            let text = client.call(
                "grep",
                json!({"pattern": "marker", "glob": glob, "path": path}),
            );
            let text = text.unwrap();
            let paths = text
                .lines()
                .filter_map(|line| line.strip_suffix(":1:marker"));
            paths
                .filter_map(|path| path.rsplit('/').next())
                .collect::<Vec<_>>()
                .join(" ")
        };
        for (glob, expected) in [
            ("*", "a.go d.txt b.go"),
            ("", "a.go d.txt b.go"),
            ("*.go", "a.go b.go"),
            ("./*.go", "a.go"),
            ("src/**", "b.go"),
            ("**/src/**", "d.txt b.go"),
            ("!src", "a.go"),
            ("!src/**", "a.go d.txt"),
            (".env", ""),
            ("built/**", ""),
            (&format!("{}/src/*", root.trim_end_matches('/')), "b.go"),
        ] {
            assert_eq!(names(glob, None), expected, "{glob} in {root}");
        }
        assert_eq!(names("lib/**", Some("lib")), "d.txt");
        client.leave();
    }
}

#[test]
fn every_argument_has_a_limit_that_its_schema_states() {
    let sandbox = Sandbox::with(&[("queue.go", QUEUE), ("Busy.txt", "")]);
    let client = Client::start(&sandbox, &[]);
    let tools = client.runtime.block_on(client.service.list_all_tools());
    let valid = [
        ("search", json!({"query": "Busy", "budget": 4000.0})),
        (
            "grep",
            json!({"pattern": "Busy", "budget": null, "literal": null, "glob": null}),
        ),
        ("definition", json!({"name": "Busy", "budget": 200})),
        ("explain", json!({"path": "queue.go", "line": 5.0})),
        ("outline", json!({"path": "queue.go", "start_line": null})),
        ("read", json!({"path": "queue.go", "end_line": 5.0})),
        ("files", json!({"query": "Busy"})),
        ("uses", json!({"name": "queue.Busy", "skip": null})),
        ("callers", json!({"name": "queue.Busy", "depth": 2.0})),
        ("callees", json!({"name": "queue.Busy"})),
    ];
    for (tool, (name, valid)) in tools.unwrap().into_iter().zip(valid) {
        assert!(client.call(name, valid.clone()).unwrap().contains("Busy"));
        for (argument, schema) in tool.input_schema["properties"].as_object().unwrap() {
            if argument == "budget" {
                let range = json!([schema["minimum"], schema["maximum"], schema["type"]]);
                assert_eq!(range, json!([200, 200_000, "integer"]));
            } else if let Some(limit) = schema["maximum"].as_u64() {
                let mut arguments = valid.clone();
                arguments[argument] = (limit + 1).into();
                let error = client.call(name, arguments).unwrap_err();
                assert!(error.ends_with(&format!(" to {limit}")), "{error}");
            } else if schema["type"].to_string().contains("string") {
                let mut arguments = valid.clone();
                let limit = schema["maxLength"].as_u64().unwrap() as usize;
                arguments[argument] = "x".repeat(limit + 1).into();
                let error = client.call(name, arguments).unwrap_err();
                assert!(
                    error.ends_with(&format!("longer than {} KiB", limit >> 10)),
                    "{error}"
                );
            }
        }
    }
    let nested = format!("{}a{}", "{a,".repeat(255), "}".repeat(255));
    for (arguments, cause) in [
        (
            json!({"pattern": "a", "glob": "{".repeat(1024), "budget": 200}),
            "'}'",
        ),
        (
            json!({"pattern": "a", "glob": nested, "budget": 200}),
            "too complex",
        ),
        (
            json!({"pattern": "a", "path": "é".repeat(2000), "budget": 200}),
            "no such file",
        ),
        (
            json!({"pattern": "a", "x".repeat(9000): 1, "budget": 200}),
            "unknown field",
        ),
    ] {
        let error = client.call("grep", arguments).unwrap_err();
        assert!(
            error.contains(cause) && error.chars().count() <= 200,
            "{error}"
        );
    }
    client.leave();
}

#[test]
fn every_line_gets_its_reply_and_few_threads_give_them() {
    const CALLS: usize = 300;
    let sandbox = Sandbox::with(&[("queue.go", QUEUE)]);
    let mut command = sandbox.command(&["mcp"]);
    let mut server = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = server.stdin.take().unwrap();
    let replies = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut replies = replies.map(|line| line.unwrap().parse::<Value>().unwrap());
    let mut ask = |line: &str| {
        writeln!(input, "{line}").unwrap();
        let reply = replies.next().unwrap();
        json!([reply["id"], reply["error"]["code"]])
    };
    let client = json!({"name": "test", "version": "1"});
    let params = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let start = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params});
    assert_eq!(ask(&format!("\u{feff}{start}\r")), json!([1, null]));
    let search = |id: usize, query: &str| {
        let params = format!(r#"{{"name": "search", "arguments": {{"query": "{query}"}}}}"#);
        format!(r#"{{"jsonrpc": "2.0", "method": "tools/call", "params": {params}, "id": {id}}}"#)
    };
    let started = r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#;
    assert_eq!(ask(&format!("{started}\n\n{{")), json!([null, -32700]));
    assert_eq!(ask(&search(2, r"a\ud83d")), json!([2, -32700]));
    assert_eq!(ask(&search(3, &"a".repeat(1 << 20))), json!([3, -32600]));
    assert_eq!(ask(r#"{"id": 4}"#), json!([4, -32600]));
    assert_eq!(ask(&search(5, "Busy")), json!([5, null]));

    let tasks = format!("/proc/{}/task", server.id());
    let threads = || std::fs::read_dir(&tasks).map_or(0, Iterator::count);
    let before = threads();
    for id in 0..CALLS {
        writeln!(input, "{}", search(10 + id, "Busy")).unwrap();
    }
    for reply in replies.take(CALLS) {
        assert!(reply["result"].to_string().contains("queue.go"), "{reply}");
        assert!(threads() < before + 32);
    }
    drop(input);
    assert!(server.wait().unwrap().success());
}
