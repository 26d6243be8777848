//! The browser on a real terminal.

mod calm;
mod history;
mod lists;
mod navigation;
mod notes;
mod reading;

use std::fs;

use bstr::ByteSlice;
use rustix::process::Signal;

use crate::pty::Pty;
use crate::sandbox::Sandbox;

const ESC: &str = "\x1b";
const DOWN: &str = "\x1b[B";
const F6: &str = "\x1b[17~";
const F7: &str = "\x1b[18~";

pub fn one_marker() -> Sandbox {
    Sandbox::with(&[("a.txt", "marker\n")])
}

/// A browser whose search for `marker` is complete. `setting` is shell text to run before it.
pub fn browse(sandbox: &Sandbox, setting: &str) -> Pty {
    let mut pty = Pty::run(sandbox, &format!("{setting}\nexec \"$FORAGE\" -q marker"));
    pty.settled().expect("match 1/");
    pty.until("the count", |pty| {
        !pty.screen().contents().contains("at least")
    });
    pty
}

/// A browser at 80×24 whose index is up to date. `arguments` is shell text.
fn small(sandbox: &Sandbox, arguments: &str) -> Pty {
    assert_eq!(sandbox.run(&["index"]).status, Some(0));
    let script = format!("stty cols 80 rows 24; exec \"$FORAGE\" {arguments}");
    let mut pty = Pty::run(sandbox, &script);
    pty.settled();
    pty
}

impl Pty {
    /// Waits for a row that holds these texts in this order.
    fn expect_row(&mut self, texts: &[&str]) -> &mut Pty {
        let pattern = texts
            .iter()
            .map(|text| regex::escape(text))
            .collect::<Vec<_>>()
            .join(".*");
        let row = regex::Regex::new(&pattern).unwrap();
        self.until(&pattern, |pty| {
            pty.screen().rows(0, 120).any(|text| row.is_match(&text))
        })
    }

    fn expect_gone(&mut self, text: &str) -> &mut Pty {
        self.until(&format!("no {text}"), |pty| {
            !pty.screen().contents().contains(text)
        })
    }
}

/// Shell text that makes a script in the home folder the editor, under the name `vim`.
pub fn editor(script: &str) -> String {
    format!(
        "cat >~/vim <<'END'\n#!/bin/sh\n{script}\nEND\n\
         chmod +x ~/vim; export SHELL=/bin/false EDITOR=\"$HOME/vim -p\""
    )
}

#[test]
fn typing_finds_and_escape_leaves_the_terminal_as_it_was() {
    let sandbox = Sandbox::with(&[("src/pot.rs", "fn boil_water() {}\n")]);
    let mut pty = Pty::run(
        &sandbox,
        "stty -g >~/before; \"$FORAGE\" && stty -g >~/after",
    );
    pty.expect("Type to search")
        .send("boil")
        .expect("src/pot.rs:1");
    assert!(!pty.is_restored());
    assert!(pty.send(ESC).finish().success() && pty.is_restored());
    let settings = |name| fs::read(sandbox.home().join(name)).unwrap();
    assert_eq!(settings("before"), settings("after"));
}

#[test]
fn signals_leave_the_terminal_as_it_was() {
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let sandbox = one_marker();
        let mut pty = browse(&sandbox, "");
        pty.signal(signal);
        assert!(
            pty.finish().signal().is_some() && pty.is_restored(),
            "{signal:?}"
        );
    }
}

#[test]
fn a_hang_up_ends_it_even_with_the_signal_ignored() {
    let sandbox = one_marker();
    // With the shell in between, the browser is not the session's leader and gets no signal.
    let mut pty = Pty::run(&sandbox, "trap '' HUP; \"$FORAGE\" -q marker; exit 7");
    pty.expect("a.txt:1").hang_up();
    assert_eq!(pty.finish().exit_code(), 7);
    assert_eq!(sandbox.run(&["index"]).status, Some(0));
}

#[test]
fn suspending_gives_the_terminal_back_until_it_is_continued() {
    let sandbox = one_marker();
    let mut pty = Pty::run(
        &sandbox,
        "set -m; \"$FORAGE\" -q marker; echo in-shell; read x; fg",
    );
    assert!(
        pty.expect("a.txt:1")
            .send("\x1a")
            .expect("in-shell")
            .is_restored()
    );
    pty.send("\n")
        .expect("a.txt:1")
        .send("zz")
        .expect("markerzz");
}

