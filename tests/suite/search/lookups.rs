//! `value:` and `op:`.

use super::{hits, places, text};
use crate::sandbox::Sandbox;

const COLOURS: &str = "package paint

type Colour int

const (
\tRed Colour = iota + 16
\tGreen
\tBlue
)
";

#[test]
fn a_value_finds_its_constant_in_any_base() {
    let sandbox = Sandbox::with(&[
        ("colour.go", COLOURS),
        ("other.h", "#define UNRELATED 17\n"),
    ]);
    for query in ["Colour value:17", "Colour value:0x11"] {
        assert_eq!(places(&sandbox, query), ["colour.go:7"]);
        assert_eq!(text(&hits(&sandbox, query)[0], "match"), "value");
    }
    assert_eq!(super::files(&sandbox, "value:17"), ["colour.go", "other.h"]);
    assert_eq!(places(&sandbox, "Colour value:99"), [""; 0]);
}

#[test]
fn an_encoding_finds_its_instruction() {
    let sandbox = Sandbox::with(&[
        (
            "x86/names.go",
            "package x86\n\nconst (\n\tAADD = iota\n\tALOOP\n)\n",
        ),
        ("notes.txt", "nothing of the kind\n"),
    ]);
    assert_eq!(places(&sandbox, "op:e2fe")[0], "x86/names.go:5");
    assert_eq!(text(&hits(&sandbox, "op:e2fe")[0], "match"), "opcode");
}

#[test]
fn bad_hex_is_an_error() {
    let run = Sandbox::with(&[("a.txt", "x\n")]).run(&["search", "op:zz"]);
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.contains("hex"), "{}", run.stderr);
}
