use ratatui::layout::Size;

use super::harness::Harness;
use crate::engine::{Hit, IndexEvent};
use crate::query::paste::MAX_PASTE_BYTES;
use crate::tui::event::{Effect, Event, Gesture};
use crate::tui::jobs::{Count, EachFile, Outlines, Page, Progress, Search};
use crate::tui::key::Key;
use crate::tui::layout::Focus;
use crate::tui::request::reply;
use crate::tui::state::ListItem;

fn boiling() -> Harness {
    let mut harness = Harness::kitchen(160, 50);
    harness.paste("boil");
    harness
}

fn many_markers() -> Harness {
    let text: String = (1..=200).map(|n| format!("marker {n}\n")).collect();
    let mut harness = Harness::new(&[("a.txt", &text)], 80, 24);
    harness.paste("marker");
    harness
}

#[test]
fn old_results_stay_until_new_ones_come_and_nothing_runs_before_them() {
    let mut harness = boiling();
    harness.send(Event::Key(Key::of_char('x')));
    assert_eq!(harness.selected(), "kitchen/kettle.go:10");
    assert!(matches!(
        harness.jobs.make_contiguous(),
        [only] if only.job.is::<Search>()
    ));
}

#[test]
fn an_answer_to_an_earlier_query_is_never_shown() {
    let mut harness = Harness::kitchen(80, 24);
    harness.send(Event::Paste("boi".into()));
    let earlier = harness.jobs.pop_back().unwrap();
    harness.send(Event::Paste("l".into()));
    harness.answer(earlier);
    assert!(harness.state.results.items.is_empty());
}

#[test]
fn enter_typed_ahead_opens_the_result_of_the_whole_query() {
    let mut harness = boiling();
    for key in ["ctrl-u", "s", "t", "e", "e", "p"] {
        harness.send(Event::Key(key.parse().unwrap()));
    }
    harness.press("enter");
    assert!(matches!(harness.effects.last(), Some(Effect::Edit(at)) if at.line == 5));
}

#[test]
fn enter_waits_for_a_first_result_while_the_index_is_built() {
    let mut harness = Harness::kitchen(160, 50);
    let files = std::mem::take(&mut harness.files);
    harness.state.index.has_settled = false;
    assert!(harness.press("s t e e p enter").effects.is_empty());
    harness.files = files;
    let totals = harness.state.index.totals.clone();
    harness.settle(Event::Index(IndexEvent::Changed, totals));
    assert!(matches!(harness.effects.last(), Some(Effect::Edit(at)) if at.line == 5));
}

#[test]
fn a_burst_of_keys_does_what_they_do_one_by_one() {
    let keys = "b o i l down tab up ctrl-l l d J ctrl-o ctrl-t b r enter u f6";
    let mut patient = Harness::kitchen(160, 50);
    let mut hasty = Harness::kitchen(160, 50);
    for key in keys.split(' ') {
        hasty.send(Event::Key(key.parse().unwrap()));
    }
    hasty.settle(Event::Tick);
    assert_eq!(hasty.screen(), patient.press(keys).screen());
    assert_eq!(hasty.state.prompt.text(), "ref:brew");
}

#[test]
fn typing_overtakes_a_key_that_waits_for_a_slow_search() {
    let mut harness = boiling();
    for key in ["e", "enter", "d"] {
        harness.send(Event::Key(key.parse().unwrap()));
    }
    (0..3).for_each(|_| harness.send(Event::Tick));
    assert_eq!(harness.state.prompt.text(), "boiled");
    assert!(harness.press("backspace backspace").effects.is_empty());
}

#[test]
fn a_tree_with_no_files_says_so_and_suggests_nothing() {
    let screen = Harness::new(&[], 80, 24).screen();
    assert!(screen.contains("Nothing to search") && !screen.contains("Try"));
}

#[test]
fn more_results_load_on_scrolling() {
    let mut harness = many_markers();
    assert!(harness.state.results.items.len() < 10);
    harness.press(&["down"; 250].join(" "));
    assert_eq!(harness.selected(), "a.txt:200");
}

