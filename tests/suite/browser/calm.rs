//! Reading comes first: targets, the trail, filters, the map, and what the screen leaves out.

use super::{ESC, F6, small};
use crate::pty::Pty;
use crate::sandbox::Sandbox;

const POT: &str = "package pot

func Boil() {}

func Brew() {
\tBoil()
\tif ready(\"tea/leaves.txt\") {
\t\tBoil()
\t}

\tkeep(Boil)
}
";

fn kitchen() -> Sandbox {
    Sandbox::with(&[
        ("go.mod", "module home\n"),
        (
            "README.md",
            "# Home\n\n[![CI](badge.svg)](ci)\n\nA **small** kitchen for making tea. It hums.\n",
        ),
        ("pot/pot.go", POT),
        (
            "pot/doc.go",
            "// Package pot heats the water.\npackage pot\n",
        ),
        ("pot/a_test.go", "package pot\n\nfunc TestIt() { Boil() }\n"),
        (
            "cmd/main.go",
            "package main\n\nimport \"home/pot\"\n\nfunc main() { pot.Brew() }\n",
        ),
        ("tea/leaves.txt", "assam\n"),
    ])
}

fn wide(sandbox: &Sandbox, arguments: &str) -> Pty {
    assert_eq!(sandbox.run(&["index"]).status, Some(0));
    let mut pty = Pty::run(sandbox, &format!("exec \"$FORAGE\" {arguments}"));
    pty.settled();
    pty
}

#[test]
fn a_place_on_the_command_line_is_read_on_the_whole_screen_and_offered_next_time() {
    let sandbox = kitchen();
    let mut pty = small(&sandbox, "cmd/main.go:5:19");
    pty.expect_row(&["▌", "5", "func main"]);
    assert!(
        pty.screen()
            .rows(0, 80)
            .nth(1)
            .unwrap()
            .contains("cmd/main.go")
    );
    pty.send("d")
        .expect_row(&["▌", "5", "func Brew"])
        .send("j")
        .expect_row(&["▌", "6"])
        .send("\x03")
        .finish();
    let mut pty = small(&sandbox, "");
    pty.expect_row(&["Continue", "pot/pot.go:6"])
        .send("\r")
        .expect_row(&["▌", "6", "Boil()"]);
}

#[test]
fn the_trail_stands_beside_a_jump_and_can_be_walked() {
    let sandbox = kitchen();
    let mut pty = wide(&sandbox, "cmd/main.go:5:19");
    pty.expect("func main")
        .send("djd")
        .expect_row(&["▌", "3", "func Boil"]);
    pty.expect("Trail")
        .expect("cmd/main.go:5")
        .expect("pot/pot.go:6");
    pty.send("Tkk")
        .expect_row(&["▌", "5", "func main"])
        .send("j\r")
        .expect_row(&["▌", "6", "Boil()"]);
}

#[test]
fn several_targets_stand_beside_the_best_with_their_conditions() {
    let source = "#ifdef HOT\nint heat(void) { return 1; }\n#else\nint heat(void) { return 0; }\n#endif\nint use(void) { return heat(); }\n";
    let sandbox = Sandbox::with(&[("a.c", source)]);
    let mut pty = small(&sandbox, "a.c:6:24");
    pty.expect("int use")
        .send("d")
        .expect_row(&["4?", "#else of #ifdef HOT"])
        .expect("J next target");
    pty.send("J")
        .expect_row(&["built", "#else of #ifdef HOT"])
        .send("K")
        .expect_row(&["1 built #ifdef HOT"]);
    assert!(
        sandbox
            .run(&["explain", "a.c:2"])
            .text()
            .contains("Built under\n      1  #ifdef HOT")
    );
}

#[test]
fn a_string_that_names_a_file_opens_it() {
    let sandbox = kitchen();
    small(&sandbox, "pot/pot.go:7:13")
        .expect("ready")
        .send("d")
        .expect("assam");
}

#[test]
fn uses_are_grouped_with_tests_last_and_filtered_in_place() {
    let sandbox = kitchen();
    let mut pty = small(&sandbox, "pot/pot.go:3:6");
    pty.expect("func Boil")
        .send("u")
        .expect("4 certain")
        .expect_row(&["pot.go", "6", "call", "×2"]);
    let screen = pty.expect("a_test.go").screen().contents();
    assert!(
        screen.find("keep(Boil)") < screen.find(" tests "),
        "{screen}"
    );
    pty.send("\t").send(F6).expect("copy 2 locations");
    pty.send("s")
        .expect_row(&["kind", "tests"])
        .send("-")
        .expect("not tests · 3 certain");
    pty.send("[").expect("Uses of Boil · 4 certain");
}

#[test]
fn brackets_blank_lines_and_line_ends_are_reached_as_in_vim() {
    let sandbox = kitchen();
    let mut pty = small(&sandbox, "pot/pot.go:5");
    for (keys, line) in [("$%", 12), ("{", 10), ("{", 4), ("}", 10), ("k%", 7)] {
        pty.expect("func Brew")
            .send(keys)
            .expect(&format!("▌{line:>3} "));
    }
}

#[test]
fn a_folder_has_a_map_in_the_browser_and_in_the_command() {
    let sandbox = kitchen();
    let mut pty = wide(&sandbox, "");
    pty.expect("A small kitchen for making tea.")
        .expect_row(&["pot/", "━", "3 files"])
        .expect_row(&["Entry points", "cmd/main.go"]);
    assert!(!pty.screen().contents().contains("badge"));
    let map = &sandbox.run(&["outline", "--json", "pot"]).json()[0];
    assert_eq!(map["description"], "Package pot heats the water.");
    assert_eq!(map["imported_by"][0]["folder"], "cmd");
    assert_eq!(map["most_used"][0]["name"], "Brew");
    assert!(
        sandbox
            .run(&["outline", "cmd"])
            .text()
            .contains("Imports\n  pot/  1 file\n")
    );
}

#[test]
fn the_screen_leaves_out_what_does_not_help() {
    let sandbox = kitchen();
    let mut pty = wide(&sandbox, "-q assam");
    let screen = pty
        .expect("match 1/")
        .expect("ctrl-/ more")
        .screen()
        .contents();
    for noise in [" ms ", "watching", "Matches by", "Insight", "tree", "^"] {
        assert!(!screen.contains(noise), "{noise} in\n{screen}");
    }
}

#[test]
fn leaving_with_marks_asks_first() {
    let sandbox = kitchen();
    let mut pty = small(&sandbox, "-q assam");
    pty.expect("match 1/")
        .send("\t")
        .send(ESC)
        .expect("1 mark will be lost");
    pty.send(ESC)
        .expect("ctrl-l read")
        .send(ESC)
        .expect("will be lost")
        .send("\r");
    assert!(pty.finish().success());
}
