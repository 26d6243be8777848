//! Each pane at a small and a large size. `INSTA_UPDATE=always cargo test` accepts changes.

use super::harness::Harness;
use super::insight::stove;

fn check(name: &str, query: &str, keys: &str) {
    check_on(Harness::kitchen, name, query, keys);
}

fn check_on(harness: fn(u16, u16) -> Harness, name: &str, query: &str, keys: &str) {
    for (width, height) in [(80, 24), (160, 50)] {
        let mut harness = harness(width, height);
        harness.state.recent.own = vec!["steep lang:go".into(), "Kettle".into()];
        let screen = harness.paste(query).press(keys).screen();
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(format!("{name}-{width}x{height}"), screen);
        });
    }
}

#[test]
fn start() {
    check("start", "", "down");
}

#[test]
fn results() {
    check("results", "boil", "tab");
}

#[test]
fn signals_and_copies() {
    check("signals-and-copies", "boil", "down f4 f3");
}

#[test]
fn no_results() {
    check("no-results", "freeze boil", "down");
}

#[test]
fn preview_with_pinned_header() {
    check("preview", "boil", "down down f2");
}

#[test]
fn values() {
    check_on(stove, "values", "Simmer", "up");
}

#[test]
fn insight() {
    check_on(stove, "insight", "stir", "ctrl-v down");
}

#[test]
fn outline() {
    check("outline", "boil", "ctrl-t");
}

#[test]
fn narrow() {
    check("narrow", "boil", "ctrl-s down");
}

#[test]
fn help() {
    check("help", "", "f1");
}
