use crate::pty::Pty;
use crate::sandbox::Sandbox;

const F10: &str = "\x1b[21~";

fn paste(sandbox: &Sandbox, text: &str) -> Pty {
    let mut pty = Pty::run(sandbox, "EDITOR=false exec \"$FORAGE\"");
    let text = text.replace('\n', "\r");
    pty.settled().send(&format!("\x1b[200~{text}\x1b[201~"));
    pty
}

#[test]
fn a_message_shows_its_values_and_one_key_makes_it_plain() {
    let sandbox = Sandbox::with(&[
        ("a.c", "f(\"lid %d is %s\");\n"),
        ("old.log", "15:04:05 lid 3 is stuck\n"),
    ]);
    let mut pty = paste(&sandbox, "15:04:05 lid 3 is stuck\n");
    pty.expect("read as a message").expect("F10 plain text");
    pty.expect("│     ╰ stuck").expect("╰ 3");
    pty.send(F10)
        .expect("\"15:04:05 lid 3 is stuck\"")
        .expect("old.log:1");
    pty.send(F10).expect("read as a message");
}

#[test]
fn a_trace_is_one_item_and_its_outside_frames_are_dimmed() {
    let sandbox = Sandbox::with(&[("pot.py", "def pour():\n    spill()\n")]);
    let trace = "Traceback (most recent call last):\n  File \"/ci/pot.py\", line 2, in pour\n  File \"/lib/mop.py\", line 7, in spill\n";
    let mut pty = paste(&sandbox, trace);
    pty.expect("[pasted 3 lines]")
        .expect("2 frames, 1 not here")
        .expect("pot.py:2");
    let screen = pty.expect("/lib/mop.py:7  spill").screen();
    let row = screen
        .contents()
        .lines()
        .position(|row| row.contains("mop.py"))
        .unwrap();
    assert!(screen.cell(row as u16, 5).unwrap().dim());
    pty.send("lang:pyt")
        .expect("tab  python")
        .send("\t")
        .expect("[pasted 3 lines] lang:python");
    pty.send("\x17\x17\x17\x7f\x7f")
        .expect("a name, a question");
}

#[test]
fn two_pasted_lines_match_both_lines() {
    let sandbox = Sandbox::with(&[("a.rs", "\nif ok {\n\tgo();\n}\n")]);
    let mut pty = paste(&sandbox, "if ok {\n\tgo();");
    pty.expect("read as code")
        .expect("a.rs:2")
        .expect("match 1/2");
}
