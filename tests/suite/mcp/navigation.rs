//! `definition`, `uses` and `callers`, and `ref:` with a qualified name.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::Client;
use crate::navigation::calls::SHOP;
use crate::sandbox::Sandbox;

const TYPES: &str = "package p

type Server struct{}
type Cafe struct{}

// Serve listens.
func (s *Server) Serve() {}

func (c *Cafe) Serve() {}
";

const USER: &str = "package p

import \"fmt\"

func start(s *Server) { fmt.Println(\"é\"); s.Serve() }
func lunch(c *Cafe) { c.Serve() }
func odd() { mystery().Serve() }
func main() { start(nil) }
";

const CERTAIN: &str = "user.go:5:45: [call in start] func start(";

fn sandbox() -> Sandbox {
    Sandbox::with(&[
        ("types.go", TYPES),
        ("user.go", USER),
        ("go.mod", "module p\n"),
    ])
}

#[test]
fn a_place_leads_to_its_own_definition_uses_and_callers() {
    let sandbox = sandbox();
    let client = Client::start(&sandbox, &[]);
    let call = |tool, arguments| client.call(tool, arguments).unwrap();
    let serve = "types.go:6-7\n6:// Serve listens.\n7:func (s *Server) Serve() {}\n";
    for key in ["place", "name"] {
        assert_eq!(call("definition", json!({key: "user.go:5:45"})), serve);
    }
    assert!(call("definition", json!({"place": "user.go:7:24"})).contains("(a guess by name)"));
    assert!(call("definition", json!({"place": "user.go:5:29"})).contains("outside the roots"));

    let uses = call("uses", json!({"name": "Server.Serve"}));
    let rows: Vec<_> = uses.lines().collect();
    assert!(
        rows.len() == 3 && rows[0].starts_with(CERTAIN) && rows[1].contains("[guess call in odd]"),
        "{uses}"
    );
    assert_eq!(
        call("uses", json!({"place": "types.go:7:18", "skip": 1})).trim(),
        rows[1..].join("\n")
    );
    assert!(rows[2].starts_with("(left out: 2 that are something else, 1 in text"));
    let text = call(
        "uses",
        json!({"name": "Server.Serve", "place": "", "all": "true", "filter": "role:text"}),
    );
    assert!(text.starts_with("types.go:6:4: [text"), "{text}");

    let tree = call("callers", json!({"name": "Server.Serve", "depth": 2}));
    assert!(
        tree.contains("}\n  user.go:8:15: [in main]") && !tree.contains("lunch"),
        "{tree}"
    );
    for arguments in [json!({}), json!({"name": "a", "place": "user.go:1:1"})] {
        assert!(
            client
                .call("uses", arguments)
                .unwrap_err()
                .contains("either")
        );
    }
    client.leave();
}

#[test]
fn definitions_are_whole_or_say_what_is_left() {
    let long = format!(
        "package p\n\n// It is long.\nfunc work() {{\n{}}}\n",
        "\tstep()\n".repeat(100)
    );
    let sandbox = Sandbox::with(&[
        ("a/long.go", &long),
        ("b/short.go", "package p\n\nfunc work() {}\n"),
    ]);
    let client = Client::start(&sandbox, &[]);
    let define = |budget| {
        let text = client
            .call(
                "definition",
                json!({"name": "work", "near": "a/long.go", "budget": budget}),
            )
            .unwrap();
        assert!(
            text.chars().count() <= budget && !text.contains('…'),
            "{text}"
        );
        text
    };
    let whole = define(4000);
    assert!(
        whole.starts_with("a/long.go:3-105\n3:// It is long.\n"),
        "{whole}"
    );
    assert!(
        whole.ends_with("105:}\n\nb/short.go:3\n3:func work() {}\n"),
        "{whole}"
    );
    let cut = define(600);
    assert!(
        cut.contains("-105 are left. `read` them") && cut.contains("b/short.go:3"),
        "{cut}"
    );
    for budget in (200..1400).step_by(37) {
        let text = define(budget);
        assert!(text.contains("105:}") || text.contains("(Cut"), "{text}");
        assert!(
            text.contains("b/short.go") || text.contains("more definitions"),
            "{text}"
        );
    }
    client.leave();
}

#[test]
fn ref_takes_a_qualified_name() {
    let sandbox = sandbox();
    let lines = |query| {
        let hits = sandbox.run(&["search", "--json", "--all", query]).json();
        let row = |hit: &serde_json::Value| {
            format!("{} {}", hit["line"], hit["note"].as_str().unwrap_or("-"))
        };
        hits.iter().map(row).collect::<Vec<_>>()
    };
    assert_eq!(
        lines("ref:Server.Serve"),
        ["5 call in start", "7 guess call in odd"]
    );
    assert_eq!(
        lines("ref:Cafe.Serve lang:go"),
        ["6 call in lunch", "7 guess call in odd"]
    );
    assert_eq!(lines("ref:Server.Serve file:types"), [""; 0]);
    // The roots define neither, so they are text.
    assert_eq!(lines("ref:fmt.Println"), ["5 -"]);
    assert_eq!(lines("ref:c.Serve"), ["6 -"]);
    let best = &sandbox.run(&["search", "--json", "ref:Cafe.Serve"]).json()[0];
    assert_eq!(best["line"], 6);
}

#[test]
fn callees_and_chains_are_served_and_an_edit_is_seen_at_once() {
    let sandbox = Sandbox::with(&[("go.mod", "module shop\n"), ("shop.go", SHOP)]);
    let client = Client::start(&sandbox, &[]);
    let callees = || client.call("callees", json!({"name": "Handle"})).unwrap();
    assert!(callees().contains("charge → shop.go:20"), "{}", callees());
    let chain = client
        .call("callers", json!({"name": "flush", "from": "Handle"}))
        .unwrap();
    assert!(chain.contains("shop.go:16:7"), "{chain}");

    sandbox.write("shop.go", SHOP.replace("n = charge(store, n)", "flush(n)"));
    assert!(callees().contains("flush → shop.go:27"), "{}", callees());
    client.leave();
}

#[test]
fn dependencies_are_served_only_on_request_and_only_their_sources() {
    let sandbox = Sandbox::with(&[
        (".ignore", "node_modules\n"),
        ("package.json", r#"{"dependencies": {"pot": "1"}}"#),
        ("a.js", "import { boil } from 'pot';\nboil();\n"),
        ("node_modules/pot/index.js", "export function boil() {}\n"),
        ("node_modules/pot/token.json", "{}\n"),
        ("node_modules/pot/private/key.js", "key\n"),
    ]);
    sandbox.write(sandbox.home().join("secret.js"), "secret\n");
    symlink(
        sandbox.home().join("secret.js"),
        sandbox.tree().join("node_modules/pot/link.js"),
    )
    .unwrap();
    sandbox.write(
        sandbox.home().join(".config/forage/config.toml"),
        "exclude = [\"private/\"]\n",
    );

    for (flags, is_served) in [(&[][..], false), (&["--dependencies"], true)] {
        let client = Client::start(&sandbox, flags);
        let read =
            |name: &str| client.call("read", json!({"path": format!("node_modules/pot/{name}")}));
        let (Ok(found) | Err(found)) = client.call("definition", json!({"place": "a.js:2:1"}));
        assert_eq!(found.contains("export function boil"), is_served, "{found}");
        assert_eq!(read("index.js").is_ok(), is_served);
        for name in ["token.json", "link.js", "private/key.js"] {
            assert!(read(name).is_err(), "{name}");
        }
        client.leave();
    }
}

#[test]
fn a_change_and_a_history_are_served_but_no_hidden_text() {
    let sandbox = Sandbox::repository();
    sandbox.commit("Open the shop", &[("shop.go", SHOP)]);
    sandbox.write("shop.go", SHOP.replace("n > 9", "n > 8"));
    sandbox.write(".env", "hunter2\n");
    let client = Client::start(&sandbox, &[]);
    let changes = client.call("changes", json!({"base": "HEAD"})).unwrap();
    assert!(
        changes.contains(
            "shop.go:20: modified function charge (+1 -1); 2 calls, 1 untouched: shop.go:16"
        ),
        "{changes}"
    );
    assert!(
        changes.contains(".env:1: added file: not shown") && !changes.contains("hunter2"),
        "{changes}"
    );
    assert!(
        client
            .call("history", json!({"name": "charge"}))
            .unwrap()
            .contains("Ada: Open the shop")
    );
    client.leave();
}
