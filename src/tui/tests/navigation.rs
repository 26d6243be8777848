//! Answers that come late, in parts or after the user has moved on.

use super::harness::Harness;
use crate::engine::{Activity, IndexEvent};
use crate::tui::event::{Effect, Event};
use crate::tui::jobs::Navigate;
use crate::tui::layout::Focus;
use crate::tui::request::reply;
use crate::tui::state::SiteList;

const POT: &str = "package a

func boil() { stir() }

func stir() {}

func brew() { boil(); boil() }
";

fn reading() -> Harness {
    let mut harness = Harness::on_disk(&[("go.mod", "module a\n"), ("pot.go", POT)], 120, 40);
    harness.paste("def:boil").press("ctrl-l");
    harness
}

fn send(harness: &mut Harness, keys: &str) {
    for key in keys.split(' ') {
        harness.send(Event::Key(key.parse().unwrap()));
    }
}

/// A question that has gone unanswered for long enough to be shown as slow.
fn kept_waiting(key: &str) -> Harness {
    let mut harness = reading();
    send(&mut harness, key);
    (0..3).for_each(|_| harness.send(Event::Tick));
    harness
}

#[test]
fn a_burst_of_jumps_does_what_they_do_one_by_one() {
    let keys = "l d c l j l ctrl-o ctrl-o / b o enter n u j f9 f6";
    let mut patient = reading();
    let mut hasty = reading();
    send(&mut hasty, keys);
    let screen = hasty.settle(Event::Tick).screen();
    assert_eq!(screen, patient.press(keys).screen());
    assert!(screen.contains("copy 2 locations"), "{screen}");
}

#[test]
fn a_slow_answer_blocks_no_key_and_can_be_given_up() {
    let mut harness = kept_waiting("u");
    assert!(harness.screen().contains("finding the uses…"));
    send(&mut harness, "j");
    assert_eq!(harness.state.preview_pane.position.cursor.line, 4);
    assert!(
        harness
            .settle(Event::Tick)
            .screen()
            .contains("Uses of boil")
    );

    let mut harness = kept_waiting("u");
    assert!(!harness.press("esc").screen().contains("Uses of"));
    assert_eq!(harness.state.focus(), Focus::Preview);
}

#[test]
fn a_new_query_disowns_the_question() {
    let mut harness = kept_waiting("u");
    assert_eq!(harness.press("backspace").state.prompt.text(), "def:boi");
}

#[test]
fn a_list_that_was_left_unfinished_is_finished_on_return_and_only_then_marked() {
    let first = reading()
        .press("u")
        .state
        .results
        .answer
        .as_ref()
        .unwrap()
        .uses[0]
        .clone();
    let mut harness = reading();
    send(&mut harness, "u");
    let generation = harness.jobs.pop_back().unwrap().generation;
    let part = SiteList {
        uses: vec![first].into(),
        is_partial: true,
        ..SiteList::default()
    };
    let screen = harness
        .settle(reply::<Navigate>(generation, Ok(part), false))
        .screen();
    assert!(screen.contains("1+ certain · looking…"), "{screen}");
    send(harness.press("ctrl-o"), "f8 f9");
    harness.press("ctrl-q");
    assert!(matches!(harness.effects.last(), Some(Effect::Export(_, quotes)) if quotes.len() == 2));
}

#[test]
fn an_answer_says_when_files_have_changed_since() {
    let mut harness = reading();
    let totals = harness.press("u j ctrl-l k").state.index.totals.clone();
    let screen = harness
        .settle(Event::Index(IndexEvent::Changed, totals))
        .screen();
    assert!(screen.contains("Uses of boil · outdated"), "{screen}");
    assert_eq!(harness.state.preview_pane.position.cursor.line, 6);
}

#[test]
fn a_name_after_wide_characters_is_found_by_its_column() {
    let source = "package a\n\nfunc f() { _ = \"設定\"; é := 1; _ = \"é\"; marker(é) }\n";
    let mut harness = Harness::on_disk(&[("a.go", source)], 120, 40);
    let pane = &harness
        .paste("marker")
        .press("ctrl-l l d")
        .state
        .preview_pane;
    assert_eq!(Some(pane.offset()), source.find("é :="));
}

#[test]
fn a_jump_made_before_the_index_is_complete_is_asked_again() {
    for finds_some in [false, true] {
        let all = reading()
            .press("u")
            .state
            .results
            .answer
            .as_ref()
            .unwrap()
            .uses
            .clone();
        let mut harness = reading();
        harness.state.index.has_settled = false;
        send(&mut harness, "u");
        let generation = harness.jobs.pop_back().unwrap().generation;
        let so_far = SiteList {
            uses: all[..usize::from(finds_some)].to_vec().into(),
            ..SiteList::default()
        };
        harness.settle(reply::<Navigate>(generation, Ok(so_far), false));
        let totals = harness.state.index.totals.clone();
        harness.settle(Event::Index(IndexEvent::Changed, totals.clone()));
        let settled = Event::Index(IndexEvent::Activity(Activity::Watching), totals);
        let screen = harness.settle(settled).screen();
        assert!(screen.contains("Uses of boil · 2 certain ─"), "{screen}");
        assert!(!screen.contains("complete"), "{screen}");
    }
}

#[test]
fn only_a_name_in_code_is_described() {
    let source =
        "package a\n\nfunc marker() { println(\"stir it\"); stir() } // stir\n\nfunc stir() {}\n";
    let mut harness = Harness::on_disk(&[("a.go", source)], 120, 40);
    harness.paste("marker").press("ctrl-l");
    let mut is_described = |keys| {
        harness
            .press(keys)
            .state
            .insight
            .signature
            .answer
            .iter()
            .flatten()
            .count()
            > 0
    };
    assert_eq!(
        ["l l", "l l", "l"].map(&mut is_described),
        [false, true, false]
    );
    let screen = harness.press("g i").screen();
    assert!(screen.contains("a  package"), "{screen}");
}