#[test]
fn copying_goes_through_the_terminal() {
    let sandbox = one_marker();
    let mut pty = browse(&sandbox, "");
    pty.send(F6).expect("to copy 1 location");
    // "a.txt:1" in base64.
    assert!(pty.output.contains_str("\x1b]52;c;YS50eHQ6MQ=="));
    pty.send(F7).expect("to copy 1 passage");
    assert_eq!(pty.output.find_iter("\x1b]52;c;").count(), 2);
}

#[test]
fn into_a_pipe_enter_prints_the_marked_locations() {
    let sandbox = Sandbox::with(&[
        ("a.txt", "one marker\n"),
        ("b.txt", "x\nmarker is here too\n"),
    ]);
    let mut pty = Pty::run(&sandbox, "\"$FORAGE\" -q marker </dev/null | sort >~/out");
    pty.expect("a.txt:1")
        .expect("b.txt:2")
        .send("\t\t\r")
        .finish();
    let out = fs::read_to_string(sandbox.home().join("out")).unwrap();
    assert_eq!(out, "a.txt:1\nb.txt:2\n");
}

#[test]
fn a_name_with_a_line_break_is_never_printed_as_two() {
    let sandbox = Sandbox::with(&[("two\nlines.txt", "marker\n")]);
    for (flag, status, printed) in [("", 2, ""), ("--null", 0, "two\nlines.txt:1\0")] {
        let mut pty = Pty::run(&sandbox, &format!("\"$FORAGE\" {flag} -q marker >~/out"));
        assert_eq!(
            pty.expect("lines.txt:1").send("\r").finish().exit_code(),
            status
        );
        assert_eq!(
            fs::read_to_string(sandbox.home().join("out")).unwrap(),
            printed
        );
        assert_eq!(pty.output.contains_str("needs --null"), status == 2);
    }
}

#[test]
fn marking_all_takes_every_line_and_every_copy() {
    let sandbox = Sandbox::new();
    let mut expected = Vec::new();
    for file in 0..20 {
        let name = format!("f{file}.go");
        sandbox.write(
            &name,
            "package a\n\nfunc f() {\n\tmarker()\n\tmarker()\n\tmarker()\n}\n",
        );
        expected.extend((4..=6).map(|line| format!("{name}:{line}")));
    }
    let mut pty = Pty::run(&sandbox, "\"$FORAGE\" -q ref:marker >~/out");
    pty.settled()
        .expect("20 files")
        .send("\x1b[20~")
        .expect("60 marked");
    pty.send("\r").finish();
    let out = fs::read_to_string(sandbox.home().join("out")).unwrap();
    let mut printed: Vec<_> = out.lines().collect();
    printed.sort_unstable();
    expected.sort_unstable();
    assert_eq!(printed, expected);
}

#[test]
fn a_printed_list_that_reached_the_limit_says_so() {
    let sandbox = Sandbox::with(&[("a.txt", &"marker\n".repeat(50_001))]);
    let mut pty = Pty::run(&sandbox, "\"$FORAGE\" -q marker >~/out");
    assert_eq!(
        pty.expect("a.txt:").send("\x1b[20~\r").finish().exit_code(),
        2
    );
    assert!(
        pty.output
            .contains_str("the list is incomplete: more match")
    );
    let out = fs::read_to_string(sandbox.home().join("out")).unwrap();
    assert_eq!(out.lines().count(), 50_000);
}

#[test]
fn the_preview_counts_every_match_in_a_line_or_says_that_there_are_more() {
    let sandbox = Sandbox::with(&[("a.txt", &"marker ".repeat(2000))]);
    browse(&sandbox, "")
        .expect("match 1/2000")
        .send("\x0cN")
        .expect("match 2000/2000");
    sandbox.write("a.txt", "marker\n".repeat(70_000));
    let mut pty = Pty::run(&sandbox, "exec \"$FORAGE\" -q marker");
    pty.expect("65536+ matches")
        .send("\x0cGNN")
        .expect("▌69998 ");
}

#[test]
fn a_configured_theme_overrules_no_color() {
    let sandbox = one_marker();
    sandbox.write("c.toml", "theme = 'dark'");
    let pty = browse(&sandbox, "export NO_COLOR=1 FORAGE_CONFIG=c.toml");
    assert!(pty.output.contains_str("38;2;"));
}

