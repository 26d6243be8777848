use std::sync::Arc;

use super::harness::Harness;
use crate::engine::{Activity, Hit, IndexEvent};
use crate::tui::event::{Effect, Event};
use crate::tui::jobs::MarkAll;
use crate::tui::request::reply;
use crate::tui::state::{MAX_MARKS, Marks, Quote};

fn markers() -> Harness {
    let mut harness = Harness::new(&[("a.txt", &"marker\n".repeat(200))], 80, 24);
    harness.paste("marker");
    harness
}

#[test]
fn a_key_typed_ahead_waits_for_all_the_lines() {
    let mut harness = markers();
    harness.send(Event::Key("f9".parse().unwrap()));
    assert!(harness.screen().contains("marking…"));
    let screen = harness.press("ctrl-q").screen();
    assert!(screen.contains("200 marked") && screen.contains("sent 200 locations"));
    assert!(
        matches!(harness.effects.last(), Some(Effect::Export(_, quotes)) if quotes.len() == 200)
    );
}

#[test]
fn marking_all_waits_for_the_first_check_of_the_index() {
    let mut harness = markers();
    harness.state.index.has_settled = false;
    harness.state.index.activity = Activity::Checking;
    assert!(harness.press("f9").state.marks.is_loading());
    let totals = harness.state.index.totals.clone();
    harness.settle(Event::Index(
        IndexEvent::Activity(Activity::Watching),
        totals,
    ));
    assert_eq!(harness.state.marks.len(), 200);
}

#[test]
fn unmarking_all_also_drops_lines_that_are_yet_to_come() {
    let mut harness = markers();
    harness.send(Event::Key("f9".parse().unwrap()));
    assert!(harness.press("f9").state.marks.is_empty());
}

#[test]
fn unmarking_a_passage_unmarks_each_line_in_it() {
    assert_eq!(markers().press("f9 tab").state.marks.len(), 197);
}

#[test]
fn without_lines_the_listed_results_and_their_copies_are_marked() {
    let mut harness = Harness::kitchen(160, 50);
    let listed = harness.paste("boil").state.results.items.clone();
    let marks = Marks::of_items(&listed);
    assert_eq!((listed.len(), marks.len()), (3, 4));
}

#[test]
fn marks_that_reach_the_limit_say_so_wherever_they_go() {
    let mut harness = markers();
    let first = harness.state.results.hits().next().unwrap().clone();
    let at_line = |line| {
        let mut hit = Hit::clone(&first);
        hit.location.line = line;
        Quote::of_hit(Arc::new(hit))
    };
    let marks = Marks::of_lines((0..=MAX_MARKS).map(at_line).collect());
    harness.send(reply::<MarkAll>(
        harness.state.marks.request.generation(),
        Box::new(marks),
        true,
    ));
    let screen = harness.press("ctrl-q").screen();
    assert!(screen.contains("50,000 marked, not all"), "{screen}");
    assert!(screen.contains("more match, but the limit is 50,000 lines"));
}

#[test]
fn marking_all_adds_to_marks_that_were_never_sent() {
    let mut harness = Harness::kitchen(160, 50);
    harness.paste("steep").press("tab ctrl-u").paste("boil");
    assert_eq!(harness.press("f9").state.marks.len(), 4);
    assert!(harness.press("f9").state.marks.is_empty());
}
