//! Files as people have them: the index, `search`, `grep` and the preview agree on each.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::pty::Pty;
use crate::sandbox::Sandbox;

fn search(sandbox: &Sandbox, query: &str) -> Vec<Value> {
    let run = sandbox.run(&["search", "--json", "--", query]);
    assert_eq!(run.stderr, "", "{query}");
    run.json()
}

/// Each result as `path:line match`, with its copies.
fn places(sandbox: &Sandbox, query: &str) -> Vec<String> {
    let mut places = BTreeSet::new();
    for hit in search(sandbox, query) {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        for at in std::iter::once(&hit).chain(hit["copies"].as_array().unwrap()) {
            let (path, kind) = (text(&at["path"]), text(&hit["match"]));
            places.insert(format!("{path}:{} {kind}", hit["line"]));
        }
    }
    places.into_iter().collect()
}

fn browse(sandbox: &Sandbox, query: &str) -> Pty {
    let query = shell_words::quote(query);
    let mut pty = Pty::run(sandbox, &format!("exec \"$FORAGE\" -q {query}"));
    pty.settled();
    pty
}

/// The rows of the screen, from the middle on, where the preview is.
fn preview(pty: &Pty) -> Vec<String> {
    let columns = 60.try_into().unwrap();
    pty.screen().rows(columns, columns).collect()
}

fn expect_in_preview(pty: &mut Pty, text: &str) {
    pty.until(text, |pty| {
        preview(pty).iter().any(|row| row.contains(text))
    });
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let text = "using first;\n// 設定 é\nint marker = 1; // end\n";
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        marked.encode_utf16().flat_map(to_bytes).collect()
    };
    let answers = |bytes: &[u8]| {
        let sandbox = Sandbox::new();
        sandbox.write("a.c", bytes);
        let queries = ["marker", "sym:marker", "/^using/", "/end$/", "設定"];
        let hits = queries.map(|query| search(&sandbox, query));
        assert!(hits.iter().all(|hits| hits.len() == 1), "{hits:?}");
        let grep = sandbox.run(&["grep", "--crlf", "--column", "-o", "^using|end$|設定"]);
        let mut pty = browse(&sandbox, "marker");
        for row in ["1   using first; ", "2   // 設定 é ", "// end "] {
            expect_in_preview(&mut pty, row);
        }
        (hits, grep.text().replace('\r', ""))
    };
    let clean = answers(text.as_bytes());
    assert_eq!(clean.1, "a.c:1:1:using\na.c:2:4:設定\na.c:3:20:end\n");
    for (way, bytes) in [
        ("marked", format!("\u{feff}{text}").into_bytes()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("no final newline", text.trim_end().into()),
    ] {
        assert_eq!(answers(&bytes), clean, "{way}");
    }
}

#[test]
fn what_is_not_utf_8_is_searched_as_bytes_or_is_binary() {
    let sandbox = Sandbox::new();
    sandbox.write("latin.txt", b"caf\xe9 marker\n");
    sandbox.write("unmarked.txt", b"m\0a\0r\0k\0e\0r\0\n\0");
    assert_eq!(places(&sandbox, "marker"), ["latin.txt:1 exact"]);
    assert_eq!(search(&sandbox, "marker")[0]["text"], "caf\u{fffd} marker");
    assert_eq!(places(&sandbox, "\"café\""), [""; 0]);
    expect_in_preview(&mut browse(&sandbox, "marker"), " marker ");
}

#[test]
fn case_is_folded_simply_and_beyond_ascii() {
    let sandbox = Sandbox::with(&[
        ("a.txt", "Журнал\n"),
        ("b.txt", "\u{212a}elvin\n"),
        ("c.txt", "ma\u{17f}k\n"),
        ("d.txt", "STRASSE\n"),
    ]);
    for (word, path) in [("журнал", "a.txt"), ("kelvin", "b.txt"), ("mask", "c.txt")] {
        let forms = [
            (word.to_owned(), "exact"),
            (format!("\"{word}\""), "exact"),
            (format!("/{word}/"), "regex"),
        ];
        for (query, kind) in forms {
            assert_eq!(places(&sandbox, &query), [format!("{path}:1 {kind}")]);
        }
    }
    assert_eq!(places(&sandbox, "\"straße\""), [""; 0]);
}

