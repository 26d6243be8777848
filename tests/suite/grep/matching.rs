//! Matches that an index could be tempted to miss.

use super::Tree;

#[test]
fn case_is_folded_simply_and_beyond_ascii() {
    let tree = Tree::with(&[
        ("a.txt", "Журнал\n"),
        ("b.txt", "\u{212a}elvin\n"),
        ("c.txt", "ma\u{17f}k\n"),
        ("d.txt", "STRASSE\n"),
    ]);
    tree.check("-i журнал", "a.txt:Журнал\n");
    tree.check("-i kelvin", "b.txt:\u{212a}elvin\n");
    tree.check("-Sw mask", "c.txt:ma\u{17f}k\n");
    tree.check("-i straße", "");
    tree.check("kelvin", "");
}

#[test]
fn the_end_of_a_long_line_is_searched() {
    let text = format!("short_marker\n{}tail_marker\n", "0".repeat(5000));
    Tree::with(&[("a.js", &text)]).check(
        "-no short_marker|tail_marker",
        "a.js:1:short_marker\na.js:2:tail_marker\n",
    );
}

#[test]
fn long_words_are_found_whole_and_by_any_piece() {
    let (zeros, name) = ("0".repeat(35_000), "a1b2c3d4e5f6a7b8c9d0".repeat(20));
    let tree = Tree::with(&[
        ("a.c", &format!("blob = {zeros}cafe77{zeros}\n")),
        ("b.rs", &format!("fn {name}() {{}}\n")),
    ]);
    tree.check("-no cafe77", "a.c:1:cafe77\n");
    tree.check(&format!("-lw {name}"), "b.rs\n");
    tree.check(&format!("-l {}", &name[7..59]), "b.rs\n");
}

#[test]
fn short_patterns_and_text_without_spaces_are_found() {
    let tree = Tree::with(&[
        ("a.txt", "ok"),
        ("b.txt", "x != y\n"),
        ("c.txt", "読込設定値\n"),
    ]);
    tree.check("ok", "a.txt:ok\n");
    tree.check("-w ok", "a.txt:ok\n");
    tree.check("-F !=", "b.txt:x != y\n");
    tree.check("設定", "c.txt:読込設定値\n");
    tree.check("定", "c.txt:読込設定値\n");
}

#[test]
fn punctuation_outside_ascii_ends_a_word() {
    let tree = Tree::with(&[
        ("a.s", "TEXT runtime·clearPages(SB)\n"),
        ("b.md", "see “clearPages”—twice\n"),
        ("c.md", "éclearPages\n"),
    ]);
    tree.check("-lw clearPages", "a.s\nb.md\n");
    tree.check(r"-l '(?-u:\b)clearPages(?-u:\b)'", "a.s\nb.md\nc.md\n");
}

#[test]
fn punctuation_is_text_in_a_fixed_string() {
    let text =
        "see https://example.invalid/x\nuse std::fmt;\nfile: handle\nparts.join(\", \")\nrun(\n";
    let tree = Tree::with(&[("a.txt", text)]);
    tree.check(
        "-nF https://example.invalid/x",
        "a.txt:1:see https://example.invalid/x\n",
    );
    tree.check("-nF std::fmt", "a.txt:2:use std::fmt;\n");
    tree.check("-nF 'file: handle'", "a.txt:3:file: handle\n");
    tree.check("-nF 'join(\", \")'", "a.txt:4:parts.join(\", \")\n");
    tree.check("-nF run(", "a.txt:5:run(\n");
    tree.check_in("", "run(", 2, "");
}

#[test]
fn a_pattern_may_start_with_a_dash() {
    let tree = Tree::with(&[("a.txt", "-- note\ntool --force\np->next\n")]);
    tree.check("-n -- --", "a.txt:1:-- note\na.txt:2:tool --force\n");
    tree.check("-e -- -n", "a.txt:1:-- note\na.txt:2:tool --force\n");
    tree.check("-n -e --force", "a.txt:2:tool --force\n");
    tree.check("-nF -e ->next", "a.txt:3:p->next\n");
}

#[test]
fn a_match_spans_lines_only_when_asked() {
    let tree = Tree::with(&[("a.rs", "if ok {\n\tgo();\n}\n")]);
    let both = "a.rs:1:if ok {\na.rs:2:\tgo();\n";
    tree.check("-nUF 'if ok {\n\tgo();'", both);
    tree.check("-nU --multiline-dotall ok.*go", both);
    tree.check("-nU ok.*go", "");
    tree.check_in("", "-F 'if ok {\n\tgo();'", 2, "");
}

#[test]
fn columns_count_bytes() {
    let line = "設定 \u{26a0}\u{fe0f} e\u{301} marker 終了\n";
    Tree::with(&[("a.txt", line)]).check("--column marker", format!("a.txt:1:19:{line}"));
}
