//! Callees, chains of calls, and callbacks.

use crate::sandbox::Sandbox;

pub const SHOP: &str = "package shop

import \"log\"

type Store interface{ Save(n int) }

type Disk struct{}

func (d Disk) Save(n int) {
\tflush(n)
}

func Handle(store Store, n int) {
\tlog.Println(n)
\tfor n > 0 {
\t\tn = charge(store, n)
\t}
}

func charge(store Store, n int) int {
\tif n > 9 {
\t\tstore.Save(n)
\t}
\treturn charge(store, n-1)
}

func flush(n int) {}
";

/// Some fields of each row, with spaces between.
fn rows(sandbox: &Sandbox, arguments: &[&str], fields: &[&str]) -> Vec<String> {
    let rows = sandbox.run(&[arguments, &["--json"]].concat()).json();
    let cells = |row: &serde_json::Value| {
        let cell = |field: &&str| {
            row.pointer(field)
                .map_or("-".into(), |value| value.to_string().replace('"', ""))
        };
        fields.iter().map(cell).collect::<Vec<_>>().join(" ")
    };
    rows.iter().map(cells).collect()
}

#[test]
fn callees_come_in_source_order_and_unfold_through_an_interface() {
    let sandbox = Sandbox::with(&[("go.mod", "module shop\n"), ("shop.go", SHOP)]);
    let fields = ["/depth", "/line", "/name", "/target/line"];
    for place in ["Handle", "shop.go:15:1"] {
        assert_eq!(
            rows(&sandbox, &["callees", place], &fields),
            ["1 14 Println -", "1 16 charge 20"]
        );
    }
    assert_eq!(
        rows(&sandbox, &["callees", "--depth=4", "Handle"], &fields),
        [
            "1 14 Println -",
            "1 16 charge 20",
            "2 22 Save 5",
            "3 9 Save 9",
            "4 10 flush 27",
            "2 24 charge 20"
        ]
    );
    let printed = sandbox.run(&["callees", "charge"]).text();
    assert!(
        printed.contains("Save → shop.go:5  (if n > 9)"),
        "{printed}"
    );
    let leaf = sandbox.run(&["callees", "flush"]);
    assert_eq!(
        (leaf.status, leaf.stderr.contains("`flush` calls nothing")),
        (Some(1), true)
    );
}

#[test]
fn a_chain_has_only_the_callers_on_the_shortest_way() {
    let mock = "package shop\n\ntype Fake struct{}\n\nfunc (Fake) Save(n int) { flush(n) }\n";
    let detour = "package shop\n\nfunc other() { flush(0) }\n";
    let sandbox = Sandbox::with(&[
        ("go.mod", "module shop\n"),
        ("shop.go", SHOP),
        ("other.go", detour),
        ("shop_test.go", mock),
    ]);
    assert_eq!(
        rows(
            &sandbox,
            &["callers", "--from", "Handle", "flush"],
            &["/depth", "/line", "/within"]
        ),
        ["1 10 Disk.Save", "2 22 charge", "3 16 Handle"]
    );
    let none = sandbox.run(&["callers", "--from", "flush", "Handle"]);
    assert_eq!(
        (
            none.status,
            none.stderr.contains("no chain of calls was found")
        ),
        (Some(1), true)
    );
}

#[test]
fn a_chain_that_would_guess_among_many_namesakes_says_that_it_is_cut() {
    let sandbox = Sandbox::with(&[(
        "a.py",
        "def start(pot):\n    pot.run()\n\ndef goal():\n    pass\n",
    )]);
    // The search goes down from the start while the goal's name is in more files.
    for (count, message) in [(9, "no chain of calls was found"), (60, "a limit ended")] {
        for number in 0..count {
            let class =
                format!("class Pot{number}:\n    def run(self):\n        pass  # No goal.\n");
            sandbox.write(format!("pot{number}.py"), class);
        }
        let run = sandbox.run(&["callers", "--from", "start", "a.py:4:5"]);
        assert!(run.stderr.contains(message), "{}", run.stderr);
    }
}

#[test]
fn a_function_in_a_table_or_a_work_item_leads_on_as_a_guess() {
    let source = "struct request { int id; };
struct command { const char *name; void (*run)(struct request *r); };
static void set(struct request *r) {}
static struct command commands[] = { {\"set\", set} };
struct command *lookup(int i) { return &commands[i]; }
void serve(struct command *c, struct request *r) { c->run(r); }
struct device { struct work reset; };
static void on_reset(struct work *w) {}
void probe(struct device *d) { INIT_WORK(&d->reset, on_reset); }
void fail(struct device *d) { schedule(&d->reset); }
";
    let sandbox = Sandbox::with(&[("a.c", source)]);
    let fields = ["/within", "/certain"];
    assert!(rows(&sandbox, &["callers", "set"], &fields).contains(&"lookup false".into()));
    assert!(rows(&sandbox, &["callers", "on_reset"], &fields).contains(&"fail false".into()));
    assert_eq!(
        rows(&sandbox, &["callers", "--from", "serve", "set"], &fields),
        ["serve false"]
    );
}

#[test]
fn a_function_that_a_constructor_stores_is_called_where_the_field_is() {
    let source = "package a

type Worker struct{ job func(int) }

func NewWorker(size int, run func(int)) *Worker {
\treturn &Worker{job: run}
}

func (w *Worker) Loop() { w.job(1) }

func brew(n int) {}

func start() { NewWorker(2, brew) }
";
    let sandbox = Sandbox::with(&[("a.go", source)]);
    assert_eq!(
        rows(
            &sandbox,
            &["callers", "--from", "Loop", "brew"],
            &["/line", "/through"]
        ),
        ["9 Worker.job"]
    );
}

#[test]
fn a_c_call_goes_to_the_namesake_that_its_file_includes() {
    // Calls after a tab are settled with no parser, and the others with one.
    for indent in ["\t", "  "] {
        let source = |header: &str| {
            format!(
                "#include \"{header}\"\nvoid run(void)\n{{\n#define TURNS 2\n{indent}relax(TURNS);\n}}\n"
            )
        };
        let own = format!("static void relax(int n) {{}}\n{}", source("lib/stir.h"));
        let sandbox = Sandbox::with(&[
            ("lib/boil.h", "static inline void relax(int n) {}\n"),
            ("lib/stir.h", "static inline void relax(int n) {}\n"),
            ("kettle.c", &source("lib/boil.h")),
            ("own.c", &own),
            ("spoon.c", &source("lib/stir.h")),
        ]);
        let fields = ["/path", "/line", "/within", "/certain"];
        let uses = |place| rows(&sandbox, &["uses", place], &fields);
        assert_eq!(uses("lib/boil.h:1:20"), ["kettle.c 5 run true"]);
        assert_eq!(uses("lib/stir.h:1:20"), ["spoon.c 5 run true"]);
        assert_eq!(uses("own.c:1:13"), ["own.c 6 run true"]);
    }
}