#[test]
fn short_words_and_text_without_spaces_are_found() {
    let sandbox = Sandbox::with(&[
        ("a.txt", "ok"),
        ("b.txt", "x != y\n"),
        ("c.txt", "読込設定値\n"),
        ("d.s", "TEXT runtime·clearPages(SB)\n"),
        ("e.md", "see “clearPages”—twice\n"),
    ]);
    assert_eq!(places(&sandbox, "ok"), ["a.txt:1 exact"]);
    assert_eq!(places(&sandbox, "!="), ["b.txt:1 exact"]);
    assert_eq!(places(&sandbox, "設定"), ["c.txt:1 part"]);
    assert_eq!(
        places(&sandbox, "clearPages"),
        ["d.s:1 exact", "e.md:1 exact"]
    );
}

#[test]
fn long_lines_and_words_are_searched_throughout_and_clipped() {
    let (zeros, hash) = ("0".repeat(35_000), "a1b2c3d4e5f6a7b8c9d0".repeat(3));
    let sandbox = Sandbox::with(&[
        ("a.js", &format!("short_marker\n{zeros}tail_marker\n")),
        ("b.c", &format!("blob = {zeros}cafe77{zeros}\n")),
        ("c.rs", &format!("fn {hash}() {{}}\n")),
        ("d.js", &"q;".repeat(2000)),
    ]);
    for (query, path, line) in [
        ("short_marker", "a.js", 1),
        ("tail_marker", "a.js", 2),
        ("cafe77", "b.c", 1),
        ("afe77", "b.c", 1),
        (&hash, "c.rs", 1),
        ("q", "d.js", 1),
    ] {
        let hit = &search(&sandbox, query)[0];
        let text = hit["text"].as_str().unwrap();
        assert_eq!((&hit["path"], &hit["line"]), (&path.into(), &line.into()));
        assert!(text.contains(query) && text.len() < 600, "{query}: {text}");
    }
    assert_eq!(search(&sandbox, "q").len(), 1);
}

#[test]
fn a_word_longer_than_the_index_keeps_is_found_by_all_of_itself() {
    let mut random = fastrand::Rng::with_seed(1);
    let word: String = (0..700).map(|_| random.lowercase()).collect();
    let sandbox = Sandbox::with(&[("a.txt", &format!("key = {word};\n"))]);
    assert_eq!(places(&sandbox, &word), ["a.txt:1 exact"]);
    assert_eq!(places(&sandbox, &word[..400]), ["a.txt:1 part"]);
    assert_eq!(places(&sandbox, &word[100..340]), ["a.txt:1 substring"]);
}

#[test]
fn links_and_fifos_are_passed_over() {
    let sandbox = Sandbox::with(&[("real/a.txt", "marker\n")]);
    for (target, link) in [("real", "link"), ("missing", "broken"), ("..", "real/loop")] {
        std::os::unix::fs::symlink(target, sandbox.tree().join(link)).unwrap();
    }
    let mkfifo = |name| {
        let made = Command::new("mkfifo")
            .arg(sandbox.tree().join(name))
            .status();
        assert!(made.unwrap().success());
    };
    mkfifo("pipe");
    assert_eq!(places(&sandbox, "marker"), ["real/a.txt:1 exact"]);
    expect_in_preview(&mut browse(&sandbox, "marker"), "marker");

    let named = sandbox.run(&["search", "marker", "pipe"]);
    assert_eq!((named.status, named.stderr.lines().count()), (Some(2), 1));

    std::fs::remove_file(sandbox.tree().join("real/a.txt")).unwrap();
    mkfifo("real/a.txt");
    for command in ["search", "grep"] {
        let run = sandbox.run(&[command, "--no-refresh", "marker"]);
        assert_eq!(run.status, Some(1), "{command}: {run:?}");
    }
}

