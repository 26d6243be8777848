use super::{explain, guards, in_function};

#[track_caller]
fn check_guards(path: &str, cases: &[(&str, &str)]) {
    let found: Vec<_> = cases
        .iter()
        .map(|(statements, _)| (*statements, guards(&in_function(path, statements))))
        .collect();
    let wrong: Vec<_> = found
        .iter()
        .zip(cases)
        .filter(|(found, case)| found.1 != case.1)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn go_guards() {
    check_guards(
        "a.go",
        &[
            (
                "if a { return }; if b { g() }; if c { if d { HERE; } }",
                "not a; c; d",
            ),
            ("if a { if b { return }; throw(\"x\") }; HERE;", "not a"),
            ("if a { if b { return } }; HERE;", ""),
            (
                "if a { defer panic(1) }; if b { go func() { return }() }; HERE;",
                "",
            ),
            ("if a { g() } else if b { return }; HERE;", ""),
            (
                "if a { return } else if b { os.Exit(1) }; HERE;",
                "not a; not b",
            ),
            (
                "if a { if b { return } } else { return }; HERE;",
                "a; not b",
            ),
            (
                "if v, ok := m[k]; ok { g() } else if b { g() } else { HERE; }",
                "not v, ok := m[k]; ok; not b",
            ),
            (
                "switch { case a: g(); default: HERE; case b: g() }",
                "not a; not b",
            ),
            (
                "switch { case a: g(); case b: fallthrough; case c: HERE; }",
                "not a; b or c",
            ),
            ("switch { default: fallthrough; case c: HERE; }", ""),
            (
                "switch x { case 1: g(); case 2, 3: HERE; }",
                "switch x › case 2, 3",
            ),
            (
                "switch x { case 1: return; case 2: break }; HERE;",
                "not switch x › case 1",
            ),
            (
                "switch v := x.(type) { case int: HERE; }",
                "switch v := x.(type) › case int",
            ),
            (
                "select { case <-done: return; default: }; HERE;",
                "select › default",
            ),
            (
                "if a { switch b { case 1: break; default: return } }; HERE;",
                "",
            ),
            (
                "for { if a { continue }; if b { break }; HERE; }",
                "not a; not b",
            ),
            ("for { if a { break } }; HERE;", ""),
            (
                "if a { return }; g(func() { if b { return }; HERE; })",
                "not a; not b",
            ),
            ("if a && // why\n b { HERE; }", "a && b"),
        ],
    );
}

#[test]
fn a_label_forgets_the_guards_that_a_goto_can_pass() {
    check_guards(
        "a.c",
        &[
            (
                "if (a) return; if (b) goto out; if (c) return; out: HERE;",
                "not a",
            ),
            ("if (a) goto out; HERE; out: g();", "not a"),
            ("if (a) goto in; if (b) { in: HERE; }", ""),
            (
                "if (a) goto in; if (b) return; while (c) { HERE; in: g(); }",
                "",
            ),
            (
                "if (a) goto late; if (b) return; back: HERE; return; late: goto back;",
                "",
            ),
            ("while (c) { if (a) goto next; HERE; next: g(); }", "not a"),
            (
                "if (a) return; again: if (b) goto again; HERE;",
                "not a; not b",
            ),
            ("TRY(fail); if (a) return; fail: HERE;", ""),
            ("if (a) { goto end; end: g(); } HERE;", ""),
        ],
    );
}

#[test]
fn c_guards() {
    check_guards(
        "a.c",
        &[
            (
                "switch (x) { case 1: g(); break; case 2: g(); case 3: HERE; }",
                "switch (x) › case 2 or case 3",
            ),
            (
                "switch (x) { case 1: { return; } default: if (a) break; HERE; }",
                "switch (x) › default; not a",
            ),
            (
                "switch (x) { case 1: if (a) return; case 2: HERE; }",
                "switch (x) › case 1 or case 2",
            ),
            ("switch (x) { case 1: if (a) { case 2: HERE; } }", ""),
            (
                "switch (x) { case 1: g();\n#ifdef A\ng();\n#endif\nbreak; case 2: HERE; }",
                "switch (x) › case 2",
            ),
            ("#ifdef A\nif (a) return;\n#endif\nHERE;", ""),
            (
                "#ifdef A\nif (a) return;\n#else\nif (b) return; HERE;\n#endif",
                "not b",
            ),
            ("for_each_item(p, list) if (a) return; HERE;", ""),
            (
                "if (a) abort(); q = owner_of(p, struct item, link); HERE;",
                "not a",
            ),
        ],
    );
    check_guards(
        "a.cpp",
        &[
            (
                "if (auto p = g(); !p) throw 1; HERE;",
                "not auto p = g(); !p",
            ),
            ("try { if (a) throw 1; } catch (...) {} HERE;", ""),
        ],
    );
}

#[test]
fn code_that_does_not_parse_is_noted() {
    let explanation = in_function("a.c", "#if A\nif (a) {\n#else\nif (b) {\n#endif\nHERE; }");
    assert_eq!(guards(&explanation), "");
    assert_eq!(
        explanation.notes,
        ["conditions and loops are unknown: the code around this line does not parse"]
    );
}

#[test]
fn rust_javascript_and_java_guards() {
    check_guards(
        "a.rs",
        &[
            (
                "let Some(a) = b else { stop() }; if c { panic!(\"x\"); } HERE;",
                "let Some(a) = b; not c",
            ),
            (
                "match x { A => g(), B(y) if y > 1 => { HERE; } }",
                "match x › B(y) if y > 1",
            ),
            (
                "let v = match x { Ok(v) => v, Err(_) => return }; HERE;",
                "match x › Ok(v)",
            ),
            ("#[cfg(test)] if a { return; } HERE;", ""),
            ("'a: { if a { break 'a; } } HERE;", ""),
            ("if a { return; } fn inner() { HERE; }", ""),
        ],
    );
    check_guards(
        "a.ts",
        &[
            (
                "if (a) throw e; switch (x) { case 1: case 2: HERE; }",
                "not a; switch (x) › case 1 or case 2",
            ),
            ("done: { if (a) break done; } HERE;", ""),
            ("if (a) return; function hoisted() { HERE; }", ""),
            ("x = a ? g() : HERE;", "not a"),
        ],
    );
    check_guards(
        "A.java",
        &[
            ("if (a) System.exit(1); else if (b) { HERE; }", "not a; b"),
            (
                "switch (x) { case 1 -> g(); case 2 -> { HERE; } }",
                "switch (x) › case 2",
            ),
            (
                "switch (x) { case 1: g(); case 2: HERE; }",
                "switch (x) › case 1 or case 2",
            ),
        ],
    );
}

#[test]
fn python_guards() {
    let cases = [
        (
            "def f():\n  if a:\n    raise E\n  if b:\n    pass\n  elif c:\n    pass\n  else:\n    HERE\n",
            "not a; not b; not c",
        ),
        (
            "if a:\n  sys.exit(1)\nmatch x:\n  case [y] if y:\n    HERE\n",
            "not a; match x › case [y] if y",
        ),
        ("def f():\n  HERE() if a else g()\n", ""),
        ("def f():\n  if a:\n    # HERE\n    g()\n", "a"),
    ];
    for (text, expected) in cases {
        assert_eq!(guards(&explain("a.py", text)), expected, "{text}");
    }
}

#[test]
fn an_else_line_is_not_in_the_arm_that_it_closes() {
    let explanation = explain(
        "a.go",
        "package p\r\nfunc f() {\r\n\tif a {\r\n\t} else if HERE {\r\n\t}\r\n}",
    );
    assert_eq!(guards(&explanation), "not a");
    assert_eq!(explanation.guards[0].line, 3);
}

#[test]
fn a_comment_is_not_inside_what_follows_it() {
    let cases = [
        ("a.py", "def f():\n  if a:\n    return\n    # HERE\n  g()\n"),
        ("a.py", "# HERE\nfor a in b:\n  g()\n"),
        (
            "a.go",
            "package p\nfunc f() {\nswitch x {\ncase 1:\n// HERE\ncase 2:\n}\n}",
        ),
    ];
    for (path, text) in cases {
        let explanation = explain(path, text);
        assert_eq!(
            (explanation.guards, explanation.loops),
            (vec![], vec![]),
            "{text}"
        );
    }
}

#[test]
fn csharp_guards() {
    check_guards(
        "a.cs",
        &[
            ("if (a) return; if (b) { HERE; }", "not a; b"),
            (
                "if (a) throw e; else if (b) g(); else { HERE; }",
                "not a; not b",
            ),
            (
                "switch (a) { case 1: g(); break; case 2: HERE; break; }",
                "switch (a) › case 2",
            ),
        ],
    );
}

#[test]
fn kotlin_guards() {
    check_guards(
        "a.kt",
        &[
            ("if (a) return\nif (b) { HERE; }", "not a; b"),
            (
                "if (a) error(\"x\") else if (b) g() else { HERE; }",
                "not a; not b",
            ),
            ("when {\na -> g()\nb -> { HERE; }\n}", "not a; b"),
            (
                "when (a) {\n1 -> g()\nelse -> { HERE; }\n}",
                "when (a) › else",
            ),
        ],
    );
}

#[test]
fn php_guards() {
    check_guards(
        "a.php",
        &[
            ("if ($a) { return; } if ($b) { HERE; }", "not $a; $b"),
            (
                "if ($a) { g(); } elseif ($b) { g(); } else { HERE; }",
                "not $a; not $b",
            ),
            (
                "switch ($a) { case 1: break; case 2: HERE; }",
                "switch ($a) › case 2",
            ),
        ],
    );
}

#[test]
fn ruby_guards() {
    check_guards(
        "a.rb",
        &[
            ("return if a\nraise Failed unless b\nHERE;", "not a; b"),
            ("unless a HERE; else g end", "not a"),
            ("unless a then g else HERE; end", "a"),
            ("if a then g elsif b HERE; end", "not a; b"),
            ("case a\nwhen 1 then g\nwhen 2 HERE; end", "case a › when 2"),
            ("return if a\nHERE; rescue Failed\ng", "not a"),
            ("return if a\nrescue Failed HERE;", ""),
        ],
    );
}
