//! A pager's keys in the preview.

use super::small;
use crate::pty::Pty;
use crate::sandbox::Sandbox;

fn reading(sandbox: &Sandbox) -> Pty {
    let mut pty = small(sandbox, "-q marker");
    pty.expect("match 1/").send("\x0c");
    pty
}

fn pots() -> Sandbox {
    let gap = "\n".repeat(39);
    let text = format!("marker pot\n{gap}a Pot(\n{gap}pots\n{gap}the pot\n");
    Sandbox::with(&[("a.txt", &text)])
}

#[test]
fn finding_counts_steps_and_can_be_given_up() {
    let sandbox = pots();
    let mut pty = reading(&sandbox);
    pty.send("/pot")
        .expect("found 1/4")
        .send("\rnn")
        .expect("found 3/4")
        .expect("▌ 81 ");
    pty.send("/Pot(").expect("found 1/1").expect("▌ 41 ");
    pty.send("x").expect("not found").expect("▌ 81 ");
    pty.send("\x7f")
        .expect("▌ 41 ")
        .send("\x1b")
        .expect("▌ 81 ")
        .expect("match 1/1");
}

#[test]
fn a_star_finds_that_very_word_and_long_moves_can_be_retraced() {
    let sandbox = pots();
    let mut pty = reading(&sandbox);
    pty.send("l*").expect("found 2/2").expect("▌121 ");
    pty.send("60G5j").expect("▌ 65 ").send("g").expect("▌  1 ");
    pty.send("\x0f")
        .expect("▌ 65 ")
        .send("\x0f")
        .expect("▌121 ")
        .send("\x0f")
        .expect("▌  1 ");
}

#[test]
fn a_long_line_is_wrapped_or_scrolled_to() {
    let text = format!("marker\n{}finally\nbelow\n", "word ".repeat(25));
    let sandbox = Sandbox::with(&[("a.txt", &text)]);
    let mut pty = reading(&sandbox);
    pty.send("z").expect_gone("a.txt:1").expect_gone("finally");
    pty.send("W").expect("word finally").expect("  3   below");
    pty.send("W")
        .expect_gone("finally")
        .send(">>>>")
        .expect("finally")
        .expect("from column 71");
    pty.send("<<").expect("▌  1   marker");
}

#[test]
fn a_result_keeps_its_place_while_another_is_read() {
    let text = format!("marker\n{}", "line\n".repeat(90));
    let sandbox = Sandbox::with(&[("a.txt", &text), ("b.txt", "one more marker\n")]);
    let mut pty = small(&sandbox, "-q file:.txt\\ marker");
    pty.expect("b.txt:1").expect("a.txt:1");
    let screen = pty.screen().contents();
    let (away, back) = match screen.find("a.txt:1") < screen.find("b.txt:1") {
        true => ("\x0c70GJ", "K"),
        false => ("\x0cJ70GK", "J"),
    };
    pty.send(away)
        .expect("▌  1   one more")
        .send(back)
        .expect("▌ 70 ");
}

#[test]
fn a_line_is_reached_in_a_file_that_is_read_in_parts() {
    let text = format!(
        "marker\n{}last\n",
        format!("{}\n", "-".repeat(999)).repeat(18_000)
    );
    let sandbox = Sandbox::with(&[("a.log", &text)]);
    let mut pty = small(&sandbox, "-q marker");
    pty.expect("a.log:1")
        .send("\x0c18002G")
        .expect("▌18002   last");
}
