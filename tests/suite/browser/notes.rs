//! Notes are the user's data: they follow their lines, and nothing loses one.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::small;
use crate::pty::Pty;
use crate::sandbox::Sandbox;

const POT: &str = "def boil():\n    heat(100)\n    wait()\n";

/// A note in format 1, which every later release must open.
const STORED: &str = r#"{"version": 1, "repository": {"top": "TOP", "created": null}, "path": "pot.py", "line": 2,
"text": "heat(100)", "before": ["def boil():"], "after": ["wait()"], "twin_score": null, "note": "too hot"}"#;

fn repository() -> Sandbox {
    let sandbox = Sandbox::with(&[("pot.py", POT)]);
    for arguments in [
        &["init", "-q", "-b", "main"][..],
        &["add", "."],
        &["commit", "-qm", "Boil"],
    ] {
        sandbox.git_in("", arguments);
    }
    sandbox
}

fn folder(sandbox: &Sandbox) -> PathBuf {
    sandbox.home().join(".local/share/forage/notes")
}

fn noted(sandbox: &Sandbox, text: &str) -> Pty {
    let mut pty = small(sandbox, "pot.py:2");
    pty.expect("heat(100)")
        .send(&format!("m{text}\r"))
        .expect_row(&["2◆", "heat"])
        .expect(&format!("╰ {text}"));
    pty
}

fn listed(sandbox: &Sandbox, root: &str) -> Vec<Value> {
    let notes = sandbox.run(&["notes", "--json", root]).json();
    notes
        .iter()
        .map(|note| json!([note["line"], note["note"], note["gone"]]))
        .collect()
}

#[test]
fn a_note_follows_its_line_through_edits_and_branches() {
    let sandbox = repository();
    let mut pty = noted(&sandbox, "too hot");
    assert_eq!(
        sandbox.run(&["notes"]).text(),
        "## `pot.py`\n\n- Line 2: too hot\n\n  `heat(100)`\n\n"
    );
    sandbox.write("pot.py", format!("import tea\n\n{POT}"));
    pty.expect_row(&["4◆", "heat"]);
    sandbox.git_in("", &["checkout", "-qb", "cold"]);
    sandbox.write("pot.py", "def boil():\n    pass\n");
    sandbox.git_in("", &["commit", "-qam", "Cool"]);
    pty.expect("pass").send("M").expect("line gone");
    assert_eq!(listed(&sandbox, "."), [json!([2, "too hot", true])]);
    sandbox.git_in("", &["checkout", "-q", "main"]);
    assert_eq!(listed(&sandbox, "."), [json!([2, "too hot", false])]);
}

#[test]
fn working_trees_share_their_notes_and_another_repository_has_none() {
    let sandbox = repository();
    noted(&sandbox, "too hot");
    sandbox.git_in("", &["worktree", "add", "-q", "../linked"]);
    sandbox.git_in("", &["clone", "-q", ".", "../other"]);
    assert_eq!(
        (
            listed(&sandbox, "../linked").len(),
            listed(&sandbox, "../other").len()
        ),
        (1, 0)
    );
}

#[test]
fn two_browsers_keep_each_others_notes_and_one_is_saved_before_a_quit() {
    let sandbox = repository();
    let mut other = small(&sandbox, "pot.py:2");
    other
        .expect("heat(100)")
        .send("mfrom the other")
        .expect("from the other");
    let mut first = noted(&sandbox, "too hot");
    other.send("\r\x03").finish();
    assert_eq!(listed(&sandbox, ".").len(), 2);
    first
        .send("M")
        .expect("2 notes")
        .send("xx")
        .expect("1 note");
    assert_eq!(listed(&sandbox, "."), [json!([2, "from the other", false])]);
}

#[test]
fn a_note_that_cannot_be_saved_stays_in_the_input_line() {
    let sandbox = repository();
    fs::create_dir_all(folder(&sandbox).parent().unwrap()).unwrap();
    let mut pty = small(&sandbox, "pot.py:2");
    pty.expect("heat(100)");
    fs::write(folder(&sandbox), "in the way").unwrap();
    pty.send("mtoo hot\r")
        .expect("not saved")
        .expect("note ❯ too hot");
    fs::remove_file(folder(&sandbox)).unwrap();
    pty.send("\r").expect("╰ too hot");
}

#[test]
fn format_1_opens_however_it_was_saved_and_a_damaged_note_is_named_and_kept() {
    let sandbox = repository();
    let stored = STORED.replace("TOP", sandbox.tree().to_str().unwrap());
    let files = [
        ("a.json", stored.clone()),
        (
            "b.json",
            format!("\u{feff}{}", stored.replace('\n', "\r\n")),
        ),
        ("c.json", stored[..40].into()),
        ("d.json", stored.replace(": 1,", ": 2,")),
    ];
    fs::create_dir_all(folder(&sandbox)).unwrap();
    for (name, text) in &files {
        fs::write(folder(&sandbox).join(name), text).unwrap();
    }
    let run = sandbox.run(&["notes", "--json"]);
    assert_eq!((run.status, run.json().len()), (Some(2), 2));
    assert!(
        run.stderr.contains("c.json") && run.stderr.contains("needs a later forage"),
        "{run:?}"
    );
    assert_eq!(fs::read_dir(folder(&sandbox)).unwrap().count(), files.len());
}
