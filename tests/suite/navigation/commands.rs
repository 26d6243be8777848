//! The four commands: their fields, their statuses, and their limits.

use serde_json::json;

use crate::sandbox::Sandbox;

const SERVER: &str = "\
package http

type Handler interface{ ServeHTTP() }

type Server struct {
	handler Handler
	count   int
}

func Serve(server *Server) { server.Serve() }

func (s *Server) Serve() {
	s.count = s.count + 1
	s.handler.ServeHTTP()
}

type Mux struct{}

func (Mux) ServeHTTP() {
	println(\"é\", Mux{})
}

func guess() { missing().Serve() }
";

fn server() -> Sandbox {
    Sandbox::with(&[("net/http/server.go", SERVER)])
}

#[test]
fn a_row_has_the_documented_fields_and_counts_columns_in_characters() {
    let run = server().run(&["definition", "--json", "net/http/server.go:20:15"]);
    let row = json!({
        "path": "net/http/server.go", "line": 17, "column": 6, "name": "Mux",
        "text": "type Mux struct{}", "within": null, "certain": true,
    });
    assert_eq!((run.json(), run.status), (vec![row], Some(0)));
}

#[test]
fn uses_have_a_role_and_a_function_and_the_undecided_come_last() {
    let sandbox = server();
    assert_eq!(
        sandbox.run(&["uses", "Server.count"]).text(),
        "net/http/server.go:13:4: [write in Server.Serve] s.count = s.count + 1\n\
         net/http/server.go:13:14: [read in Server.Serve] s.count = s.count + 1\n"
    );
    assert_eq!(
        sandbox.run(&["uses", "http.Server.Serve"]).text(),
        "net/http/server.go:10:37: [call in Serve] func Serve(server *Server) { server.Serve() }\n\
         net/http/server.go:23:26: [guess call in guess] func guess() { missing().Serve() }\n"
    );
}

#[test]
fn a_qualified_name_means_the_definition_that_it_fits_best() {
    let sandbox = server();
    for (name, line) in [
        ("http.Serve", 10),
        ("net/http.Server.Serve", 12),
        ("Mux::ServeHTTP", 19),
    ] {
        let rows = sandbox.run(&["definition", "--json", name]).json();
        assert_eq!(
            rows.iter().map(|row| &row["line"]).collect::<Vec<_>>(),
            [line],
            "{name}"
        );
    }
}

#[test]
fn callers_are_found_from_inside_a_function_and_through_an_interface() {
    let run = server().run(&[
        "callers",
        "--json",
        "--depth",
        "3",
        "net/http/server.go:20:1",
    ]);
    let row = |site: &serde_json::Value| {
        json!([
            site["depth"],
            site["within"],
            site["certain"],
            site["through"]
        ])
    };
    assert_eq!(
        run.json().iter().map(row).collect::<Vec<_>>(),
        [
            json!([1, "Server.Serve", true, "Handler.ServeHTTP"]),
            json!([2, "Serve", true, null]),
            json!([2, "guess", false, null]),
        ]
    );
}

#[test]
fn callers_are_found_through_a_table_of_pointers_and_recursion_ends() {
    let source = "struct ops { int (*read)(void); };\n\
        static int ext4_read(void)\n{\n\treturn 0;\n}\n\
        struct ops ext4 = { .read = ext4_read };\n\
        int vfs_read(struct ops *ops)\n{\n\treturn ops->read() + vfs_read(ops);\n}\n";
    let run = Sandbox::with(&[("fs.c", source)]).run(&["callers", "--depth", "9", "fs.c:2:12"]);
    assert_eq!(
        run.text(),
        "fs.c:9:14: [in vfs_read through ops.read] return ops->read() + vfs_read(ops);\n  \
         fs.c:9:23: [in vfs_read] return ops->read() + vfs_read(ops);\n\
         fs.c:6:29: [value in ext4] struct ops ext4 = { .read = ext4_read };\n"
    );
}

#[test]
fn with_no_answer_the_status_is_1_and_with_a_bad_place_2() {
    let sandbox = server();
    for (command, place, status, message) in [
        (
            "definition",
            "net/http/server.go:20:2",
            1,
            "outside the roots",
        ),
        (
            "definition",
            "net/http/server.go:2:1",
            1,
            "no name at this place",
        ),
        ("definition", "http.Nothing", 1, "not defined in the roots"),
        ("uses", "http.guess", 1, "no uses"),
        ("callers", "http.guess", 1, "nothing in the roots calls"),
        (
            "implementations",
            "http.Mux",
            1,
            "nothing in the roots implements",
        ),
        ("uses", "net/http/server.go:99:1", 2, "past the end"),
        ("uses", "net/http/server.go:1:99", 2, "past the end"),
        ("uses", "net/http/server.go:0:0", 2, "count from 1"),
        ("uses", "nothing.go:1:1", 2, "nothing.go"),
        ("uses", "net/http/server.go:12", 2, "FILE:LINE:COLUMN"),
    ] {
        let run = sandbox.run(&[command, place]);
        assert_eq!((run.status, &*run.text()), (Some(status), ""), "{place}");
        assert!(run.stderr.contains(message), "{place}: {}", run.stderr);
    }
}

#[test]
fn a_command_beats_a_folder_of_its_name() {
    let sandbox = server();
    sandbox.write("uses/a.txt", "");
    assert_eq!(sandbox.run(&["uses", "http.Mux"]).status, Some(0));
    assert!(sandbox.run(&["uses"]).stderr.contains("<PLACE>"));
    // Only the browser reads this, and it checks its roots before it needs a terminal.
    let run = sandbox.run(&["./uses", "-q", "a.b", "nothing"]);
    assert!(run.stderr.starts_with("forage: nothing:"), "{}", run.stderr);
}

#[test]
fn a_jump_crosses_roots() {
    let main = "package main\n\nimport \"net/http\"\n\nvar _ http.Server\n";
    let sandbox = Sandbox::with(&[
        ("go/src/go.mod", "module std\n"),
        ("go/src/net/http/server.go", SERVER),
        ("app/go.mod", "module app\n"),
        ("app/main.go", main),
    ]);
    let both = sandbox.run(&["definition", "app/main.go:5:12", "app", "go"]);
    assert!(
        both.text()
            .starts_with("go/src/net/http/server.go:5:6: type")
    );
    let alone = sandbox.run(&["definition", "app/main.go:5:12", "app"]);
    assert!(alone.stderr.contains("outside the roots, in `net/http`"));
}

#[cfg(unix)]
#[test]
fn a_target_behind_a_link_has_its_real_path() {
    let main = "package main\n\nimport \"k8s.io/http\"\n\nvar _ http.Server\n";
    let sandbox = Sandbox::with(&[
        ("go.mod", "module app\n"),
        ("main.go", main),
        ("staging/http/server.go", SERVER),
        ("vendor/k8s.io/README", ""),
    ]);
    let link = sandbox.tree().join("vendor/k8s.io/http");
    std::os::unix::fs::symlink("../../staging/http", link).unwrap();
    let run = sandbox.run(&["definition", "main.go:5:12"]);
    assert!(run.text().starts_with("staging/http/server.go:5:6: type"));
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let (sandbox, crlf) = (
        server(),
        format!("\u{feff}{}", SERVER.replace('\n', "\r\n")),
    );
    let ask = || sandbox.run(&["uses", "--json", "http.Server.Serve"]).json();
    let clean = ask();
    assert_eq!(clean.len(), 2);
    for bytes in [
        crlf.clone().into_bytes(),
        crlf.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        sandbox.write("net/http/server.go", bytes);
        assert_eq!(ask(), clean);
    }
}

#[test]
fn code_too_deep_or_too_large_to_read_gives_a_guess() {
    let (open, close) = ("(".repeat(5000), ")".repeat(5000));
    let deep = format!("{open}tank.fill(){close}\n");
    let large = format!("tank.fill()\n{}", "x = 1\n".repeat(200_000));
    let chain = format!("Tank(){}.fill()\n", ".again()".repeat(3000));
    let class = "class Tank:\n    def fill(self): ...\n    def again(self): return self\n";
    for text in [deep, large, chain] {
        let sandbox = Sandbox::with(&[("a.py", &format!("{class}{text}"))]);
        let place = format!("a.py:4:{}", text.find("fill").unwrap() + 1);
        let rows = sandbox.run(&["definition", "--json", &place]).json();
        assert_eq!(
            json!([rows[0]["line"], rows[0]["certain"]]),
            json!([2, false])
        );
    }
}

#[test]
fn a_call_that_gives_an_attribute_its_value_is_in_the_method() {
    let text = "def make(): pass\nclass Pot:\n    def fill(self):\n        self.water = make()\n";
    let run = Sandbox::with(&[("pot.py", text)]).run(&["callers", "--json", "pot.py:1:5"]);
    assert_eq!(run.json()[0]["within"], "Pot.fill");
}

#[test]
fn an_extension_method_is_named_once_as_a_caller() {
    let text = "static class Pots {\n  static void Heat() {}\n  static void Boil(this string pot) { Heat(); }\n}\n";
    let run = Sandbox::with(&[("Pots.cs", text)]).run(&["callers", "--json", "Pots.cs:2:15"]);
    assert_eq!(run.json()[0]["within"], "Pots.Boil");
}
