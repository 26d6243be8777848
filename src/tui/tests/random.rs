//! Any input in any order, with answers that come late, out of order or never.

use fastrand::Rng;
use ratatui::layout::{Position, Size};

use super::harness::Harness;
use crate::engine::IndexEvent;
use crate::tui::event::{Event, Gesture};
use crate::tui::key::Key;
use crate::tui::keymap::{Direction, SECTIONS};

const PASTES: [&str; 8] = [
    "boil",
    "wait",
    "e",
    " lang:",
    "設定\u{301}",
    "\r\t\x1b",
    "/(",
    " OR ",
];
const GESTURES: [Gesture; 4] = [
    Gesture::Click,
    Gesture::RightClick,
    Gesture::Wheel(Direction::Back),
    Gesture::Wheel(Direction::Forward),
];

fn random_event(rng: &mut Rng, harness: &Harness, keys: &[Key]) -> Event {
    let size = harness.state.size;
    let is_lost = harness.state.results.items.is_empty() && !harness.state.prompt.is_empty();
    match rng.u8(..100) {
        // Most random queries find nothing, and little can go wrong on that screen.
        0..30 if is_lost => Event::Key("ctrl-u".parse().unwrap()),
        0..30 if harness.state.prompt.is_empty() => Event::Paste(PASTES[rng.usize(..3)].into()),
        30 => Event::Paste(rng.choice(PASTES).unwrap().into()),
        31 => Event::Key(Key::of_char(rng.char(..))),
        32 => Event::Index(IndexEvent::Changed, harness.state.index.totals.clone()),
        46..49 => Event::Tick,
        33..35 => Event::Resize(Size::new(rng.u16(1..12), rng.u16(1..8))),
        35..38 => Event::Resize(Size::new(rng.u16(1..170), rng.u16(1..52))),
        38..46 => {
            let at = Position::new(rng.u16(..=size.width), rng.u16(..=size.height));
            Event::Mouse(rng.choice(GESTURES).unwrap(), at)
        }
        _ => Event::Key(*rng.choice(keys).unwrap()),
    }
}

#[test]
fn a_hundred_thousand_keys_and_resizes() {
    press_at_random(Harness::kitchen(80, 24), 100_000);
}

#[test]
fn any_keys_in_trees_and_answers() {
    let pot = "package a\n\nfunc boil() { wait(); boil() }\n\nfunc wait() { lost().boil() }\n";
    let tea = format!(
        "package a\n\nfunc brew() {{ boil() }} // {}\n",
        "設定\twait ".repeat(40)
    );
    let files = [
        ("README", "boil\n"),
        ("a/pot.go", pot),
        ("a/tea.go", &tea),
        ("a/b/e.txt", "wait"),
    ];
    press_at_random(Harness::on_disk(&files, 80, 24), 3000);
}

fn press_at_random(mut harness: Harness, steps: usize) {
    let mut rng = Rng::with_seed(7);
    let keymap = &harness.state.preferences.keymap;
    let bindings = SECTIONS.iter().flat_map(|(_, bindings)| *bindings);
    let keys: Vec<_> = bindings
        .flat_map(|binding| keymap.keys(binding.action))
        .collect();
    let mut with_results = 0;
    for _ in 0..steps {
        harness.send(random_event(&mut rng, &harness, &keys));
        harness.effects.clear();
        while !harness.jobs.is_empty() && rng.u8(..4) > 0 {
            let job = harness
                .jobs
                .remove(rng.usize(..harness.jobs.len()))
                .unwrap();
            harness.answer(job);
        }
        let results = &harness.state.results;
        assert_eq!(results.selected().is_some(), !results.items.is_empty());
        with_results += usize::from(results.selected().is_some());
        // Small windows are both the likeliest to break and the quickest to draw.
        let cells = harness.state.size.width * harness.state.size.height;
        if usize::from(rng.u16(..cells)) * steps < 2_000_000 {
            let is_safe = |symbol: &str| !symbol.contains(char::is_control);
            assert!(
                harness
                    .cells()
                    .content
                    .iter()
                    .all(|cell| is_safe(cell.symbol()))
            );
        }
    }
    assert!(
        with_results > steps * 3 / 10,
        "only {with_results} steps had results"
    );
}
