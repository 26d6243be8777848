//! Definitions, uses, callers and implementations.

use std::fs;

use super::small;
use crate::pty::Pty;
use crate::sandbox::Sandbox;

const MAIN: &str = "package a

import \"net\"

func marker(k *Kettle) {
\tk.Start()
\tnet.Listen()
\tlost().Start()
}

func breakfast() {
\tmarker(nil)
\tbreakfast()
}

func bake(o *Oven, s Starter) { o.Start(); s.Start() }
";
const KETTLE: &str = "package a

type Kettle struct{}

// Start heats the water. It takes a while.
func (k *Kettle) Start() {}

func refill(k *Kettle) { k.Start() }
";
const OVEN: &str = "package a

type Starter interface{ Start() }

type Oven struct{}

func (o *Oven) Start() {}

func (o *Oven) Listen() {}
";

fn kitchen() -> Sandbox {
    Sandbox::with(&[
        ("go.mod", "module a\n"),
        ("main.go", MAIN),
        ("kettle.go", KETTLE),
        ("oven.go", OVEN),
    ])
}

/// Reading main.go, on the line that defines `marker`.
fn reading(sandbox: &Sandbox, redirection: &str) -> Pty {
    let mut pty = small(sandbox, &format!("-q def:marker {redirection}"));
    pty.expect("main.go:5").send("\x0c");
    pty
}

#[test]
fn a_certain_definition_opens_at_once_and_back_returns() {
    let sandbox = kitchen();
    let mut pty = reading(&sandbox, "");
    pty.send("6gld").expect("def:Start");
    pty.expect_row(&["▌  6 ", "func (k *Kettle) Start"])
        .expect_gone("Oven");
    // A receiver is found by scope, and the keys still go to the preview.
    pty.send("8Glllld")
        .expect("def:k")
        .expect_row(&["▌  8 ", "func refill"]);
    pty.send("\x0f\x0f\x0f")
        .expect("def:marker")
        .expect_row(&["▌  6 ", "k.Start()"]);
}

#[test]
fn guesses_are_listed_as_guesses_and_an_outside_name_leads_nowhere() {
    let sandbox = kitchen();
    let mut pty = reading(&sandbox, "");
    pty.send("7gld")
        .expect("`Listen` is defined outside the roots")
        .expect("def:marker");
    pty.send("8gld")
        .expect("2 guesses")
        .expect_row(&["▌  6 ", "func (k *Kettle) Start"]);
    pty.expect_row(&["kettle.go", "6?"]);
}

#[test]
fn uses_are_of_that_very_thing_and_can_all_be_taken() {
    let sandbox = kitchen();
    let mut pty = reading(&sandbox, ">~/out");
    pty.send("6glu")
        .expect("Uses of Start · 3 certain · 1 undecided");
    pty.expect_row(&["kettle.go", "8", "call", "refill"])
        .expect_row(&["8?", "lost()", "marker"]);
    pty.send("\x1b[20~\r").finish();
    let out = fs::read_to_string(sandbox.home().join("out")).unwrap();
    let mut lines: Vec<_> = out.lines().collect();
    // After the guess come what it implements, and its fellow.
    assert_eq!(lines.split_off(3), ["main.go:8", "oven.go:3", "oven.go:7"]);
    lines.sort_unstable();
    assert_eq!(lines, ["kettle.go:8", "main.go:16", "main.go:6"]);
}

#[test]
fn callers_unfold_upwards_from_anywhere_in_a_function() {
    let sandbox = kitchen();
    let mut pty = reading(&sandbox, "");
    pty.send("9gc")
        .expect("Callers of marker")
        .expect_row(&["▌ ▸ breakfast", "main.go:12"]);
    pty.send("lj")
        .expect_row(&["▌", "↻ breakfast", "main.go:13"]);
    pty.expect_row(&["▌ 13 ", "breakfast()"]);
    pty.send("hh").expect_gone("↻");
    pty.send("\x0f").expect("def:marker").expect("▌  9 ");
}

#[test]
fn an_interfaces_method_leads_to_its_implementations() {
    let sandbox = kitchen();
    let mut pty = reading(&sandbox, "");
    pty.send("/s.Start\rlI")
        .expect("Implementations of Start · 2 certain");
    pty.expect_row(&["kettle.go", "6"])
        .expect_row(&["oven.go", "7"]);
}

#[test]
fn the_insight_pane_describes_the_name_under_the_cursor() {
    let sandbox = kitchen();
    let mut pty = reading(&sandbox, "");
    pty.send("6gl")
        .expect_row(&["def", "func (k *Kettle) Start()", "kettle.go:6"]);
    pty.expect_row(&["doc", "Start heats the water.  "]);
    pty.send("i\r").expect("def:Start");
}

#[test]
fn editing_the_query_leaves_the_answer_for_a_search_by_name() {
    let sandbox = kitchen();
    let mut pty = reading(&sandbox, "");
    pty.send("6glu")
        .expect("Uses of Start")
        .send("/ file:main")
        .expect("main.go:16");
    pty.send("\x0f").expect("Uses of Start · 3 certain");
}

#[test]
fn marking_all_in_another_list_takes_that_list() {
    let sandbox = kitchen();
    let mut pty = reading(&sandbox, ">~/out");
    pty.send("6glu").expect("Uses of Start");
    pty.send("\x1b[20~y").expect("copy 6 locations");
    pty.send("\x0f5glu").expect("Uses of marker");
    pty.send("\x1b[20~\r").finish();
    let out = fs::read_to_string(sandbox.home().join("out")).unwrap();
    assert_eq!(out, "main.go:12\n");
}

#[test]
fn callees_fold_logging_and_two_functions_give_the_path_between() {
    let shop = crate::navigation::calls::SHOP;
    let sandbox = Sandbox::with(&[("go.mod", "module shop\n"), ("shop.go", shop)]);
    let mut pty = small(&sandbox, "shop.go:13:6");
    pty.expect("func Handle").send("e").expect("helpers");
    pty.expect_row(&["charge", "for n > 0", "shop.go:16"]);

    let mut pty = small(&sandbox, "shop.go:13:6");
    pty.expect("func Handle")
        .send("p")
        .expect("paths will start at Handle");
    pty.send("Gp").expect_row(&["charge", "shop.go:22"]);
}
