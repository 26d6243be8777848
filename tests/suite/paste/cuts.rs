//! What is left out of a long paste is told, even to a script, and nothing else is left out.

use super::{pipe, places};
use crate::sandbox::Sandbox;

/// A word for each number, with no digit in it.
fn word(number: u8) -> String {
    let letter = |offset: u8| char::from(b'a' + offset);
    format!("valve{}{}", letter(number / 26), letter(number % 26))
}

#[test]
fn lines_that_differ_in_a_number_are_one_message_only_if_it_is_a_value() {
    let sandbox = Sandbox::with(&[
        ("one.go", "log(\"boiler stage 1 gave up after %d tries\")"),
        ("two.go", "log(\"boiler stage 2 gave up after %d tries\")"),
    ]);
    let line =
        |stage, tries| format!("12:00:00 boiler stage {stage} gave up after {tries} tries\n");
    let log = (10..90).map(|tries| line(1, tries)).collect::<String>() + &line(2, 10);
    assert_eq!(places(&sandbox, "message", &log), ["one.go:1", "two.go:1"]);
}

#[test]
fn a_long_log_or_diff_says_how_much_was_looked_up() {
    let all = |line: fn(String) -> String| (0..30).map(word).map(line).collect::<String>();
    let source = all(|word| format!("log(\"the {word} has stuck again\")\n"));
    let sandbox = Sandbox::with(&[("a.go", &source)]);
    let log = all(|word| format!("12:00:00 the {word} has stuck again\n"));
    let diff = all(|word| format!("@@ -1 +1 @@\n+log(\"the {word} has stuck again\")\n"));
    for (text, note) in [
        (log, "30 messages, 20 found; only 20 were looked up"),
        (diff, "30 hunks, 20 found; only the first 20 were looked up"),
    ] {
        let run = pipe(&sandbox, &[], text);
        assert!(
            run.status == Some(0) && run.stderr.contains(note),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn a_cut_among_many_files_is_told() {
    let sandbox = Sandbox::new();
    for number in 0..410 {
        sandbox.write(
            format!("{number}/pot.py"),
            format!("def drain_kettle_{number}(): pass\n"),
        );
    }
    for (query, note) in [
        ("where are kettles drained", "the best 400 passages"),
        ("pot.py:1", "only 64 files of one name"),
    ] {
        let said = sandbox.run(&["search", query]).stderr;
        assert!(said.contains(note), "{query}: {said}");
    }
}