#[test]
fn a_file_of_any_name_is_found_and_previewed() {
    let mut names = vec![&b"two\nlines.txt"[..], b"at:12:3.txt", b"-n.txt"];
    if cfg!(target_os = "linux") {
        names.push(b"r\xe9sum.txt");
    }
    for name in names {
        let sandbox = Sandbox::new();
        sandbox.write(OsStr::from_bytes(name), "marker and more\n");
        let shown = String::from_utf8_lossy(name);
        assert_eq!(places(&sandbox, "marker"), [format!("{shown}:1 exact")]);
        expect_in_preview(&mut browse(&sandbox, "marker"), "and more");
    }
}

/// `ulimit -d` covers all that a process allocates only on Linux.
#[cfg(target_os = "linux")]
#[test]
fn a_line_larger_than_the_memory_at_hand_is_indexed_searched_and_previewed() {
    use std::io::Write;

    // The count and the preview may each hold two windows of 8 MiB at the same moment.
    const LIMIT_MIB: usize = 80;
    let sandbox = Sandbox::new();
    let mut file = std::fs::File::create(sandbox.tree().join("a.txt")).unwrap();
    let blanks = vec![b' '; 1 << 20];
    (0..LIMIT_MIB + 1).for_each(|_| file.write_all(&blanks).unwrap());
    file.write_all(b"marker at last\n").unwrap();

    // Each thread's stack counts against the limit.
    let limited = format!(
        "ulimit -d {}; export RAYON_NUM_THREADS=2 RUST_MIN_STACK=524288",
        LIMIT_MIB << 10
    );
    let search = sandbox.run_after(&limited, &["search", "--json", "marker"]);
    let hits = search.json();
    assert!(
        hits[0]["text"]
            .as_str()
            .unwrap()
            .ends_with("marker at last")
    );
    let mut browser = Pty::run(&sandbox, &format!("{limited}; exec \"$FORAGE\" -q marker"));
    expect_in_preview(&mut browser, "marker at last");
}

#[test]
fn a_closed_pipe_ends_a_search_quietly() {
    let sandbox = Sandbox::with(&[("a.txt", "marker\n")]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.command(&["search", "marker"]);
    let output = command.stdout(writer).stderr(Stdio::piped()).output();
    let run = crate::sandbox::Run::from(output.unwrap());
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
}

#[test]
fn a_source_file_with_a_nul_in_a_string_is_searched() {
    let sandbox = Sandbox::with(&[
        ("a.js", "const end = '\0';\nfunction marker() {}\n"),
        ("b.ts", "G\0\0\0 marker\0\0"),
    ]);
    let found = sandbox.run(&["search", "--json", "marker"]).json();
    assert_eq!((found.len(), &found[0]["line"]), (1, &2.into()));
}

#[test]
fn a_notebook_is_read_as_python_and_jupyter_write_it() {
    let notebook = r##"{"cells": [
{"cell_type": "code", "outputs": [
 {"traceback": ["\u001b[31mScorched\u001b[0m at noon"], "data": {"application/json": NaN}}],
 "source": "# heat\nheat = 1"},
{"cell_type": "code", "source": ["%%bash\n", "heat=2"]},
{"cell_type": "code", "source": [
      "print(heat)"]}]}"##;
    let sandbox = Sandbox::with(&[("n.ipynb", notebook)]);
    assert_eq!(
        sandbox.run(&["search", "\"Scorched at noon\""]).status,
        Some(0)
    );
    // As forage counts the column, and as grep does.
    for place in ["n.ipynb:7:7", "n.ipynb:7:14"] {
        assert_eq!(
            sandbox.run(&["definition", "--json", place]).json()[0]["line"],
            4
        );
    }
}
