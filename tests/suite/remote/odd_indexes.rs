//! Real servers whose indexes hold more than the current text of ordinary files.

use std::process::Command;

use super::places;
use super::zoekt::Zoekt;
use crate::sandbox::{Run, Sandbox};

/// The places found, in the order of their names, by a search that must be complete.
fn found(sandbox: &Sandbox, server: &Zoekt, query: &str) -> Vec<String> {
    let mut command = sandbox.command(&["search", "--json", "-n", "3", query, &server.url]);
    let run = Run::from(
        command
            .env("FORAGE_REMOTE_TIMEOUT", "600")
            .output()
            .unwrap(),
    );
    assert_eq!(run.stderr, "");
    let mut places = places(&run);
    places.sort();
    places
}

#[test]
#[ignore = "needs Zoekt"]
fn only_the_first_branch_is_searched() {
    let sandbox = Sandbox::with(&[
        ("versioned/kept.txt", "marker stale\n"),
        ("versioned/deleted.txt", "marker gone\n"),
        ("plain/folder.txt", "marker plain\n"),
    ]);
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=a", "-c", "user.email=a@a.invalid"]);
        git.args(arguments.split(' ')).env("HOME", sandbox.home());
        let output = git.current_dir(sandbox.tree().join("versioned")).output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    };
    for arguments in [
        "init -b main",
        "add .",
        "commit -m old",
        "branch old",
        "rm deleted.txt",
    ] {
        git(arguments);
    }
    sandbox.write("versioned/kept.txt", "\nmarker fresh\n");
    git("commit -am new");
    let server = Zoekt::serve_indexed(
        &sandbox,
        &[
            &["zoekt-git-index", "-branches", "main,old", "versioned"],
            &["zoekt-index", "plain"],
        ],
    );
    assert_eq!(
        found(&sandbox, &server, "marker"),
        ["plain/folder.txt:1", "versioned/kept.txt:2"]
    );
    assert!(found(&sandbox, &server, "stale OR gone").is_empty());
}

#[test]
#[ignore = "needs Zoekt"]
fn very_long_lines_do_not_overflow_a_reply() {
    let sandbox = Sandbox::new();
    for number in 0..30 {
        let line = format!("marker{number} {}", "-".repeat(1_900_000));
        sandbox.write(format!("web/{number}.js"), line);
    }
    let server = Zoekt::serve(&sandbox, &["web"], &["-disable_ctags"]);
    assert_eq!(found(&sandbox, &server, "\"marker\"").len(), 3);
}

#[test]
#[ignore = "needs Zoekt"]
fn placeholders_for_skipped_files_take_no_files_place() {
    let sandbox = Sandbox::with(&[("art/vendor/long/notes.txt", "abinary contents\n")]);
    for number in 0..1100 {
        sandbox.write(format!("art/{number}.bin"), "ab\0c");
    }
    let server = Zoekt::serve(&sandbox, &["art"], &["-disable_ctags"]);
    assert_eq!(
        found(&sandbox, &server, "binary content"),
        ["art/vendor/long/notes.txt:1"]
    );
}

#[test]
#[ignore = "needs Zoekt"]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_is_fetched() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new();
    sandbox.write(
        std::ffi::OsStr::from_bytes(b"old/caf\xe9\xe9 menu.txt"),
        "marker\n",
    );
    let server = Zoekt::serve(&sandbox, &["old"], &["-disable_ctags"]);
    assert_eq!(
        found(&sandbox, &server, "marker"),
        ["old/caf\u{fffd}\u{fffd} menu.txt:1"]
    );
}