#[test]
fn the_query_and_selection_survive_any_resize() {
    let mut harness = many_markers();
    harness.press("down down down down down");
    for (width, height) in [(10, 3), (1, 1), (200, 60), (80, 24)] {
        harness
            .settle(Event::Resize(Size::new(width, height)))
            .screen();
    }
    assert_eq!(harness.state.prompt.text(), "marker");
    assert!(harness.screen().contains("▌ a.txt:6"));
}

#[test]
fn back_and_forward_restore_the_screen_exactly() {
    let mut harness = boiling();
    let panes = |harness: &mut Harness| {
        harness
            .screen()
            .trim_end()
            .rsplit_once('\n')
            .unwrap()
            .0
            .to_owned()
    };
    let before = panes(harness.press("down down ctrl-l pageup up"));
    let after = panes(harness.press("d down"));
    assert_eq!(harness.state.prompt.text(), "def:wait");
    assert!(
        harness
            .state
            .prompt
            .near
            .as_ref()
            .unwrap()
            .relative
            .ends_with("soup.go")
    );
    assert_eq!(panes(harness.press("ctrl-o")), before);
    assert_eq!(panes(harness.press("f8")), after);
}

#[test]
fn the_cursor_steps_by_words_and_matches() {
    let mut harness = boiling();
    assert_eq!(
        harness
            .press("ctrl-l right right")
            .state
            .preview_pane
            .word_text(),
        Some("Kettle")
    );
    assert_eq!(
        harness.press("right right").state.preview_pane.word_text(),
        Some("if")
    );
    assert_eq!(
        harness.press("n").state.preview_pane.position.cursor.line,
        8
    );
    harness.press("N down enter");
    assert!(matches!(harness.effects.last(), Some(Effect::Edit(at)) if at.line == 11));
}

#[test]
fn the_mouse_selects_and_jumps() {
    let mut harness = boiling();
    assert_eq!(
        harness.point(Gesture::Click, "tea.go").selected(),
        "drinks/hot/tea.go:4"
    );
    harness
        .point(Gesture::Click, "kettle.go")
        .point(Gesture::Click, "rrDry");
    assert_eq!(harness.state.preview_pane.word_text(), Some("errDry"));
    assert_eq!(
        harness.point(Gesture::Click, "rrDry").state.prompt.text(),
        "def:errDry"
    );
}

#[test]
fn the_outline_filters_and_goes_to_a_definition() {
    let mut harness = boiling();
    assert_eq!(
        harness
            .press("ctrl-t k e esc")
            .state
            .preview_pane
            .word_text(),
        Some("boil")
    );
    assert_eq!(
        harness
            .press("ctrl-t k e enter")
            .state
            .preview_pane
            .word_text(),
        Some("Kettle")
    );
    assert_eq!(harness.state.focus(), Focus::Preview);
    assert_eq!(
        harness.press("ctrl-o").state.preview_pane.word_text(),
        Some("boil")
    );
}

#[test]
fn narrowing_edits_the_query() {
    let mut harness = boiling();
    harness.press("ctrl-s right enter ctrl-s right right -");
    assert_eq!(harness.state.prompt.text(), "boil file:kitchen/ -lang:go");
    harness
        .press("ctrl-u")
        .paste("boil OR brew")
        .press("ctrl-s enter");
    assert_eq!(harness.state.prompt.text(), "(boil OR brew) repo:home");
}

#[test]
fn tab_completes_a_filter_and_otherwise_marks() {
    let mut harness = boiling();
    assert!(harness.paste(" lang:g").screen().contains("tab  go  gomod"));
    assert_eq!(
        harness.press("tab tab").state.prompt.text(),
        "boil lang:gomod"
    );
    assert_eq!(harness.press("down tab").state.marks.len(), 1);
}

#[test]
fn a_problem_in_the_query_shows_beside_it() {
    let screen = boiling().paste(" lang:pyhton x").screen();
    assert!(
        screen.lines().next().unwrap().contains("python"),
        "{screen}"
    );
}

