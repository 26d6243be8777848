//! The Insight pane, the loops in the gutter and the values beside constants.

use super::stage::Stage;
use crate::tui::event::{Event, Gesture, Job};
use crate::tui::state::Focus;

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

pub fn stove(width: u16, height: u16) -> Stage {
    Stage::new(&[("stove.go", STOVE)], width, height)
}

fn cursor_line(stage: &Stage) -> usize {
    stage.state.reader.position.cursor.line
}

fn stirring() -> Stage {
    let mut stage = stove(160, 50);
    stage.paste("stir");
    stage
}

#[test]
fn the_pane_follows_the_cursor() {
    let mut stage = stirring();
    assert!(stage.screen().contains("Full = 16  0x10  0b10000"));
    let screen = stage.press("ctrl-l up up up").screen();
    assert!(screen.contains("19 true  pot.isDry()"), "{screen}");
    assert!(!screen.contains("0x10"));
}

#[test]
fn entries_are_peeked_at_and_then_chosen_or_left() {
    let mut stage = stirring();
    assert_eq!(cursor_line(stage.press("ctrl-v down down")), 19);
    assert!(stage.screen().contains("· line 23 "));
    assert_eq!(cursor_line(stage.press("esc")), 23);
    assert_eq!(stage.state.focus, Focus::Query);
    assert_eq!(cursor_line(stage.press("ctrl-v down down enter")), 19);
    assert!(stage.screen().contains("· line 19 "));
    assert_eq!(cursor_line(stage.press("ctrl-o")), 23);
}

#[test]
fn a_click_on_an_entry_goes_to_its_line() {
    let mut stage = stirring();
    assert_eq!(cursor_line(stage.point(Gesture::Click, "len(pots)")), 14);
    assert_eq!(stage.state.focus, Focus::Preview);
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
    let mut stage = Stage::new(&[("a.mlir", program)], 160, 50);
    stage
        .paste("While")
        .point(Gesture::Click, "body = @missing");
    assert!(stage.screen().contains("this leads to no line"));
    stage.point(Gesture::Click, "cond = @again");
    assert_eq!(cursor_line(&stage), 5);
    assert_eq!(stage.state.reader.word_text(), Some("again"));
}

#[test]
fn an_encoding_is_decoded() {
    let mut stage = Stage::new(&[("a_arm64.s", "\tWORD $0xd503201f\n")], 80, 24);
    let screen = stage.paste("WORD").screen();
    assert!(screen.contains("op    nop  1f2003d5  arm64"), "{screen}");
}

#[test]
fn late_values_and_findings_move_nothing() {
    let mut stage = stove(160, 50);
    stage.send(Event::Paste("Low".into()));
    while let Some(job) = stage.jobs.pop_front() {
        if !matches!(job, Job::Evaluate(..) | Job::Explain(..)) {
            stage.answer(job);
        }
    }
    let (early, late) = (stage.screen(), stove(160, 50).paste("Low").screen());
    assert!(!early.contains("= 16") && late.contains("= 16"));
    // A value may cover the end of a long line, and the pane's title grows.
    let is_kept = |row: &&str| !row.contains("Simmer //") && !row.contains("Insight");
    let rows = early.lines().zip(late.lines());
    for (early, late) in rows.filter(|(early, _)| is_kept(early)) {
        let mut cells = early.chars().zip(late.chars());
        assert!(cells.all(|(a, b)| a == ' ' || a == b), "{early}\n{late}");
    }
}

#[test]
fn a_value_from_before_an_edit_never_stands_beside_another_constant() {
    let mut stage = stove(160, 50);
    stage.paste("Low");
    stage.files = Stage::new(&[("stove.go", &format!("\n{STOVE}"))], 1, 1).files;
    assert!(!stage.paste(" ").screen().contains("= 16"));
}
