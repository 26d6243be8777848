//! What changes when the output is a terminal.

use bstr::ByteSlice;

use crate::pty::Pty;
use crate::sandbox::Sandbox;

fn on_terminal(sandbox: &Sandbox, arguments: &str) -> Pty {
    let mut pty = Pty::run(sandbox, &format!("exec \"$FORAGE\" grep {arguments}"));
    assert!(pty.finish().success());
    pty
}

#[test]
fn contents_and_names_cannot_drive_the_terminal() {
    let text = "marker \x1b[2J\x07 x\ry \u{9b}z\r\n";
    let sandbox = Sandbox::with(&[("a\x1b[2J\u{9c}.log", text)]);
    assert_eq!(
        on_terminal(&sandbox, "marker").screen().contents(),
        "a␛[2J<U+009C>.log\n1:marker ␛[2J␇ x␍y <U+009B>z"
    );
    for mode in [
        "marker",
        "--files",
        "-c marker",
        "--json marker",
        "-o '(?-u).'",
    ] {
        let output = &on_terminal(&sandbox, mode).output;
        let controls = ["\x1b[2J", "\x07", "\u{9b}", "\u{9c}"];
        let is_clean = !controls.iter().any(|control| output.contains_str(control));
        assert!(is_clean, "{mode}: {:?}", output.as_bstr());
    }
}

#[test]
fn locations_are_links() {
    let sandbox = Sandbox::with(&[("é b.txt", "x\nmarker\n")]);
    let path = sandbox
        .tree()
        .canonicalize()
        .unwrap()
        .join("%C3%A9%20b.txt");
    let path = path.display();
    let has = |arguments, text: &str| on_terminal(&sandbox, arguments).output.contains_str(text);
    assert!(has("marker", "\x1b]8;;file://"));
    assert!(has("-l marker", &format!("{path}\x1b\\")));
    assert!(has(
        "--hyperlink-format=vscode marker",
        &format!("vscode://file{path}:2:1\x1b\\")
    ));
    assert!(!has("--hyperlink-format=none marker", "\x1b]"));
    assert!(!has("--color=never marker", "\x1b"));
}
