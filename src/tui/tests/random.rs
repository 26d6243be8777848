//! Any input in any order, with answers that come late, out of order or never.

use fastrand::Rng;
use ratatui::layout::{Position, Size};

use super::stage::Stage;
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

fn random_event(rng: &mut Rng, stage: &Stage, keys: &[Key]) -> Event {
    let size = stage.state.size;
    let is_lost = stage.state.results.items.is_empty() && !stage.state.prompt.is_empty();
    match rng.u8(..100) {
        // Most random queries find nothing, and little can go wrong on that screen.
        0..30 if is_lost => Event::Key("ctrl-u".parse().unwrap()),
        0..30 if stage.state.prompt.is_empty() => Event::Paste(PASTES[rng.usize(..3)].into()),
        30 => Event::Paste(rng.choice(PASTES).unwrap().into()),
        31 => Event::Key(Key::of_char(rng.char(..))),
        32 => Event::Index(IndexEvent::Changed, stage.state.index.totals.clone()),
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
    let mut rng = Rng::with_seed(7);
    let mut stage = Stage::kitchen(80, 24);
    let keymap = &stage.state.preferences.keymap;
    let bindings = SECTIONS.iter().flat_map(|(_, bindings)| *bindings);
    let keys: Vec<_> = bindings
        .flat_map(|binding| keymap.keys(binding.action))
        .collect();
    let mut with_results = 0;
    for _ in 0..100_000 {
        stage.send(random_event(&mut rng, &stage, &keys));
        stage.effects.clear();
        while !stage.jobs.is_empty() && rng.u8(..4) > 0 {
            let job = stage.jobs.remove(rng.usize(..stage.jobs.len())).unwrap();
            stage.answer(job);
        }
        let results = &stage.state.results;
        assert_eq!(results.selected().is_some(), !results.items.is_empty());
        with_results += usize::from(results.selected().is_some());
        // Small windows are both the likeliest to break and the quickest to draw.
        if rng.u16(..stage.state.size.width * stage.state.size.height) < 20 {
            let is_safe = |symbol: &str| !symbol.contains(char::is_control);
            assert!(
                stage
                    .cells()
                    .content
                    .iter()
                    .all(|cell| is_safe(cell.symbol()))
            );
        }
    }
    assert!(
        with_results > 30_000,
        "only {with_results} steps had results"
    );
}