#[test]
fn marks_outlive_the_query() {
    let mut harness = boiling();
    harness.press("tab ctrl-u").paste("steep").press("tab f6");
    let Some(Effect::CopyLocations(locations)) = harness.effects.last() else {
        panic!("nothing was copied");
    };
    assert_eq!(
        locations.iter().map(|at| at.line).collect::<Vec<_>>(),
        [10, 5]
    );
}

#[test]
fn a_change_on_disk_keeps_the_selection_and_the_place_in_the_preview() {
    let mut harness = boiling();
    harness.press("down ctrl-l down");
    harness.change("new.go", "boil()\n");
    harness.change("drinks/hot/tea.go", "\n\n\n\n\n\tboil(k)\n\tpour()\n");
    assert_eq!(harness.selected(), "drinks/hot/tea.go:6");
    assert_eq!(harness.state.preview_pane.word_text(), Some("pour"));
}

#[test]
fn late_scopes_and_counts_move_nothing() {
    let mut harness = Harness::kitchen(160, 50);
    harness.send(Event::Paste("boil".into()));
    while let Some(job) = harness.jobs.pop_front() {
        if !job.job.is::<EachFile<Outlines>>() && !job.job.is::<Count>() {
            harness.answer(job);
        }
    }
    assert!(harness.screen().contains("at least 3 files"));
    let early = harness.cells();
    let late = boiling().cells();
    assert_ne!(early, late);
    let below_titles = early.content.iter().zip(&late.content).skip(2 * 160);
    for (early, late) in below_titles.filter(|(early, _)| early.symbol() != " ") {
        assert_eq!(early, late);
    }
}

#[test]
fn recall_steps_through_earlier_searches_that_hold_the_text() {
    let mut harness = Harness::kitchen(80, 24);
    harness.state.recent.own = ["boil", "steep", "boil pot"].map(String::from).into();
    assert_eq!(harness.press("b ctrl-r").state.prompt.text(), "boil pot");
    assert_eq!(harness.press("ctrl-r ctrl-r").state.prompt.text(), "boil");
}

#[test]
fn a_paste_is_text_and_too_long_a_one_is_refused_whole() {
    let mut harness = Harness::kitchen(80, 24);
    assert!(
        harness
            .paste("if ok {\r\tgo();")
            .screen()
            .contains("if ok {␊␉go();")
    );
    assert!(
        harness
            .paste(&"x".repeat(MAX_PASTE_BYTES))
            .screen()
            .contains("longer than 2 MiB")
    );
    assert_eq!(harness.state.prompt.text(), "if ok {\n\tgo();");
    assert!(harness.effects.is_empty() && harness.state.marks.is_empty());
}

#[test]
fn a_slow_search_says_how_far_it_has_come_and_shows_what_it_has() {
    let mut harness = boiling();
    let hit = Hit::clone(harness.state.results.hits().next().unwrap());
    harness.send(Event::Paste(" in:loop".into()));
    harness.jobs.clear();
    let generation = harness.state.search.request.generation();
    let so_far = |hits: Vec<Hit>, files_read| {
        let page = Page {
            read_as: Default::default(),
            items: ListItem::passages(hits),
            total: None,
            diagnostics: Vec::new(),
            progress: Progress::Searching,
            files_read,
        };
        reply::<Search>(generation, Some(page), false)
    };
    harness.send(so_far(Vec::new(), 1200));
    assert!(harness.screen().contains("─ 3 files ─"));
    (0..3).for_each(|_| harness.send(Event::Tick));
    let screen = harness.screen();
    assert!(screen.contains("Searching") && screen.contains("1,200 files read"));

    let note = Some("Hot | Wet = 3".into());
    let screen = harness
        .settle(so_far(vec![Hit { note, ..hit }], 1300))
        .screen();
    for text in ["at least 1 file", "1,300 files", "⇒  Hot | Wet = 3"] {
        assert!(screen.contains(text), "no {text} in\n{screen}");
    }
}
