//! Past searches.

use std::fs;

use super::{ESC, browse, one_marker};
use crate::pty::Pty;
use crate::sandbox::Sandbox;

const FILE: &str = ".local/state/forage/history";

#[test]
fn a_search_is_offered_again_only_in_its_own_roots() {
    let sandbox = Sandbox::with(&[("a.txt", "marker\n"), ("other/b.txt", "x\n")]);
    browse(&sandbox, "").send(ESC).finish();
    let mut same = Pty::run(&sandbox, "cd other; exec \"$FORAGE\" ..");
    same.expect("Recent").send("\r").expect("a.txt:1");

    let mut other = Pty::run(&sandbox, "exec \"$FORAGE\" other");
    other.expect("Type to search").send("\x12");
    let screen = other.expect("no earlier search").screen().contents();
    assert!(!screen.contains("marker"), "{screen}");
}

#[test]
fn searches_without_roots_are_kept_and_only_recalled() {
    let sandbox = one_marker();
    let stored = "\"kettle\"\n\"lid lang:go\"\n";
    sandbox.write(sandbox.home().join(FILE), stored);
    browse(&sandbox, "").send(ESC).finish();
    let text = fs::read_to_string(sandbox.home().join(FILE)).unwrap();
    assert!(text.starts_with(stored), "{text}");

    let mut pty = Pty::run(&sandbox, "exec \"$FORAGE\"");
    assert!(!pty.expect("Recent").screen().contents().contains("kettle"));
    pty.send("\x12\x12").expect("❯ lid lang:go");
    pty.send("\x12").expect("❯ kettle");
}
