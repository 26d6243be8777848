//! Files as people have them.

use super::Tree;
use crate::sandbox::Sandbox;

#[test]
fn byte_order_marks_are_honoured() {
    let tree = Tree::with_bytes(&[
        ("u8.txt", b"\xef\xbb\xbfusing X\n"),
        ("u16le.txt", b"\xff\xfeu\0s\0i\0n\0g\0\n\0"),
        ("u16be.txt", b"\xfe\xff\0u\0s\0i\0n\0g\0\n"),
        ("nobom.txt", b"u\0s\0i\0n\0g\0\n\0"),
    ]);
    tree.check(
        "--column ^using",
        "u16be.txt:1:1:using\nu16le.txt:1:1:using\nu8.txt:1:1:using X\n",
    );
    tree.check("-l -E utf-16le ^using -g n*", "nobom.txt\n");
    tree.check("-l -E none using", "u8.txt\n");
}

#[test]
fn latin_1_is_searched_as_bytes_unless_it_is_named() {
    let tree = Tree::with_bytes(&[("a.txt", b"caf\xe9 marker\n")]);
    tree.check("marker", b"a.txt:caf\xe9 marker\n");
    tree.check(r"-l '(?-u)caf\xe9'", "a.txt\n");
    tree.check("café", "");
    tree.check("-E latin1 café", "a.txt:café marker\n");
}

#[test]
fn a_carriage_return_ends_a_line_only_with_crlf() {
    let tree = Tree::with(&[("a.txt", "begin\r\nend\r\n")]);
    tree.check("end$", "");
    tree.check("--crlf -n end$", "a.txt:2:end\r\n");
    tree.check("--crlf -x begin", "a.txt:begin\r\n");
}

#[test]
fn binary_files_are_skipped_unless_named_or_asked_for() {
    let tree = Tree::with(&[("a.bin", "head\0marker\n")]);
    let note = "binary file matches (found \"\\0\" byte around offset 4)\n";
    tree.check("marker", "");
    tree.check("-a marker", "a.bin:head\0marker\n");
    tree.check("--binary marker", format!("a.bin: {note}"));
    tree.check("marker a.bin", note);
}

#[test]
fn a_line_that_is_read_before_an_early_nul_is_found_with_or_without_an_index() {
    let wide = format!("\u{feff}ab\n{}\0", "filler\n".repeat(2000));
    let wide: Vec<_> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(_, &[u8]); 3] = [("a", b"ab\nc\0"), ("b", b"abc\n\0"), ("c", &wide)];
    Tree::with_bytes(&files).check("-l ab", "a\nc\n");
}

#[test]
fn a_late_nul_is_met_at_the_same_point_with_or_without_an_index() {
    let late = format!("marker\n{}\0tail\n", "filler\n".repeat(20_000));
    let tree = Tree::with(&[("b.log", &late)]);
    tree.check("-l marker", "b.log\n");
    tree.check("-al tail", "b.log\n");
    // As in ripgrep, the buffer that the long line leaves behind takes in the NUL at once.
    Tree::with(&[("a.js", &"a;".repeat(100_000)), ("b.log", &late)]).check("-l marker", "");
}

#[test]
fn a_line_longer_than_the_index_reads_at_once_is_searched_throughout() {
    // The index reads 8 MiB at a time, so the first word lies across a cut.
    let text = format!("{}straddler  tailpiece\nnext\n", " ".repeat((8 << 20) - 4));
    let tree = Tree::with(&[("a.txt", &text)]);
    tree.check(
        "-now straddler|tailpiece",
        "a.txt:1:straddler\na.txt:1:tailpiece\n",
    );
    tree.check("-n next", "a.txt:2:next\n");
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_when_asked_and_a_fifo_is_passed_over() {
    let sandbox = Sandbox::with(&[("real/a.txt", "marker\n")]);
    for (target, link) in [("real", "link"), ("missing", "broken"), ("..", "real/loop")] {
        std::os::unix::fs::symlink(target, sandbox.tree().join(link)).unwrap();
    }
    let mut mkfifo = std::process::Command::new("mkfifo");
    assert!(
        mkfifo
            .arg(sandbox.tree().join("pipe"))
            .status()
            .unwrap()
            .success()
    );
    let tree = Tree::indexed(sandbox);
    tree.check("-l marker", "real/a.txt\n");
    tree.check("-l marker link", "link/a.txt\n");
    tree.check_in("", "-L -l marker", 2, "link/a.txt\nreal/a.txt\n");
}

/// Other systems refuse a name that is not UTF-8.
#[cfg(target_os = "linux")]
#[test]
fn odd_names_are_printed_byte_for_byte() {
    use bstr::ByteSlice;
    let sandbox = Sandbox::new();
    for name in [
        &b"r\xe9sum.txt"[..],
        b"two\nlines.txt",
        b"at:12:3.txt",
        b"-n.txt",
    ] {
        sandbox.write(name.to_path().unwrap(), "marker\n");
    }
    let tree = Tree::indexed(sandbox);
    tree.check(
        "-l0 marker",
        b"-n.txt\0at:12:3.txt\0r\xe9sum.txt\0two\nlines.txt\0",
    );
    for run in tree.runs_in("", &["--json", "marker", "-g", "r*"]) {
        let first = r#"{"type":"begin","data":{"path":{"bytes":"culzdW0udHh0"}}}"#;
        assert_eq!(run.text().lines().next(), Some(first));
    }
}
