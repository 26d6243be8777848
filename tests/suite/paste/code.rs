use serde_json::Value;

use super::{hits, pipe};
use crate::sandbox::Sandbox;

const STEEP: &str = "func steep(leaves []Leaf, minutes int) (Tea, error) {
\tif len(leaves) == 0 {
\t\treturn Tea{}, errNoLeaves
\t}
\tstrength := potency(leaves) * minutes
\tcolour := shade(strength, leaves[0].Kind)
\treturn Tea{Strength: strength, Colour: colour}, nil
}
";

fn kitchen() -> Sandbox {
    let shuffled = STEEP.lines().rev().collect::<Vec<_>>().join("\n");
    Sandbox::with(&[
        ("tea.go", &format!("package tea\n\n{STEEP}\nvar last = 1\n")),
        ("a.go", &shuffled),
    ])
}

fn summary(hit: &Value) -> String {
    format!(
        "{} {}-{} {}",
        hit["path"], hit["start_line"], hit["end_line"], hit["match"]
    )
    .replace('"', "")
}

#[test]
fn white_space_and_markers_make_no_difference() {
    let each_line = |edit: &dyn Fn(usize, &str) -> String| -> String {
        STEEP
            .lines()
            .enumerate()
            .map(|(n, line)| edit(n, line) + "\n")
            .collect()
    };
    for text in [
        STEEP.into(),
        STEEP.replace('\t', "  ").replace('\n', "\r\n"),
        STEEP.replace(", ", ",\n").replace(" := ", ":="),
        each_line(&|_, line| format!("+{line}")),
        each_line(&|n, line| format!("{}: {line}", n + 8)),
        "--- a/tea.go\n+++ b/tea.go\n@@ -3,8 +3,2 @@\n".to_owned()
            + &each_line(&|n, line| format!("{}{line}", [" ", "-"][n % 2])),
    ] {
        assert_eq!(
            summary(&hits(&kitchen(), &text)[0]),
            "tea.go 3-10 exact",
            "{text}"
        );
    }
}

#[test]
fn edited_lines_lower_the_likeness() {
    let text = STEEP
        .replace("potency(leaves) * minutes", "guess()")
        .replace("\tif", "\tlog(\"steeping\")\n\tif");
    let hit = &hits(&kitchen(), &text)[0];
    assert_eq!(summary(hit), "tea.go 3-10 reworded");
    assert!(hit["note"].as_str().unwrap().ends_with("% of the paste"));
}

#[test]
fn other_code_with_some_of_the_same_words_is_not_found() {
    assert!(
        hits(
            &kitchen(),
            "for leaves := range pot {\n\tminutes += weigh(leaves)\n}"
        )
        .is_empty()
    );
}

#[test]
fn each_hunk_of_a_diff_has_its_result() {
    let diff = "@@ -1 +1 @@\n-var last = 1\n@@ -9 +9 @@\n strength := potency(leaves) * minutes\n colour := shade(\n+taste()\n";
    let lines: Vec<_> = hits(&kitchen(), diff)
        .into_iter()
        .take(2)
        .map(|hit| hit["line"].clone())
        .collect();
    assert_eq!(lines[0], 12);
    assert_eq!(lines[1], 7);
}

#[test]
fn a_megabyte_is_found_and_more_than_the_limit_is_refused() {
    let text: String = (0..40_000)
        .map(|n| format!("measure_cup({n}, litres);\n"))
        .collect();
    assert!(text.len() > 1_000_000);
    let sandbox = Sandbox::with(&[("a.c", &format!("start();\n{text}"))]);
    assert_eq!(summary(&hits(&sandbox, &text)[0]), "a.c 2-41 exact");
    let run = pipe(&sandbox, &[], text.repeat(3));
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.contains("longer than 2 MiB"), "{}", run.stderr);
}

#[test]
fn plain_lines_match_whatever_their_endings() {
    let sandbox = Sandbox::with(&[
        ("a.rs", "if ok {\r\n\tgo();\r\n}\r\n"),
        ("b.rs", "if ok { go(); }\n"),
    ]);
    let found = pipe(&sandbox, &["--plain"], "if ok {\n\tgo();\n").json();
    assert_eq!(
        found.iter().map(|hit| &hit["path"]).collect::<Vec<_>>(),
        ["a.rs"]
    );
}
