//! Keys in the preview and in the outline.

use super::harness::Harness;
use crate::tui::event::{Effect, Event};
use crate::tui::layout::Focus;

fn kubelet() -> Harness {
    let source = "package k\n\nfunc syncLoop() {\n\tmarker()\n}\n\nfunc syncLoopIteration() {}\n";
    let mut harness = Harness::new(&[("k.go", source)], 160, 50);
    harness.paste("marker");
    harness
}

#[test]
fn ctrl_u_and_ctrl_d_move_half_a_page() {
    let mut harness = Harness::kitchen(80, 24);
    harness.paste("pot").press("ctrl-l");
    let half = harness.state.detail_rows().div_ceil(2);
    let line = |harness: &Harness| harness.state.preview_pane.position.cursor.line;
    assert_eq!(line(harness.press("ctrl-u ctrl-u")), 72 - 2 * half);
    assert_eq!(line(harness.press("ctrl-d")), 72 - half);
    assert_eq!(harness.state.prompt.text(), "pot");
}

#[test]
fn back_undoes_a_key_that_loses_the_query_or_the_file() {
    for keys in ["esc ctrl-u", "esc ctrl-w", "backspace", "ctrl-w"] {
        let mut harness = kubelet();
        harness.press("ctrl-l up").press(keys);
        assert_ne!(harness.state.prompt.text(), "marker");
        let state = &harness.press("ctrl-o").state;
        let line = state.preview_pane.position.cursor.line;
        assert_eq!((state.prompt.text(), line), ("marker", 3), "{keys}");
    }
}

#[test]
fn the_outline_finds_a_name_by_some_of_its_letters() {
    let mut harness = kubelet();
    harness.press("ctrl-t").paste("synciter").press("enter");
    assert_eq!(
        harness.state.preview_pane.word_text(),
        Some("syncLoopIteration")
    );
}

#[test]
fn an_outline_with_no_match_leads_nowhere() {
    for key in ["enter", "ctrl-g", "ctrl-x"] {
        let mut harness = kubelet();
        let state = &harness.press("ctrl-t i t z").press(key).state;
        assert_eq!(
            (state.focus(), state.prompt.text()),
            (Focus::Side, "marker")
        );
        assert_eq!(state.preview_pane.word_text(), Some("marker"));
    }
}

#[test]
fn a_jump_from_the_outline_takes_the_selected_entry() {
    assert_eq!(
        kubelet().press("ctrl-t ctrl-x").state.prompt.text(),
        "ref:syncLoop"
    );
}

#[test]
fn both_jumps_leave_the_focus_where_it_is() {
    for key in ["ctrl-g", "ctrl-x"] {
        assert_eq!(kubelet().press(key).state.focus(), Focus::Query);
        assert_eq!(
            kubelet().press("ctrl-l").press(key).state.focus(),
            Focus::Preview
        );
    }
}

#[test]
fn quitting_waits_for_nothing() {
    let mut harness = kubelet();
    for key in ["x", "enter", "ctrl-c"] {
        harness.send(Event::Key(key.parse().unwrap()));
    }
    assert!(matches!(harness.effects.last(), Some(Effect::Quit(_))));
}
