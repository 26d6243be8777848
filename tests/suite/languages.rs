//! What a language's table means for a search.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn hits(sandbox: &Sandbox, query: &str) -> Vec<Value> {
    sandbox.run(&["search", "--json", "--", query]).json()
}

fn places(sandbox: &Sandbox, query: &str) -> Vec<String> {
    let place = |hit: &Value| format!("{}:{}", hit["path"].as_str().unwrap(), hit["line"]);
    hits(sandbox, query).iter().map(place).collect()
}

#[test]
fn a_name_is_whole_as_its_language_spells_it() {
    let sandbox = Sandbox::with(&[
        ("a.rb", "def valid?\nend\n"),
        ("b.rb", "def valid\nend\n"),
        ("a.css", ".btn-primary-dark { top: 0 }\n"),
        ("b.css", ".btn-primary { top: 1 }\n"),
        ("c.css", ".btn { top: 2 }\n"),
        ("a.ts", "class A {\n  #tally() {}\n}\n"),
        ("b.ts", "class B {\n  tally() {}\n}\n"),
    ]);
    for (name, expected) in [
        ("valid?", "a.rb:1"),
        ("valid", "b.rb:1"),
        ("btn-primary", "b.css:1"),
        ("btn", "c.css:1"),
        ("#tally", "a.ts:2"),
        ("tally", "b.ts:2"),
    ] {
        for query in [name, &format!("def:{name}")] {
            assert_eq!(places(&sandbox, query)[..1], [expected], "{query}");
        }
    }
}

#[test]
fn the_first_line_names_the_language_of_a_file_with_no_extension() {
    let sandbox = Sandbox::with(&[("bin/brew", "#!/usr/bin/env ruby\ndef steep\nend\n")]);
    assert_eq!(places(&sandbox, "def:steep lang:ruby"), ["bin/brew:2"]);
}

#[test]
fn a_system_call_has_the_name_that_its_macro_makes() {
    let sandbox = Sandbox::with(&[
        ("a.c", "long f(void) { return sys_read(0); }\n"),
        ("b.c", "SYSCALL_DEFINE1(read, int, fd)\n{\n}\n"),
    ]);
    assert_eq!(places(&sandbox, "sys_read"), ["b.c:1", "a.c:1"]);
    assert_eq!(places(&sandbox, "def:read"), ["b.c:1"]);
    assert!(
        sandbox
            .run(&["outline", "b.c"])
            .text()
            .contains("function sys_read")
    );
}

fn notebook() -> Value {
    let output = json!({"data": {"image/png": "iVBORimage", "text/plain": ["accuracy 0.9"]}});
    json!({
        "cells": [
            {"cell_type": "markdown", "source": ["# Brewing\n", "![pot](data:image/png;base64,iVBORimage)"]},
            {"cell_type": "code", "outputs": [output], "source": ["def brew(kind):\n", "\tprint(\"caf\u{e9}\")\n"]},
            {"cell_type": "code", "outputs": [], "source": "import pot\nshow(accuracy)"},
        ],
        "metadata": {"kernelspec": {"language": "python"}},
    })
}

#[test]
fn a_notebook_is_searched_as_its_cells_at_the_lines_of_its_file() {
    let pretty = format!("{:#}", notebook()).replace('é', "\\u00e9");
    let saved_on_windows = format!("\u{feff}{}", pretty.replace('\n', "\r\n"));
    for text in [&pretty, &saved_on_windows, &notebook().to_string()] {
        let sandbox = Sandbox::with(&[("a.ipynb", text)]);
        let line_of = |part| 1 + text.lines().position(|line| line.contains(part)).unwrap();
        for (query, part, cell) in [
            ("def:brew lang:python", "def brew", "cell 2"),
            ("café lang:notebook", "print(", "cell 2"),
            ("accuracy", "show(accuracy)", "cell 3"),
            ("0.9", "0.9", "cell 2, output"),
        ] {
            let hit = &hits(&sandbox, query)[0];
            assert_eq!(
                (&hit["line"], &hit["note"]),
                (&json!(line_of(part)), &json!(cell)),
                "{query}"
            );
        }
        let passage = &hits(&sandbox, "def:brew")[0];
        assert_eq!(passage["start_line"], passage["line"]);
        assert_eq!(places(&sandbox, "iVBORimage OR word:cell_type"), [""; 0]);
        let raw = sandbox.run(&["grep", "-l", "iVBORimage"]);
        assert_eq!(raw.text().trim(), "a.ipynb");
    }
}

#[test]
fn a_notebooks_outline_is_its_cells_and_a_broken_one_is_json() {
    let text = format!("{:#}", notebook());
    let sandbox = Sandbox::with(&[("a.ipynb", &text), ("cut.ipynb", &text[..200])]);
    let entries = sandbox.run(&["outline", "--json", "a.ipynb"]).json();
    let entry = |entry: &Value| format!("{} {}", entry["depth"], entry["name"].as_str().unwrap());
    let expected = ["0 cell 1", "1 Brewing", "0 cell 2", "1 brew", "0 cell 3"];
    assert_eq!(entries.iter().map(entry).collect::<Vec<_>>(), expected);
    assert_eq!(hits(&sandbox, "word:cell_type")[0]["language"], "json");
}
