//! The browser on a terminal that is slow, talks back or stops it.

use rustix::process::Signal;

use crate::browser::{browse, editor, one_marker};
use crate::pty::Pty;

#[test]
fn a_sequence_split_between_reads_is_one_key() {
    let sandbox = one_marker();
    let mut pty = browse(&sandbox, "");
    // The echo of each letter shows that the bytes after it have been read.
    pty.send("y\x1b[")
        .expect("markery")
        .send("Dx")
        .expect("markerxy");
}

#[test]
fn replies_are_not_typed_and_each_escape_counts() {
    let sandbox = one_marker();
    let mut pty = browse(&sandbox, "");
    pty.send("\x1b]11;rgb:0000/0000/0000\x1b\\\x1b[>0;276;0cs")
        .expect("❯ markers\n");
    assert!(pty.send("\x7f\x0c\x1b\x1b").finish().success());
}

#[test]
fn a_resize_is_drawn_after_an_unknown_key() {
    let sandbox = one_marker();
    let mut pty = browse(&sandbox, "");
    pty.send("\x1b[E").resize(80, 24);
    pty.until("the narrow layout", |pty| {
        let screen = pty.screen().contents();
        screen.contains("▌ a.txt:1") && !screen.contains("││")
    });
}

#[test]
fn a_stop_signal_gives_the_terminal_back_until_it_is_continued() {
    let sandbox = one_marker();
    let script =
        r#"set -m; sh -c 'echo $$ >~/pid; exec "$FORAGE" -q marker'; echo in-shell; read x; fg"#;
    let mut pty = Pty::run(&sandbox, script);
    pty.expect("a.txt:1");
    let pid = std::fs::read_to_string(sandbox.home().join("pid")).unwrap();
    let pid = rustix::process::Pid::from_raw(pid.trim().parse().unwrap()).unwrap();
    rustix::process::kill_process(pid, Signal::TSTP).unwrap();
    assert!(pty.expect("in-shell").is_restored());
    pty.send("\n")
        .expect("a.txt:1")
        .send("zz")
        .expect("markerzz");
}

#[test]
fn ctrl_c_and_sigterm_end_it_while_drawing_is_blocked() {
    let sandbox = one_marker();
    let mut pty = browse(&sandbox, "");
    pty.stall();
    assert!(pty.send("x\x03").finish().success());
    let mut pty = browse(&sandbox, "");
    pty.stall();
    pty.send("x").signal(Signal::TERM);
    assert!(pty.finish().signal().is_some());
}

#[test]
fn sigterm_ends_the_editor_too() {
    let sandbox = one_marker();
    let script = "trap '' HUP; trap 'touch ~/ended; exit' TERM; echo editing; for n in $(seq 600); do sleep 0.05; done";
    let mut pty = browse(&sandbox, &editor(script));
    pty.send("\r").expect("editing").signal(Signal::TERM);
    assert!(pty.finish().signal().is_some());
    pty.until("the editor's end", |_| {
        sandbox.home().join("ended").exists()
    });
}
