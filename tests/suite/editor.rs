//! From the browser to the user's editor.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use bstr::ByteSlice;

use crate::browser::{browse, editor, one_marker};
use crate::sandbox::Sandbox;

const MARK_ALL_AND_SEND: &str = "\x1b[20~\x11";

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
fn a_plain_vi_gets_one_line_and_each_file_once() {
    let sandbox = Sandbox::with(&[
        ("a.txt", "marker\nmarker 2\n"),
        ("b.txt", "marker\nmarker 3\n"),
    ]);
    let setting = editor("echo $# >~/out") + "; mv ~/vim ~/vi; EDITOR=~/vi";
    browse(&sandbox, &setting)
        .send(MARK_ALL_AND_SEND)
        .expect("only the first one's line");
    assert_eq!(fs::read(sandbox.home().join("out")).unwrap(), b"3\n");
}

#[test]
#[ignore = "needs Vim"]
fn vim_gets_every_place_whatever_its_name_and_text() {
    let names = [
        "$HOME.go",
        "a:1:2: b.go",
        "it's \"é\" \\ %#|.go",
        "two\nlines.go",
    ];
    let line = r#"marker := M{"key": {404: "gone"}}"#;
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(name, format!("x\n\t{line}\n"));
    }
    // By a link named `vi`, as most systems have it.
    let mut pty = browse(
        &sandbox,
        "ln -s \"$(command -v vim)\" ~/vi; export EDITOR=\"$HOME/vi --clean --cmd 'set enc=utf-8'\"",
    );
    pty.send(MARK_ALL_AND_SEND).expect("(1 of 4)");
    pty.send(":let g:seen = [] | silent cdo call add(g:seen, [expand('%:t'), line('.'), col('.'), getline('.')])\r");
    pty.send(":call writefile([json_encode(g:seen)], $HOME . '/out') | qa\r")
        .expect("sent 4 locations");
    let out = fs::read(sandbox.home().join("out")).unwrap();
    let mut seen: Vec<(String, usize, usize, String)> = serde_json::from_slice(&out).unwrap();
    seen.sort();
    assert_eq!(
        seen,
        names.map(|name| (name.into(), 2, 2, format!("\t{line}")))
    );
}
