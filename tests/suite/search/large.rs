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
    let pairs = (0..AROUND_THE_CUT / 1000)
        .map(|_| format!("{:>999}\n", "- top"))
        .collect::<String>();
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
    let mut lines: Vec<_> = hits(&sandbox, "word:x")
        .iter()
        .map(|hit| number(hit, "line"))
        .collect();
    lines.sort_unstable();
    assert_eq!(lines, (1..2000).step_by(2).collect::<Vec<_>>());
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

#[test]
fn a_generated_file_is_ranked_by_its_passages_as_if_it_were_read_whole() {
    const ROWS: usize = 30_000;
    const COMMENTED: usize = 1000;
    let rows = |row: &str, count| {
        (0..count)
            .map(|n| format!("{row}{n} = padding_that_makes_it_long\n"))
            .collect::<String>()
    };
    let text = [
        "package a\n/*\n",
        &rows("var a", COMMENTED),
        "func inComment() {}\n*/\n",
        &rows("var lateDefined, b", ROWS),
        "func lateDefined() {}\n",
        &rows("var c", ROWS),
        "var last = inComment\n",
    ];
    let sandbox = Sandbox::with(&[("a.go", &text.concat())]);
    let first = |query| {
        sandbox
            .run(&["search", "--json", "--limit=1", query])
            .json()
            .remove(0)
    };
    assert_eq!(
        number(&first("lateDefined"), "line") as usize,
        COMMENTED + ROWS + 5
    );
    let expected = [COMMENTED + 2 * ROWS + 6, COMMENTED + 3].map(|line| format!("a.go:{line}"));
    assert_eq!(places(&sandbox, "inComment"), expected);
    assert_eq!(places(&sandbox, "word:inComment in:comment"), expected[1..]);
    let asked = first("where is the late defined function?");
    assert_eq!(number(&asked, "line") as usize, COMMENTED + ROWS + 5);
    // The other word is far from the first one's matches.
    assert_eq!(places(&sandbox, "inComment package").len(), 3);
}

#[test]
fn every_passage_of_a_generated_file_is_reached_once() {
    const FUNCTIONS: usize = 700;
    let padding = "\t// Nothing to see in this line.\n".repeat(50);
    let function = |n| format!("func f{n}() {{\n{padding}\tcommon()\n}}\n\n");
    let text: String = (0..FUNCTIONS).map(function).collect();
    assert!(text.len() > 1 << 20);
    let sandbox = Sandbox::with(&[("a.go", &format!("{text}{padding}\nvar seldom = 1\n"))]);
    for (query, count) in [("common", FUNCTIONS), ("common seldom", FUNCTIONS + 1)] {
        let mut found = places(&sandbox, query);
        assert_eq!(found.len(), count, "{query}");
        found.sort();
        found.dedup();
        assert_eq!(found.len(), count, "{query}");
    }
}

#[test]
fn a_generated_file_is_shown_at_its_best_spelling() {
    const ROWS: usize = 30_000;
    let row = |n| format!("var keep_the_late_limit_{n} = padding_to_make_it_long\n");
    let rows: String = (0..ROWS).map(row).collect();
    let sandbox = Sandbox::with(&[("a.go", &format!("{rows}var lateLimit = 1\n{rows}"))]);
    // Thousands of looser matches come before it.
    for query in ["late_limit", "late limit", "lateLim", "lateLimti"] {
        let run = sandbox.run(&["search", "--json", "--strict", "--limit=1", query]);
        assert_eq!(number(&run.json()[0], "line") as usize, ROWS + 1, "{query}");
    }
    assert_eq!(places(&sandbox, "lateLimit absent"), [""; 0]);
    assert_eq!(
        places(&sandbox, "word:lateLimit OR absent"),
        [format!("a.go:{}", ROWS + 1)]
    );
}