#[test]
fn a_pasted_line_break_and_tab_are_searched_for_and_press_nothing() {
    let sandbox = Sandbox::with(&[("a.rs", "if ok {\n\tgo();\n}\n")]);
    let mut pty = Pty::run(&sandbox, "EDITOR=false exec \"$FORAGE\"");
    pty.settled().send("\x1b[200~if ok {\r\tgo();\x1b[201~");
    let screen = pty
        .expect("if ok {␊␉go();")
        .expect("a.rs:")
        .screen()
        .contents();
    assert!(
        !screen.contains("marked") && !screen.contains("ended with"),
        "{screen}"
    );
}

#[test]
fn a_file_cannot_drive_the_terminal() {
    let sandbox = Sandbox::with(&[("a.log", "marker \x1b]0;title\x07 \u{9b}z\n")]);
    let pty = browse(&sandbox, "");
    assert!(
        pty.screen()
            .contents()
            .contains("marker ␛]0;title␇ <U+009B>z")
    );
    assert!(!pty.output.contains(&7) && !pty.output.contains_str("\u{9b}"));
}

#[test]
fn no_color_leaves_the_selection_and_the_match_legible() {
    let sandbox = Sandbox::with(&[("a.rs", "// note\nlet marker = 1;\n")]);
    let pty = browse(&sandbox, "export NO_COLOR=1");
    let cells = || (0..30).flat_map(|row| (0..120).map(move |column| (row, column)));
    let cells = || cells().flat_map(|(row, column)| pty.screen().cell(row, column));
    assert!(cells().all(|cell| [cell.fgcolor(), cell.bgcolor()] == [vt100::Color::Default; 2]));
    let underlined: String = cells()
        .filter(|cell| cell.underline())
        .map(|cell| cell.contents())
        .collect();
    assert_eq!(underlined, "marker".repeat(2));
    assert!(pty.screen().contents().contains("▌ a.rs:2"));
}

#[test]
fn it_survives_quick_resizes() {
    let sandbox = one_marker();
    let mut pty = browse(&sandbox, "");
    for (columns, rows) in [(80, 24), (10, 3), (1, 1), (200, 60), (120, 30)] {
        pty.resize(columns, rows);
    }
    pty.send(" ")
        .send(DOWN)
        .send("\t")
        .expect("1 marked")
        .expect("a.txt:1");
}

#[test]
fn an_edit_shows_without_a_keypress() {
    let sandbox = one_marker();
    let mut pty = browse(&sandbox, "");
    sandbox.write("a.txt", "a new first line\nmarker\n");
    sandbox.write("new/b.txt", "another marker\n");
    pty.expect("new/b.txt:1")
        .expect("▌ a.txt:2")
        .expect("│   1   a new first line");
}

#[test]
fn a_bad_opcode_is_explained_in_place_of_the_results() {
    let sandbox = one_marker();
    let mut pty = Pty::run(&sandbox, "exec \"$FORAGE\" -q op:zz");
    pty.expect("│  op: bad hex");
}

#[test]
fn the_configuration_sets_keys_and_roots() {
    let sandbox = Sandbox::with(&[("in/a.txt", "marker\n"), ("out/b.txt", "marker\n")]);
    sandbox.write(
        "c.toml",
        "\u{feff}[keys]\r\nnarrow = 'ctrl-f'\r\n[roots]\r\nwork = ['in']",
    );
    let mut pty = Pty::run(
        &sandbox,
        "FORAGE_CONFIG=c.toml exec \"$FORAGE\" -w work -q marker",
    );
    pty.expect("▌ a.txt:1")
        .expect("ctrl-f narrow")
        .send("\x06")
        .expect("Matches by");
}

#[test]
fn bad_starts_get_one_line_and_status_2() {
    let sandbox = one_marker();
    let check = |arguments: &[&str], expected: &str| {
        let run = sandbox.run(arguments);
        assert_eq!(
            (run.status, run.stderr.lines().count()),
            (Some(2), 1),
            "{run:?}"
        );
        assert!(run.stderr.contains(expected), "{run:?}");
    };
    check(&[], "`forage search QUERY`");
    check(&["no-such-folder"], "no-such-folder");
    check(&["-w", "work"], "no roots named `work`");
    let config = sandbox.home().join(".config/forage/config.toml");
    sandbox.write(&config, "\ntheme = 'sepia'\n");
    check(&[], "config.toml:2: unknown theme `sepia`");
    sandbox.write(&config, "[styles]\n\nmatch = 'bold rde'\n");
    check(&[], "config.toml:3: `rde` is not a colour");
}
