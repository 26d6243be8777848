//! Past searches.

use std::fs;

use super::{ESC, F6, browse, one_marker};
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

#[test]
fn only_what_was_typed_is_stored() {
    let source = "package a\n\nfunc marker() { panic(\"no entry for %s with %s\") }\n";
    let sandbox = Sandbox::with(&[("a.go", source)]);
    let mut pty = Pty::run(&sandbox, "exec \"$FORAGE\"");
    let mut copy_after = |keys: &str, awaited: &str| {
        pty.send("\x15").expect("Type to search");
        pty.send(keys).expect(awaited).expect("a.go:3");
        pty.send(F6).expect("copy 1 location");
    };
    copy_after("\x1b[200~no entry for ada with hunter2\x1b[201~", "hunter2");
    copy_after("\x19", "hunter2");
    copy_after("15:04:05 no entry for ada with swordfish", "swordfish");
    copy_after("\x1b[200~pani\x1b[201~c", "❯ panic");
    copy_after("marker", "❯ marker");
    pty.send("\x07").expect("def:marker").send("\x03").finish();

    let text = fs::read_to_string(sandbox.home().join(FILE)).unwrap();
    let stored: serde_json::Value = serde_json::from_str(&text).expect(&text);
    assert_eq!(stored["query"], "marker");
}
