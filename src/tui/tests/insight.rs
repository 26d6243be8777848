//! The Insight pane, the loops in the gutter and the values beside constants.

use super::harness::Harness;
use crate::tui::event::{Event, Gesture};
use crate::tui::jobs::{EachFile, Explain, Values};
use crate::tui::layout::Focus;

const STOVE: &str = "package kitchen

type Heat int

const (
\tOff Heat = iota
\tLow
\tSimmer // just under the boil, with a bubble or two breaking the surface now and then
\tFull = Simmer << 3
\tRings = 4
)

func cook(pots []Pot) error {
\tif len(pots) == 0 {
\t\treturn errNoPots
\t}
\tfor _, pot := range pots {
\t\tfor !pot.done() {
\t\t\tif pot.isDry() {
\t\t\t\tbreak
\t\t\t}
\t\t\tif pot.heat >= Low {
\t\t\t\tstir(pot, Full)
\t\t\t}
\t\t}
\t}
\treturn nil
}
";

pub fn stove(width: u16, height: u16) -> Harness {
    Harness::new(&[("stove.go", STOVE)], width, height)
}

fn cursor_line(harness: &Harness) -> usize {
    harness.state.preview_pane.position.cursor.line
}

fn stirring() -> Harness {
    let mut harness = stove(160, 50);
    harness.paste("stir");
    harness
}

#[test]
fn the_pane_follows_the_cursor() {
    let mut harness = stirring();
    assert!(harness.screen().contains("Full = 16  0x10  0b10000"));
    let screen = harness.press("ctrl-l up up up").screen();
    assert!(screen.contains("19 true  pot.isDry()"), "{screen}");
    assert!(!screen.contains("0x10"));
}

#[test]
fn entries_are_peeked_at_and_then_chosen_or_left() {
    let mut harness = stirring();
    assert_eq!(cursor_line(harness.press("ctrl-v down down")), 19);
    assert!(harness.screen().contains("· line 23 "));
    assert_eq!(cursor_line(harness.press("esc")), 23);
    assert_eq!(harness.state.focus(), Focus::Query);
    assert_eq!(cursor_line(harness.press("ctrl-v down down enter")), 19);
    assert!(harness.screen().contains("· line 19 "));
    assert_eq!(cursor_line(harness.press("ctrl-o")), 23);
}

#[test]
fn a_click_on_an_entry_goes_to_its_line() {
    let mut harness = stirring();
    assert_eq!(cursor_line(harness.point(Gesture::Click, "len(pots)")), 14);
    assert_eq!(harness.state.focus(), Focus::Preview);
}

#[test]
fn the_functions_of_a_loop_can_be_followed() {
    let program = "func.func @main(%a: tensor<i1>) {
  %0 = \"tf.While\"(%a) {cond = @again, body = @missing} : (tensor<i1>) -> tensor<i1>
  return
}
func.func @again(%a: tensor<i1>) -> tensor<i1> {
  return %a : tensor<i1>
}
";
    let mut harness = Harness::new(&[("a.mlir", program)], 160, 50);
    harness
        .paste("While")
        .point(Gesture::Click, "body = @missing");
    assert!(harness.screen().contains("this leads to no line"));
    harness.point(Gesture::Click, "cond = @again");
    assert_eq!(cursor_line(&harness), 5);
    assert_eq!(harness.state.preview_pane.word_text(), Some("again"));
}

#[test]
fn an_encoding_is_decoded() {
    let mut harness = Harness::new(&[("a_arm64.s", "\tWORD $0xd503201f\n")], 80, 24);
    let screen = harness.paste("WORD").press("ctrl-l").screen();
    assert!(screen.contains("op    nop  1f2003d5  arm64"), "{screen}");
}

#[test]
fn late_values_and_findings_move_nothing() {
    let mut harness = stove(160, 50);
    harness.send(Event::Paste("Low".into()));
    while let Some(job) = harness.jobs.pop_front() {
        if !job.job.is::<EachFile<Values>>() && !job.job.is::<Explain>() {
            harness.answer(job);
        }
    }
    let early = harness.screen();
    let late = stove(160, 50).paste("Low").screen();
    assert!(!early.contains("= 16") && late.contains("= 16"));
    // A value may cover the end of a long line, and the Insight pane the last rows.
    let is_kept = |row: &&str| !row.contains("Simmer //");
    let rows = early
        .lines()
        .zip(late.lines().take_while(|row| !row.contains("Insight")));
    for (early, late) in rows.filter(|(early, _)| is_kept(early)) {
        let mut cells = early.chars().zip(late.chars());
        assert!(cells.all(|(a, b)| a == ' ' || a == b), "{early}\n{late}");
    }
}

#[test]
fn a_value_from_before_an_edit_never_stands_beside_another_constant() {
    let mut harness = stove(160, 50);
    harness.paste("Low");
    harness.files = Harness::new(&[("stove.go", &format!("\n{STOVE}"))], 1, 1).files;
    assert!(!harness.paste(" ").screen().contains("= 16"));
}
