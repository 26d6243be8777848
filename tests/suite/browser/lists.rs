//! Every hit, files, folders, the start screen and the palette.

use std::fs;

use super::small;
use crate::sandbox::Sandbox;

const LINES: &str = "\0";
const FILES: &str = "\x1e";
const FOLDERS: &str = "\x1c";
const PALETTE: &str = "\x1f";

fn house() -> Sandbox {
    let long = format!("top of the kettle\n{}marker\n", "water\n".repeat(100));
    Sandbox::with(&[
        ("README.md", "Welcome to the house\n"),
        ("kitchen/kettle_manager.txt", &long),
        ("kitchen/oven.txt", "cold\n"),
        (
            "garden/shed/rake.txt",
            "a marker for the beans, and for the peas\n",
        ),
    ])
}

#[test]
fn every_hit_shows_twenty_matches_on_a_small_screen_and_counts_them_all() {
    let sandbox = Sandbox::new();
    (0..30).for_each(|n| sandbox.write(format!("f{n:02}.txt"), "one marker\ntwo markers\n"));
    let mut pty = small(&sandbox, "-q marker");
    pty.send(LINES).expect("60 matches in 30 files");
    let screen = pty
        .expect_row(&["f19.txt", "1  one marker"])
        .screen()
        .contents();
    assert_eq!(screen.matches("one marker").count(), 20);
    pty.send("\x0e\x0c").expect_row(&["╭─", "f01.txt"]);
    pty.send("aa").expect("─ 30 files");
}

#[test]
fn a_list_of_every_hit_that_is_cut_says_so() {
    let sandbox = Sandbox::with(&[("a.txt", &"marker\n".repeat(20_001))]);
    let mut pty = small(&sandbox, "-q marker");
    pty.send(LINES)
        .expect("─ 20,001 matches in 1 file")
        .expect("the list stops at 20,000 lines");
}

#[test]
fn a_file_is_found_by_a_few_letters_and_opens_at_its_top_or_where_it_was_left() {
    let sandbox = house();
    let mut pty = small(&sandbox, ">~/out");
    pty.send(FILES)
        .expect("─ 4 files")
        .send("ketlmgr")
        .expect("─ 1 file ");
    pty.expect_row(&["▌  1 ", "top of the kettle"])
        .send("\x0c50G")
        .expect("▌ 50 ");
    pty.send("q\x15oven")
        .expect("cold")
        .send("\x15kettle")
        .expect("▌ 50 ");
    pty.send("\r").finish();
    let out = fs::read_to_string(sandbox.home().join("out")).unwrap();
    assert_eq!(out, "kitchen/kettle_manager.txt:50\n");
}

#[test]
fn the_tree_shows_the_open_file_among_its_neighbours_and_narrows() {
    let sandbox = house();
    let mut pty = small(&sandbox, "-q 'marker beans'");
    pty.expect("rake.txt:1")
        .send(FOLDERS)
        .expect_row(&["▌", "rake.txt", "2 matches"]);
    pty.expect_row(&["▾ garden/", "1"]).expect("▸ kitchen/");
    pty.send("q").expect("rake.txt:1");
    pty.send(FOLDERS)
        .send("/\x17\x7f")
        .expect_row(&["▸ kitchen/", "1"]);
    pty.send("\x0e\r").expect("oven.txt").send("\x13");
    pty.expect("❯ marker file:^kitchen/")
        .expect("kettle_manager.txt:102")
        .expect_gone("rake");
    pty.send("\x0f").expect("▌ ▾ kitchen/");
}

#[test]
fn with_no_query_the_tree_and_the_readme_are_a_way_in() {
    let sandbox = house();
    let mut pty = small(&sandbox, "");
    pty.expect("Type to search")
        .expect("▸ garden/")
        .expect("Welcome to the house");
    pty.send(FOLDERS)
        .send("glllj")
        .expect("a marker for the beans");
    pty.send("q")
        .expect("Type to search")
        .expect("Welcome to the house");
}

#[test]
fn the_palette_finds_an_action_by_a_word_and_shows_its_key() {
    let sandbox = house();
    let mut pty = small(&sandbox, "-q kettle");
    pty.send(PALETTE)
        .send("tree fold")
        .expect_row(&["▌", "folders", "ctrl-\\ t alt-t"]);
    pty.send("\r").expect("▾ kitchen/");
    pty.send(":xyzzy")
        .expect("no action matches")
        .send("\x1577\r")
        .expect("▌ 77 ");
}

#[test]
fn a_question_is_not_narrowed_by_spelling() {
    let sandbox = house();
    let mut pty = small(&sandbox, "-q 'marker beans'");
    pty.expect("rake.txt:1").send("\x13").expect("spelling");
    pty.send("/ are sown").expect("A question");
    pty.send("\x13").expect("language").expect_gone("spelling");
}
