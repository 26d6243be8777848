//! Standard input and output.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::Tree;
use crate::sandbox::Run;

#[test]
fn standard_input_is_searched_or_gives_the_patterns() {
    let Tree(sandbox) = Tree::with(&[("a.txt", "marker in a file\n")]);
    for (arguments, expected) in [
        (&["grep", "-n", "marker"][..], "2:marker\n"),
        (&["grep", "-H", "marker", "-"], "<stdin>:marker\n"),
        (&["grep", "-f", "-"], "a.txt:marker in a file\n"),
    ] {
        let mut command = sandbox.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let input = child.stdin.as_mut().unwrap();
        input.write_all(b"other\nmarker\n").unwrap();
        assert_eq!(
            Run::from(child.wait_with_output().unwrap()).text(),
            expected
        );
    }
}

#[test]
fn piped_output_is_raw() {
    let line = "\tmarker \x1b[31mred\x1b[2J\x07 x\ry \u{9b}z\n";
    Tree::with(&[("a.log", line)]).check("marker", format!("a.log:{line}"));
}

#[test]
fn a_closed_pipe_ends_the_search_quietly() {
    let text: String = (1..=100_000).map(|n| format!("marker {n}\n")).collect();
    let Tree(sandbox) = Tree::with(&[("a.txt", &text)]);
    for cache in [sandbox.cache(), sandbox.home()] {
        for (path, expected) in [("a.txt", "marker 1\n"), (".", "./a.txt:marker 1\n")] {
            let mut command = sandbox.command(&["grep", "marker", path]);
            command.env("FORAGE_CACHE_DIR", &cache);
            command.stdout(Stdio::piped()).stderr(Stdio::piped());
            let mut child = command.spawn().unwrap();
            let mut first = String::new();
            BufReader::new(child.stdout.take().unwrap())
                .read_line(&mut first)
                .unwrap();
            let run = Run::from(child.wait_with_output().unwrap());
            assert_eq!((&*first, run.status, &*run.stderr), (expected, Some(0), ""));
        }
    }
}

#[test]
fn a_line_is_repeated_for_each_match_only_for_vim() {
    let tree = Tree::with(&[("min.js", &("a;".repeat(2000) + "\n"))]);
    let sizes = |arguments| tree.runs_in("", arguments).map(|run| run.stdout.len());
    assert_eq!(sizes(&["a"]), [4008; 3]);
    assert_eq!(sizes(&["--vimgrep", "a"]), [8_029_445; 3]);
}

#[test]
fn threads_keep_each_files_lines_together() {
    // More than a thread holds back before it writes.
    let text = "marker and some more text to fill the line\n".repeat(8000);
    let Tree(sandbox) = Tree::with(&["a", "b", "c", "d"].map(|name| (name, text.as_str())));
    let output = sandbox.run(&["grep", "-j4", "--heading", "marker"]).text() + "\n";
    let mut names: Vec<&str> = output.split_terminator(&format!("\n{text}\n")).collect();
    names.sort_unstable();
    assert_eq!(names, ["a", "b", "c", "d"]);
}

#[test]
fn the_file_that_takes_the_output_is_not_searched() {
    let Tree(sandbox) = Tree::with(&[("a.txt", "marker\n"), ("out.txt", "marker\n")]);
    let path = sandbox.tree().join("out.txt");
    for cache in [sandbox.cache(), sandbox.home()] {
        let mut command = sandbox.command(&["grep", "--sort=path", "marker"]);
        command.env("FORAGE_CACHE_DIR", cache);
        assert!(
            command
                .stdout(File::create(&path).unwrap())
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), "a.txt:marker\n");
    }
}
