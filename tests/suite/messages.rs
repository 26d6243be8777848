//! What commands say when something is wrong, and that what they print stays text.

use std::fs;

use crate::sandbox::{Run, Sandbox};

#[test]
fn index_fails_when_nothing_is_stored() {
    let sandbox = Sandbox::with(&[("a.txt", "marker\n")]);
    fs::write(sandbox.cache(), "a file in the way").unwrap();
    for cache in [sandbox.cache(), sandbox.tree().join("cache")] {
        let mut index = sandbox.command(&["index"]);
        let run = Run::from(index.env("FORAGE_CACHE_DIR", cache).output().unwrap());
        assert_eq!((run.status, run.text().as_str()), (Some(2), ""));
        assert!(run.stderr.ends_with("was not stored\n"), "{run:?}");
    }
}

#[test]
fn a_cause_is_told_once() {
    for arguments in [&["search", "x"][..], &["index"], &["mcp"]] {
        let run = Sandbox::new().run(&[arguments, &["nosuch"]].concat());
        assert_eq!(run.status, Some(2));
        assert_eq!(run.stderr.matches("No such file").count(), 1, "{run:?}");
    }
}

#[test]
fn a_broken_configuration_stops_every_command_that_takes_roots() {
    let sandbox = Sandbox::with(&[("a.txt", "marker\n")]);
    for mistake in ["\ntheme = ", "\ntheme = 'nosuch'"] {
        sandbox.write("../home/.config/forage/config.toml", mistake);
        for arguments in [
            &["search", "marker"][..],
            &["index"],
            &["status"],
            &["clean"],
            &["mcp"],
        ] {
            let run = sandbox.run(arguments);
            assert_eq!(run.status, Some(2), "{arguments:?}");
            assert!(run.stderr.contains("config.toml:2: "), "{run:?}");
        }
        assert_eq!(sandbox.run(&["grep", "marker"]).status, Some(0));
    }
}

#[test]
fn json_escapes_what_would_drive_a_terminal() {
    let name = "a\u{9b}2J\u{202e}.go";
    let sandbox = Sandbox::with(&[
        (name, "package p\nconst Marker = 1\n"),
        (".\u{9b}2J\u{202e}", ""),
    ]);
    let line = format!("{name}:2");
    for [command, operand] in [
        ["search", "Marker"],
        ["status", "."],
        ["outline", name],
        ["constants", name],
        ["explain", &line],
    ] {
        let text = sandbox.run(&[command, "--json", operand]).text();
        assert!(
            text.contains(r"\u009b2J\u202e") && text.is_ascii(),
            "{text:?}"
        );
    }
}

#[test]
fn a_usage_error_quotes_an_argument_as_text() {
    let odd = "--\x1b]0;x\x07\u{9b}\n.go";
    for command in ["outline", "grep", "completions"] {
        let mut forage = Sandbox::new().command(&[command, odd]);
        // With colours on, clap strips nothing.
        let forage = forage.current_dir("/").env("CLICOLOR_FORCE", "1");
        let run = Run::from(forage.output().unwrap());
        assert_eq!(run.status, Some(2));
        assert!(run.stderr.contains("--␛]0;x␇<U+009B>␊.go"), "{run:?}");
        assert!(!run.stderr.contains(['\x07', '\u{9b}']), "{run:?}");
    }
}
