use serde_json::json;

use crate::sandbox::Sandbox;

const COLOURS: &str = "package p\n\ntype Colour int\n\nconst (\n\tRed Colour = iota + 1\n\tBlue\n\tFar = other.X\n)\n";

#[test]
fn prints_each_constant_as_text_or_json() {
    let sandbox = Sandbox::with(&[("p/a.go", COLOURS)]);
    let run = sandbox.run(&["constants", "p/a.go"]);
    let expected = "p/a.go:6: Red Colour = 1\np/a.go:7: Blue Colour = 2\np/a.go:8: Far = unknown\n";
    assert_eq!((run.status, run.text().as_str()), (Some(0), expected));
    assert_eq!(
        sandbox.run(&["constants", "--json", "./p/a.go"]).json()[1..],
        [
            json!({"path": "./p/a.go", "line": 7, "name": "Blue", "type": "Colour", "value": "2"}),
            json!({"path": "./p/a.go", "line": 8, "name": "Far", "type": null, "value": null}),
        ]
    );
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    let sandbox = Sandbox::with(&[("a.go", COLOURS)]);
    let expected = sandbox.run(&["constants", "a.go"]).text();
    assert!(expected.contains("Blue Colour = 2"));
    let windows = format!("\u{feff}{}", COLOURS.trim_end().replace('\n', " \r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"/* caf\xe9 */", COLOURS.as_bytes()].concat();
    for bytes in [windows.into_bytes(), utf16, latin1] {
        sandbox.write("a.go", bytes);
        assert_eq!(sandbox.run(&["constants", "a.go"]).text(), expected);
    }
}

#[test]
fn the_status_tells_none_from_an_error() {
    let sandbox = Sandbox::with(&[("a.go", COLOURS), ("none.go", "package p\n")]);
    assert_eq!(sandbox.run(&["constants", "none.go"]).status, Some(1));
    let run = sandbox.run(&["constants", "missing.go", "a.go"]);
    assert_eq!((run.status, run.text().lines().count()), (Some(2), 3));
    assert!(
        run.stderr.starts_with("forage: missing.go: "),
        "{}",
        run.stderr
    );
}
