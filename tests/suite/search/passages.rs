//! Where passages begin and end, and how copies fold.

use super::{hits, number, places, text};
use crate::sandbox::Sandbox;

fn passage(path: &str, source: &str, query: &str) -> String {
    text(&hits(&Sandbox::with(&[(path, source)]), query)[0], "text").into()
}

#[test]
fn a_declaration_comes_with_its_comment() {
    let source = "var before = 1\n\n// A limit,\n// in bytes.\nconst marker = 4\n\nvar after = 2\n";
    assert_eq!(
        passage("a.go", source, "marker"),
        "// A limit,\n// in bytes.\nconst marker = 4"
    );
}

#[test]
fn a_case_arm_stands_alone() {
    let source = "func f() {\n\tswitch x {\n\tcase one:\n\t\ta()\n\tcase marker:\n\t\tb()\n\t\tc()\n\tcase three:\n\t\td()\n\t}\n}\n";
    assert_eq!(
        passage("a.go", source, "marker"),
        "\tcase marker:\n\t\tb()\n\t\tc()"
    );
}

#[test]
fn a_long_line_is_clipped_around_the_match() {
    let line = format!("{0}marker;{0}\n", "a;".repeat(5000));
    let shown = passage("min.js", &line, "marker");
    assert!(shown.starts_with('…') && shown.ends_with('…'), "{shown}");
    assert!(shown.contains("marker") && shown.len() < 300, "{shown}");
}

#[test]
fn line_endings_and_marks_do_not_change_a_passage() {
    let clean = "// A limit.\nconst marker = 4\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for saved in [&windows, clean.trim_end()] {
        assert_eq!(passage("a.go", saved, "marker"), clean.trim_end());
    }
}

#[test]
fn passages_cover_every_matching_line_once_in_at_most_40_lines() {
    let source = "// marker\n".repeat(300) + "func marker() {}\n";
    let mut covered = Vec::new();
    for hit in hits(&Sandbox::with(&[("a.go", &source)]), "marker") {
        let lines = number(&hit, "start_line")..=number(&hit, "end_line");
        assert!(lines.contains(&number(&hit, "line")) && lines.clone().count() <= 40);
        covered.extend(lines);
    }
    covered.sort();
    assert_eq!(covered, (1..=301).collect::<Vec<_>>());
}

#[test]
fn each_file_has_a_turn_before_any_has_a_second() {
    let gap = "\n".repeat(50);
    let sandbox = Sandbox::with(&[
        (
            "a.go",
            &format!("type marker int\n{gap}func marker() {{}}\n"),
        ),
        ("b.go", "// a marker\n"),
    ]);
    assert_eq!(places(&sandbox, "marker"), ["a.go:1", "b.go:1", "a.go:52"]);
}

#[test]
fn copies_fold_into_the_original() {
    let source = "// Marker notes a place in the list of jobs that wait.\ntype Marker struct{}\n";
    let sandbox = Sandbox::with(&[
        ("vendor/jobs/marker.go", source),
        ("jobs/marker.go", source),
        ("jobs2/marker.go", &source.replace("wait", "run")),
        ("other.go", "// Marker is a pen.\ntype Marker int\n"),
    ]);
    let hits = hits(&sandbox, "Marker");
    let paths: Vec<_> = super::with_copies(&hits[..1])
        .map(|hit| text(hit, "path"))
        .collect();
    assert_eq!(
        paths,
        ["jobs/marker.go", "jobs2/marker.go", "vendor/jobs/marker.go"]
    );
    assert_eq!(hits.len(), 2);
}
