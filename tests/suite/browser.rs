//! The browser on a real terminal.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use bstr::ByteSlice;
use rustix::process::Signal;

use crate::pty::Pty;
use crate::sandbox::Sandbox;

const ESC: &str = "\x1b";
const DOWN: &str = "\x1b[B";
const F6: &str = "\x1b[17~";
const F7: &str = "\x1b[18~";

fn one_marker() -> Sandbox {
    Sandbox::with(&[("a.txt", "marker\n")])
}

/// A browser whose search for `marker` is complete. `setting` is shell text to run before it.
fn browse(sandbox: &Sandbox, setting: &str) -> Pty {
    let mut pty = Pty::run(sandbox, &format!("{setting}\nexec \"$FORAGE\" -q marker"));
    pty.expect("up to date").expect("match 1/");
    pty.until("the count", |pty| {
        !pty.screen().contents().contains("at least")
    });
    pty
}

/// Shell text that makes a script in the home folder the editor, under the name `vim`.
fn editor(script: &str) -> String {
    format!(
        "cat >~/vim <<'END'\n#!/bin/sh\n{script}\nEND\n\
         chmod +x ~/vim; export SHELL=/bin/false EDITOR=\"$HOME/vim -p\""
    )
}

/// What the editor wrote to `~/out` after these keys.
fn editor_output(sandbox: &Sandbox, script: &str, keys: &str) -> Vec<u8> {
    let mut pty = browse(
        sandbox,
        &editor(&format!("({script}) >~/new; mv ~/new ~/out")),
    );
    let out = sandbox.home().join("out");
    pty.send(keys).until("the editor", |_| out.exists());
    fs::read(out).unwrap()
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
fn the_editor_gets_the_line_and_any_name_whole_with_no_shell() {
    let mut names = vec![
        &b"my dir/it's here.txt"[..],
        b"two\nlines.txt",
        b"at:12:3.txt",
        b"-n.txt",
    ];
    if cfg!(target_os = "linux") {
        names.push(b"r\xe9sum.txt");
    }
    for name in names {
        let sandbox = Sandbox::new();
        sandbox.write(OsStr::from_bytes(name), "x\nmarker\n");
        let tree = sandbox.tree().canonicalize().unwrap();
        let expected = [b"[-p][+2][", tree.as_os_str().as_bytes(), b"/", name, b"]"].concat();
        let arguments = editor_output(&sandbox, "printf '[%s]' \"$@\"", "\r");
        assert_eq!(arguments.as_bstr(), expected.as_bstr());
    }
}

#[test]
fn the_editor_has_the_keyboard_to_itself() {
    let sandbox = one_marker();
    let mut pty = browse(
        &sandbox,
        &editor("echo editing; read line; echo \"got $line\"; read line"),
    );
    assert!(pty.send("\r").expect("editing").is_restored());
    pty.send("every key\n").expect("got every key").send("\n");
    pty.expect("a.txt:1").send("zz").expect("markerzz");
}

#[test]
fn a_missing_editor_is_named_and_nothing_is_lost() {
    let sandbox = one_marker();
    let mut pty = browse(&sandbox, "export VISUAL=no-such-editor EDITOR=true");
    pty.send("\r")
        .expect("cannot start `no-such-editor`")
        .expect("a.txt:1");
}

#[test]
fn results_go_to_vim_as_a_quickfix_list() {
    let sandbox = Sandbox::with(&[("a.txt", "x\n\ta marker\n")]);
    let list = editor_output(&sandbox, "echo $2; cat \"$3\"", "\t\x11");
    assert!(
        list.starts_with(b"-q\n/") && list.ends_with(b"/a.txt:2:4: a marker\n"),
        "{}",
        list.as_bstr()
    );
}

#[test]
fn copying_goes_through_the_terminal() {
    let sandbox = one_marker();
    let mut pty = browse(&sandbox, "");
    pty.send(F6).expect("copied 1 location");
    // "a.txt:1" in base64.
    assert!(pty.output.contains_str("\x1b]52;c;YS50eHQ6MQ=="));
    pty.send(F7).expect("copied 1 passage");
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
fn a_pasted_line_break_and_tab_are_searched_for_and_press_nothing() {
    let sandbox = Sandbox::with(&[("a.rs", "if ok {\n\tgo();\n}\n")]);
    let mut pty = Pty::run(&sandbox, "EDITOR=false exec \"$FORAGE\"");
    pty.expect("up to date")
        .send("\x1b[200~if ok {\r\tgo();\x1b[201~");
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
    assert!(pty.screen().contents().contains("▌ tree a.rs:2"));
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
        .expect("▌ tree a.txt:2")
        .expect("│   1   a new first line");
}

#[test]
fn jumps_reach_a_definition_and_its_uses_and_come_back() {
    let sandbox = Sandbox::with(&[
        ("a.go", "package a\n\nfunc marker(k Kettle) {}\n"),
        ("b.go", "package a\n\ntype Kettle struct{}\n"),
    ]);
    let mut pty = browse(&sandbox, "");
    pty.send("\x0clld")
        .expect("def:Kettle")
        .expect("▌  3   type Kettle");
    pty.send("u").expect("ref:Kettle").expect("▌ tree a.go:3");
    pty.send("\x0f\x0f").expect("❯ marker");
}

#[test]
fn all_the_uses_in_the_same_file_come_before_those_further_off() {
    let gap = "\n".repeat(50);
    let here = format!("def marker(): pass\n{gap}marker(1)\n{gap}print(marker)\n");
    let sandbox = Sandbox::with(&[
        ("pkg/a.py", &here),
        ("pkg/b.py", "x = [marker, 2]\n"),
        ("c.py", "return marker + 3\n"),
    ]);
    let mut pty = browse(&sandbox, "");
    pty.send("\x18").expect("nearest to a.py");
    let screen = pty
        .until("the uses alone", |pty| {
            !pty.screen().contents().contains("a.py:1 ")
        })
        .expect("c.py:1")
        .screen();
    let at = |text| screen.contents().find(text).unwrap();
    assert!(at("a.py:52").max(at("a.py:103")) < at("b.py:1") && at("b.py:1") < at("c.py:1"));
}

#[test]
fn a_bad_opcode_is_explained_in_place_of_the_results() {
    let sandbox = one_marker();
    let mut pty = Pty::run(&sandbox, "exec \"$FORAGE\" -q op:zz");
    pty.expect("│  op: bad hex");
}

#[test]
fn searches_are_remembered_across_runs() {
    let sandbox = one_marker();
    browse(&sandbox, "").send(ESC).finish();
    Pty::run(&sandbox, "exec \"$FORAGE\"")
        .expect("Recent")
        .send("\r")
        .expect("a.txt:1");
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
    pty.expect("in a.txt:1")
        .expect("^F narrow")
        .send("\x06")
        .expect("Narrow");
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
