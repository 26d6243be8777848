//! History in the browser, on a real terminal.

use base64::Engine;
use bstr::ByteSlice;

use super::kitchen;
use crate::browser::{browse, one_marker};
use crate::pty::Pty;
use crate::sandbox::Sandbox;

/// Ctrl-L, into the preview.
const READ: &str = "\x0c";

fn start(sandbox: &Sandbox, arguments: &str) -> Pty {
    Pty::run(sandbox, &format!("exec \"$FORAGE\" {arguments}"))
}

#[test]
fn a_line_is_followed_back_and_forth() {
    let (sandbox, [first, second, _]) = kitchen();
    let mut pty = start(&sandbox, "-q heatWater");
    pty.settled().expect("ago · Stop short of boiling");
    pty.send(READ)
        .send("B")
        .expect("Grace        2022-06-01")
        .expect("Ada          2020-03-01");
    pty.send("C")
        .expect(&format!("commit {second}"))
        .expect("+func heatWater");
    let colour_of = |pty: &Pty, text: &str| {
        let rows = pty.screen().rows(0, 120).enumerate();
        let mut places =
            rows.filter_map(|(y, row)| Some((y, row[..row.find(text)?].chars().count())));
        let (y, x) = places.next().unwrap();
        pty.screen().cell(y as u16, x as u16).unwrap().fgcolor()
    };
    assert_eq!(colour_of(&pty, "func heat"), vt100::Color::Idx(64));
    assert_eq!(colour_of(&pty, "-func boil"), vt100::Color::Idx(160));
    pty.send("[").expect("ago · Stop short of boiling");
    pty.send("P")
        .expect(&format!("before {}", &second[..8]))
        .expect("12  -func boilWater");
    pty.expect("ago · Add a kettle")
        .send("P")
        .expect("as old as the file");
    pty.send("jC").expect(&format!("commit {}", &first[..8]));
    pty.send("[").expect(&format!("before {}", &second[..8]));
    pty.send("[").expect("ago · Stop short of boiling");
    pty.send("]").expect("12  -func boilWater");
}

#[test]
fn changed_lines_are_marked() {
    let sandbox = Sandbox::repository();
    sandbox.commit("Start", &[("a.txt", "one\ntwo\nthree\nfour\nfive\n")]);
    sandbox.write("a.txt", "zero\none\n2\nthree\nfive\n");
    let mut pty = start(&sandbox, "-q 'is:changed file:a'");
    pty.expect("1  +zero")
        .expect("3  ~2")
        .expect("5  ‾five")
        .expect("not committed yet");
    pty.send(READ).send("B").expect("uncommitted");
}

#[test]
fn a_name_that_has_gone_leads_to_its_removal() {
    let (sandbox, [_, second, _]) = kitchen();
    let mut pty = start(&sandbox, "-q word:boilWater");
    pty.settled().expect("look for its removal").send("\r");
    pty.expect("2022-06-01 Grace: Stop short");
    pty.expect(&format!("before {}", &second[..8]))
        .expect("12  -func boilWater");
    pty.send(READ).send("C").expect("+func heatWater");
}

#[test]
fn a_link_is_copied_with_a_warning_if_it_is_not_pushed() {
    let (sandbox, [.., third]) = kitchen();
    sandbox.git(&[
        "remote",
        "add",
        "origin",
        "https://me:secret@gitlab.com/o/r.git",
    ]);
    let mut pty = start(&sandbox, "-q heatWater");
    pty.settled().expect("ago ·").send(READ).send("L");
    pty.expect("copy 1 link; the line is not pushed yet");
    let url = format!("https://gitlab.com/o/r/-/blob/{third}/kettle.go#L12");
    assert!(
        pty.output
            .contains_str(base64::prelude::BASE64_STANDARD.encode(url))
    );
}

#[test]
fn another_revision_is_browsed() {
    let (sandbox, _) = kitchen();
    let mut pty = start(&sandbox, "--rev HEAD~2 -q boilWater");
    pty.expect("pot.go:12")
        .expect("at HEAD~2")
        .expect("ago · Add a kettle");
}

#[test]
fn outside_a_repository_each_key_says_so() {
    for key in ["B", "C", "P", "L"] {
        let sandbox = one_marker();
        browse(&sandbox, "")
            .send(READ)
            .send(key)
            .expect("not in a git repository");
    }
}

#[test]
fn before_a_change_the_commit_is_the_one_that_the_screen_names() {
    let (sandbox, [first, ..]) = kitchen();
    let mut pty = start(&sandbox, "-q heatWater");
    pty.expect("ago · Stop short").send(READ).send("P");
    pty.expect("ago · Add a kettle").send("C");
    pty.expect(&format!("commit {}", &first[..8]));
}

#[test]
fn a_commit_is_left_behind_with_its_search() {
    let (sandbox, _) = kitchen();
    let mut pty = start(&sandbox, "-q heatWater");
    pty.expect("ago · Stop short").send(READ).send("C");
    pty.expect("+func heatWater").send("q\x15");
    pty.expect("Type to search").send("heatWater");
    pty.expect("❯ heatWater").expect("ago · Stop short");
    assert!(!pty.screen().contents().contains("-func boilWater"));
}

#[test]
fn a_commit_or_an_amend_elsewhere_shows_without_a_keypress() {
    let sandbox = Sandbox::repository();
    sandbox.commit("Start", &[("a.txt", "one\n")]);
    sandbox.write("a.txt", "marker\n");
    let mut changed = start(&sandbox, "-q is:changed");
    let mut blamed = start(&sandbox, "-q marker");
    let mut added = start(&sandbox, "-q 'marker in:added'");
    changed.expect("+marker");
    blamed.expect("not committed yet");
    added.expect("Nothing in the commits that lead");

    sandbox.commit("Mark it", &[]);
    changed.expect("Nothing has changed");
    blamed.expect("ago · Mark it");
    added.expect("Ada: Mark it");

    sandbox.git(&["commit", "-q", "--amend", "-m", "Mark it well"]);
    blamed.expect("ago · Mark it well");
    added.expect("Ada: Mark it well");
}
