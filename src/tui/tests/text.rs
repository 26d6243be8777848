//! Text that could bend the screen.

use super::harness::Harness;
use crate::tui::cells::width;

fn showing(files: &[(&str, &str)], query: &str, columns: u16) -> Harness {
    let mut harness = Harness::new(files, columns, 24);
    harness.paste(query);
    harness
}

/// The text of the cells drawn as a match.
fn highlighted(harness: &mut Harness) -> String {
    let style = harness.state.preferences.theme.matched;
    let cells = harness.cells().content.into_iter();
    let matched = cells.filter(|cell| cell.style().patch(style) == cell.style());
    matched.map(|cell| cell.symbol().to_owned()).collect()
}

#[test]
fn tabs_reach_their_stops_and_leave_nothing_behind() {
    let files = [
        ("a.go", "\tif x {\n\t\tmarker\tend\n"),
        ("b.go", "marker\n"),
    ];
    let mut harness = showing(&files, "marker", 80);
    assert!(harness.screen().contains("  2           marker  end"));
    assert_eq!(highlighted(&mut harness), "marker".repeat(3));
    assert_eq!(harness.press("down").screen().matches("if x {").count(), 1);
}

#[test]
fn escapes_in_contents_and_names_become_stand_ins() {
    let files = [(
        "a\x1b[2J\n\u{202e}.log",
        "marker \x1b[31mred\x07 x\ry \u{9b}z\r\n",
    )];
    let screen = showing(&files, "marker", 80).screen();
    assert_eq!(screen.matches("marker ␛[31mred␇ x␍y <U+009B>z ").count(), 2);
    assert_eq!(screen.matches("a␛[2J␊<U+202E>.log").count(), 2);
}

#[test]
fn wide_characters_keep_borders_straight_and_highlights_in_place() {
    for columns in 20..=40 {
        let files = [("設定.txt", "設定 ⚠\u{fe0f} e\u{301} marker 終了👩‍🔬\n")];
        let mut harness = showing(&files, "marker", columns);
        assert_eq!(
            highlighted(&mut harness),
            "marker".repeat(2),
            "at {columns}"
        );
        for line in harness
            .screen()
            .lines()
            .filter(|line| line.starts_with(['│', '╭']))
        {
            assert!(
                line.ends_with(['│', '╮']) && width(line) == usize::from(columns),
                "{line}"
            );
        }
    }
}

#[test]
fn the_preview_shifts_no_line_but_the_cursors() {
    let text = format!("marker\n\n\n  kept {} marker\n", "-".repeat(90));
    let screen = showing(&[("a.txt", &text)], "marker", 80).screen();
    assert!(screen.contains("│   4     kept ---"), "{screen}");
}

#[test]
fn a_long_path_loses_whole_folders() {
    let path = format!("{}kettle/a.txt", "cupboard/".repeat(12));
    let screen = showing(&[(&path, "marker\n")], "marker", 80).screen();
    assert!(screen.contains("▌ …/cupboard/cupboard/"), "{screen}");
}

#[test]
fn a_long_line_is_one_clipped_row_that_follows_the_cursor() {
    let line = format!("{}last\n", "a;".repeat(2000));
    let mut harness = showing(&[("min.js", &line)], "a", 80);
    let screen = harness.screen();
    let rows: Vec<_> = screen.lines().filter(|row| row.contains("a;a;")).collect();
    assert!(
        rows.len() == 2 && rows.iter().all(|row| row.contains('…')),
        "{screen}"
    );
    assert!(harness.press("ctrl-l N").screen().contains("a;last"));
}
