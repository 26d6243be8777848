//! Files with more text or matches than are held at once give the answers that small ones do.

use super::{hits, number, places};
use crate::sandbox::Sandbox;

const WINDOW: usize = 8 << 20;

/// Wherever in this stretch the cut between two windows falls, something lies across it.
const AROUND_THE_CUT: usize = 80 << 10;

#[test]
fn a_cut_makes_no_word_and_hides_no_match() {
    let padding = " ".repeat(WINDOW - AROUND_THE_CUT);
    let words = "cutWordHere ".repeat(AROUND_THE_CUT / 6);
    let pairs =
        String::from_iter((0..AROUND_THE_CUT / 1000).map(|_| format!("{:>999}\n", "- top")));
    let sandbox = Sandbox::with(&[
        ("line.txt", &format!("{padding}{words}")),
        ("lines.txt", &format!("{padding}\n{pairs}last\n")),
    ]);
    for partial in [r"/\b\w{1,10}\b/", "/^cut/"] {
        assert_eq!(
            places(&sandbox, &format!("{partial} file:line.txt")),
            [""; 0]
        );
    }
    let run = sandbox.run(&["search", "--all", "--json", r"/top *\n *\S/"]);
    assert_eq!(run.json().len(), AROUND_THE_CUT / 1000);
}

#[test]
fn a_comment_that_is_open_at_the_cut_stays_a_comment() {
    let filler = format!("{:4095}\n", "").repeat(WINDOW / 4096);
    let sandbox = Sandbox::with(&[("a.c", &format!("/*\n{filler}inside */\nint outside;\n"))]);
    for (query, count) in [
        ("word:inside in:comment", 1),
        ("word:inside in:code", 0),
        ("word:outside in:code", 1),
    ] {
        assert_eq!(hits(&sandbox, query).len(), count, "{query}");
    }
}

#[test]
fn a_word_and_a_phrase_may_lie_on_either_side_of_a_cut() {
    let filler = format!("{:4095}\n", "").repeat((WINDOW + AROUND_THE_CUT) / 4096);
    let sandbox = Sandbox::with(&[("a.txt", &format!("first one?\n{filler}last two?\n"))]);
    for (query, is_found) in [
        (r#"first "two?""#, true),
        (r#"last "one?""#, true),
        (r#"first "last?" OR "two?""#, true),
        (r#"first "last?""#, false),
    ] {
        assert_eq!(!hits(&sandbox, query).is_empty(), is_found, "{query}");
    }
}

#[test]
fn every_match_is_reached_however_many_a_file_has() {
    const LINES: usize = 70_000;
    let sandbox = Sandbox::with(&[("a.log", &"x\n".repeat(LINES))]);
    let run = sandbox.run(&["search", "--all", "word:x"]);
    assert_eq!(run.text().matches("a.log:").count(), LINES);

    sandbox.write("a.log", "x\n\n".repeat(1000));
    let mut lines = Vec::from_iter(
        hits(&sandbox, "word:x")
            .iter()
            .map(|hit| number(hit, "line")),
    );
    lines.sort_unstable();
    assert_eq!(lines, Vec::from_iter((1..2000).step_by(2)));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_follows_the_page_and_not_the_matches() {
    let sandbox = Sandbox::with(&[("a.log", &"x\n\n".repeat(300_000))]);
    sandbox.run(&["index"]);
    // A child's peak size would include that of the tests' own process, so it gets a limit instead.
    let limit = "ulimit -d 65536; export RAYON_NUM_THREADS=2 RUST_MIN_STACK=524288";
    let run = sandbox.run_after(limit, &["search", "word:x"]);
    assert_eq!(run.status, Some(0), "{}", run.stderr);
}
